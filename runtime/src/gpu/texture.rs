//! Textures, typed by shape and kind, and the images that shaders load from and store to.

use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;

use bytemuck::Pod;
use glow::HasContext;

use super::attachment::Surface;
use super::context::{Context, Object, ObjectKind};
use super::format::{Class, FormatInfo};
use super::sampling::sampler;
use super::shape::{D2, Extent, Shape};
use super::storage::{Storage, most_levels};
use crate::bindings::{Binder, Uniform};
use crate::error::ensure;
use crate::{Depth, Float, Format, Gpu, Kind, Rect, Result, Sampling};

/// Texels on the GPU, with a way to sample them.
///
/// The first row of any data is at texture coordinate 0, and is the bottom row of a target.
/// Clones share the texels, and each has its own [`Sampling`].
#[derive(Clone, Debug)]
pub struct Texture<S = D2, K = Float> {
    pub(crate) view: View,
    sampling: Sampling,
    types: PhantomData<(S, K)>,
}

/// A texture as one slot sees it.
#[derive(Clone, Debug)]
pub(crate) struct View {
    pub(crate) storage: Rc<Storage>,
    pub(crate) sampler: Rc<Object>,
    /// The first and last level.
    pub(crate) levels: (u32, u32),
    pub(crate) class: Class,
}

/// One level of a texture, for an `image2D` uniform or its like. [`Texture::image`] makes it.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a, S = D2, K = Float> {
    texture: &'a Texture<S, K>,
    level: u32,
}

/// A box of texels in one level. Its third axis is depth, layers, or a cube's faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The mip level.
    pub level: u32,
    /// The first texel.
    pub origin: [u32; 3],
    /// The texels along each axis.
    pub size: [u32; 3],
}

/// A part of the first layer of the first level.
impl From<Rect> for Region {
    fn from(rect: Rect) -> Self {
        // A negative position becomes one that no texture has.
        let origin = [rect.x as u32, rect.y as u32, 0];
        Self { level: 0, origin, size: [rect.width, rect.height, 1] }
    }
}

impl Gpu {
    /// A texture of one level. `texels` holds its rows, layer by layer, as [`Format`] describes.
    pub fn texture<S: Shape, K: Kind>(
        &self,
        shape: S,
        format: Format<K>,
        texels: &[impl Pod],
    ) -> Result<Texture<S, K>> {
        let texture = Texture::new(self.context(), shape, format, 1)?;
        texture.set(texels)?;
        Ok(texture)
    }

    /// Like [`Self::texture`], with all smaller levels made from the first.
    pub fn mipmapped_texture<S: Shape>(
        &self,
        shape: S,
        format: Format<Float>,
        texels: &[impl Pod],
    ) -> Result<Texture<S, Float>> {
        let levels = most_levels(S::TARGET, shape.extent());
        let texture = Texture::new(self.context(), shape, format, levels)?;
        texture.set(texels)?;
        texture.generate_mipmaps()?;
        Ok(texture)
    }

    /// A texture of zeros, with one level. A multisampled one holds anything until it is cleared.
    pub fn empty_texture<S: Shape, K: Kind>(
        &self,
        shape: S,
        format: Format<K>,
    ) -> Result<Texture<S, K>> {
        self.empty_mipmapped_texture(shape, format, 1)
    }

    /// A texture of zeros, with so many levels.
    pub fn empty_mipmapped_texture<S: Shape, K: Kind>(
        &self,
        shape: S,
        format: Format<K>,
        levels: u32,
    ) -> Result<Texture<S, K>> {
        let texture = Texture::new(self.context(), shape, format, levels)?;
        texture.view.storage.zero()?;
        Ok(texture)
    }

    /// A texture for a slot that a variant does not use. It has one texel: white, the integer 1,
    /// or the farthest depth; a multisampled one is undefined. It is shared, so leave it alone.
    pub fn placeholder<S: Shape, K: Kind>(&self) -> Result<Texture<S, K>> {
        let view = placeholder(self.context(), S::TARGET, K::CLASS)?;
        Ok(Texture { view, sampling: Sampling::LINEAR, types: PhantomData })
    }
}

pub(crate) fn placeholder(context: &Rc<Context>, shape: u32, class: Class) -> Result<View> {
    let fits = |view: &&View| view.storage.shape == shape && view.class == class;
    if let Some(view) = context.kept.borrow().placeholders.iter().find(fits) {
        return Ok(view.clone());
    }
    let (format, byte) = match class {
        Class::Float => (Format::RGBA8.0, 0xff),
        Class::Int => (Format::RGBA8I.0, 1),
        Class::Uint => (Format::RGBA8UI.0, 1),
        Class::Depth => (Format::DEPTH16.0, 0xff),
    };
    let cube = matches!(shape, glow::TEXTURE_CUBE_MAP | glow::TEXTURE_CUBE_MAP_ARRAY);
    let multisampled =
        matches!(shape, glow::TEXTURE_2D_MULTISAMPLE | glow::TEXTURE_2D_MULTISAMPLE_ARRAY);
    let extent = Extent { size: [1, 1, if cube { 6 } else { 1 }], samples: multisampled.into() };
    let view = View::new(context, shape, extent, format, 1)?;
    if !multisampled {
        let all = view.storage.level(0)?;
        view.storage.upload(all, &[byte; 24][..view.storage.bytes_in(all)])?;
    }
    view.storage.object.label("placeholder");
    context.kept.borrow_mut().placeholders.push(view.clone());
    Ok(view)
}

impl View {
    /// Whether it shows texels of one of these surfaces.
    #[inline(always)]
    pub(crate) fn shows_any(&self, surfaces: &[Surface]) -> bool {
        self.storage.attached.get()
            && surfaces.iter().any(|surface| {
                Rc::ptr_eq(&surface.storage, &self.storage)
                    && (self.levels.0..=self.levels.1).contains(&surface.level)
            })
    }

    /// Whether it can be bound to a sampler or image of this shape.
    #[inline(always)]
    pub(crate) fn has_shape(&self, shape: u32) -> bool {
        self.storage.shape == shape && self.storage.object.kind == ObjectKind::Texture
    }

    fn new(
        context: &Rc<Context>,
        shape: u32,
        extent: Extent,
        format: &'static FormatInfo,
        levels: u32,
    ) -> Result<Self> {
        let storage = Rc::new(Storage::new(context, shape, extent, format, levels)?);
        let sampler = sampler(&storage, format.class, Sampling::LINEAR)?;
        Ok(Self { storage, sampler, levels: (0, levels - 1), class: format.class })
    }
}

impl<S: Shape, K: Kind> Texture<S, K> {
    fn new(context: &Rc<Context>, shape: S, format: Format<K>, levels: u32) -> Result<Self> {
        let view = View::new(context, S::TARGET, shape.extent(), format.0, levels)?;
        Ok(Self { view, sampling: Sampling::LINEAR, types: PhantomData })
    }

    fn viewed_as<To: Kind>(&self, sampling: Sampling) -> Result<Texture<S, To>> {
        let sampler = sampler(&self.view.storage, To::CLASS, sampling)?;
        let view = View { sampler, class: To::CLASS, ..self.view.clone() };
        Ok(Texture { view, sampling, types: PhantomData })
    }

    /// The width, height, and depth or layers of the first level. A cube has six layers.
    pub fn size(&self) -> [u32; 3] {
        self.view.storage.extent.size
    }

    /// How many mip levels it has.
    pub fn levels(&self) -> u32 {
        self.view.storage.levels
    }

    /// Names it in debuggers and driver messages.
    pub fn labelled(self, label: &str) -> Self {
        self.view.storage.object.label(label);
        self
    }

    /// The same texels, sampled in another way.
    pub fn with_sampling(&self, sampling: Sampling) -> Result<Self> {
        self.viewed_as(sampling)
    }

    /// The same texels, of which samplers see only these levels. A draw may read those while it
    /// draws to another. Uploads, read-backs and attachments still count from the first level.
    pub fn with_levels(&self, levels: Range<u32>) -> Result<Self> {
        let count = self.levels();
        ensure!(
            !levels.is_empty() && levels.end <= count,
            OutOfRange,
            "{levels:?} is no range of levels in a texture with {count}"
        );
        let view = View { levels: (levels.start, levels.end - 1), ..self.view.clone() };
        Ok(Self { view, ..self.clone() })
    }

    /// One level, with all its layers, for an image uniform.
    pub fn image(&self, level: u32) -> Image<'_, S, K> {
        Image { texture: self, level }
    }

    /// Replaces the first level.
    pub fn set(&self, texels: &[impl Pod]) -> Result {
        self.update(self.view.storage.level(0)?, texels)
    }

    /// Replaces a [`Rect`] or a [`Region`].
    pub fn update(&self, region: impl Into<Region>, texels: &[impl Pod]) -> Result {
        self.view.storage.upload(region.into(), bytemuck::cast_slice(texels))
    }

    /// Waits for the draws so far, and reads the first level back as it is stored.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        self.read_level(0)
    }

    /// Like [`Self::read`], for any level. ES reads only colour formats that it can draw to, and
    /// not `RGB10_A2UI`.
    pub fn read_level<T: Pod>(&self, level: u32) -> Result<Vec<T>> {
        super::read::texels(&self.view.storage, level)
    }
}

impl<S: Shape> Texture<S, Float> {
    /// Makes each smaller level from the first.
    pub fn generate_mipmaps(&self) -> Result {
        let storage = &self.view.storage;
        if storage.levels == 1 {
            return Ok(());
        }
        ensure!(
            storage.format.class != Class::Depth,
            Unsupported,
            "mipmaps cannot be made of depth"
        );
        let gl = storage.edit()?;
        if gl.caps().is_es() {
            gl.forget_errors();
        }
        storage.show_levels(gl, (0, storage.levels - 1));
        // SAFETY: the texture is bound.
        unsafe { gl.generate_mipmap(storage.shape) };
        // Only ES refuses some formats, and asking can stall.
        match gl.caps().is_es() {
            true => gl.check(format_args!("make mipmaps of {}", storage.format.name)),
            false => Ok(()),
        }
    }
}

impl<S: Shape> Texture<S, Depth> {
    /// The same texels for a plain sampler, which reads the depth in red.
    pub fn as_float(&self) -> Result<Texture<S, Float>> {
        self.viewed_as(self.sampling)
    }
}

impl<S, K> Uniform for Texture<S, K> {
    #[inline(always)]
    fn bind(&self, to: &mut Binder<'_>) {
        to.texture(&self.view);
    }
}

impl<S, K> Uniform for Image<'_, S, K> {
    fn bind(&self, to: &mut Binder<'_>) {
        let levels = (self.level, self.level);
        to.texture(&View { levels, ..self.texture.view.clone() });
    }
}
