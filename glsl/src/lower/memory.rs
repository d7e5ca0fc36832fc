//! Loads and stores, which convert between a buffer's form of a type and its value.

use naga::{Expression, MathFunction};

use super::types::Form;
use super::{Ir, Lowered, Lowerer};
use crate::tree::Ty;
use crate::{Numeric, Scalar};

/// Where the part of something that is not samplers or images is.
#[derive(Clone, Copy)]
pub(super) enum Data {
    None,
    Value(Ir),
    Pointer(Ir, Form),
}

fn transposed(matrix: Numeric) -> Numeric {
    Numeric { columns: matrix.rows, rows: matrix.columns, ..matrix }
}

impl Lowerer<'_> {
    fn is_held_as_value(&mut self, ty: Ty, form: Form) -> bool {
        form == Form::VALUE || self.data_type(ty, form) == self.value_type(ty)
    }

    pub(super) fn compose(&mut self, ty: Numeric, components: Vec<Ir>) -> Ir {
        let ty = self.numeric_type(ty);
        self.code.add(Expression::Compose { ty, components })
    }

    /// The types of a struct's fields that hold data.
    fn data_fields(&self, ty: Ty) -> Vec<Ty> {
        let types = &self.module.types;
        let fields = (0..types.count(ty).unwrap_or(0)).map(|index| types.part_type(ty, index));
        fields.filter(|&field| types.summary(field).has_data()).collect()
    }

    pub(super) fn load(&mut self, pointer: Ir, ty: Ty, form: Form) -> Lowered<Ir> {
        let (false, Some(value_type)) = (self.is_held_as_value(ty, form), self.value_type(ty))
        else {
            return Ok(self.code.load(pointer));
        };
        Ok(match ty {
            Ty::Numeric(matrix) if matrix.is_matrix() => {
                let held = if form.is_row_major() { transposed(matrix) } else { matrix };
                let vector = |index| {
                    let vector = self.code.part(pointer, index);
                    self.code.load(vector)
                };
                let vectors = (0..held.columns.into()).map(vector).collect();
                let value = self.compose(held, vectors);
                if form.is_row_major() {
                    self.code.math(MathFunction::Transpose, &[value])
                } else {
                    value
                }
            }
            Ty::Numeric(numeric) => {
                let held = self.code.load(pointer);
                if numeric.scalar == Scalar::Bool {
                    self.code.cast(held, Scalar::Bool)
                } else {
                    held
                }
            }
            Ty::Array(id) => {
                let (array, copy) = (self.module.types[id], self.code.local(None, value_type));
                self.repeat(array.length.unwrap_or(0), |this, index| {
                    let (from, to) =
                        (this.code.element(pointer, index), this.code.element(copy, index));
                    let value = this.load(from, array.element, form)?;
                    this.code.store(to, value);
                    Ok(())
                })?;
                self.code.load(copy)
            }
            _ => {
                let mut components = Vec::new();
                for (index, field) in self.data_fields(ty).into_iter().enumerate() {
                    let from = self.code.part(pointer, index as u32);
                    components.push(self.load(from, field, form)?);
                }
                self.code.add(Expression::Compose { ty: value_type, components })
            }
        })
    }

    pub(super) fn store(&mut self, pointer: Ir, ty: Ty, form: Form, value: Ir) -> Lowered<()> {
        let (parts, value) = match ty {
            _ if self.is_held_as_value(ty, form) => {
                self.code.store(pointer, value);
                return Ok(());
            }
            Ty::Numeric(matrix) if matrix.is_matrix() && form.is_row_major() => {
                let rows = vec![Ty::Numeric(transposed(matrix).column()); matrix.rows.into()];
                (rows, self.code.math(MathFunction::Transpose, &[value]))
            }
            Ty::Numeric(numeric) if !numeric.is_matrix() => {
                let held = if numeric.scalar == Scalar::Bool {
                    self.code.cast(value, Scalar::Uint)
                } else {
                    value
                };
                self.code.store(pointer, held);
                return Ok(());
            }
            Ty::Array(id) => {
                let array = self.module.types[id];
                return self.repeat(array.length.unwrap_or(0), |this, index| {
                    let (to, element) =
                        (this.code.element(pointer, index), this.code.element(value, index));
                    this.store(to, array.element, form, element)
                });
            }
            _ => (self.data_fields(ty), value),
        };
        for (index, part) in (0..).zip(parts) {
            let (to, piece) = (self.code.part(pointer, index), self.code.part(value, index));
            self.store(to, part, form, piece)?;
        }
        Ok(())
    }
}
