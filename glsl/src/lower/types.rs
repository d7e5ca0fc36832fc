//! The naga type of each GLSL type, as a value and as it lies in a buffer.

use std::num::NonZeroU32;

use naga::{ArraySize, Handle, StructMember, TypeInner, VectorSize};

use super::Lowerer;
use crate::tree::{StructId, Ty};
use crate::{Numeric, Packing, Scalar, Type};

/// How a type's data is held.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Form {
    /// The rules of the buffer that holds it, in which a `bool` is a `uint`.
    pub packing: Option<Packing>,
    /// Whether its integers are atomic.
    pub atomic: bool,
}

impl Form {
    pub const VALUE: Self = Self { packing: None, atomic: false };

    /// Whether a matrix is held as an array of vectors, because naga's own has another layout.
    pub fn splits(self, matrix: Numeric) -> bool {
        let natural = Packing::STD430.matrix_stride(matrix);
        matrix.is_matrix()
            && self.packing.is_some_and(|packing| {
                packing.row_major || packing.matrix_stride(matrix) != natural
            })
    }

    pub fn is_row_major(self) -> bool {
        self.packing.is_some_and(|packing| packing.row_major)
    }
}

pub(super) fn scalar(scalar: Scalar) -> naga::Scalar {
    [naga::Scalar::BOOL, naga::Scalar::I32, naga::Scalar::U32, naga::Scalar::F32, naga::Scalar::F64]
        [scalar as usize]
}

pub(super) fn vector_size(size: u8) -> Option<VectorSize> {
    [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad]
        .into_iter()
        .find(|&known| known as u8 == size)
}

pub(super) fn array_size(length: Option<u32>) -> ArraySize {
    length.and_then(NonZeroU32::new).map_or(ArraySize::Dynamic, ArraySize::Constant)
}

impl Lowerer<'_> {
    pub(super) fn add_type(
        &mut self,
        name: Option<String>,
        inner: TypeInner,
    ) -> Handle<naga::Type> {
        self.out.types.insert(naga::Type { name, inner }, naga::Span::UNDEFINED)
    }

    pub(super) fn vector_type(&mut self, scalar: Scalar, size: u8) -> Handle<naga::Type> {
        self.numeric_type(Numeric::vector(scalar, size))
    }

    pub(super) fn numeric_type(&mut self, numeric: Numeric) -> Handle<naga::Type> {
        let slot = numeric.scalar as usize * 16
            + usize::from((numeric.columns - 1) * 4 + numeric.rows - 1);
        self.numeric_types[slot].unwrap_or_else(|| {
            let scalar = scalar(numeric.scalar);
            let ty = self.add_type(
                None,
                match (vector_size(numeric.columns), vector_size(numeric.rows)) {
                    (Some(columns), Some(rows)) => TypeInner::Matrix { columns, rows, scalar },
                    (_, Some(size)) => TypeInner::Vector { size, scalar },
                    _ => TypeInner::Scalar(scalar),
                },
            );
            *self.numeric_types[slot].insert(ty)
        })
    }

    pub(super) fn value_type(&mut self, ty: Ty) -> Option<Handle<naga::Type>> {
        self.data_type(ty, Form::VALUE)
    }

    /// The type without its samplers and images, which naga keeps apart. `None` if nothing is left.
    pub(super) fn data_type(&mut self, ty: Ty, form: Form) -> Option<Handle<naga::Type>> {
        if let Ty::Numeric(numeric) = ty {
            return Some(self.stored_numeric(numeric, form));
        }
        if let Some(&known) = self.types.get(&(ty, form)) {
            return known;
        }
        let made = match ty {
            Ty::Array(id) => {
                let array = self.module.types[id];
                let stride = form
                    .packing
                    .unwrap_or(Packing::STD430)
                    .array_stride(&self.reflector.ty(array.element));
                let base = self.data_type(array.element, form);
                base.map(|base| {
                    self.add_type(
                        None,
                        TypeInner::Array { base, size: array_size(array.length), stride },
                    )
                })
            }
            Ty::Struct(id) => self.struct_type(id, form),
            _ => None,
        };
        self.types.insert((ty, form), made);
        made
    }

    fn stored_numeric(&mut self, numeric: Numeric, form: Form) -> Handle<naga::Type> {
        match form.packing {
            Some(packing) if form.splits(numeric) => {
                let (count, size) = if packing.row_major {
                    (numeric.rows, numeric.columns)
                } else {
                    (numeric.columns, numeric.rows)
                };
                let (base, stride) =
                    (self.vector_type(numeric.scalar, size), packing.matrix_stride(numeric));
                self.add_type(
                    None,
                    TypeInner::Array { base, size: array_size(Some(count.into())), stride },
                )
            }
            Some(_) if numeric.scalar == Scalar::Bool => {
                self.numeric_type(numeric.with(Scalar::Uint))
            }
            _ if form.atomic && numeric.is_scalar() && numeric.scalar.is_integer() => {
                self.add_type(None, TypeInner::Atomic(scalar(numeric.scalar)))
            }
            _ => self.numeric_type(numeric),
        }
    }

    fn struct_type(&mut self, id: StructId, form: Form) -> Option<Handle<naga::Type>> {
        let (public, packing) =
            (self.reflector.ty(Ty::Struct(id)), form.packing.unwrap_or(Packing::STD430));
        let Type::Struct(declared) = &public else { return None };
        let mut members = Vec::new();
        for (index, offset) in packing.offsets(declared).into_iter().enumerate() {
            if let Some(ty) = self.data_type(self.module.types[id].fields[index].ty, form) {
                members.push(StructMember {
                    name: Some(declared.fields[index].0.clone()),
                    ty,
                    binding: None,
                    offset,
                });
            }
        }
        let span = packing.size(&public);
        (!members.is_empty()).then(|| {
            self.add_type(Some(declared.name.clone()), TypeInner::Struct { members, span })
        })
    }

    /// A field's place in the naga struct, unless it holds only samplers and images.
    pub(super) fn member_index(&self, id: StructId, index: u32) -> Option<u32> {
        let types = &self.module.types;
        if !types.summary(Ty::Struct(id)).opaque {
            return Some(index);
        }
        let mut has_data = types[id].fields[..=index as usize]
            .iter()
            .rev()
            .map(|field| types.summary(field.ty).has_data());
        has_data.next()?.then(|| has_data.filter(|&has| has).count() as u32)
    }
}
