//! Where draws go: the screen or some textures, with a viewport and a scissor.

use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;

use super::attachment::Surface;
use super::context::{Context, Gl, Object, serial};
use super::format::{Class, FormatInfo};
use crate::error::ensure;
use crate::{Color, Format, Gpu, Result};

/// A rectangle of pixels. The origin is at the bottom left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    /// From its left, bottom, width and height.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether it has no pixels.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let overlap = |a: i32, a_len: u32, b: i32, b_len: u32| {
            let end = (i64::from(a) + i64::from(a_len)).min(i64::from(b) + i64::from(b_len));
            (a.max(b), (end - i64::from(a.max(b))).max(0) as u32)
        };
        let (x, width) = overlap(self.x, self.width, other.x, other.width);
        let (y, height) = overlap(self.y, self.height, other.y, other.height);
        Self { x, y, width, height }
    }
}

/// What [`Target::clear`] writes. A [`Color`] converts to a clear of everything.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clear {
    /// For every colour attachment. Integer ones take the components' whole parts.
    pub color: Option<Color>,
    /// For the depth attachment; 1 is the farthest.
    pub depth: Option<f32>,
    /// For the stencil attachment.
    pub stencil: Option<u8>,
}

impl Clear {
    /// Depth to the farthest and stencil to zero, leaving the colours.
    pub const DEPTH: Self = Self { color: None, depth: Some(1.0), stencil: Some(0) };

    /// Only the colours.
    pub const fn color(color: Color) -> Self {
        Self { color: Some(color), depth: None, stencil: None }
    }
}

impl From<Color> for Clear {
    fn from(color: Color) -> Self {
        Self { color: Some(color), ..Self::DEPTH }
    }
}

/// Something to draw to. Clones share the pixels, and each has its own viewport and scissor.
///
/// Shaders and [`Color`]s are linear. An sRGB attachment encodes whatever is drawn, cleared or
/// blitted to it, and any other stores it as it is.
#[derive(Clone, Debug)]
pub struct Target {
    pub(crate) framebuffer: Rc<Framebuffer>,
    viewport: Rect,
    /// Always within the framebuffer.
    scissor: Option<Rect>,
    /// The same only for targets with the same framebuffer, viewport and scissor.
    serial: u64,
}

#[derive(Debug)]
pub(crate) struct Framebuffer {
    pub(crate) context: Rc<Context>,
    /// `None` for the screen.
    pub(crate) object: Option<Object>,
    pub(crate) serial: u64,
    pub(crate) size: [u32; 2],
    pub(crate) samples: u32,
    /// Those of the colour attachments.
    pub(crate) formats: Vec<&'static FormatInfo>,
    pub(crate) depth_format: Option<&'static FormatInfo>,
    /// The colour attachments, then depth. The screen has none.
    pub(crate) surfaces: Vec<Surface>,
}

impl Framebuffer {
    /// Whether it has all layers of its textures.
    pub(crate) fn is_layered(&self) -> bool {
        self.surfaces.first().is_some_and(Surface::is_layered)
    }

    /// Whether sRGB writing may be on. Many screens are able to encode though nobody asked for it.
    #[inline]
    pub(crate) fn may_encode(&self) -> bool {
        self.object.is_some() || self.formats[0].is_srgb()
    }

    pub(crate) fn rect(&self) -> Rect {
        Rect::new(0, 0, self.size[0], self.size[1])
    }
}

impl Gpu {
    /// The default framebuffer of an adopted context, whose size in pixels the application knows.
    /// Ask again when that changes. With `srgb`, colours are encoded if the surface is able to.
    pub fn screen(&self, size: [u32; 2], srgb: bool) -> Result<Target> {
        let gl = self.context().enter()?;
        gl.cache().bind_framebuffer(gl, None);
        // SAFETY: these give one value each.
        let (status, samples) = unsafe {
            (gl.check_framebuffer_status(glow::FRAMEBUFFER), gl.get_parameter_i32(glow::SAMPLES))
        };
        // On macOS a window's framebuffer can be undefined until it is first shown.
        let exists = status == glow::FRAMEBUFFER_COMPLETE || cfg!(target_vendor = "apple");
        ensure!(exists, Unsupported, "this context has no screen");
        Ok(Target::new(Framebuffer {
            context: self.context().clone(),
            object: None,
            serial: serial(),
            size: size.map(|side| side.min(i32::MAX as u32)),
            samples: samples as u32,
            formats: vec![if srgb { Format::SRGBA8.0 } else { Format::RGBA8.0 }],
            depth_format: Some(Format::DEPTH24_STENCIL8.0),
            surfaces: Vec::new(),
        }))
    }
}

impl Target {
    pub(crate) fn new(framebuffer: Framebuffer) -> Self {
        Self {
            viewport: framebuffer.rect(),
            scissor: None,
            serial: serial(),
            framebuffer: Rc::new(framebuffer),
        }
    }

    /// The width and height of the attachments.
    pub fn size(&self) -> [u32; 2] {
        self.framebuffer.size
    }

    /// The pixels that clip space is mapped to: at first, all of them.
    pub fn viewport(&self) -> Rect {
        self.viewport
    }

    /// The viewport's width divided by its height, or 1 if it is empty.
    pub fn aspect(&self) -> f32 {
        let Rect { width, height, .. } = self.viewport;
        if self.viewport.is_empty() { 1.0 } else { width as f32 / height as f32 }
    }

    /// The same pixels, with another viewport. Clears, blits and read-backs keep to it too.
    #[must_use]
    pub fn with_viewport(&self, viewport: Rect) -> Self {
        Self { viewport, serial: serial(), ..self.clone() }
    }

    /// The same pixels, of which only those in `scissor` can change.
    #[must_use]
    pub fn with_scissor(&self, scissor: Rect) -> Self {
        Self {
            scissor: Some(scissor.intersection(self.framebuffer.rect())),
            serial: serial(),
            ..self.clone()
        }
    }

    /// Names it in debuggers and driver messages.
    pub fn labelled(self, label: &str) -> Self {
        if let Some(object) = &self.framebuffer.object {
            object.label(label);
        }
        self
    }

    #[inline]
    pub(crate) fn context(&self) -> &Rc<Context> {
        &self.framebuffer.context
    }

    /// Makes draws go here.
    #[inline(always)]
    pub(crate) fn bind(&self) -> Result<Gl<'_>> {
        let gl = self.context().enter()?;
        if gl.cache().target() != self.serial {
            self.switch_to(gl)?;
        }
        Ok(gl)
    }

    fn switch_to(&self, gl: Gl<'_>) -> Result {
        let (Rect { width, height, .. }, most) = (self.viewport, gl.caps().limits.viewport);
        ensure!(
            width <= most[0] && height <= most[1],
            Limit,
            "a viewport of {width} x {height} is past the driver's {most:?}"
        );
        let mut cache = gl.cache();
        cache.bind_framebuffer(gl, self.framebuffer.object.as_ref());
        cache.set_viewport(gl, self.viewport);
        cache.set_scissor(gl, self.scissor);
        cache.set_target(self.serial);
        Ok(())
    }

    /// Makes clears and blits go to the viewport, whatever the last draw masked.
    pub(crate) fn bind_for_filling(&self) -> Result<Gl<'_>> {
        let gl = self.context().enter()?;
        let whole = self.framebuffer.rect();
        let area = self.viewport.intersection(self.scissor.unwrap_or(whole));
        let mut cache = gl.cache();
        cache.bind_framebuffer(gl, self.framebuffer.object.as_ref());
        cache.set_scissor(gl, (area != whole).then_some(area));
        cache.open_masks(gl, self.framebuffer.may_encode());
        Ok(gl)
    }

    /// Fills the viewport, within the scissor.
    pub fn clear(&self, clear: impl Into<Clear>) -> Result {
        let Clear { color, depth, stencil } = clear.into();
        let gl = self.bind_for_filling()?;
        let format = self.framebuffer.depth_format;
        let depth = depth.filter(|_| format.is_some());
        let stencil =
            stencil.filter(|_| format.is_some_and(FormatInfo::has_stencil)).map(i32::from);
        // SAFETY: depth and stencil each take one value.
        unsafe {
            match (depth, stencil) {
                (Some(depth), Some(stencil)) => {
                    gl.clear_buffer_depth_stencil(glow::DEPTH_STENCIL, 0, depth, stencil);
                }
                (Some(depth), None) => gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[depth]),
                (None, Some(stencil)) => gl.clear_buffer_i32_slice(glow::STENCIL, 0, &[stencil]),
                (None, None) => {}
            }
        }
        let Some(color) = color else { return Ok(()) };
        let color = <[f32; 4]>::from(color).map(f64::from);
        (0..self.framebuffer.formats.len())
            .try_for_each(|index| self.clear_attachment(index, color))
    }

    /// Fills the viewport of one colour attachment. Integer ones take the whole parts of `value`.
    pub fn clear_attachment(&self, index: usize, value: [impl Into<f64>; 4]) -> Result {
        let (formats, value) = (&self.framebuffer.formats, value.map(Into::into));
        let count = formats.len();
        ensure!(
            index < count,
            OutOfRange,
            "there is no attachment {index} in a target with {count}"
        );
        let gl = self.bind_for_filling()?;
        let (class, index) = (formats[index].class, index as u32);
        // SAFETY: a colour takes four values, here of the attachment's own type.
        unsafe {
            match class {
                Class::Int => {
                    gl.clear_buffer_i32_slice(glow::COLOR, index, &value.map(|v| v as i32))
                }
                Class::Uint => {
                    gl.clear_buffer_u32_slice(glow::COLOR, index, &value.map(|v| v as u32))
                }
                _ => gl.clear_buffer_f32_slice(glow::COLOR, index, &value.map(|v| v as f32)),
            }
        }
        Ok(())
    }

    /// Like [`Gpu::raw_gl`], with this target's framebuffer bound and its viewport set.
    pub fn raw_gl<T>(&self, run: impl FnOnce(&Arc<glow::Context>) -> T) -> Result<T> {
        self.context().distrust();
        Ok(super::lend(self.bind()?, run))
    }
}
