//! Prints expressions, with only the parentheses that they need.

use super::Printer;
use crate::arena::List;
use crate::builtins::Overload;

use crate::names::Level;
use crate::parse::{BinaryOp, Step};
use crate::tree::{Expr, ExprId, ExprKind, Swizzle, Ty};
use crate::{Opaque, OpaqueKind, Scalar, Value};

// Precedences around those of the binary operators.
pub(super) const SEQUENCE: u8 = 1;
pub(super) const ASSIGNMENT: u8 = 2;
const SELECT: u8 = 3;
const PREFIX: u8 = 15;
const POSTFIX: u8 = 16;

pub(crate) fn literal(value: Value) -> String {
    let number = value.as_f64();
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Uint(value) => format!("{value}u"),
        _ if !number.is_finite() => {
            let top = Value::Double(if number.is_nan() { 0.0 } else { number.signum() })
                .to(value.scalar());
            format!("({} / 0.0)", literal(top))
        }
        Value::Float(value) => format!("{value:?}"),
        Value::Double(value) => format!("{value:?}lf"),
    }
}

/// Whether some compiler fails to see a call of this function as a constant expression.
fn is_folded_unreliably(name: &str) -> bool {
    let names = ["mod", "fma", "ldexp", "matrixCompMult", "transpose", "determinant", "inverse"];
    let parts = ["pack", "Bits", "bit", "find", "dFd", "fwidth"];
    names.contains(&name) || parts.iter().any(|part| name.contains(part))
}

impl Printer<'_> {
    fn precedence(&self, id: ExprId) -> u8 {
        match self.module.exprs[id].kind {
            ExprKind::Sequence(..) => SEQUENCE,
            ExprKind::Assign(..) => ASSIGNMENT,
            ExprKind::Select(..) => SELECT,
            ExprKind::Binary(op, ..) => op.precedence(),
            ExprKind::Unary(..) | ExprKind::Step(Step { postfix: false, .. }, _) => PREFIX,
            ExprKind::Literal | ExprKind::Builtin(..) => match self.module.constant(id) {
                Some([value]) if value.as_f64().is_sign_negative() => PREFIX,
                _ => POSTFIX,
            },
            _ => POSTFIX,
        }
    }

    /// Prints an expression in a place that takes those of precedence `lowest` and above.
    pub(super) fn expr(&mut self, id: ExprId, lowest: u8) {
        if self.precedence(id) < lowest {
            self.put("(");
            self.bare_expr(id);
            self.put(")");
        } else {
            self.bare_expr(id);
        }
    }

    fn infix(&mut self, left: (ExprId, u8), operator: &[&str], right: (ExprId, u8)) {
        self.expr(left.0, left.1);
        operator.iter().for_each(|text| self.put(text));
        self.expr(right.0, right.1);
    }

    fn bare_expr(&mut self, id: ExprId) {
        let module = self.module;
        let Expr { kind, ty, .. } = module.exprs[id];
        match (kind, module.constant(id)) {
            (ExprKind::Literal, values) => self.constant(ty, values.unwrap_or_default()),
            (ExprKind::Builtin(overload, _), Some(values))
                if is_folded_unreliably(overload.name) =>
            {
                self.constant(ty, values)
            }
            // A limit's name may be missing from a later version, and its value differs by driver.
            (ExprKind::Variable(id), Some(values))
                if module.variables[id].builtin
                    && ty.numeric().is_some_and(|ty| ty.scalar == Scalar::Int) =>
            {
                self.constant(ty, values)
            }
            (ExprKind::Variable(id), _) => self.put(&self.variable_name(id)),
            (ExprKind::Field(whole, index), _) => self.field(whole, index as usize),
            (ExprKind::Index(array, index), _) => {
                self.infix((array, POSTFIX), &["["], (index, ASSIGNMENT));
                self.put("]");
            }
            (ExprKind::Swizzle(vector, swizzle), _) => {
                self.expr(vector, POSTFIX);
                let letters = Swizzle::LETTERS[usize::from(swizzle.alphabet)].as_bytes();
                self.put(".");
                self.out.text.extend(
                    swizzle.picked().iter().map(|&at| char::from(letters[usize::from(at)])),
                );
            }
            (ExprKind::Length(array), _) => {
                self.expr(array, POSTFIX);
                self.put(".length()");
            }
            (ExprKind::Unary(op, operand), _) => {
                self.put(op.text());
                self.expr(operand, POSTFIX);
            }
            (ExprKind::Step(step, target), _) => {
                self.put(if step.postfix { "" } else { step.text() });
                self.expr(target, POSTFIX);
                self.put(if step.postfix { step.text() } else { "" });
            }
            (ExprKind::Binary(op, left, right), _) => {
                let needed = |operand, least| {
                    if self.reads_better_in_parentheses(op, operand) { PREFIX } else { least }
                };
                let (left, right) = (
                    (left, needed(left, op.precedence())),
                    (right, needed(right, op.precedence() + 1)),
                );
                self.infix(left, &[" ", op.text(), " "], right);
            }
            (ExprKind::Assign(op, target, value), _) => {
                self.infix(
                    (target, PREFIX),
                    &[" ", op.map_or("", BinaryOp::text), "= "],
                    (value, ASSIGNMENT),
                );
            }
            (ExprKind::Select(condition, yes, no), _) => {
                self.infix((condition, SELECT + 1), &[" ? "], (yes, SELECT + 1));
                self.put(" : ");
                self.expr(no, SELECT);
            }
            (ExprKind::Sequence(first, second), _) => {
                self.infix((first, SEQUENCE), &[", "], (second, ASSIGNMENT))
            }
            (ExprKind::Construct(arguments), _) => {
                self.type_name(ty);
                self.arguments(arguments);
            }
            (ExprKind::Call(function, arguments), _) => {
                self.put(&self.name(module.functions[function].name, Level::Function));
                self.arguments(arguments);
            }
            (ExprKind::Builtin(overload, arguments), _) => self.builtin(overload, arguments),
        }
    }

    /// Few readers know how bit operators and `||` rank against the others.
    fn reads_better_in_parentheses(&self, outer: BinaryOp, operand: ExprId) -> bool {
        use BinaryOp::*;
        let ExprKind::Binary(inner, ..) = self.module.exprs[operand].kind else { return false };
        inner != outer
            && (matches!(outer, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight)
                || inner == LogicalAnd)
    }

    fn constant(&mut self, ty: Ty, mut values: &[Value]) {
        let types = &self.module.types;
        let Some(count) = types.count(ty) else { return self.put(&literal(values[0])) };
        self.type_name(ty);
        for index in 0..count {
            let part = types.part_type(ty, index);
            let (own, rest) = values.split_at(types.components(part) as usize);
            self.put(if index == 0 { "(" } else { ", " });
            self.constant(part, own);
            values = rest;
        }
        self.put(")");
    }

    fn arguments(&mut self, arguments: List<Expr>) {
        self.put("(");
        for (index, &argument) in self.module.lists[arguments].iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            self.expr(argument, ASSIGNMENT);
        }
        self.put(")");
    }

    fn field(&mut self, whole: ExprId, index: usize) {
        let module = self.module;
        let Ty::Struct(owner) = module.exprs[whole].ty else { return };
        let owner = &module.types[owner];
        let instance = module.root(whole).filter(|_| owner.is_block);
        let is_bare = |id| !self.has_instance_name(id) || self.is_flattened(&module.variables[id]);
        if !instance.is_some_and(is_bare) {
            self.expr(whole, POSTFIX);
            self.put(".");
        }
        self.put(&match instance {
            Some(id) => self.member_name(id, owner, index),
            None => self.name(owner.fields[index].name, Level::Field),
        });
    }

    fn builtin(&mut self, overload: &Overload, arguments: List<Expr>) {
        let old = overload.row.feature.old_spelling;
        // `shadow2D` gave its result as a grey colour.
        let widened = old
            && matches!(
                overload.parameters[0].ty,
                Ty::Opaque(Opaque { kind: OpaqueKind::Shadow, .. })
            );
        self.put(if widened { "vec4(vec3(" } else { "" });
        self.put(if old { overload.name } else { overload.spelling });
        self.arguments(arguments);
        self.put(if widened { "), 1.0)" } else { "" });
    }
}
