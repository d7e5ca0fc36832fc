//! Expressions: each gets its type and, if it is constant, its value.

mod access;
mod builtin_calls;
mod calls;
mod constructors;
mod conversions;
mod operators;
mod overloads;
mod places;

use super::Checker;
use super::scope::{Entity, Expected};
use crate::constant::Operand;
use crate::language::features;
use crate::parse::syntax::{self, Name};
use crate::tree::{Expr, ExprId, ExprKind, Ty, VariableId};
use crate::{Code, Scalar, Span, Value, limits};

impl Checker<'_> {
    pub(super) fn ty(&self, id: ExprId) -> Ty {
        self.module.exprs[id].ty
    }

    pub(super) fn span(&self, id: ExprId) -> Span {
        self.module.exprs[id].span
    }

    pub(super) fn add(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.module.exprs.add(Expr { kind, ty, span, constant: None })
    }

    /// Stands in for an expression whose fault has been reported.
    pub(super) fn faulty(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Literal, Ty::Error, span)
    }

    fn fail(&mut self, code: Code, span: Span, message: String, help: Option<String>) -> ExprId {
        self.error(code, span, message).help = help;
        self.faulty(span)
    }

    /// Adds an expression, with its components if it is constant.
    fn add_folded(
        &mut self,
        kind: ExprKind,
        ty: Ty,
        span: Span,
        value: Option<Vec<Value>>,
    ) -> ExprId {
        let constant = value.map(|value| self.store(&value));
        self.module.exprs.add(Expr { kind, ty, span, constant })
    }

    pub(super) fn store(&mut self, components: &[Value]) -> u32 {
        self.module.values.extend_from_slice(components);
        (self.module.values.len() - components.len()) as u32
    }

    /// Whether `components` more fit under the limit on constants. Reports it if not.
    fn has_room_for(&mut self, components: usize, span: Span) -> bool {
        let limit = limits::CONSTANT_COMPONENTS;
        let fits = self.module.values.len() + components <= limit;
        if !fits {
            let message =
                format!("the stage's constants have over {limit} components, which is the limit");
            self.error_once(Code::Limit, span, message);
        }
        fits
    }

    fn operand(&self, id: ExprId) -> Option<Operand<'_>> {
        Some(Operand { values: self.module.constant(id)?, ty: self.ty(id).numeric()? })
    }

    /// A constant expression reduced to its value.
    pub(super) fn as_literal(&mut self, id: ExprId) -> Option<ExprId> {
        let expr = Expr { kind: ExprKind::Literal, ..self.module.exprs[id] };
        expr.constant.map(|_| self.module.exprs.add(expr))
    }

    fn literal(&mut self, value: Value, span: Span) -> ExprId {
        let (ty, constant) = (Ty::vector(value.scalar(), 1), Some(self.store(&[value])));
        self.module.exprs.add(Expr { kind: ExprKind::Literal, ty, span, constant })
    }

    /// Checks an expression whose value is read.
    pub(super) fn value(&mut self, written: syntax::ExprId) -> ExprId {
        let id = self.expr(written);
        self.read(id);
        id
    }

    pub(super) fn condition(&mut self, written: syntax::ExprId) -> ExprId {
        let id = self.value(written);
        self.expect_bool(id, "a condition")
    }

    pub(super) fn expect_bool(&mut self, id: ExprId, what: &str) -> ExprId {
        let ty = self.ty(id);
        if matches!(ty, Ty::BOOL | Ty::Error) {
            return id;
        }
        let help = ty.numeric().and_then(|n| match n.scalar {
            _ if matches!(self.module.exprs[id].kind, ExprKind::Assign(None, ..)) => {
                Some("`=` assigns; did you mean `==`?".to_owned())
            }
            Scalar::Bool => Some("use `any(…)` or `all(…)`".to_owned()),
            _ => n.is_scalar().then(|| "compare it with something, as in `x != 0`".to_owned()),
        });
        let message = format!("{what} must be a `bool`, not `{}`", self.spell(ty));
        self.fail(Code::Type, self.span(id), message, help)
    }

    /// The value of an expression that must be a constant integer.
    pub(super) fn integer_constant(&mut self, id: ExprId, what: &str) -> Option<i64> {
        let (ty, value) = (self.ty(id), self.module.constant_integer(id));
        match ty {
            Ty::INT | Ty::UINT if value.is_none() => self.not_constant(id, what),
            Ty::INT | Ty::UINT | Ty::Error => {}
            _ => {
                let message = format!("{what} must be an integer, not `{}`", self.spell(ty));
                self.error(Code::Type, self.span(id), message);
            }
        }
        value
    }

    pub(super) fn not_constant(&mut self, id: ExprId, what: &str) {
        self.error(
            Code::NotConstant,
            self.span(id),
            format!("{what} must be a constant expression"),
        );
    }

    fn expr(&mut self, written: syntax::ExprId) -> ExprId {
        use syntax::ExprKind as Written;
        let syntax::Expr { kind, span } = self.unit.exprs[written];
        match kind {
            Written::Name(symbol) => self.name(Name { symbol, span }),
            Written::Literal(Value::Double(_))
                if !self.require(features::DOUBLES, span, || "`double`") =>
            {
                self.faulty(span)
            }
            Written::Literal(value) => self.literal(value, span),
            Written::Unary(op, operand) => self.unary(op, operand, span),
            Written::Step(step, target) => self.step(step, target, span),
            Written::Binary(op, left, right) => self.binary(op, left, right, span),
            Written::Assign(op, target, value) => self.assign(op, target, value, span),
            Written::Select(condition, yes, no) => self.select(condition, yes, no, span),
            Written::Sequence(first, second) => self.sequence(first, second, span),
            Written::Index(base, index) => self.index(base, index, span),
            Written::Field(base, name) => self.field(base, name, span),
            Written::Call(callee, arguments) => self.call(callee, arguments, span),
            // The parser makes these only in initialisers, which take them apart.
            Written::Braces(_) => self.faulty(span),
        }
    }

    fn name(&mut self, name: Name) -> ExprId {
        match self.look_up(name) {
            Entity::Variable(id) => self.mention(id, name.span),
            Entity::Member(id, index) => {
                let block = self.mention(id, name.span);
                self.member(block, index, name.span)
            }
            Entity::Faulty => self.faulty(name.span),
            _ => {
                self.misused(name, Expected::Variable);
                self.faulty(name.span)
            }
        }
    }

    fn mention(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &mut self.module.variables[id];
        variable.mentioned = true;
        let (ty, constant) = (variable.ty, variable.constant);
        self.module.exprs.add(Expr { kind: ExprKind::Variable(id), ty, span, constant })
    }
}
