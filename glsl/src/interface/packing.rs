//! The std140 and std430 rules (OpenGL 4.6, section 7.6.2.2): where each value lies in a block.

use super::{Numeric, Struct, Type};

/// The rules by which a block's members are laid out.
///
/// Sizes saturate at `u32::MAX`, which is far past every driver's limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packing {
    /// std430 if set, else std140.
    pub std430: bool,
    /// Whether matrices are stored row by row.
    pub row_major: bool,
}

pub(crate) fn round_up(size: u32, alignment: u32) -> u32 {
    size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Packing {
    /// Column-major std140.
    pub const STD140: Self = Self { std430: false, row_major: false };
    /// Column-major std430.
    pub const STD430: Self = Self { std430: true, row_major: false };

    /// The number that a value's offset is a multiple of.
    pub fn alignment(self, ty: &Type) -> u32 {
        self.measure(ty).1
    }

    /// The bytes that a value takes. An array without a length takes none.
    pub fn size(self, ty: &Type) -> u32 {
        self.measure(ty).0
    }

    /// The distance between the elements of an array of `element`.
    pub fn array_stride(self, element: &Type) -> u32 {
        let (size, alignment) = self.measure(element);
        round_up(size, self.aggregate(alignment))
    }

    /// The distance between a matrix's columns, or its rows if it is row-major.
    pub fn matrix_stride(self, matrix: Numeric) -> u32 {
        let length = if self.row_major { matrix.columns } else { matrix.rows };
        self.aggregate(u32::from(length).next_power_of_two() * matrix.scalar.size())
    }

    /// The offset of each field from the start of the struct.
    pub fn offsets(self, declared: &Struct) -> Vec<u32> {
        self.lay_out(declared).0
    }

    fn aggregate(self, alignment: u32) -> u32 {
        if self.std430 { alignment } else { alignment.max(16) }
    }

    /// Size and alignment.
    fn measure(self, ty: &Type) -> (u32, u32) {
        match ty {
            Type::Numeric(n) if n.is_matrix() => {
                let stride = self.matrix_stride(*n);
                (stride * u32::from(if self.row_major { n.rows } else { n.columns }), stride)
            }
            Type::Numeric(n) => {
                let rows = u32::from(n.rows);
                (rows * n.scalar.size(), rows.next_power_of_two() * n.scalar.size())
            }
            Type::Array(element, length) => {
                let (size, alignment) = self.measure(element);
                let alignment = self.aggregate(alignment);
                (round_up(size, alignment).saturating_mul(length.unwrap_or(0)), alignment)
            }
            Type::Struct(declared) => self.lay_out(declared).1,
            Type::Opaque(_) | Type::AtomicCounter => (4, 4),
        }
    }

    fn lay_out(self, declared: &Struct) -> (Vec<u32>, (u32, u32)) {
        let (mut end, mut widest) = (0, self.aggregate(1));
        let place = |(_, ty): &(String, Type)| {
            let (size, alignment) = self.measure(ty);
            let offset = round_up(end, alignment);
            end = offset.saturating_add(size);
            widest = widest.max(alignment);
            offset
        };
        let offsets = declared.fields.iter().map(place).collect();
        (offsets, (round_up(end, widest), widest))
    }
}
