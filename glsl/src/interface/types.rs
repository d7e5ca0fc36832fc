//! GLSL's types, as the outside sees them.

use std::fmt;
use std::sync::Arc;

use super::Opaque;

/// The type of one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
    Double,
}

impl Scalar {
    pub(crate) const ALL: [Self; 5] =
        [Self::Bool, Self::Int, Self::Uint, Self::Float, Self::Double];

    /// Bytes in a block or buffer.
    pub const fn size(self) -> u32 {
        if matches!(self, Self::Double) { 8 } else { 4 }
    }

    /// The letter before `vec`, `mat` or `sampler`.
    pub(crate) const fn prefix(self) -> &'static str {
        ["b", "i", "u", "", "d"][self as usize]
    }

    pub(crate) const fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }

    pub(crate) const fn is_floating(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }
}

/// A scalar (1 × 1), a vector (one column) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Numeric {
    /// The type of each component.
    pub scalar: Scalar,
    /// More than 1 only for matrices.
    pub columns: u8,
    /// The length of the vector, or of each column.
    pub rows: u8,
}

impl Numeric {
    /// A vector, or a scalar when `size` is 1.
    pub const fn vector(scalar: Scalar, size: u8) -> Self {
        Self { scalar, columns: 1, rows: size }
    }

    /// How many scalars it holds.
    pub const fn components(self) -> u32 {
        self.columns as u32 * self.rows as u32
    }

    /// Whether it has several columns.
    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    pub(crate) const fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub(crate) const fn is_vector(self) -> bool {
        self.rows > 1 && self.columns == 1
    }

    pub(crate) const fn with(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub(crate) const fn column(self) -> Self {
        Self { columns: 1, ..self }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Scalar::ALL.into_iter().find_map(|scalar| {
            if name == SCALAR_NAMES[scalar as usize] {
                return Some(Self::vector(scalar, 1));
            }
            let (columns, rows) = match name.strip_prefix(scalar.prefix())?.as_bytes() {
                [b'v', b'e', b'c', n @ b'2'..=b'4'] => (b'1', *n),
                _ if !scalar.is_floating() => return None,
                [b'm', b'a', b't', n @ b'2'..=b'4'] => (*n, *n),
                [b'm', b'a', b't', c @ b'2'..=b'4', b'x', r @ b'2'..=b'4'] => (*c, *r),
                _ => return None,
            };
            Some(Self { scalar, columns: columns - b'0', rows: rows - b'0' })
        })
    }
}

const SCALAR_NAMES: [&str; 5] = ["bool", "int", "uint", "float", "double"];

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scalar, columns, rows } = *self;
        let prefix = scalar.prefix();
        match (columns, rows) {
            (_, 1) => f.write_str(SCALAR_NAMES[scalar as usize]),
            (1, _) => write!(f, "{prefix}vec{rows}"),
            _ if columns == rows => write!(f, "{prefix}mat{rows}"),
            _ => write!(f, "{prefix}mat{columns}x{rows}"),
        }
    }
}

/// Any GLSL type. It prints as GLSL spells it: `vec3`, `light[4]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A scalar, vector or matrix.
    Numeric(Numeric),
    /// A sampler or image.
    Opaque(Opaque),
    /// `atomic_uint`.
    AtomicCounter,
    /// An element type and a length, which the last field of a buffer may lack.
    Array(Box<Type>, Option<u32>),
    /// A struct.
    Struct(Arc<Struct>),
}

/// A struct type. Two are equal when their names and fields are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// Its name in GLSL.
    pub name: String,
    /// Each field's name and type, in order.
    pub fields: Vec<(String, Type)>,
}

impl Type {
    /// The built-in type with this name, in any version.
    pub fn from_name(name: &str) -> Option<Self> {
        (Numeric::from_name(name).map(Self::Numeric))
            .or_else(|| Opaque::from_name(name).map(Self::Opaque))
            .or_else(|| (name == "atomic_uint").then_some(Self::AtomicCounter))
    }

    /// The names that [`from_name`](Self::from_name) knows.
    pub fn names() -> Vec<String> {
        let mut names = vec!["atomic_uint".to_owned()];
        for scalar in Scalar::ALL {
            names.extend((1..=4).map(|size| Numeric::vector(scalar, size).to_string()));
            for columns in (2..=4).filter(|_| scalar.is_floating()) {
                names.push(format!("{}mat{columns}", scalar.prefix()));
                names.extend((2..=4).map(|rows| format!("{}mat{columns}x{rows}", scalar.prefix())));
            }
        }
        names.extend(Opaque::all().map(|opaque| opaque.to_string()));
        names
    }

    /// The type with every array dimension removed.
    pub fn element(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.element(),
            _ => self,
        }
    }

    /// The locations that it takes as a varying, saturating.
    pub fn locations(&self) -> u32 {
        match self {
            Self::Numeric(n) => {
                u32::from(n.columns) * (u32::from(n.rows) * n.scalar.size()).div_ceil(16)
            }
            Self::Array(element, length) => element.locations().saturating_mul(length.unwrap_or(1)),
            Self::Struct(s) => s.fields.iter().fold(0, |n, (_, f)| n.saturating_add(f.locations())),
            Self::Opaque(_) | Self::AtomicCounter => 1,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numeric(numeric) => numeric.fmt(f),
            Self::Opaque(opaque) => opaque.fmt(f),
            Self::AtomicCounter => f.write_str("atomic_uint"),
            Self::Struct(declared) => f.write_str(&declared.name),
            Self::Array(..) => {
                self.element().fmt(f)?;
                let mut rest = self;
                while let Self::Array(element, length) = rest {
                    match length {
                        Some(length) => write!(f, "[{length}]")?,
                        None => f.write_str("[]")?,
                    }
                    rest = element;
                }
                Ok(())
            }
        }
    }
}

/// One component of a constant.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[allow(missing_docs)]
pub enum Value {
    Bool(bool),
    Int(i32),
    Uint(u32),
    Float(f32),
    Double(f64),
}
