//! The types that operators take and give (GLSL 4.60, sections 5.8 and 5.9).

use super::conversions::conversion;
use crate::check::Checker;

use crate::parse::syntax;
use crate::parse::{BinaryOp, Step, UnaryOp};
use crate::tree::{Expr, ExprId, ExprKind, Ty};
use crate::{Code, Numeric, Scalar, Span, Value, constant};

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: syntax::ExprId, span: Span) -> ExprId {
        let operand = self.value(operand);
        let ty = self.ty(operand);
        let fits = ty.numeric().is_some_and(|n| match op {
            UnaryOp::Not => ty == Ty::BOOL,
            UnaryOp::Complement => n.scalar.is_integer(),
            UnaryOp::Plus | UnaryOp::Negate => n.scalar != Scalar::Bool,
        });
        if !fits {
            let bools =
                ty.numeric().is_some_and(|n| n.scalar == Scalar::Bool) && op == UnaryOp::Not;
            return self.no_such_operator(op.text(), &[ty], span, bools.then_some("use `not(…)`"));
        }
        let apply = |values: &[Value]| values.iter().map(|value| value.apply_unary(op)).collect();
        let value = self.module.constant(operand).map(apply);
        self.add_folded(ExprKind::Unary(op, operand), ty, span, value)
    }

    pub(super) fn step(&mut self, step: Step, target: syntax::ExprId, span: Span) -> ExprId {
        let target = self.value(target);
        let ty = self.ty(target);
        if ty.numeric().is_none_or(|n| n.scalar == Scalar::Bool) {
            return self.no_such_operator(step.text(), &[ty], span, None);
        }
        self.write(target);
        self.add(ExprKind::Step(step, target), ty, span)
    }

    fn no_such_operator(
        &mut self,
        op: &str,
        types: &[Ty],
        span: Span,
        help: Option<&str>,
    ) -> ExprId {
        if types.contains(&Ty::Error) {
            return self.faulty(span);
        }
        let operands: Vec<String> =
            types.iter().map(|&ty| format!("`{}`", self.spell(ty))).collect();
        let message = format!("`{op}` does not apply to {}", operands.join(" and "));
        self.fail(Code::Type, span, message, help.map(str::to_owned))
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: syntax::ExprId,
        right: syntax::ExprId,
        span: Span,
    ) -> ExprId {
        let (left, right) = (self.value(left), self.value(right));
        let types = [self.ty(left), self.ty(right)];
        let Some([left_type, right_type, ty]) = self.signature(op, types) else {
            return self.no_such_operator(op.text(), &types, span, binary_help(op, types));
        };
        let (left, right) = (self.cast(left, left_type), self.cast(right, right_type));
        let value = match (self.module.constant(left), self.module.constant(right), op) {
            (Some(a), Some(b), BinaryOp::Equal | BinaryOp::NotEqual) => {
                Some(vec![Value::Bool((a == b) == (op == BinaryOp::Equal))])
            }
            (Some(_), Some(_), _) => {
                (self.operand(left).zip(self.operand(right)).zip(ty.numeric()))
                    .map(|((left, right), result)| constant::binary(op, left, right, result))
            }
            _ => None,
        };
        self.add_folded(ExprKind::Binary(op, left, right), ty, span, value)
    }

    /// The types that the operands are converted to, and the result's.
    fn signature(&self, op: BinaryOp, types: [Ty; 2]) -> Option<[Ty; 3]> {
        use BinaryOp::*;
        if matches!(op, Equal | NotEqual) {
            let common = self.common_type(types).filter(|&ty| ty != Ty::Void)?;
            return Some([common, common, Ty::BOOL]);
        }
        let (left, right) = (types[0].numeric()?, types[1].numeric()?);
        let integers = left.scalar.is_integer() && right.scalar.is_integer();
        let (lower, scalar) = (left.scalar.min(right.scalar), left.scalar.max(right.scalar));
        let result = match op {
            LogicalAnd | LogicalOr | LogicalXor => {
                return (types == [Ty::BOOL; 2]).then_some([Ty::BOOL; 3]);
            }
            ShiftLeft | ShiftRight => {
                let fits = integers && (right.is_scalar() || right.rows == left.rows);
                return fits.then_some([types[0], types[1], types[0]]);
            }
            _ if lower == Scalar::Bool => return None,
            _ if lower != scalar && !self.has(conversion(lower, scalar)?) => return None,
            Less | Greater | LessEqual | GreaterEqual => {
                (left.is_scalar() && right.is_scalar()).then_some(Ty::BOOL)?
            }
            Remainder | BitAnd | BitOr | BitXor if !integers => return None,
            _ => Ty::Numeric(result_shape(op, left, right)?.with(scalar)),
        };
        Some([Ty::Numeric(left.with(scalar)), Ty::Numeric(right.with(scalar)), result])
    }

    /// The type that both convert to, if values of it can be copied and compared.
    fn common_type(&self, [a, b]: [Ty; 2]) -> Option<Ty> {
        let common = if self.converts(a, b) { b } else { self.converts(b, a).then_some(a)? };
        let summary = self.module.types.summary(common);
        let is_block = matches!(self.module.types.innermost(common), Ty::Struct(id) if self.module.types[id].is_block);
        let whole = !summary.opaque && !summary.unsized_array && !is_block;
        (whole && a != Ty::Error && b != Ty::Error).then_some(common)
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: syntax::ExprId,
        value: syntax::ExprId,
        span: Span,
    ) -> ExprId {
        let target = if op.is_some() { self.value(target) } else { self.expr(target) };
        let value = self.value(value);
        let types @ [ty, _] = [self.ty(target), self.ty(value)];
        if !self.write(target) {
            return self.faulty(span);
        }
        // Compilers let one array without a size be copied to another. Printing gives each its own
        // size, except for the built-in arrays of clip distances.
        let is_builtin =
            |id| self.module.root(id).is_some_and(|root| self.module.variables[root].builtin);
        let copies_unsized =
            types[1] == ty
                && self.module.types.as_array(ty).is_some_and(|(element, length)| {
                    length.is_none() && element.numeric().is_some()
                })
                && (self.module.language.strict || (is_builtin(target) && is_builtin(value)));
        let value = match op.map(|op| (op, self.signature(op, types))) {
            None if copies_unsized => value,
            None if self.common_type([ty, ty]).is_none() => {
                return self.no_such_operator("=", &[ty], span, None);
            }
            None => self.coerce(value, ty, "the assigned value"),
            Some((_, Some([_, right, result]))) if result == ty => self.cast(value, right),
            Some((op, _)) => {
                return self.no_such_operator(
                    &format!("{}=", op.text()),
                    &types,
                    span,
                    binary_help(op, types),
                );
            }
        };
        self.add(ExprKind::Assign(op, target, value), ty, span)
    }

    pub(super) fn sequence(
        &mut self,
        first: syntax::ExprId,
        second: syntax::ExprId,
        span: Span,
    ) -> ExprId {
        let (first, second) = (self.value(first), self.value(second));
        for operand in [first, second] {
            self.keep_to_webgl(",", self.ty(operand), span);
        }
        self.add(ExprKind::Sequence(first, second), self.ty(second), span)
    }

    /// Warns of what native drivers take in 300es, and browsers do not.
    fn keep_to_webgl(&mut self, op: &str, ty: Ty, span: Span) {
        if self.module.language.may_go_to_webgl()
            && (ty == Ty::Void || self.module.types.summary(ty).array)
        {
            let message = format!("WebGL2 refuses `{op}` on `void` and on what holds an array");
            self.error(Code::WebGl, span, message).help("write it as statements");
        }
    }

    pub(super) fn select(
        &mut self,
        condition: syntax::ExprId,
        yes: syntax::ExprId,
        no: syntax::ExprId,
        span: Span,
    ) -> ExprId {
        let (condition, yes, no) = (self.condition(condition), self.value(yes), self.value(no));
        let types = [self.ty(yes), self.ty(no)];
        let Some(ty) = self.common_type(types).filter(|_| self.ty(condition) != Ty::Error) else {
            let types = if self.ty(condition) == Ty::Error { [Ty::Error; 2] } else { types };
            return self.no_such_operator(
                "?:",
                &types,
                span,
                Some("both results must have one type"),
            );
        };
        self.keep_to_webgl("?:", ty, span);
        let (yes, no) = (self.cast(yes, ty), self.cast(no, ty));
        let both = self.module.exprs[yes].constant.zip(self.module.exprs[no].constant);
        let constant = (self.module.constant(condition).zip(both))
            .map(|(holds, (yes, no))| if holds == [Value::Bool(true)] { yes } else { no });
        self.module.exprs.add(Expr {
            kind: ExprKind::Select(condition, yes, no),
            ty,
            span,
            constant,
        })
    }
}

fn result_shape(op: BinaryOp, left: Numeric, right: Numeric) -> Option<Numeric> {
    let product = op == BinaryOp::Multiply;
    match () {
        () if left.is_scalar() => Some(right),
        () if right.is_scalar() => Some(left),
        () if product && left.is_matrix() => {
            (left.columns == right.rows).then_some(Numeric { columns: right.columns, ..left })
        }
        () if product && right.is_matrix() => {
            (left.rows == right.rows).then_some(Numeric { rows: right.columns, ..left })
        }
        () => (left.with(right.scalar) == right).then_some(left),
    }
}

fn binary_help(op: BinaryOp, types: [Ty; 2]) -> Option<&'static str> {
    use BinaryOp::*;
    let (left, right) = (types[0].numeric()?, types[1].numeric()?);
    let floats = left.scalar.is_floating() || right.scalar.is_floating();
    Some(match op {
        Remainder if floats => "`%` is for integers; use `mod(x, y)`",
        BitXor if floats => "`^` is the exclusive or of integers; for a power use `pow(x, y)`",
        BitAnd | BitOr if types == [Ty::BOOL; 2] => "use `&&` or `||` on booleans",
        Less | Greater | LessEqual | GreaterEqual if left.is_vector() || right.is_vector() => {
            "compare vectors with `lessThan` or `greaterThan`, then `any` or `all`"
        }
        Multiply if left.is_matrix() && right.is_vector() && left.columns == right.rows + 1 => {
            "add a last component: 1.0 for a point, 0.0 for a direction, as in `vec4(v, 1.0)`"
        }
        LogicalAnd | LogicalOr | LogicalXor => "both sides must be `bool`",
        _ if left.scalar != right.scalar && result_shape(op, left, right).is_some() => {
            "convert one side with a constructor, such as `float(x)`"
        }
        _ => return None,
    })
}
