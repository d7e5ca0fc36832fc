//! The one list of what naga's IR cannot express. The front end alone checks a stage that uses any.

use crate::language::words::Keyword;
use crate::tree::{LayoutKey, Module};

macro_rules! beyond {
    ($($name:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Beyond { $($name,)* }

        /// What naga's IR cannot express. The front end alone checks a stage that uses any of these.
        pub const BEYOND_NAGA: &[&str] = &[$($text,)*];
    };
}

beyond! {
    Stage "geometry and tessellation stages"
    Counter "atomic counters"
    Variable "built-in variables that WebGPU lacks, such as `gl_Layer` and `gl_DepthRange`"
    Qualifier "`precise`, transform feedback, and layouts on `gl_FragCoord`"
    Varying "inputs or outputs that share a location, take over 256, or hold a `bool`"
    Texture "buffer textures, cube and multisampled images, and images without a format"
    Parameter "an image as a parameter, or a variable index into a parameter's samplers"
    Sampling "filtering an integer texture, a level or bias on a shadow sampler, a variable gather offset, and `textureQueryLod`"
    Atomic "atomic functions on images or on a component of a vector"
    Function "`interpolateAt…`, invocation votes, and memory barriers outside compute stages"
    Block "arrays of arrays of blocks, copying an array without a size, and writing part of a row-major matrix"
    Undefined "a call of a function whose body is in another file"
}

impl Beyond {
    pub fn text(self) -> &'static str {
        BEYOND_NAGA[self as usize]
    }
}

pub(super) fn check_qualifiers(module: &Module) -> Result<(), Beyond> {
    use LayoutKey::{OriginUpperLeft, PixelCenterInteger, XfbOffset};
    let mut used = module
        .variables
        .0
        .iter()
        .filter(|variable| variable.used)
        .map(|variable| &variable.qualifiers);
    let unknown = used.any(|qualifiers| {
        let mut keys = qualifiers.layout.0.iter().map(|item| item.key);
        qualifiers.keywords.has(Keyword::Precise)
            || keys.any(|key| matches!(key, OriginUpperLeft | PixelCenterInteger | XfbOffset))
    });
    if unknown { Err(Beyond::Qualifier) } else { Ok(()) }
}
