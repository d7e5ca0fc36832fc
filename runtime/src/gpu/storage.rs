//! The texels of a texture, whatever its shape: checked sizes in, allocations and uploads out.

use std::cell::Cell;
use std::rc::Rc;

use glow::{HasContext, PixelUnpackData::Slice};

use super::buffer::Buffer;
use super::context::{Context, Gl, Object, ObjectKind};
use super::format::{Class, FormatInfo};
use super::shape::Extent;
use crate::error::{ensure, fail};
use crate::{Region, Result};

#[derive(Debug)]
pub(crate) struct Storage {
    /// A texture or, for multisampling on ES 3.0, a renderbuffer.
    pub(crate) object: Object,
    pub(crate) shape: u32,
    pub(crate) format: &'static FormatInfo,
    pub(crate) extent: Extent,
    pub(crate) levels: u32,
    /// The texels of a buffer texture.
    pub(crate) buffer: Option<Buffer>,
    /// The first and last level that samplers see.
    window: Cell<(u32, u32)>,
    /// Whether it has ever been attached to a target.
    pub(crate) attached: Cell<bool>,
}

/// The levels of a whole chain of mipmaps.
pub(crate) fn most_levels(shape: u32, Extent { size, samples }: Extent) -> u32 {
    let [width, height, depth] = size;
    let longest = match shape {
        glow::TEXTURE_RECTANGLE | glow::TEXTURE_BUFFER => 1,
        _ if samples > 0 => 1,
        glow::TEXTURE_3D => width.max(height).max(depth),
        _ => width.max(height),
    };
    longest.max(1).ilog2() + 1
}

fn check(
    context: &Context,
    shape: u32,
    extent: Extent,
    format: &FormatInfo,
    levels: u32,
) -> Result {
    let (caps, limits) = (&context.caps, &context.caps.limits);
    let (desktop, es, name, side) = match shape {
        glow::TEXTURE_1D | glow::TEXTURE_1D_ARRAY => (330, 0, "1D textures", limits.texture_size),
        glow::TEXTURE_RECTANGLE => (330, 0, "rectangle textures", limits.texture_size),
        glow::TEXTURE_3D => (330, 300, "3D textures", limits.texture_3d_size),
        glow::TEXTURE_CUBE_MAP => (330, 300, "cube maps", limits.cube_size),
        glow::TEXTURE_CUBE_MAP_ARRAY => (400, 320, "arrays of cube maps", limits.cube_size),
        glow::TEXTURE_BUFFER => (330, 320, "buffer textures", limits.buffer_texels),
        glow::TEXTURE_2D_MULTISAMPLE_ARRAY => (330, 0, "multisampled arrays", limits.texture_size),
        _ => (330, 300, "2D textures", limits.texture_size),
    };
    caps.require(desktop, es, name)?;
    if !format.in_es() {
        caps.require(330, 0, "normalised 16-bit formats")?;
    }
    let Extent { size: size @ [width, height, depth], samples } = extent;
    ensure!(!size.contains(&0), WrongSize, "a texture cannot be {width} x {height} x {depth}");
    let layers = if shape == glow::TEXTURE_3D { side } else { limits.layers };
    ensure!(
        width.max(height) <= side && depth <= layers,
        Limit,
        "{width} x {height} x {depth} is past the driver's {side} x {side} x {layers} for {name}"
    );
    let most = limits.samples;
    ensure!(samples <= most, Limit, "{samples} samples are past the driver's {most}");
    let most = most_levels(shape, extent);
    ensure!((1..=most).contains(&levels), OutOfRange, "this texture takes 1 to {most} levels");
    ensure!(
        format.class != Class::Depth || !matches!(shape, glow::TEXTURE_3D | glow::TEXTURE_BUFFER),
        Unsupported,
        "{name} cannot hold depth"
    );
    Ok(())
}

impl Storage {
    /// Allocates texels with no particular contents.
    pub(crate) fn new(
        context: &Rc<Context>,
        shape: u32,
        extent: Extent,
        format: &'static FormatInfo,
        levels: u32,
    ) -> Result<Self> {
        check(context, shape, extent, format, levels)?;
        let renderbuffer = extent.samples > 0 && !context.caps.has(330, 310);
        let kind = if renderbuffer { ObjectKind::Renderbuffer } else { ObjectKind::Texture };
        let buffer = match shape {
            glow::TEXTURE_BUFFER => {
                Some(Buffer::new(context, &vec![0; extent.size[0] as usize * format.texel_size()])?)
            }
            _ => None,
        };
        let object = Object::new(context, kind)?;
        // This is OpenGL's initial range of levels.
        let window = Cell::new((0, 1000));
        let storage =
            Self { object, shape, format, extent, levels, buffer, window, attached: false.into() };
        let gl = context.enter()?;
        gl.forget_errors();
        if renderbuffer {
            let [width, height, _] = extent.size.map(|side| side as i32);
            let (target, samples) = (glow::RENDERBUFFER, extent.samples as i32);
            // SAFETY: a live renderbuffer, and no pointer.
            unsafe {
                gl.bind_renderbuffer(target, Some(glow::NativeRenderbuffer(storage.object.name)));
                gl.renderbuffer_storage_multisample(
                    target,
                    samples,
                    format.internal,
                    width,
                    height,
                );
            }
        } else if extent.samples > 0 || storage.buffer.is_some() {
            storage.allocate_plain(storage.edit()?)?;
        } else {
            storage.allocate(storage.edit()?);
        }
        gl.check(format_args!("make a texture of {:?} {} texels", extent.size, format.name))?;
        Ok(storage)
    }

    /// Allocates a bound buffer texture or multisampled one. These have no levels or filters.
    fn allocate_plain(&self, gl: Gl<'_>) -> Result {
        let (shape, internal, samples) =
            (self.shape, self.format.internal, self.extent.samples as i32);
        let [width, height, depth] = self.gl_order(self.extent.size);
        // SAFETY: none of these is given data, and each is called only where the context has it.
        unsafe {
            match &self.buffer {
                Some(buffer) => gl.tex_buffer(shape, internal, buffer.name()),
                None if self.has_layers() => {
                    let allocate = gl.context.extras.tex_image_3d_multisample()?;
                    allocate(shape, samples, internal, width, height, depth, 1);
                }
                None if gl.caps().is_es() => {
                    gl.tex_storage_2d_multisample(shape, samples, internal, width, height, true);
                }
                None => {
                    gl.tex_image_2d_multisample(
                        shape,
                        samples,
                        internal as i32,
                        width,
                        height,
                        true,
                    );
                }
            }
        }
        Ok(())
    }

    /// Allocates the levels of a bound texture.
    fn allocate(&self, gl: Gl<'_>) {
        // Without this first, a driver has to guess at the first image whether more levels follow.
        self.show_levels(gl, (0, self.levels - 1));
        let Self { shape, format: &FormatInfo { internal, layout, ty, .. }, .. } = *self;
        let (levels, [width, height, depth]) =
            (self.levels as i32, self.gl_order(self.extent.size));
        // SAFETY: none of these is given data, and each is called only where the context has it.
        unsafe {
            match self.dimensions() {
                _ if !gl.caps().has(420, 300) => (0..self.levels).for_each(|level| {
                    let [width, height, depth] = self.gl_order(self.size(level));
                    let (level, internal) = (level as i32, internal as i32);
                    for face in self.faces() {
                        let none = Slice(None);
                        match self.dimensions() {
                            1 => gl.tex_image_1d(face, level, internal, width, 0, layout, ty, none),
                            2 => gl.tex_image_2d(
                                face, level, internal, width, height, 0, layout, ty, none,
                            ),
                            _ => gl.tex_image_3d(
                                face, level, internal, width, height, depth, 0, layout, ty, none,
                            ),
                        }
                    }
                }),
                1 => gl.tex_storage_1d(shape, levels, internal, width),
                2 => gl.tex_storage_2d(shape, levels, internal, width, height),
                _ => gl.tex_storage_3d(shape, levels, internal, width, height, depth),
            }
            // An image unit has no sampler, so the texture must be complete by its own filters.
            gl.tex_parameter_i32(shape, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            gl.tex_parameter_i32(shape, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
        }
    }

    #[inline]
    pub(crate) fn context(&self) -> &Rc<Context> {
        &self.object.context
    }

    /// Which of OpenGL's 1D, 2D and 3D calls serve this shape.
    fn dimensions(&self) -> u8 {
        match self.shape {
            glow::TEXTURE_1D => 1,
            glow::TEXTURE_2D_ARRAY | glow::TEXTURE_3D | glow::TEXTURE_CUBE_MAP_ARRAY => 3,
            _ => 2,
        }
    }

    /// A size or position as OpenGL takes it: the layers of a 1D array are its rows.
    fn gl_order(&self, [x, y, z]: [u32; 3]) -> [i32; 3] {
        (if self.shape == glow::TEXTURE_1D_ARRAY { [x, z, y] } else { [x, y, z] }).map(|n| n as i32)
    }

    /// The targets that hold its images: six for a cube map, and otherwise its own.
    pub(crate) fn faces(&self) -> std::ops::RangeInclusive<u32> {
        match self.shape {
            glow::TEXTURE_CUBE_MAP => {
                glow::TEXTURE_CUBE_MAP_POSITIVE_X..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z
            }
            shape => shape..=shape,
        }
    }

    pub(crate) fn has_layers(&self) -> bool {
        use glow::{
            TEXTURE_1D, TEXTURE_2D, TEXTURE_2D_MULTISAMPLE, TEXTURE_BUFFER, TEXTURE_RECTANGLE,
        };
        !matches!(
            self.shape,
            TEXTURE_1D | TEXTURE_2D | TEXTURE_RECTANGLE | TEXTURE_BUFFER | TEXTURE_2D_MULTISAMPLE
        )
    }

    /// The size of a level that exists.
    pub(crate) fn size(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.extent.size;
        let shrink = |side: u32| (side >> level).max(1);
        let depth = if self.shape == glow::TEXTURE_3D { shrink(depth) } else { depth };
        [shrink(width), shrink(height), depth]
    }

    /// All of one level.
    pub(crate) fn level(&self, level: u32) -> Result<Region> {
        let levels = self.levels;
        ensure!(level < levels, OutOfRange, "there is no level {level} in a texture with {levels}");
        Ok(Region { level, origin: [0; 3], size: self.size(level) })
    }

    pub(crate) fn bytes_in(&self, region: Region) -> usize {
        let sides = region.size.iter().map(|&side| side as usize);
        sides.fold(self.format.texel_size(), usize::saturating_mul)
    }

    /// Binds the texture for calls that change or read it.
    pub(crate) fn edit(&self) -> Result<Gl<'_>> {
        let gl = self.context().enter()?;
        gl.cache().edit_texture(gl, self.shape, &self.object);
        Ok(gl)
    }

    /// Lets samplers see only these levels.
    #[inline]
    pub(crate) fn show_levels(&self, gl: Gl<'_>, window: (u32, u32)) {
        let has_levels = || {
            self.extent.samples == 0
                && !matches!(self.shape, glow::TEXTURE_BUFFER | glow::TEXTURE_RECTANGLE)
        };
        if self.window.replace(window) != window && has_levels() {
            gl.cache().edit_texture(gl, self.shape, &self.object);
            // SAFETY: the texture is bound, and these take no pointer.
            unsafe {
                gl.tex_parameter_i32(self.shape, glow::TEXTURE_BASE_LEVEL, window.0 as i32);
                gl.tex_parameter_i32(self.shape, glow::TEXTURE_MAX_LEVEL, window.1 as i32);
            }
        }
    }

    #[inline]
    pub(crate) fn shown_levels(&self) -> (u32, u32) {
        self.window.get()
    }

    pub(crate) fn upload(&self, region: Region, bytes: &[u8]) -> Result {
        ensure!(self.extent.samples == 0, Unsupported, "a multisampled texture takes no uploads");
        let Region { level, origin, size } = region;
        let whole = self.level(level)?.size;
        if (0..3)
            .any(|axis| origin[axis].checked_add(size[axis]).is_none_or(|end| end > whole[axis]))
        {
            fail!(OutOfRange, "{size:?} texels at {origin:?} do not fit in a level of {whole:?}");
        }
        let (needed, given, name) = (self.bytes_in(region), bytes.len(), self.format.name);
        ensure!(
            given == needed,
            WrongSize,
            "{size:?} texels of {name} take {needed} bytes, and {given} were given"
        );
        if let Some(buffer) = &self.buffer {
            return buffer.update(origin[0] as usize * self.format.texel_size(), bytes);
        }
        if bytes.is_empty() {
            return Ok(());
        }
        let gl = self.edit()?;
        let ([x, y, z], [width, height, depth]) = (self.gl_order(origin), self.gl_order(size));
        let (shape, level, layout, ty) =
            (self.shape, level as i32, self.format.layout, self.format.ty);
        // SAFETY: the texture is bound and the region lies in it. `bytes` is exactly the region's
        // size, and rows are unpacked with no padding.
        unsafe {
            match self.dimensions() {
                1 => {
                    let upload = gl.context.extras.tex_sub_image_1d()?;
                    upload(shape, level, x, width, layout, ty, bytes.as_ptr().cast());
                }
                2 => {
                    let faces = self.faces().skip(z as usize);
                    for (face, bytes) in faces.zip(bytes.chunks_exact(needed / depth as usize)) {
                        let bytes = Slice(Some(bytes));
                        gl.tex_sub_image_2d(face, level, x, y, width, height, layout, ty, bytes);
                    }
                }
                _ => {
                    let bytes = Slice(Some(bytes));
                    gl.tex_sub_image_3d(
                        shape, level, x, y, z, width, height, depth, layout, ty, bytes,
                    );
                }
            }
        }
        Ok(())
    }

    /// Fills every level with zeros, some rows at a time. New storage holds what was there before.
    pub(crate) fn zero(&self) -> Result {
        if self.extent.samples > 0 || self.buffer.is_some() {
            return Ok(());
        }
        let [width, height, _] = self.extent.size;
        let strip = Region { level: 0, origin: [0; 3], size: [width, height.min(64), 1] };
        let zeros = vec![0; self.bytes_in(strip)];
        for level in 0..self.levels {
            let [width, height, depth] = self.size(level);
            for (z, y) in (0..depth).flat_map(|z| (0..height).step_by(64).map(move |y| (z, y))) {
                let strip =
                    Region { level, origin: [0, y, z], size: [width, (height - y).min(64), 1] };
                self.upload(strip, &zeros[..self.bytes_in(strip)])?;
            }
        }
        Ok(())
    }
}
