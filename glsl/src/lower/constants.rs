//! Constant values as naga expressions.

use naga::{Expression, Literal};

use super::{Ir, Lowerer};
use crate::tree::Ty;
use crate::{Numeric, Scalar, Value};

pub(super) fn literal(value: Value) -> Expression {
    Expression::Literal(match value {
        Value::Bool(value) => Literal::Bool(value),
        Value::Int(value) => Literal::I32(value),
        Value::Uint(value) => Literal::U32(value),
        Value::Float(value) => Literal::F32(value),
        Value::Double(value) => Literal::F64(value),
    })
}

impl Lowerer<'_> {
    /// The constant whose components start at `start`. An array or struct is made once.
    pub(super) fn constant(&mut self, ty: Ty, start: u32) -> Ir {
        let values =
            &self.module.values[start as usize..][..self.module.types.components(ty) as usize];
        if let Some(numeric) = ty.numeric() {
            let bits = |value: &Value| value.as_f64().to_bits();
            if numeric.is_matrix() || values.iter().any(|value| bits(value) != bits(&values[0])) {
                return self.spell_constant(ty, values, false);
            }
            let value = self.spell_constant(Ty::vector(numeric.scalar, 1), values, false);
            return self.code.splat(value, numeric.rows);
        }
        let known = self.constants.get(&(start, ty)).copied().or_else(|| {
            let shareable = values.iter().all(|value| value.as_f64().is_finite());
            let handle = self.value_type(ty).filter(|_| shareable)?;
            let init = self.spell_constant(ty, values, true);
            let made = self
                .out
                .constants
                .append(naga::Constant { name: None, ty: handle, init }, naga::Span::UNDEFINED);
            self.constants.insert((start, ty), made);
            Some(made)
        });
        match known {
            Some(constant) => self.code.add(Expression::Constant(constant)),
            None => self.spell_constant(ty, values, false),
        }
    }

    /// `number` in every component of a scalar or vector.
    pub(super) fn number(&mut self, number: f64, ty: Numeric) -> Ir {
        let value = self.spell_constant(
            Ty::vector(ty.scalar, 1),
            &[Value::Double(number).to(ty.scalar)],
            false,
        );
        self.code.splat(value, ty.rows)
    }

    pub(super) fn spell_constant(&mut self, ty: Ty, values: &[Value], global: bool) -> Ir {
        let expression = match (self.module.types.count(ty), values[0]) {
            (Some(count), _) => {
                let (mut rest, mut components) = (values, Vec::with_capacity(count as usize));
                for index in 0..count {
                    let part = self.module.types.part_type(ty, index);
                    let (own, after) = rest.split_at(self.module.types.components(part) as usize);
                    components.push(self.spell_constant(part, own, global));
                    rest = after;
                }
                let Some(ty) = self.value_type(ty) else { return components[0] };
                Expression::Compose { ty, components }
            }
            // naga has no literal for infinities and NaNs.
            (None, value) if !value.as_f64().is_finite() => {
                let (expr, ty) = (
                    self.code.uint((value.as_f64() as f32).to_bits()),
                    self.vector_type(Scalar::Float, 1),
                );
                let float = self.code.add(Expression::Bitcast { expr, ty });
                return self.code.cast(float, value.scalar());
            }
            (None, value) if global => literal(value),
            (None, value) => return self.code.literal(value),
        };
        if global {
            self.out.global_expressions.append(expression, naga::Span::UNDEFINED)
        } else {
            self.code.add(expression)
        }
    }
}
