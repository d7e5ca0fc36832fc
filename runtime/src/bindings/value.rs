//! GLSL's scalars, vectors and matrices, and the Rust type that stands for each.

use glam::*;

use super::{Binder, Data, Place, Uniform};

/// The type of a number in GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
    Double,
}

/// A scalar, vector or matrix type. Only a matrix has more than one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Numeric {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

impl Numeric {
    /// The 32-bit words that a value takes without padding.
    #[inline]
    pub(crate) const fn words(self) -> usize {
        let words = if matches!(self.scalar, Scalar::Double) { 2 } else { 1 };
        self.columns as usize * self.rows as usize * words
    }
}

/// A Rust type that stands for a GLSL scalar, vector or matrix.
pub trait Value {
    /// The GLSL type.
    const TYPE: Numeric;
}

/// A matrix that is not square is an array of its columns.
impl<Column: Value, const N: usize> Value for [Column; N] {
    const TYPE: Numeric = Numeric { columns: N as u8, ..Column::TYPE };
}

macro_rules! numbers {
    ($($rust:ty => $scalar:ident),*) => {$(
        impl Value for $rust {
            const TYPE: Numeric = Numeric { scalar: Scalar::$scalar, columns: 1, rows: 1 };
        }

        impl Data for $rust {
            const NUMERIC: Option<Numeric> = Some(Self::TYPE);

            fn initial() -> Self {
                Self::default()
            }

            #[inline]
            fn write(&self, bytes: &mut [u8], at: Place) {
                bytes[at.offset..][..size_of::<Self>()].copy_from_slice(&self.to_ne_bytes());
            }

            #[inline]
            fn read(bytes: &[u8], at: Place) -> Self {
                bytemuck::pod_read_unaligned(&bytes[at.offset..][..size_of::<Self>()])
            }
        }
    )*};
}
numbers!(f32 => Float, i32 => Int, u32 => Uint, f64 => Double);

impl Value for bool {
    const TYPE: Numeric = Numeric { scalar: Scalar::Bool, columns: 1, rows: 1 };
}

impl Data for bool {
    fn initial() -> Self {
        false
    }

    #[inline]
    fn write(&self, bytes: &mut [u8], at: Place) {
        u32::from(*self).write(bytes, at);
    }

    #[inline]
    fn read(bytes: &[u8], at: Place) -> Self {
        u32::read(bytes, at) != 0
    }
}

macro_rules! vectors {
    ($($scalar:ty: $($vector:ty = $rows:literal),*;)*) => {$($(
        impl Value for $vector {
            const TYPE: Numeric = Numeric { rows: $rows, ..<$scalar>::TYPE };
        }

        impl Data for $vector {
            const NUMERIC: Option<Numeric> = Some(Self::TYPE);

            fn initial() -> Self {
                Self::default()
            }

            #[inline]
            fn write(&self, bytes: &mut [u8], at: Place) {
                for (row, component) in <[$scalar; $rows]>::from(*self).iter().enumerate() {
                    component.write(bytes, at.component(row, <$scalar>::TYPE));
                }
            }

            #[inline]
            fn read(bytes: &[u8], at: Place) -> Self {
                let component = |row| Data::read(bytes, at.component(row, <$scalar>::TYPE));
                Self::from_array(std::array::from_fn(component))
            }
        }
    )*)*};
}
vectors! {
    f32: Vec2 = 2, Vec3 = 3, Vec4 = 4;
    i32: IVec2 = 2, IVec3 = 3, IVec4 = 4;
    u32: UVec2 = 2, UVec3 = 3, UVec4 = 4;
    f64: DVec2 = 2, DVec3 = 3, DVec4 = 4;
    bool: BVec2 = 2, BVec3 = 3, BVec4 = 4;
}

macro_rules! matrices {
    ($($matrix:ty = $columns:ty),*) => {$(
        impl Value for $matrix {
            const TYPE: Numeric = <$columns>::TYPE;
        }

        impl Data for $matrix {
            const NUMERIC: Option<Numeric> = Some(Self::TYPE);

            fn initial() -> Self {
                Self::IDENTITY
            }

            #[inline]
            fn write(&self, bytes: &mut [u8], at: Place) {
                bytemuck::cast::<Self, $columns>(*self).write(bytes, at);
            }

            #[inline]
            fn read(bytes: &[u8], at: Place) -> Self {
                bytemuck::cast(<$columns>::read(bytes, at))
            }
        }
    )*};
}
matrices!(Mat2 = [Vec2; 2], Mat3 = [Vec3; 3], Mat4 = [Vec4; 4]);
matrices!(DMat2 = [DVec2; 2], DMat3 = [DVec3; 3], DMat4 = [DVec4; 4]);

macro_rules! plain_uniforms {
    ($($rust:ty),*) => {$(
        impl Uniform for $rust {
            #[inline(always)]
            fn bind(&self, to: &mut Binder<'_>) {
                to.words(bytemuck::cast_slice(std::slice::from_ref(self)));
            }
        }
    )*};
}
plain_uniforms!(f32, Vec2, Vec3, Vec4, Mat2, Mat3, Mat4, i32, IVec2, IVec3, IVec4);
plain_uniforms!(f64, DVec2, DVec3, DVec4, DMat2, DMat3, DMat4, u32, UVec2, UVec3, UVec4);

macro_rules! boolean_uniforms {
    ($($rust:ty => $words:ty),*) => {$(
        impl Uniform for $rust {
            #[inline(always)]
            fn bind(&self, to: &mut Binder<'_>) {
                <$words>::from(*self).bind(to);
            }
        }
    )*};
}
boolean_uniforms!(bool => u32, BVec2 => UVec2, BVec3 => UVec3, BVec4 => UVec4);
