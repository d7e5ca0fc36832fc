//! Constructors and braced initialisers (GLSL 4.60, sections 5.4 and 4.1.11).

use crate::check::Checker;
use crate::language::features;
use crate::parse::syntax;
use crate::tree::{Expr, ExprId, ExprKind, Ty};
use crate::{Code, Numeric, Span, constant};

impl Checker<'_> {
    pub(super) fn construct(&mut self, ty: Ty, arguments: &mut [ExprId], span: Span) -> ExprId {
        arguments.iter().for_each(|&argument| self.read(argument));
        if ty == Ty::Error || arguments.iter().any(|&argument| self.ty(argument) == Ty::Error) {
            return self.faulty(span);
        }
        match ty {
            Ty::Numeric(result) => self.construct_numeric(result, arguments, span),
            _ => self.construct_from_parts(ty, arguments, span),
        }
    }

    fn construct_numeric(
        &mut self,
        result: Numeric,
        arguments: &mut [ExprId],
        span: Span,
    ) -> ExprId {
        let (needed, mut given) = (result.components(), 0);
        for &argument in &*arguments {
            let message = match self.ty(argument) {
                Ty::Numeric(_) if given >= needed => {
                    format!(
                        "`{result}` has {needed} component(s), so this argument is one too many"
                    )
                }
                Ty::Numeric(n) if n.is_matrix() && result.is_matrix() && arguments.len() > 1 => {
                    "a matrix made from a matrix takes no other argument".into()
                }
                Ty::Numeric(n) => {
                    let fills = n.is_scalar() || (n.is_matrix() && result.is_matrix());
                    given += if fills && arguments.len() == 1 { needed } else { n.components() };
                    continue;
                }
                other => format!("`{result}` cannot be made from `{}`", self.spell(other)),
            };
            return self.fail(Code::Constructor, self.span(argument), message, None);
        }
        if given < needed {
            let message = format!("`{result}` needs {needed} component(s), but gets {given}");
            return self.fail(Code::Constructor, span, message, None);
        }
        let mut constant = None;
        if arguments.iter().all(|&argument| self.module.exprs[argument].constant.is_some()) {
            let operands: Vec<_> = arguments.iter().filter_map(|&id| self.operand(id)).collect();
            let value = constant::construct(result, &operands);
            constant = Some(self.store(&value));
        }
        let kind = ExprKind::Construct(self.module.lists.add(arguments));
        self.module.exprs.add(Expr { kind, ty: Ty::Numeric(result), span, constant })
    }

    /// Makes a value from one argument for each element, field, column or component.
    fn construct_from_parts(&mut self, ty: Ty, parts: &mut [ExprId], span: Span) -> ExprId {
        let ty = match parts.first() {
            Some(&first) => self.sized_by(ty, parts.len() as u32, self.ty(first)),
            None => ty,
        };
        let count = self.module.types.count(ty).filter(|_| !self.module.types.summary(ty).opaque);
        if count != Some(parts.len() as u32) {
            let message = match count {
                Some(count) => {
                    format!("`{}` needs {count} value(s), but gets {}", self.spell(ty), parts.len())
                }
                None => format!("`{}` cannot be made in this way", self.spell(ty)),
            };
            return self.fail(Code::Constructor, span, message, None);
        }
        for (index, part) in parts.iter_mut().enumerate() {
            let what = if ty.is_array() { "an element" } else { "this part" };
            *part = self.coerce(*part, self.module.types.part_type(ty, index as u32), what);
        }
        if parts.iter().any(|&part| self.ty(part) == Ty::Error) {
            return self.faulty(span);
        }
        let is_constant = parts.iter().all(|&part| self.module.exprs[part].constant.is_some());
        if is_constant && !self.has_room_for(self.module.types.components(ty) as usize, span) {
            return self.faulty(span);
        }
        let components = || {
            parts.iter().filter_map(|&part| self.module.constant(part)).flatten().copied().collect()
        };
        let value = is_constant.then(components);
        let kind = ExprKind::Construct(self.module.lists.add(parts));
        self.add_folded(kind, ty, span, value)
    }

    /// Fills in an array's missing sizes from the number of its elements and the first one's type.
    fn sized_by(&mut self, ty: Ty, count: u32, first: Ty) -> Ty {
        let Some((element, length)) = self.module.types.as_array(ty) else { return ty };
        let element = self.sized_like(element, first);
        self.module.types.array(element, length.or(Some(count)))
    }

    /// Fills in an array's missing sizes from those of `model`.
    pub(in crate::check) fn sized_like(&mut self, ty: Ty, model: Ty) -> Ty {
        match self.module.types.as_array(model) {
            Some((first, Some(count))) => self.sized_by(ty, count, first),
            _ => ty,
        }
    }

    /// Checks the initialiser of something declared as `ty`, without converting it.
    pub(in crate::check) fn initialiser(&mut self, written: syntax::ExprId, ty: Ty) -> ExprId {
        let syntax::Expr { kind: syntax::ExprKind::Braces(list), span } = self.unit.exprs[written]
        else {
            return self.value(written);
        };
        self.require(features::SYNTAX_420, span, || "an initialiser in braces");
        let mut parts = Vec::new();
        for (index, &part) in self.unit.lists[list].iter().enumerate() {
            parts.push(self.initialiser(part, self.module.types.part_type(ty, index as u32)));
        }
        if ty == Ty::Error || parts.iter().any(|&part| self.ty(part) == Ty::Error) {
            return self.faulty(span);
        }
        self.construct_from_parts(ty, &mut parts, span)
    }
}
