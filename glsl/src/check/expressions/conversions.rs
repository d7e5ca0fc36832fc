//! Implicit conversions (GLSL 4.60, section 4.1.10), each made explicit in the tree.

use crate::check::Checker;
use crate::language::features::{self, Feature};
use crate::tree::{Expr, ExprId, ExprKind, Ty};
use crate::{Code, Scalar};

/// What allows `from` to become `to` unasked, if anything does.
pub(super) fn conversion(from: Scalar, to: Scalar) -> Option<Feature> {
    match (from, to) {
        (Scalar::Int, Scalar::Uint) => Some(features::INT_TO_UINT),
        (Scalar::Bool, _) => None,
        _ => (from < to).then_some(features::CONVERSIONS),
    }
}

impl Checker<'_> {
    pub(super) fn converts(&self, from: Ty, to: Ty) -> bool {
        match (from, to) {
            _ if from == to => true,
            (Ty::Numeric(from), Ty::Numeric(to)) => {
                from.with(to.scalar) == to
                    && conversion(from.scalar, to.scalar).is_some_and(|feature| self.has(feature))
            }
            _ => from == Ty::Error || to == Ty::Error,
        }
    }

    /// Gives a scalar, vector or matrix the type `to`, which has the same shape.
    pub(in crate::check) fn cast(&mut self, id: ExprId, to: Ty) -> ExprId {
        let Expr { kind, ty, span, constant } = self.module.exprs[id];
        let (Ty::Numeric(from), Ty::Numeric(target)) = (ty, to) else { return id };
        if from == target {
            return id;
        }
        let values = &mut self.module.values;
        let constant = constant.map(|start| {
            let first = values.len();
            values.extend_from_within(start as usize..(start + from.components()) as usize);
            values[first..].iter_mut().for_each(|value| *value = value.to(target.scalar));
            first as u32
        });
        // `1` and `-1` become `1.0` and `-1.0`, rather than `float(1)`.
        let is_literal = |id: ExprId| matches!(self.module.exprs[id].kind, ExprKind::Literal);
        let kind = match kind {
            ExprKind::Literal => kind,
            ExprKind::Unary(_, operand) if is_literal(operand) => ExprKind::Literal,
            _ => ExprKind::Construct(self.module.lists.add(&[id])),
        };
        self.module.exprs.add(Expr { kind, ty: to, span, constant })
    }

    /// Converts a value for a place of type `to`, which messages call `what`.
    pub(in crate::check) fn coerce(&mut self, id: ExprId, to: Ty, what: &str) -> ExprId {
        let from = self.ty(id);
        if self.converts(from, to) {
            return self.cast(id, to);
        }
        let message =
            format!("{what} must be `{}`, but this is `{}`", self.spell(to), self.spell(from));
        self.fail(Code::Type, self.span(id), message, self.conversion_help(id, to))
    }

    /// How to write `id` as a `to`.
    pub(super) fn conversion_help(&self, id: ExprId, to: Ty) -> Option<String> {
        let (from, to) = (self.ty(id).numeric()?, to.numeric()?);
        let value = self.snippet(id);
        let written = match () {
            () if from.is_vector()
                && !to.is_matrix()
                && from.rows > to.rows
                && from.scalar == to.scalar =>
            {
                format!("{value}.{}", &"xyzw"[..to.rows.into()])
            }
            () if from.is_vector() && to.is_vector() && from.rows < to.rows => {
                let filler = [", 1.0", ", 0.0, 1.0"][usize::from(to.rows - from.rows) - 1];
                format!("{to}({value}{filler})")
            }
            () if from.is_scalar() || from.is_matrix() == to.is_matrix() => {
                format!("{to}({value})")
            }
            () => return None,
        };
        Some(format!("write `{written}`"))
    }

    /// A short expression's text, for a suggested fix.
    fn snippet(&self, id: ExprId) -> String {
        match (self.module.exprs[id].kind, self.module.constant(id)) {
            (ExprKind::Variable(variable), _) => {
                self.text(self.module.variables[variable].name).into()
            }
            (ExprKind::Literal, Some([value])) => crate::print::literal(*value),
            _ => "…".into(),
        }
    }
}
