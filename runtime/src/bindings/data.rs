//! Ordinary Rust values to and from the padded bytes of blocks and buffers.
//!
//! A value knows only its parts. Where they lie is in the [`Layout`] of the block that holds it,
//! so one struct is right under std140 and std430 alike.

use super::Numeric;

/// Where the parts of a value lie, in bytes from its start.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Layout {
    /// A scalar or a vector.
    Plain,
    /// The component in column `c` and row `r` is at `c * column_stride + r * row_stride`.
    Matrix { column_stride: usize, row_stride: usize },
    /// Element `i` is at `i * stride`.
    Array { stride: usize, element: &'static Layout },
    /// The offset and layout of each field.
    Struct(&'static [(usize, Layout)]),
}

/// The position of one value within a block.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub(super) offset: usize,
    layout: Layout,
    /// Within a matrix, the distance between a column's components.
    row_stride: Option<usize>,
}

impl Place {
    #[inline]
    const fn new(offset: usize, layout: Layout) -> Self {
        Self { offset, layout, row_stride: None }
    }

    /// The place of a struct's field, an array's element or a matrix's column.
    #[inline]
    pub fn part(self, index: usize) -> Self {
        match self.layout {
            Layout::Plain => self,
            Layout::Matrix { column_stride, row_stride } => Self {
                row_stride: Some(row_stride),
                ..Self::new(self.offset + index * column_stride, Layout::Plain)
            },
            Layout::Array { stride, element } => Self::new(self.offset + index * stride, *element),
            Layout::Struct(fields) => Self::new(self.offset + fields[index].0, fields[index].1),
        }
    }

    #[inline]
    pub(super) fn component(self, row: usize, scalar: Numeric) -> Self {
        Self::new(self.offset + row * self.row_stride.unwrap_or(4 * scalar.words()), Layout::Plain)
    }
}

/// A value that can lie in a block or buffer. For a struct, [`impl_data!`](crate::impl_data)
/// implements it.
pub trait Data: Sized {
    /// Its type, unless it holds a struct. An array has the columns of all its elements.
    const NUMERIC: Option<Numeric> = None;

    /// Zero, or for a square matrix the identity.
    fn initial() -> Self;
    /// Stores the value in a block's bytes.
    fn write(&self, bytes: &mut [u8], at: Place);
    /// Takes the value from a block's bytes.
    fn read(bytes: &[u8], at: Place) -> Self;

    /// A struct's fields, or the element of an array without a length.
    fn fields(&self) -> Vec<Field> {
        Vec::new()
    }
}

/// What a part of a value is, for matching it with a vertex attribute.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) numeric: Option<Numeric>,
    pub(crate) fields: Vec<Field>,
}

impl Field {
    /// The part that has this name in GLSL.
    pub fn of<T: Data>(name: &'static str, value: &T) -> Self {
        Self { name, numeric: T::NUMERIC, fields: value.fields() }
    }
}

#[inline(always)]
fn write_all<T: Data>(elements: &[T], bytes: &mut [u8], at: Place) {
    for (index, element) in elements.iter().enumerate() {
        element.write(bytes, at.part(index));
    }
}

impl<T: Data, const N: usize> Data for [T; N] {
    const NUMERIC: Option<Numeric> = match T::NUMERIC {
        Some(one) if one.columns as usize * N <= u8::MAX as usize => {
            Some(Numeric { columns: one.columns * N as u8, ..one })
        }
        _ => None,
    };

    fn initial() -> Self {
        std::array::from_fn(|_| T::initial())
    }

    #[inline]
    fn write(&self, bytes: &mut [u8], at: Place) {
        write_all(self, bytes, at);
    }

    #[inline]
    fn read(bytes: &[u8], at: Place) -> Self {
        std::array::from_fn(|index| T::read(bytes, at.part(index)))
    }
}

/// The array without a length that ends a storage buffer.
impl<T: Data> Data for Vec<T> {
    fn initial() -> Self {
        Self::new()
    }

    fn fields(&self) -> Vec<Field> {
        vec![Field::of("", &T::initial())]
    }

    #[inline]
    fn write(&self, bytes: &mut [u8], at: Place) {
        write_all(self, bytes, at);
    }

    fn read(bytes: &[u8], at: Place) -> Self {
        let count = (bytes.len() - at.offset) / (at.part(1).offset - at.offset);
        (0..count).map(|index| T::read(bytes, at.part(index))).collect()
    }
}

/// The contents of a uniform block.
pub trait Block: Data + 'static {
    /// Its name in GLSL.
    const NAME: &'static str;
    /// Its size in bytes.
    const SIZE: usize;
    /// Where its fields lie.
    const LAYOUT: Layout;
}

/// The contents of a storage buffer.
pub trait Storage: Data + 'static {
    /// Its name in GLSL.
    const NAME: &'static str;
    /// Its size in bytes, up to the array without a length if it ends in one.
    const SIZE: usize;
    /// Where its fields lie.
    const LAYOUT: Layout;

    /// How many elements the array without a length has, if there is one.
    fn tail_len(&self) -> Option<usize> {
        None
    }
}

/// Appends `size` bytes that hold `value`, with zeros for padding.
#[inline]
pub(crate) fn encode(value: &impl Data, layout: Layout, size: usize, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    bytes.resize(start + size, 0);
    value.write(&mut bytes[start..], Place::new(0, layout));
}

pub(crate) fn decode<T: Data>(layout: Layout, bytes: &[u8]) -> T {
    T::read(bytes, Place::new(0, layout))
}

/// The distance between the elements of a buffer's last field, or zero if that is no array.
pub(crate) fn tail_stride(layout: Layout) -> usize {
    match layout {
        Layout::Struct([.., (_, Layout::Array { stride, .. })]) => *stride,
        _ => 0,
    }
}

/// The atomic counters of one binding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counters {
    /// The counter at offset `4 * i` is `values[i]`.
    pub values: Vec<u32>,
}
crate::impl_data!(Counters { values });

impl Storage for Counters {
    const NAME: &'static str = "atomic counters";
    const SIZE: usize = 0;
    const LAYOUT: Layout =
        Layout::Struct(&[(0, Layout::Array { stride: 4, element: &Layout::Plain })]);

    fn tail_len(&self) -> Option<usize> {
        Some(self.values.len())
    }
}

/// Implements `Default`, [`Data`] and [`Uniform`](super::bindings::Uniform) for a struct, given its
/// fields in GLSL's order. One that GLSL spells otherwise is given as `field = "name"`.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_data {
    ($name:ident { $($field:ident $(= $glsl:literal)?),* $(,)? }) => {
        impl $crate::bindings::Default for $name {
            fn default() -> Self {
                $crate::bindings::Data::initial()
            }
        }

        impl $crate::bindings::Data for $name {
            fn initial() -> Self {
                Self { $($field: $crate::bindings::Data::initial()),* }
            }

            fn fields(&self) -> $crate::bindings::Vec<$crate::bindings::Field> {
                [$($crate::bindings::Field::of([$($glsl,)? stringify!($field)][0], &self.$field)),*].into()
            }

            #[inline]
            fn write(&self, bytes: &mut [u8], at: $crate::bindings::Place) {
                let mut fields = 0;
                $($crate::bindings::Data::write(&self.$field, bytes, {
                    fields += 1;
                    at.part(fields - 1)
                });)*
            }

            #[inline]
            fn read(bytes: &[u8], at: $crate::bindings::Place) -> Self {
                let mut fields = 0;
                Self {$($field: $crate::bindings::Data::read(bytes, {
                    fields += 1;
                    at.part(fields - 1)
                })),*}
            }
        }

        $crate::impl_uniform!($name { $($field),* });
    };
}
