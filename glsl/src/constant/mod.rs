//! Evaluates constant expressions. A value is its components in order, matrices column by column.

mod functions;
mod matrix;
mod scalar;

pub(crate) use functions::call;

use crate::parse::BinaryOp;
use crate::{Numeric, Value};

/// A constant scalar, vector or matrix.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub ty: Numeric,
    pub values: &'a [Value],
}

impl Operand<'_> {
    /// A component. A scalar stands for all of them.
    fn at(&self, index: usize) -> Value {
        self.values[if self.ty.is_scalar() { 0 } else { index }]
    }

    fn floats(&self) -> Vec<f64> {
        self.values.iter().map(|value| value.as_f64()).collect()
    }
}

pub(crate) fn binary(op: BinaryOp, left: Operand, right: Operand, result: Numeric) -> Vec<Value> {
    let has_matrix = left.ty.is_matrix() || right.ty.is_matrix();
    if op == BinaryOp::Multiply && has_matrix && !left.ty.is_scalar() && !right.ty.is_scalar() {
        let product = matrix::multiply(&left.floats(), &right.floats(), right.ty.rows.into());
        return product.into_iter().map(|x| Value::Double(x).to(result.scalar)).collect();
    }
    (0..result.components() as usize).map(|at| left.at(at).apply(op, right.at(at))).collect()
}

pub(crate) fn construct(result: Numeric, arguments: &[Operand]) -> Vec<Value> {
    let (rows, count) = (usize::from(result.rows), result.components() as usize);
    let convert = |value: Value| value.to(result.scalar);
    match arguments {
        [only] if result.is_matrix() && !only.ty.is_vector() => {
            let (width, height) = (usize::from(only.ty.columns), usize::from(only.ty.rows));
            let entry = |column: usize, row: usize| match () {
                () if only.ty.is_scalar() && column == row => only.values[0],
                () if column < width && row < height => only.values[column * height + row],
                () => Value::Bool(column == row),
            };
            (0..count).map(|at| convert(entry(at / rows, at % rows))).collect()
        }
        [only] if only.ty.is_scalar() => vec![convert(only.values[0]); count],
        _ => arguments.iter().flat_map(|a| a.values).take(count).map(|&v| convert(v)).collect(),
    }
}
