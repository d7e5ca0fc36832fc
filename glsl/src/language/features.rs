//! Which versions and extensions have each feature of the language.

use super::extensions as ext;
use crate::{Dimension, Opaque, OpaqueKind, Stage, Version};

/// Where something exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Feature {
    /// The first desktop version, or 0 for none.
    pub desktop: u16,
    /// The first ES version, or 0 for none.
    pub es: u16,
    /// The extensions that bring it forward.
    pub extensions: u64,
    /// The printer writes it another way, so every target has it.
    pub printed_away: bool,
    /// A spelling from before 130, which drivers take up to 410.
    pub old_spelling: bool,
}

pub(crate) const fn since(desktop: u16, es: u16) -> Feature {
    Feature { desktop, es, extensions: 0, printed_away: false, old_spelling: false }
}

impl Feature {
    pub const fn or(self, extensions: u64) -> Self {
        Self { extensions: self.extensions | extensions, ..self }
    }

    const fn printed_away(self) -> Self {
        Self { printed_away: true, ..self }
    }

    pub const fn in_core(self, version: Version) -> bool {
        version.is_at_least(self.desktop, self.es)
    }

    /// Where to find the feature, for an author whose `version` lacks it.
    pub fn advice(self, version: Version) -> String {
        if self.old_spelling {
            return "it is an old spelling, which ends with GLSL 410 and is not in ES".into();
        }
        let mut places = Vec::new();
        places.extend((self.desktop != 0).then(|| format!("GLSL {}", self.desktop)));
        places.extend((self.es != 0).then(|| format!("GLSL {}es", self.es)));
        let extension = ext::named(self.extensions & ext::usable_in(version)).next();
        places.extend(extension.map(|(_, name)| format!("`#extension {name} : require`")));
        format!("it needs {}", places.join(" or "))
    }
}

pub(crate) const ALWAYS: Feature = since(330, 300);
pub(crate) const NEVER: Feature = since(0, 0);
pub(crate) const DESKTOP: Feature = since(330, 0);
pub(crate) const OLD_SPELLING: Feature = Feature { old_spelling: true, ..NEVER };

pub(crate) const CONVERSIONS: Feature = DESKTOP.printed_away();
pub(crate) const INT_TO_UINT: Feature = since(400, 0).or(ext::GPU_SHADER5).printed_away();
pub(crate) const RANKED_OVERLOADS: Feature = INT_TO_UINT.or(ext::FP64);
pub(crate) const DOUBLES: Feature = since(400, 0).or(ext::FP64);
pub(crate) const DOUBLE_INPUTS: Feature = since(410, 0).or(ext::ATTRIB_64BIT);
pub(crate) const ARRAYS_OF_ARRAYS: Feature = since(430, 310).or(ext::ARRAYS_OF_ARRAYS);
pub(crate) const DESKTOP_SYNTAX: Feature = DESKTOP.printed_away();
pub(crate) const SYNTAX_420: Feature = since(420, 0).or(ext::PACK_420).printed_away();
pub(crate) const ANY_QUALIFIER_ORDER: Feature = Feature { es: 310, ..SYNTAX_420 };
pub(crate) const BINDING: Feature = ANY_QUALIFIER_ORDER.or(ext::COUNTERS | ext::STORAGE_BUFFERS);
pub(crate) const GPU_SHADER5: Feature = since(400, 320).or(ext::GPU_SHADER5 | ext::ES_GPU_SHADER5);
pub(crate) const DESKTOP_SHADER5: Feature = since(400, 0).or(ext::GPU_SHADER5);
pub(crate) const INTERPOLATION: Feature =
    since(400, 320).or(ext::GPU_SHADER5 | ext::ES_INTERPOLATION);
pub(crate) const GEOMETRY: Feature = since(330, 320).or(ext::ES_GEOMETRY);
pub(crate) const INVOCATIONS: Feature = since(400, 320).or(ext::GPU_SHADER5 | ext::ES_GEOMETRY);
pub(crate) const TESSELLATION: Feature =
    since(400, 320).or(ext::TESSELLATION | ext::ES_TESSELLATION);
pub(crate) const COMPUTE: Feature = since(430, 310).or(ext::COMPUTE);
pub(crate) const STORAGE_BUFFERS: Feature = since(430, 310).or(ext::STORAGE_BUFFERS);
pub(crate) const IMAGES: Feature = since(420, 310).or(ext::IMAGES);
pub(crate) const MEMORY_QUALIFIERS: Feature = IMAGES.or(ext::STORAGE_BUFFERS);
pub(crate) const COUNTERS: Feature = since(420, 310).or(ext::COUNTERS);
pub(crate) const IO_BLOCKS: Feature =
    GEOMETRY.or(ext::ES_IO_BLOCKS | ext::ES_TESSELLATION).printed_away();
pub(crate) const VARYING_LOCATION: Feature =
    since(410, 310).or(ext::SEPARATE_SHADERS).printed_away();
pub(crate) const UNIFORM_LOCATION: Feature =
    since(430, 310).or(ext::UNIFORM_LOCATION).printed_away();
pub(crate) const ENHANCED_LAYOUTS: Feature = since(440, 0).or(ext::ENHANCED_LAYOUTS);
pub(crate) const LAYOUT_EXPRESSIONS: Feature = ENHANCED_LAYOUTS.printed_away();
pub(crate) const CONSERVATIVE_DEPTH: Feature =
    since(420, 0).or(ext::CONSERVATIVE_DEPTH).printed_away();

pub(crate) const fn of_stage(stage: Stage) -> Feature {
    match stage {
        Stage::Vertex | Stage::Fragment => ALWAYS,
        Stage::TessControl | Stage::TessEvaluation => TESSELLATION,
        Stage::Geometry => GEOMETRY,
        Stage::Compute => COMPUTE,
    }
}

pub(crate) fn of_opaque(opaque: Opaque) -> Feature {
    let image = opaque.kind == OpaqueKind::Image;
    let shape = match (opaque.dimension, opaque.arrayed) {
        (Dimension::D1 | Dimension::Rect, _) => DESKTOP,
        (Dimension::Cube, true) => since(400, 320).or(ext::CUBE_ARRAY | ext::ES_CUBE_ARRAY),
        (Dimension::Buffer, _) => since(330, 320).or(ext::ES_TEXTURE_BUFFER),
        (Dimension::D2Multisample, _) if image => DESKTOP,
        (Dimension::D2Multisample, false) => since(330, 310),
        (Dimension::D2Multisample, true) => since(330, 320).or(ext::ES_MULTISAMPLE_ARRAY),
        _ => ALWAYS,
    };
    if !image {
        return shape;
    }
    let es = if shape.es == 0 { 0 } else { shape.es.max(IMAGES.es) };
    Feature { es, ..IMAGES }.or(shape.extensions & !ext::CUBE_ARRAY)
}
