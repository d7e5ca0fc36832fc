//! Operators. naga's take fewer mixes of shapes than GLSL's, so scalars are spread and matrices split.

use naga::{BinaryOperator as Op, Expression, Literal, RelationalFunction, UnaryOperator};

use super::{Ir, Lowered, Lowerer};
use crate::parse::{BinaryOp, UnaryOp};
use crate::tree::Ty;
use crate::{Numeric, Scalar};

/// A value with its type.
pub(super) type Typed = (Ir, Numeric);

fn operator(op: BinaryOp) -> Op {
    match op {
        BinaryOp::LogicalOr => Op::LogicalOr,
        BinaryOp::LogicalAnd => Op::LogicalAnd,
        BinaryOp::BitOr => Op::InclusiveOr,
        BinaryOp::BitXor => Op::ExclusiveOr,
        BinaryOp::BitAnd => Op::And,
        BinaryOp::Equal => Op::Equal,
        BinaryOp::NotEqual | BinaryOp::LogicalXor => Op::NotEqual,
        BinaryOp::Less => Op::Less,
        BinaryOp::Greater => Op::Greater,
        BinaryOp::LessEqual => Op::LessEqual,
        BinaryOp::GreaterEqual => Op::GreaterEqual,
        BinaryOp::ShiftLeft => Op::ShiftLeft,
        BinaryOp::ShiftRight => Op::ShiftRight,
        BinaryOp::Add => Op::Add,
        BinaryOp::Subtract => Op::Subtract,
        BinaryOp::Multiply => Op::Multiply,
        BinaryOp::Divide => Op::Divide,
        BinaryOp::Remainder => Op::Modulo,
    }
}

impl Lowerer<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, value: Ir, ty: Numeric) -> Ir {
        match op {
            UnaryOp::Plus => value,
            UnaryOp::Not => self.code.unary(UnaryOperator::LogicalNot, value),
            UnaryOp::Complement => self.code.unary(UnaryOperator::BitwiseNot, value),
            UnaryOp::Negate if ty.is_matrix() => {
                let minus_one = self.number(-1.0, Numeric::vector(ty.scalar, 1));
                self.code.binary(Op::Multiply, value, minus_one)
            }
            UnaryOp::Negate if ty.scalar == Scalar::Uint => {
                let zero = self.number(0.0, ty);
                self.code.binary(Op::Subtract, zero, value)
            }
            UnaryOp::Negate => self.code.unary(UnaryOperator::Negate, value),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Typed, right: Typed) -> Ir {
        match op {
            BinaryOp::Multiply => self.code.binary(Op::Multiply, left.0, right.0),
            _ => self.componentwise(operator(op), left, right),
        }
    }

    pub(super) fn componentwise(&mut self, op: Op, left: Typed, mut right: Typed) -> Ir {
        let shape = if left.1.is_scalar() { right.1 } else { left.1 };
        if shape.is_matrix() {
            let column = |index| {
                let [a, b] = [left, right].map(|(value, ty)| {
                    if ty.is_matrix() {
                        (self.code.part(value, index), ty.column())
                    } else {
                        (value, ty)
                    }
                });
                self.componentwise(op, a, b)
            };
            let columns = (0..shape.columns.into()).map(column).collect();
            return self.compose(shape, columns);
        }
        // Besides, the cast keeps naga from refusing a constant that GLSL only leaves undefined.
        match op {
            Op::ShiftLeft | Op::ShiftRight => right.0 = self.code.cast(right.0, Scalar::Uint),
            Op::Divide | Op::Modulo
                if shape.scalar.is_integer() && !self.is_plain_divisor(right.0) =>
            {
                right.0 = self.code.cast(right.0, shape.scalar);
            }
            _ => {}
        }
        let [a, b] = [left, right].map(|operand| self.spread(operand, shape.rows));
        self.code.binary(op, a, b)
    }

    fn is_plain_divisor(&self, value: Ir) -> bool {
        matches!(
            self.code.function.expressions[value],
            Expression::Literal(Literal::I32(1..) | Literal::U32(1..))
        )
    }

    /// A vector as it is, or a scalar in each of `size` components.
    pub(super) fn spread(&mut self, (value, ty): Typed, size: u8) -> Ir {
        if ty.is_scalar() { self.code.splat(value, size) } else { value }
    }

    pub(super) fn unequal(&mut self, a: Ir, b: Ir, ty: Ty) -> Lowered<Ir> {
        if ty.numeric().is_some_and(Numeric::is_scalar) {
            return Ok(self.code.binary(Op::NotEqual, a, b));
        }
        let equal = self.equal(a, b, ty)?;
        Ok(self.code.unary(UnaryOperator::LogicalNot, equal))
    }

    pub(super) fn equal(&mut self, a: Ir, b: Ir, ty: Ty) -> Lowered<Ir> {
        let types = &self.module.types;
        if let Some(numeric) = ty.numeric().filter(|numeric| !numeric.is_matrix()) {
            let argument = self.code.binary(Op::Equal, a, b);
            let all = Expression::Relational { fun: RelationalFunction::All, argument };
            return Ok(if numeric.is_scalar() { argument } else { self.code.add(all) });
        }
        let boolean = self.vector_type(Scalar::Bool, 1);
        let (count, result) = (types.count(ty).unwrap_or(0), self.code.local(None, boolean));
        let yes = self.code.add(Expression::Literal(Literal::Bool(true)));
        self.code.store(result, yes);
        let compare = |this: &mut Self, [a, b]: [Ir; 2], part: Ty| {
            let (same, so_far) = (this.equal(a, b, part)?, this.code.load(result));
            let both = this.code.binary(Op::LogicalAnd, so_far, same);
            this.code.store(result, both);
            Ok(())
        };
        if let Some((element, _)) = types.as_array(ty) {
            self.repeat(count, |this, index| {
                let elements = [a, b].map(|array| this.code.element(array, index));
                compare(this, elements, element)
            })?;
        } else {
            for index in 0..count {
                let parts = [a, b].map(|whole| self.code.part(whole, index));
                compare(self, parts, types.part_type(ty, index))?;
            }
        }
        Ok(self.code.load(result))
    }
}
