//! Parts of textures in, a complete framebuffer out.

use std::marker::PhantomData;
use std::rc::Rc;

use glow::HasContext;

use super::context::{Context, Gl, Object, ObjectKind, serial};
use super::format::Class;
use super::shape::Shape;
use super::storage::Storage;
use super::target::Framebuffer;
use crate::error::{ensure, fail};
use crate::{ColorKind, Depth, Gpu, Kind, Result, Target, Texture};

/// The part of a texture that a target draws to.
///
/// A whole `&Texture` converts to its first level with all layers, which `gl_Layer` chooses from.
#[derive(Clone, Debug)]
pub struct Attachment<K>(Surface, PhantomData<K>);

#[derive(Clone, Debug)]
pub(crate) struct Surface {
    pub(crate) storage: Rc<Storage>,
    pub(crate) level: u32,
    pub(crate) layer: Option<u32>,
}

impl<S: Shape, K: Kind> From<&Texture<S, K>> for Attachment<K> {
    fn from(texture: &Texture<S, K>) -> Self {
        Self(Surface { storage: texture.view.storage.clone(), level: 0, layer: None }, PhantomData)
    }
}

impl<S: Shape, K: Kind> Texture<S, K> {
    /// One mip level, to draw to.
    pub fn level(&self, level: u32) -> Attachment<K> {
        let Attachment(surface, kind) = Attachment::from(self);
        Attachment(Surface { level, ..surface }, kind)
    }

    /// One layer, slice or cube face of the first level, to draw to.
    pub fn layer(&self, layer: u32) -> Attachment<K> {
        self.level(0).layer(layer)
    }
}

impl<K> Attachment<K> {
    /// Only this layer, slice or cube face.
    pub fn layer(self, layer: u32) -> Self {
        Self(Surface { layer: Some(layer), ..self.0 }, self.1)
    }
}

/// Collects the attachments of a [`Target`]. [`Gpu::target`] makes it.
#[derive(Debug)]
#[must_use]
pub struct TargetBuilder<'a> {
    gpu: &'a Gpu,
    colors: Vec<Surface>,
    depth: Option<Surface>,
}

impl Gpu {
    /// Starts a target that draws to textures. They must have one size and one number of samples.
    pub fn target(&self) -> TargetBuilder<'_> {
        TargetBuilder { gpu: self, colors: Vec::new(), depth: None }
    }
}

impl TargetBuilder<'_> {
    /// Adds the attachment for the shader's next output.
    pub fn color<K: ColorKind>(mut self, attachment: impl Into<Attachment<K>>) -> Self {
        self.colors.push(attachment.into().0);
        self
    }

    /// Sets the attachment for depth, and for stencil if its format has that.
    pub fn depth(self, attachment: impl Into<Attachment<Depth>>) -> Self {
        Self { depth: Some(attachment.into().0), ..self }
    }

    /// Makes the target. It keeps its textures alive.
    pub fn build(self) -> Result<Target> {
        Framebuffer::new(self.gpu.context(), self.colors, self.depth).map(Target::new)
    }
}

impl Surface {
    pub(crate) fn is_layered(&self) -> bool {
        self.layer.is_none() && self.storage.has_layers()
    }

    /// Whether the two have texels in common.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.storage, &other.storage)
            && self.level == other.level
            && self.layer.zip(other.layer).is_none_or(|(one, other)| one == other)
    }

    /// What all of a target's attachments must agree on: size, samples, and having layers.
    fn check(&self, context: &Context) -> Result<([u32; 2], u32, bool)> {
        context.check_owns(self.storage.context(), "an attachment")?;
        let [width, height, layers] = self.storage.level(self.level)?.size;
        if let Some(layer) = self.layer.filter(|&layer| layer >= layers) {
            fail!(OutOfRange, "there is no layer {layer} in a level with {layers}");
        }
        ensure!(self.storage.buffer.is_none(), Unsupported, "a buffer texture cannot be drawn to");
        if self.is_layered() {
            context.caps.require(330, 320, "targets with all of a texture's layers")?;
        }
        Ok(([width, height], self.storage.extent.samples, self.is_layered()))
    }

    /// Attaches it to the bound framebuffer. It must have passed [`Self::check`].
    fn attach(&self, gl: Gl<'_>, point: u32) {
        const BOUND: u32 = glow::FRAMEBUFFER;
        let (object, shape, level) = (&self.storage.object, self.storage.shape, self.level as i32);
        let texture = Some(glow::NativeTexture(object.name));
        // SAFETY: a live object of this context, with a level and layer that it has.
        unsafe {
            match (shape, self.layer) {
                _ if object.kind == ObjectKind::Renderbuffer => {
                    let name = Some(glow::NativeRenderbuffer(object.name));
                    gl.framebuffer_renderbuffer(BOUND, point, glow::RENDERBUFFER, name);
                }
                (glow::TEXTURE_CUBE_MAP, Some(face)) => {
                    let face = glow::TEXTURE_CUBE_MAP_POSITIVE_X + face;
                    gl.framebuffer_texture_2d(BOUND, point, face, texture, level);
                }
                (_, Some(layer)) if self.storage.has_layers() => {
                    gl.framebuffer_texture_layer(BOUND, point, texture, level, layer as i32);
                }
                _ if self.is_layered() || shape == glow::TEXTURE_1D => {
                    gl.framebuffer_texture(BOUND, point, texture, level);
                }
                _ => gl.framebuffer_texture_2d(BOUND, point, shape, texture, level),
            }
        }
    }
}

/// The first `count` colour attachments, as `glDrawBuffers` takes them.
pub(crate) fn draw_buffers(count: usize) -> &'static [u32] {
    const ALL: [u32; 32] = {
        let (mut all, mut index) = ([glow::COLOR_ATTACHMENT0; 32], 0);
        while index < all.len() {
            all[index] += index as u32;
            index += 1;
        }
        all
    };
    if count == 0 { &[glow::NONE] } else { &ALL[..count] }
}

impl Framebuffer {
    pub(crate) fn new(
        context: &Rc<Context>,
        colors: Vec<Surface>,
        depth: Option<Surface>,
    ) -> Result<Self> {
        let (count, most) = (colors.len(), context.caps.limits.attachments.min(32) as usize);
        ensure!(count <= most, Limit, "{count} colour attachments are past the driver's {most}");
        let formats: Vec<_> = colors.iter().map(|color| color.storage.format).collect();
        ensure!(
            formats.iter().all(|format| format.class != Class::Depth),
            Mismatch,
            "a depth texture cannot be a colour attachment"
        );
        let depth_format = depth.as_ref().map(|depth| depth.storage.format);
        let surfaces: Vec<_> = colors.into_iter().chain(depth).collect();
        let Some(first) = surfaces.first() else { fail!(Unset, "a target needs an attachment") };
        let common @ (size, samples, _) = first.check(context)?;
        for (index, surface) in surfaces.iter().enumerate() {
            let own = surface.check(context)?;
            ensure!(
                own == common,
                Mismatch,
                "attachments differ in (size, samples, layered): {common:?} and {own:?}"
            );
            let twice = surfaces[..index].iter().any(|earlier| earlier.overlaps(surface));
            ensure!(!twice, Mismatch, "the same texels are attached twice");
        }

        let object = Object::new(context, ObjectKind::Framebuffer)?;
        let gl = context.enter()?;
        gl.cache().bind_framebuffer(gl, Some(&object));
        for (index, surface) in surfaces.iter().enumerate() {
            let point = match surface.storage.format {
                _ if index < count => draw_buffers(count)[index],
                format if format.has_stencil() => glow::DEPTH_STENCIL_ATTACHMENT,
                _ => glow::DEPTH_ATTACHMENT,
            };
            surface.attach(gl, point);
            surface.storage.attached.set(true);
        }
        // SAFETY: glow passes the slice with its length. Before 4.1, a framebuffer whose draw or
        // read buffer has no attachment is incomplete.
        let status = unsafe {
            gl.draw_buffers(draw_buffers(count));
            gl.read_buffer(draw_buffers(count)[0]);
            gl.check_framebuffer_status(glow::FRAMEBUFFER)
        };
        if status != glow::FRAMEBUFFER_COMPLETE {
            let names: Vec<_> =
                surfaces.iter().map(|surface| surface.storage.format.name).collect();
            fail!(
                Unsupported,
                "the driver cannot draw to {} (status {status:#x})",
                names.join(" + ")
            );
        }
        let (context, object, serial) = (context.clone(), Some(object), serial());
        Ok(Self { context, object, serial, size, samples, formats, depth_format, surfaces })
    }
}
