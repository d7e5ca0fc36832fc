//! Conversions and operators on single components. What GLSL leaves undefined gives some value.

use crate::parse::{BinaryOp, UnaryOp};
use crate::{Scalar, Value};

impl Value {
    pub(crate) fn scalar(self) -> Scalar {
        match self {
            Self::Bool(_) => Scalar::Bool,
            Self::Int(_) => Scalar::Int,
            Self::Uint(_) => Scalar::Uint,
            Self::Float(_) => Scalar::Float,
            Self::Double(_) => Scalar::Double,
        }
    }

    /// The value of an integer or a boolean.
    pub(crate) fn integer(self) -> Option<i64> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value.into()),
            Self::Uint(value) => Some(value.into()),
            Self::Float(_) | Self::Double(_) => None,
        }
    }

    /// Exact for every type.
    pub(crate) fn as_f64(self) -> f64 {
        match self {
            Self::Float(value) => value.into(),
            Self::Double(value) => value,
            _ => self.integer().unwrap_or_default() as f64,
        }
    }

    pub(crate) fn to(self, scalar: Scalar) -> Self {
        let number = self.as_f64();
        match scalar {
            Scalar::Float => Self::Float(number as f32),
            Scalar::Double => Self::Double(number),
            Scalar::Bool => Self::Bool(number != 0.0),
            Scalar::Int | Scalar::Uint => Self::wrapping(number as i64, scalar),
        }
    }

    /// The low bits of `bits`, as an integer or a boolean.
    pub(crate) fn wrapping(bits: i64, scalar: Scalar) -> Self {
        match scalar {
            Scalar::Uint => Self::Uint(bits as u32),
            Scalar::Bool => Self::Bool(bits & 1 != 0),
            _ => Self::Int(bits as i32),
        }
    }

    pub(crate) fn apply_unary(self, op: UnaryOp) -> Self {
        match (op, self.integer()) {
            (UnaryOp::Plus, _) => self,
            (UnaryOp::Negate, Some(bits)) => Self::wrapping(-bits, self.scalar()),
            (_, Some(bits)) => Self::wrapping(!bits, self.scalar()),
            (_, None) => Self::Double(-self.as_f64()).to(self.scalar()),
        }
    }

    pub(crate) fn apply(self, op: BinaryOp, other: Self) -> Self {
        use BinaryOp::*;
        let (x, y) = (self.as_f64(), other.as_f64());
        if matches!(op, Equal | NotEqual | Less | Greater | LessEqual | GreaterEqual) {
            return Self::Bool(op.holds_for(x.partial_cmp(&y)));
        }
        let (Some(a), Some(b)) = (self.integer(), other.integer()) else {
            let result = match op {
                Add => x + y,
                Subtract => x - y,
                Multiply => x * y,
                _ => x / y,
            };
            return Self::Double(result).to(self.scalar());
        };
        let bits = match op {
            Add => a + b,
            Subtract => a - b,
            Multiply => a.wrapping_mul(b),
            Divide => a.checked_div(b).unwrap_or(i32::MAX.into()),
            Remainder => a.checked_rem(b).unwrap_or(0),
            ShiftLeft => a << (b & 31),
            ShiftRight => a >> (b & 31),
            BitAnd | LogicalAnd => a & b,
            BitOr | LogicalOr => a | b,
            _ => a ^ b,
        };
        Self::wrapping(bits, self.scalar())
    }
}
