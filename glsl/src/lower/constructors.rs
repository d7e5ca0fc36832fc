//! Constructors and conversions.

use naga::Expression;

use super::operators::Typed;
use super::{Ir, Lowered, Lowerer};
use crate::Numeric;
use crate::tree::{ExprId, Ty};

impl Lowerer<'_> {
    pub(super) fn construct(&mut self, ty: Ty, arguments: &[ExprId]) -> Lowered<Option<Ir>> {
        let Ty::Numeric(result) = ty else {
            let components = self.values(arguments)?;
            return Ok(self
                .value_type(ty)
                .map(|ty| self.code.add(Expression::Compose { ty, components })));
        };
        // The usual vector needs no part taken apart.
        let size = |&id: &ExprId| self.numeric(id).components();
        if result.is_vector()
            && arguments.len() > 1
            && arguments.iter().map(size).sum::<u32>() == result.components()
        {
            let mut pieces = Vec::with_capacity(arguments.len());
            for &argument in arguments {
                let part = (self.value(argument)?, self.numeric(argument));
                pieces.push(self.convert(part, result));
            }
            return Ok(Some(self.compose(result, pieces)));
        }
        let mut parts = Vec::with_capacity(arguments.len());
        for &argument in arguments {
            parts.push((self.value(argument)?, self.numeric(argument)));
        }
        Ok(Some(match parts[..] {
            [only] if result.is_matrix() && !only.1.is_vector() => self.resize_matrix(only, result),
            [only] if only.1.is_scalar() => {
                let converted = self.convert(only, result);
                self.code.splat(converted, result.rows)
            }
            _ => self.fill(&parts, result),
        }))
    }

    /// Gives a scalar or vector the scalar type of `like`.
    pub(super) fn convert(&mut self, (value, ty): Typed, like: Numeric) -> Ir {
        if ty.scalar == like.scalar { value } else { self.code.cast(value, like.scalar) }
    }

    /// A matrix from a scalar for its diagonal, or from another matrix.
    fn resize_matrix(&mut self, (source, ty): Typed, result: Numeric) -> Ir {
        let scalar = Numeric::vector(result.scalar, 1);
        let column = |index: u8| {
            let kept =
                if ty.is_matrix() && index < ty.columns { ty.rows.min(result.rows) } else { 0 };
            let mut parts = Vec::new();
            if kept > 0 {
                let column = self.code.part(source, index.into());
                parts.push((
                    self.code.leading(column, kept, ty.rows),
                    Numeric::vector(ty.scalar, kept),
                ));
            }
            parts.extend((kept..result.rows).map(|row| match row == index {
                true if ty.is_scalar() => (source, ty),
                diagonal => (self.number(f64::from(u8::from(diagonal)), scalar), scalar),
            }));
            self.fill(&parts, result.column())
        };
        let columns = (0..result.columns).map(column).collect();
        self.compose(result, columns)
    }

    /// Takes the parts' components in order, for one column after the other.
    fn fill(&mut self, parts: &[Typed], result: Numeric) -> Ir {
        let (mut columns, mut pieces, mut filled) = (Vec::new(), Vec::new(), 0);
        for &(part, ty) in parts {
            for index in 0..ty.columns {
                let vector = if ty.is_matrix() { self.code.part(part, index.into()) } else { part };
                let (vector, mut taken) = (self.convert((vector, ty), result), 0);
                while taken < ty.rows && columns.len() < result.columns.into() {
                    let count = (ty.rows - taken).min(result.rows - filled);
                    let range = &[0, 1, 2, 3][taken.into()..(taken + count).into()];
                    pieces.push(if count == ty.rows {
                        vector
                    } else {
                        self.code.pick(vector, range)
                    });
                    (taken, filled) = (taken + count, (filled + count) % result.rows);
                    if filled == 0 {
                        columns.push(self.join(result.column(), std::mem::take(&mut pieces)));
                    }
                }
            }
        }
        self.join(result, columns)
    }

    fn join(&mut self, ty: Numeric, pieces: Vec<Ir>) -> Ir {
        if let [only] = pieces[..] { only } else { self.compose(ty, pieces) }
    }
}
