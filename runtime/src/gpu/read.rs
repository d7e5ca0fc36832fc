//! Reading textures and targets back, with the first row at the bottom.

use std::rc::Rc;

use bytemuck::Pod;
use glow::{HasContext, PixelPackData::Slice};

use super::attachment::Surface;
use super::format::{Class, FormatInfo};
use super::storage::Storage;
use super::target::Framebuffer;
use crate::error::{ensure, fail};
use crate::{F16, Rect, Result, Target};

pub(super) fn texels<T: Pod>(storage: &Rc<Storage>, level: u32) -> Result<Vec<T>> {
    ensure!(
        storage.extent.samples == 0,
        Unsupported,
        "a multisampled texture cannot be read; blit it to a plain one first"
    );
    let region = storage.level(level)?;
    let (len, name) = (storage.bytes_in(region), std::any::type_name::<T>());
    ensure!(
        len.checked_rem(size_of::<T>()) == Some(0),
        WrongSize,
        "this level's {len} bytes are no whole number of `{name}`"
    );
    let mut texels = vec![T::zeroed(); len / size_of::<T>()];
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut texels);
    let format = storage.format;
    if let Some(buffer) = &storage.buffer {
        bytes.copy_from_slice(&buffer.read()?);
    } else if storage.context().caps.is_es() {
        ensure!(format.class != Class::Depth, Unsupported, "ES cannot read depth back");
        let [width, height, layers] = region.size;
        for (layer, bytes) in (0..).zip(bytes.chunks_exact_mut(len / layers as usize)) {
            let layer = storage.has_layers().then_some(layer);
            let surface = Surface { storage: storage.clone(), level, layer };
            let framebuffer = Framebuffer::new(storage.context(), vec![surface], None)?;
            read_as_stored(&framebuffer, Rect::new(0, 0, width, height), format, bytes)?;
        }
    } else {
        let gl = storage.edit()?;
        let face_len = len / storage.faces().count();
        for (face, bytes) in storage.faces().zip(bytes.chunks_exact_mut(face_len)) {
            let bytes = Slice(Some(bytes));
            // SAFETY: the texture is bound, and the slice is exactly this image's size when its
            // rows are packed with no padding.
            unsafe { gl.get_tex_image(face, level as i32, format.layout, format.ty, bytes) };
        }
    }
    Ok(texels)
}

/// ES gives pixels in one four-channel type for each class of format; this narrows them again.
fn read_as_stored(from: &Framebuffer, rect: Rect, format: &FormatInfo, into: &mut [u8]) -> Result {
    let words = match (format.class, format.ty) {
        (Class::Float, glow::UNSIGNED_INT_2_10_10_10_REV) => {
            let packed: Vec<u32> = pixels(from, rect, format.layout, format.ty)?;
            into.copy_from_slice(bytemuck::cast_slice(&packed));
            return Ok(());
        }
        (Class::Float, glow::UNSIGNED_BYTE) => {
            let bytes: Vec<[u8; 4]> = pixels(from, rect, glow::RGBA, glow::UNSIGNED_BYTE)?;
            bytes.iter().map(|pixel| pixel.map(u32::from)).collect()
        }
        (Class::Float, glow::FLOAT | glow::HALF_FLOAT) => {
            pixels(from, rect, glow::RGBA, glow::FLOAT)?
        }
        (Class::Int, _) => pixels(from, rect, glow::RGBA_INTEGER, glow::INT)?,
        (Class::Uint, ty) if ty != glow::UNSIGNED_INT_2_10_10_10_REV => {
            pixels::<[u32; 4]>(from, rect, glow::RGBA_INTEGER, glow::UNSIGNED_INT)?
        }
        _ => fail!(Unsupported, "ES cannot read {} back", format.name),
    };
    let channels = words.iter().flat_map(|pixel| &pixel[..format.channels()]);
    for (into, &word) in
        into.chunks_exact_mut(format.texel_size() / format.channels()).zip(channels)
    {
        match into.len() {
            1 => into[0] = word as u8,
            2 if format.ty == glow::HALF_FLOAT => {
                into.copy_from_slice(&F16::from(f32::from_bits(word)).0.to_ne_bytes());
            }
            2 => into.copy_from_slice(&(word as u16).to_ne_bytes()),
            _ => into.copy_from_slice(&word.to_ne_bytes()),
        }
    }
    Ok(())
}

/// Reads the first colour attachment. `T` must be one pixel of this layout and type.
fn pixels<T: Pod>(from: &Framebuffer, rect: Rect, layout: u32, ty: u32) -> Result<Vec<T>> {
    let gl = from.context.enter()?;
    gl.cache().bind_framebuffer(gl, from.object.as_ref());
    // With sRGB writing on, desktop drivers may decode what they read.
    gl.cache().open_masks(gl, false);
    gl.forget_errors();
    let mut pixels = vec![T::zeroed(); rect.width as usize * rect.height as usize];
    let bytes = Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
    // SAFETY: the slice has a pixel for each of the rectangle's, and rows are packed with no padding.
    unsafe {
        gl.read_pixels(rect.x, rect.y, rect.width as i32, rect.height as i32, layout, ty, bytes)
    };
    gl.check("read pixels")?;
    Ok(pixels)
}

impl Target {
    /// Waits for the draws so far, and reads the viewport of the first colour attachment, bottom
    /// row first. The bytes are as stored, so sRGB stays encoded.
    ///
    /// This is for the screen and other 8-bit targets; [`Texture::read`](crate::Texture::read)
    /// reads any format, and all layers where this reads the first.
    pub fn read(&self) -> Result<Vec<[u8; 4]>> {
        let (framebuffer, rect) = (&*self.framebuffer, self.viewport());
        ensure!(
            (framebuffer.formats.first()).is_some_and(
                |format| (format.class, format.ty) == (Class::Float, glow::UNSIGNED_BYTE)
            ),
            Mismatch,
            "the target's first attachment is not 8-bit colour; read its texture instead"
        );
        ensure!(
            framebuffer.samples == 0 || framebuffer.object.is_none(),
            Unsupported,
            "a multisampled target cannot be read; blit it to a plain one first"
        );
        let whole = framebuffer.rect();
        ensure!(
            rect.is_empty() || rect.intersection(whole) == rect,
            OutOfRange,
            "the viewport {rect:?} reaches outside the target"
        );
        pixels(framebuffer, rect, glow::RGBA, glow::UNSIGNED_BYTE)
    }
}
