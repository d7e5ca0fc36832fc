//! How an attribute's numbers are stored, spelt as in WebGPU.

use std::fmt;

use defshader_glsl::{Numeric, Scalar};

/// The storage of one scalar or vector. It prints as WebGPU spells it: `unorm8x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StorageFormat {
    /// `uint`, `sint`, `unorm`, `snorm` or `float`.
    pub(crate) kind: &'static str,
    /// The bits in each component. 10 stands for 10, 10, 10 and 2.
    pub(crate) bits: u8,
    pub(crate) components: u8,
}

const FAMILIES: [(&str, &[u8]); 5] = [
    ("uint", &[8, 16, 32]),
    ("sint", &[8, 16, 32]),
    ("unorm", &[8, 10, 16]),
    ("snorm", &[8, 10, 16]),
    ("float", &[16, 32, 64]),
];

impl StorageFormat {
    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        (FAMILIES.into_iter().flat_map(|(kind, sizes)| sizes.iter().map(move |&bits| (kind, bits))))
            .flat_map(|(kind, bits)| (1..=4).map(move |components| Self { kind, bits, components }))
            .filter(|format| format.bits != 10 || format.components == 4)
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let name = name.replace('-', "_");
        Self::all().find(|format| name.starts_with(format.kind) && format.to_string() == name)
    }

    pub(crate) fn names() -> impl Iterator<Item = String> {
        Self::all().map(|format| format.to_string())
    }

    /// The format that stores a GLSL vector, or a matrix's column, as it is.
    pub(crate) fn plain(numeric: Numeric) -> Self {
        let kind = match numeric.scalar {
            Scalar::Int => "sint",
            Scalar::Uint | Scalar::Bool => "uint",
            Scalar::Float | Scalar::Double => "float",
        };
        Self { kind, bits: numeric.scalar.size() as u8 * 8, components: numeric.rows }
    }

    /// The type that GLSL sees.
    pub fn seen_as(self) -> Numeric {
        let scalar = match (self.kind, self.bits) {
            ("uint", _) => Scalar::Uint,
            ("sint", _) => Scalar::Int,
            (_, 64) => Scalar::Double,
            _ => Scalar::Float,
        };
        Numeric::vector(scalar, self.components)
    }

    /// The bytes that hold data.
    pub fn size(self) -> u32 {
        if self.bits == 10 { 4 } else { u32::from(self.bits / 8 * self.components) }
    }

    /// The bytes that it takes in a vertex, where each attribute starts at a multiple of 4.
    pub fn padded_size(self) -> u32 {
        self.size().next_multiple_of(4)
    }
}

impl fmt::Display for StorageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { kind, bits: 10, .. } => write!(f, "{kind}10_10_10_2"),
            Self { kind, bits, components: 1 } => write!(f, "{kind}{bits}"),
            Self { kind, bits, components } => write!(f, "{kind}{bits}x{components}"),
        }
    }
}
