//! Samplers, images, and the formats that images are declared with.

use std::fmt;

use super::Scalar;

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
    D2Multisample,
}

/// How a shader reaches a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OpaqueKind {
    /// `sampler2D` and its like.
    Sampler,
    /// `sampler2DShadow` and its like.
    Shadow,
    /// `image2D` and its like.
    Image,
}

/// A sampler or image type. It prints as GLSL spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opaque {
    /// Sampler, shadow sampler or image.
    pub kind: OpaqueKind,
    /// `Float`, `Int` or `Uint`.
    pub scalar: Scalar,
    /// The texture's shape.
    pub dimension: Dimension,
    /// Whether the texture has layers.
    pub arrayed: bool,
}

const DIMENSIONS: [(Dimension, &str); 7] = [
    (Dimension::D1, "1D"),
    (Dimension::D2, "2D"),
    (Dimension::D3, "3D"),
    (Dimension::Cube, "Cube"),
    (Dimension::Rect, "2DRect"),
    (Dimension::Buffer, "Buffer"),
    (Dimension::D2Multisample, "2DMS"),
];

impl Opaque {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let kinds = [OpaqueKind::Sampler, OpaqueKind::Shadow, OpaqueKind::Image];
        let scalars = [Scalar::Float, Scalar::Int, Scalar::Uint];
        (kinds.into_iter().flat_map(move |kind| scalars.map(|scalar| (kind, scalar))))
            .flat_map(|(kind, scalar)| DIMENSIONS.map(|(dimension, _)| (kind, scalar, dimension)))
            .flat_map(|(kind, scalar, dimension)| {
                [false, true].map(|arrayed| Self { kind, scalar, dimension, arrayed })
            })
            .filter(|opaque| opaque.exists())
    }

    /// The coordinates that name a point in one layer.
    pub(crate) fn axes(self) -> u8 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Rect | Dimension::D2Multisample => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    fn exists(self) -> bool {
        use Dimension::*;
        (!self.arrayed || matches!(self.dimension, D1 | D2 | Cube | D2Multisample))
            && (self.kind != OpaqueKind::Shadow
                || (self.scalar == Scalar::Float
                    && matches!(self.dimension, D1 | D2 | Cube | Rect)))
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let prefixes = [("", Scalar::Float), ("i", Scalar::Int), ("u", Scalar::Uint)];
        prefixes.into_iter().find_map(|(prefix, scalar)| {
            let name = name.strip_prefix(prefix)?;
            let (kind, shape) = match name.strip_prefix("sampler") {
                Some(rest) => match rest.strip_suffix("Shadow") {
                    Some(shape) => (OpaqueKind::Shadow, shape),
                    None => (OpaqueKind::Sampler, rest),
                },
                None => (OpaqueKind::Image, name.strip_prefix("image")?),
            };
            let plain = shape.strip_suffix("Array");
            let &(dimension, _) = DIMENSIONS.iter().find(|(_, n)| *n == plain.unwrap_or(shape))?;
            Some(Self { kind, scalar, dimension, arrayed: plain.is_some() }).filter(|o| o.exists())
        })
    }
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.scalar.prefix())?;
        f.write_str(if self.kind == OpaqueKind::Image { "image" } else { "sampler" })?;
        f.write_str(DIMENSIONS[self.dimension as usize].1)?;
        f.write_str(if self.arrayed { "Array" } else { "" })?;
        f.write_str(if self.kind == OpaqueKind::Shadow { "Shadow" } else { "" })
    }
}

/// The format in an image's layout qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ImageFormat(u8);

/// The formats that ES has come first.
const FORMATS: [&str; 39] = [
    "rgba32f",
    "rgba16f",
    "r32f",
    "rgba8",
    "rgba8_snorm",
    "rgba32i",
    "rgba16i",
    "rgba8i",
    "r32i",
    "rgba32ui",
    "rgba16ui",
    "rgba8ui",
    "r32ui",
    "rg32f",
    "rg16f",
    "r11f_g11f_b10f",
    "r16f",
    "rgba16",
    "rgb10_a2",
    "rg16",
    "rg8",
    "r16",
    "r8",
    "rgba16_snorm",
    "rg16_snorm",
    "rg8_snorm",
    "r16_snorm",
    "r8_snorm",
    "rg32i",
    "rg16i",
    "rg8i",
    "r16i",
    "r8i",
    "rgb10_a2ui",
    "rg32ui",
    "rg16ui",
    "rg8ui",
    "r16ui",
    "r8ui",
];
const ES_FORMATS: u8 = 13;

impl ImageFormat {
    /// The format that GLSL calls `name`, such as `rgba8`.
    pub fn from_name(name: &str) -> Option<Self> {
        FORMATS.iter().position(|&known| known == name).map(|index| Self(index as u8))
    }

    /// Its name in GLSL.
    pub fn name(self) -> &'static str {
        FORMATS[usize::from(self.0)]
    }

    /// The type of the components that a shader reads from it.
    pub fn scalar(self) -> Scalar {
        match self.name().as_bytes() {
            [.., b'u', b'i'] => Scalar::Uint,
            [.., b'i'] => Scalar::Int,
            _ => Scalar::Float,
        }
    }

    pub(crate) fn in_es(self) -> bool {
        self.0 < ES_FORMATS
    }
}
