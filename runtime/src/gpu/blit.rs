//! Copying from one target to another, which is also how multisampling is resolved.

use glow::HasContext;

use super::attachment::draw_buffers;
use super::format::Class;
use super::target::Framebuffer;
use crate::error::{ensure, fail};
use crate::{Filter, Rect, Result, Target};

/// What [`Target::blit`] copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blit {
    /// Each colour attachment that both targets have, to its counterpart.
    pub color: bool,
    /// Depth and stencil. Both targets must store them in the same format.
    pub depth: bool,
    /// How colours that can be filtered are scaled.
    pub filter: Filter,
}

impl Blit {
    /// Colours, scaled smoothly.
    pub const COLOR: Self = Self { color: true, depth: false, filter: Filter::Linear };
    /// Depth and stencil.
    pub const DEPTH: Self = Self { color: false, depth: true, filter: Filter::Nearest };
    /// Both.
    pub const ALL: Self = Self { depth: true, ..Self::COLOR };
}

impl Target {
    /// Copies the viewport of `source` to this one's, scaling it to fit.
    ///
    /// A multisampled source is resolved. It must have the same viewport and formats. This target
    /// cannot be multisampled, so draw to such a window instead.
    pub fn blit(&self, source: &Target, blit: Blit) -> Result {
        let (from, to) = (&*source.framebuffer, &*self.framebuffer);
        to.context.check_owns(&from.context, "the source of the blit")?;
        let colors = if blit.color { from.formats.len().min(to.formats.len()) } else { 0 };
        ensure!(colors > 0 || !blit.color, Mismatch, "a blit of colour needs it in both targets");
        check(from, to, colors, blit.depth)?;
        ensure!(
            from.samples == 0 || source.viewport() == self.viewport(),
            Mismatch,
            "resolving needs the same viewport in both targets"
        );
        let ([x0, y0, x1, y1], [u0, v0, u1, v1]) =
            (corners(source.viewport())?, corners(self.viewport())?);

        let gl = self.bind_for_filling()?;
        gl.cache().forget_framebuffer();
        // Only the driver knows the screen's true formats.
        let in_doubt =
            (from.object.is_none() || to.object.is_none()) && (blit.depth || from.samples > 0);
        if in_doubt {
            gl.forget_errors();
        }
        // SAFETY: takes no pointer, and OpenGL clips both rectangles.
        let copy = |mask, filter: Filter| unsafe {
            gl.blit_framebuffer(x0, y0, x1, y1, u0, v0, u1, v1, mask, filter as u32);
        };
        let name = from.object.as_ref().map(|object| glow::NativeFramebuffer(object.name));
        // SAFETY: a live framebuffer of this context, or none.
        unsafe { gl.bind_framebuffer(glow::READ_FRAMEBUFFER, name) };
        // A blit reads one attachment and writes all that are drawn to, so choose pair by pair.
        let choose = |read: usize, drawn: &[u32]| {
            // SAFETY: glow passes the slice with its length. The screen has no choice to make.
            unsafe {
                if from.formats.len() > 1 {
                    gl.read_buffer(glow::COLOR_ATTACHMENT0 + read as u32);
                }
                if to.formats.len() > 1 {
                    gl.draw_buffers(drawn);
                }
            }
        };
        for (index, format) in from.formats[..colors].iter().enumerate() {
            let mut drawn = [glow::NONE; 32];
            drawn[index] = glow::COLOR_ATTACHMENT0 + index as u32;
            // Before 4.4, a source is not decoded, so what is already encoded must stay as it is.
            let converts = gl.caps().has(440, 300) || !format.is_srgb();
            gl.cache().open_masks(gl, converts && to.may_encode());
            choose(index, &drawn[..=index]);
            let filterable = format.class == Class::Float && from.samples == 0;
            copy(glow::COLOR_BUFFER_BIT, if filterable { blit.filter } else { Filter::Nearest });
        }
        choose(0, draw_buffers(to.formats.len()));
        if blit.depth {
            copy(glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT, Filter::Nearest);
        }
        if in_doubt {
            gl.check("blit between the screen and a target of other formats")?;
        }
        Ok(())
    }
}

fn check(from: &Framebuffer, to: &Framebuffer, colors: usize, depth: bool) -> Result {
    ensure!(to.samples == 0, Unsupported, "a multisampled target cannot be blitted to");
    ensure!(!from.is_layered() && !to.is_layered(), Mismatch, "a blit takes one layer at a time");
    let screen = from.object.is_none() || to.object.is_none();
    for (a, b) in from.formats[..colors].iter().zip(&to.formats) {
        let fits = if from.samples > 0 && !screen { a == b } else { a.class == b.class };
        ensure!(fits, Mismatch, "{} cannot be blitted to {}", a.name, b.name);
        match (a.is_srgb(), b.is_srgb()) {
            (false, true) => to.context.caps.require(420, 300, "blits that encode sRGB")?,
            (true, false) => to.context.caps.require(440, 300, "blits that decode sRGB")?,
            _ => {}
        }
    }
    ensure!(
        !depth || (from.depth_format.is_some() && from.depth_format == to.depth_format),
        Mismatch,
        "a blit of depth needs the same depth format in both targets"
    );
    let copied =
        |index: usize, surface: &super::attachment::Surface| match surface.storage.format.class {
            Class::Depth => depth,
            _ => index < colors,
        };
    let shared = (from.surfaces.iter().enumerate())
        .any(|(index, a)| copied(index, a) && to.surfaces.iter().any(|b| a.overlaps(b)));
    let both_screens = from.object.is_none() && to.object.is_none();
    ensure!(!shared && !both_screens, Feedback, "a blit cannot read the texels that it writes");
    Ok(())
}

fn corners(rect: Rect) -> Result<[i32; 4]> {
    let fits = rect.width.max(rect.height) <= i32::MAX as u32;
    match (rect.x.checked_add_unsigned(rect.width), rect.y.checked_add_unsigned(rect.height)) {
        (Some(right), Some(top)) if fits => Ok([rect.x, rect.y, right, top]),
        _ => fail!(Limit, "the viewport {rect:?} is too large to blit"),
    }
}
