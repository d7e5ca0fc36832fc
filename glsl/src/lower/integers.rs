//! The built-in functions on integers: bits, carries and atomics.

use naga::{
    AtomicFunction, BinaryOperator as Op, Expression, MathFunction as Math, PredeclaredType,
    Statement,
};

use super::memory::Data;
use super::operators::Typed;
use super::types::{Form, scalar};
use super::{Beyond, Ir, Lowered, Lowerer};
use crate::tree::ExprId;
use crate::{Numeric, Scalar};

impl Lowerer<'_> {
    pub(super) fn bit_function(
        &mut self,
        name: &str,
        arguments: &[Typed],
        ty: Numeric,
    ) -> Option<Ir> {
        let function = match name {
            "bitCount" => Math::CountOneBits,
            "findLSB" => Math::FirstTrailingBit,
            "findMSB" => Math::FirstLeadingBit,
            "bitfieldExtract" => Math::ExtractBits,
            "bitfieldInsert" => Math::InsertBits,
            _ => return None,
        };
        let mut values: Vec<Ir> = arguments.iter().map(|argument| argument.0).collect();
        if let [_, .., offset, count] = &mut values[..] {
            (*offset, *count) =
                (self.code.cast(*offset, Scalar::Uint), self.code.cast(*count, Scalar::Uint));
            return Some(self.code.math(function, &values));
        }
        let counted = self.code.math(function, &values);
        Some(self.convert((counted, ty), ty.with(Scalar::Int)))
    }

    /// A sum or difference and its carry, or a product's high and low halves.
    pub(super) fn wide_arithmetic(&mut self, name: &str, (x, ty): Typed, y: Ir) -> [Ir; 2] {
        let (result, wrapped) = match name {
            "uaddCarry" => {
                let sum = self.code.binary(Op::Add, x, y);
                (sum, self.code.binary(Op::Less, sum, x))
            }
            "usubBorrow" => {
                (self.code.binary(Op::Subtract, x, y), self.code.binary(Op::Less, x, y))
            }
            _ => return [self.high_product(x, y, ty), self.code.binary(Op::Multiply, x, y)],
        };
        [result, self.code.cast(wrapped, Scalar::Uint)]
    }

    /// Long multiplication in 16-bit digits. With signed shifts it holds for signed numbers too.
    fn high_product(&mut self, x: Ir, y: Ir, ty: Numeric) -> Ir {
        let unsigned = ty.with(Scalar::Uint);
        let (mask, width) = (self.number(65535.0, ty), self.number(16.0, unsigned));
        let mut digits = |value| {
            [self.code.binary(Op::And, value, mask), self.code.binary(Op::ShiftRight, value, width)]
        };
        let ([x0, x1], [y0, y1]) = (digits(x), digits(y));
        let code = &mut self.code;
        let lowest = code.binary(Op::Multiply, x0, y0);
        let carry = code.binary(Op::ShiftRight, lowest, width);
        let carry = code.binary(Op::And, carry, mask);
        let [first, second, highest] =
            [(x1, y0), (x0, y1), (x1, y1)].map(|(a, b)| code.binary(Op::Multiply, a, b));
        let first = code.binary(Op::Add, first, carry);
        let middle = code.binary(Op::And, first, mask);
        let second = code.binary(Op::Add, second, middle);
        [first, second].into_iter().fold(highest, |sum, partial| {
            let upper = code.binary(Op::ShiftRight, partial, width);
            code.binary(Op::Add, sum, upper)
        })
    }

    pub(super) fn atomic(&mut self, name: &str, written: &[ExprId]) -> Lowered<Ir> {
        let (place, ty) = (self.place(written[0])?, self.numeric(written[0]));
        let (Data::Pointer(pointer, Form { atomic: true, .. }), Some(1)) =
            (place.data, place.ty.numeric().map(|n| n.rows))
        else {
            return Err(Beyond::Atomic.into());
        };
        let values = self.values(&written[1..])?;
        let comparison = values.len() == 2;
        let fun = match name {
            "atomicAdd" => AtomicFunction::Add,
            "atomicMin" => AtomicFunction::Min,
            "atomicMax" => AtomicFunction::Max,
            "atomicAnd" => AtomicFunction::And,
            "atomicOr" => AtomicFunction::InclusiveOr,
            "atomicXor" => AtomicFunction::ExclusiveOr,
            _ => AtomicFunction::Exchange { compare: comparison.then_some(values[0]) },
        };
        let ty = match comparison {
            true => self.out.generate_predeclared_type(
                PredeclaredType::AtomicCompareExchangeWeakResult(scalar(ty.scalar)),
            ),
            false => self.numeric_type(ty),
        };
        let result = self.code.add(Expression::AtomicResult { ty, comparison });
        self.code.push(Statement::Atomic {
            pointer,
            fun,
            value: values[values.len() - 1],
            result: Some(result),
        });
        Ok(if comparison { self.code.part(result, 0) } else { result })
    }
}
