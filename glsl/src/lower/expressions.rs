//! Expressions, in GLSL's order of evaluation.

use naga::{Expression, Statement};

use super::memory::Data;
use super::{Beyond, Failure, Ir, Lowered, Lowerer};
use crate::builtins::{Parameter, Passing};
use crate::parse::{BinaryOp, Step};
use crate::tree::{Expr, ExprId, ExprKind, Module, Ty};
use crate::{Code, Numeric, Scalar, limits};

/// For each expression, how many before it write something, or are only safe behind their condition.
pub(super) fn count_effects(module: &Module) -> Vec<u32> {
    let has_effect = |expr: &Expr| match expr.kind {
        ExprKind::Call(..) | ExprKind::Assign(..) | ExprKind::Step(..) => true,
        ExprKind::Index(array, index) => {
            module.exprs[index].constant.is_none()
                || module.types.count(module.exprs[array].ty).is_none()
        }
        ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..) => {
            expr.ty.numeric().is_some_and(|n| n.scalar.is_integer())
        }
        ExprKind::Builtin(overload, _) => {
            let acts = |p: &Parameter| p.passing != Passing::Value || p.ty.numeric().is_none();
            overload.result == Ty::Void || overload.parameters.iter().any(acts)
        }
        _ => false,
    };
    let mut count = 0;
    let counts = module.exprs.0.iter().map(|expr| {
        let before = count;
        count += u32::from(has_effect(expr));
        before
    });
    counts.collect()
}

impl Lowerer<'_> {
    /// Whether all that was checked between two expressions may be evaluated without being needed.
    fn is_harmless_between(&self, first: ExprId, last: ExprId) -> bool {
        self.effects[first.index() + 1] == self.effects[last.index()]
    }

    pub(super) fn value(&mut self, id: ExprId) -> Lowered<Ir> {
        let value = self.evaluate(id)?;
        self.expect_value(value, id)
    }

    fn expect_value(&self, value: Option<Ir>, id: ExprId) -> Lowered<Ir> {
        value.ok_or_else(|| {
            Failure::Refused(
                Code::Naga,
                self.module.exprs[id].span,
                "this has no value in naga's IR".into(),
            )
        })
    }

    pub(super) fn values(&mut self, ids: &[ExprId]) -> Lowered<Vec<Ir>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// An operand's type, which the checker has found to be numeric.
    pub(super) fn numeric(&self, id: ExprId) -> Numeric {
        self.module.exprs[id].ty.numeric().unwrap_or(Numeric::vector(Scalar::Bool, 1))
    }

    /// `None` for `void`, and for what holds only textures.
    pub(super) fn evaluate(&mut self, id: ExprId) -> Lowered<Option<Ir>> {
        if self.size + self.code.function.expressions.len() > limits::IR_EXPRESSIONS {
            let message = format!(
                "the stage needs over {} operations, which is the limit",
                limits::IR_EXPRESSIONS
            );
            return Err(Failure::Refused(Code::Limit, self.module.exprs[id].span, message));
        }
        let own = naga::Span::new(id.index() as u32, id.index() as u32 + 1);
        let outer = std::mem::replace(&mut self.code.span, own);
        let value = self.evaluate_here(id);
        self.code.span = outer;
        value
    }

    fn evaluate_here(&mut self, id: ExprId) -> Lowered<Option<Ir>> {
        let module = self.module;
        let Expr { kind, ty, constant, .. } = module.exprs[id];
        Ok(Some(match (kind, constant) {
            (_, Some(start)) => self.constant(ty, start),
            (ExprKind::Literal, None) => return Ok(None),
            (
                ExprKind::Variable(_)
                | ExprKind::Field(..)
                | ExprKind::Index(..)
                | ExprKind::Swizzle(..),
                _,
            ) => {
                let place = self.place(id)?;
                return self.read(place);
            }
            (ExprKind::Length(array), _) => {
                let Data::Pointer(pointer, _) = self.place(array)?.data else { return Ok(None) };
                let length = self.code.add(Expression::ArrayLength(pointer));
                self.code.cast(length, Scalar::Int)
            }
            (ExprKind::Unary(op, operand), _) => {
                let value = self.value(operand)?;
                self.unary(op, value, self.numeric(operand))
            }
            (ExprKind::Step(step, target), _) => self.step(step, target)?,
            (
                ExprKind::Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right),
                _,
            ) if !self.is_harmless_between(left, id) => {
                let condition = self.value(left)?;
                let (first, second) =
                    (|_: &mut Self| Ok(Some(condition)), |this: &mut Self| this.evaluate(right));
                return match op {
                    BinaryOp::LogicalAnd => self.choose(condition, ty, second, first),
                    _ => self.choose(condition, ty, first, second),
                };
            }
            (ExprKind::Binary(op, left, right), _) => {
                let (a, b) = (self.value(left)?, self.value(right)?);
                match op {
                    BinaryOp::Equal => self.equal(a, b, module.exprs[left].ty)?,
                    BinaryOp::NotEqual => self.unequal(a, b, module.exprs[left].ty)?,
                    _ => self.binary(op, (a, self.numeric(left)), (b, self.numeric(right))),
                }
            }
            (ExprKind::Assign(op, target, value), _) => self.assign(op, target, value)?,
            (ExprKind::Select(condition, yes, no), _) => {
                let holds = self.value(condition)?;
                if ty.numeric().is_none_or(Numeric::is_matrix)
                    || !self.is_harmless_between(condition, id)
                {
                    return self.choose(
                        holds,
                        ty,
                        |this| this.evaluate(yes),
                        |this| this.evaluate(no),
                    );
                }
                let (yes, no) = (self.value(yes)?, self.value(no)?);
                self.code.select(holds, yes, no)
            }
            (ExprKind::Sequence(first, second), _) => {
                self.evaluate(first)?;
                return self.evaluate(second);
            }
            (ExprKind::Construct(arguments), _) => {
                return self.construct(ty, &module.lists[arguments]);
            }
            (ExprKind::Call(function, arguments), _) => {
                return self.call(function, &module.lists[arguments]);
            }
            (ExprKind::Builtin(overload, arguments), _) => {
                return self.builtin(overload, &module.lists[arguments]);
            }
        }))
    }

    /// Evaluates only one of two values.
    fn choose(
        &mut self,
        condition: Ir,
        ty: Ty,
        yes: impl FnOnce(&mut Self) -> Lowered<Option<Ir>>,
        no: impl FnOnce(&mut Self) -> Lowered<Option<Ir>>,
    ) -> Lowered<Option<Ir>> {
        let result = self.value_type(ty).map(|ty| self.code.local(None, ty));
        let keep = |this: &mut Self, value: Option<Ir>| {
            if let Some((result, value)) = result.zip(value) {
                this.code.store(result, value);
            }
        };
        let accept = self.block(|this| yes(this).map(|value| keep(this, value)))?;
        let reject = self.block(|this| no(this).map(|value| keep(this, value)))?;
        self.code.push(Statement::If { condition, accept, reject });
        Ok(result.map(|result| self.code.load(result)))
    }

    fn step(&mut self, step: Step, target: ExprId) -> Lowered<Ir> {
        let (place, ty) = (self.place(target)?, self.numeric(target));
        let old = self.read(place)?;
        let (old, scalar) = (self.expect_value(old, target)?, Numeric::vector(ty.scalar, 1));
        let one = self.number(1.0, scalar);
        let new = self.binary(
            if step.up { BinaryOp::Add } else { BinaryOp::Subtract },
            (old, ty),
            (one, scalar),
        );
        self.write(place, new)?;
        Ok(if step.postfix { old } else { new })
    }

    fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, source: ExprId) -> Lowered<Ir> {
        if self.module.types.summary(self.module.exprs[target].ty).unsized_array {
            return Err(Beyond::Block.into());
        }
        let (place, mut value) = (self.place(target)?, self.value(source)?);
        if let Some(op) = op {
            let old = self.read(place)?;
            value = self.binary(
                op,
                (self.expect_value(old, target)?, self.numeric(target)),
                (value, self.numeric(source)),
            );
        }
        self.write(place, value)?;
        Ok(value)
    }
}
