//! How textures are sampled. Equal settings share one OpenGL sampler.

use std::rc::Rc;

use glow::HasContext;

use super::context::{Context, Object, ObjectKind};
use super::format::Class;
use super::storage::Storage;
use crate::{Compare, Result};

/// How a texture is filtered and wrapped.
///
/// What a format cannot be filtered with falls back to `Nearest`: integers always, and on ES depth
/// read as floats, and 32-bit floats without `GL_OES_texture_float_linear`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    /// Where a texel is smaller than a pixel.
    pub minify: Filter,
    /// Where a texel is larger than a pixel.
    pub magnify: Filter,
    /// Between mip levels.
    pub mipmap: Filter,
    /// Outside 0 to 1, for each coordinate.
    pub wrap: [Wrap; 3],
    /// The most samples for slanted surfaces, as far as the driver goes. 1 turns it off.
    pub anisotropy: u8,
    /// The test that a shadow sampler makes.
    pub compare: Compare,
}

impl Sampling {
    /// Smooth and clamped: the default.
    pub const LINEAR: Self = Self {
        minify: Filter::Linear,
        magnify: Filter::Linear,
        mipmap: Filter::Linear,
        wrap: [Wrap::Clamp; 3],
        anisotropy: 1,
        compare: Compare::LessEqual,
    };
    /// Blocky and clamped.
    pub const NEAREST: Self = Self::LINEAR.unfiltered();

    /// The same, with `wrap` for every coordinate.
    pub const fn wrapped(self, wrap: Wrap) -> Self {
        Self { wrap: [wrap; 3], ..self }
    }

    const fn unfiltered(self) -> Self {
        let nearest = Filter::Nearest;
        Self { minify: nearest, magnify: nearest, mipmap: nearest, anisotropy: 1, ..self }
    }
}

impl Default for Sampling {
    fn default() -> Self {
        Self::LINEAR
    }
}

/// How a value between texels is found.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Filter {
    Nearest = glow::NEAREST,
    Linear = glow::LINEAR,
}

/// What lies beyond a texture's edge.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Wrap {
    Clamp = glow::CLAMP_TO_EDGE,
    Repeat = glow::REPEAT,
    Mirror = glow::MIRRORED_REPEAT,
}

/// The value of each of [`PARAMETERS`].
type Settings = [u32; 8];

const PARAMETERS: [u32; 8] = [
    glow::TEXTURE_MIN_FILTER,
    glow::TEXTURE_MAG_FILTER,
    glow::TEXTURE_WRAP_S,
    glow::TEXTURE_WRAP_T,
    glow::TEXTURE_WRAP_R,
    glow::TEXTURE_COMPARE_MODE,
    glow::TEXTURE_COMPARE_FUNC,
    glow::TEXTURE_MAX_ANISOTROPY,
];

pub(crate) type Samplers = Vec<(Settings, Rc<Object>)>;

/// The sampler with which `storage` is complete and as near to `wanted` as it can be.
pub(crate) fn sampler(storage: &Storage, class: Class, wanted: Sampling) -> Result<Rc<Object>> {
    let context = storage.context();
    let filterable = match storage.format.class {
        Class::Float => !storage.format.is_float32() || context.caps.float_filtering,
        Class::Depth => class == Class::Depth || !context.caps.is_es(),
        Class::Int | Class::Uint => false,
    };
    let sampling = if filterable { wanted } else { wanted.unfiltered() };
    let minify = match (sampling.minify, sampling.mipmap) {
        (filter, _) if storage.levels == 1 => filter as u32,
        (Filter::Nearest, Filter::Nearest) => glow::NEAREST_MIPMAP_NEAREST,
        (Filter::Nearest, Filter::Linear) => glow::NEAREST_MIPMAP_LINEAR,
        (Filter::Linear, Filter::Nearest) => glow::LINEAR_MIPMAP_NEAREST,
        (Filter::Linear, Filter::Linear) => glow::LINEAR_MIPMAP_LINEAR,
    };
    let [s, t, r] = match storage.shape {
        glow::TEXTURE_RECTANGLE => [Wrap::Clamp; 3],
        _ => sampling.wrap,
    };
    let mode = if class == Class::Depth { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE };
    let anisotropy = u32::from(sampling.anisotropy).min(context.caps.limits.anisotropy).max(1);
    let (magnify, compare) = (sampling.magnify as u32, sampling.compare as u32);
    find(context, [minify, magnify, s as u32, t as u32, r as u32, mode, compare, anisotropy])
}

fn find(context: &Rc<Context>, settings: Settings) -> Result<Rc<Object>> {
    let mut kept = context.kept.borrow_mut();
    if let Some((_, sampler)) = kept.samplers.iter().find(|(known, _)| *known == settings) {
        return Ok(sampler.clone());
    }
    let sampler = Rc::new(Object::new(context, ObjectKind::Sampler)?);
    let gl = context.enter()?;
    for (parameter, value) in PARAMETERS.into_iter().zip(settings) {
        if parameter != glow::TEXTURE_MAX_ANISOTROPY || value > 1 {
            let name = glow::NativeSampler(sampler.name);
            // SAFETY: a live sampler. Anisotropy is above one only where the driver has it.
            unsafe { gl.sampler_parameter_i32(name, parameter, value as i32) };
        }
    }
    kept.samplers.push((settings, sampler.clone()));
    Ok(sampler)
}
