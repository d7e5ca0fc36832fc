//! What may be read, and what may be written.

use crate::check::Checker;
use crate::language::names::Symbol;
use crate::language::words::Keyword;
use crate::tree::{ExprId, ExprKind, Keywords, Storage, Ty, VariableId};
use crate::{Code, Stage};

impl Checker<'_> {
    /// The qualifiers of the variable and of each member on the way to this part of it.
    pub(super) fn keywords_along(&self, id: ExprId) -> Keywords {
        let own = |id: ExprId| match self.module.exprs[id].kind {
            ExprKind::Variable(variable) => self.module.variables[variable].qualifiers.keywords,
            ExprKind::Field(whole, index) => match self.ty(whole) {
                Ty::Struct(owner) => {
                    self.module.types[owner].fields[index as usize].qualifiers.keywords
                }
                _ => Keywords::NONE,
            },
            _ => Keywords::NONE,
        };
        self.module.path(id).map(own).fold(Keywords::NONE, Keywords::or)
    }

    /// The name by which the author reaches the variable: its own, or its member's.
    fn place_name(&self, id: ExprId, root: VariableId) -> &str {
        let variable = &self.module.variables[root];
        self.text(
            match (variable.name, self.module.block_of(variable), self.module.outermost_field(id)) {
                (Symbol::EMPTY, Some(block), Some(index)) => block.fields[index as usize].name,
                (name, ..) => name,
            },
        )
    }

    pub(super) fn read(&mut self, id: ExprId) {
        if self.has_write_only_buffer
            && let Some(root) = self.module.root(id)
            && self.module.variables[root].storage == Storage::Buffer
            && self.keywords_along(id).has(Keyword::WriteOnly)
        {
            let message =
                format!("`{}` is `writeonly`, so it cannot be read", self.place_name(id, root));
            self.error(Code::Access, self.span(id), message);
        }
    }

    /// Notes that `id` is written, or reports why it cannot be.
    pub(super) fn write(&mut self, id: ExprId) -> bool {
        let span = self.span(id);
        if self.ty(id) == Ty::Error {
            return false;
        }
        let Some(root) = self.module.root(id) else {
            self.error(Code::Access, span, "this is not a variable, so it cannot be written");
            return false;
        };
        self.module.variables[root].written = true;
        let Some(reason) = self.why_read_only(id, root) else { return true };
        let message = format!("cannot write to `{}`: {reason}", self.place_name(id, root));
        let variable = &self.module.variables[root];
        let error = self.report.add(Code::Access, span, message);
        if matches!(variable.storage, Storage::In | Storage::Uniform) {
            error.help("copy it to a local variable, and change that");
        }
        false
    }

    fn why_read_only(&self, id: ExprId, root: VariableId) -> Option<&'static str> {
        let variable = &self.module.variables[root];
        let repeats = |id: ExprId| match self.module.exprs[id].kind {
            ExprKind::Swizzle(_, swizzle) => {
                let seen = swizzle.picked().iter().fold(0_u8, |seen, at| seen | 1 << at);
                seen.count_ones() < swizzle.length.into()
            }
            _ => false,
        };
        Some(match variable.storage {
            Storage::In => "it is an input",
            Storage::Uniform => "it is a uniform",
            Storage::Buffer if self.keywords_along(id).has(Keyword::ReadOnly) => "it is `readonly`",
            _ if variable.has(Keyword::Const) => "it is a constant",
            _ if self.module.path(id).any(repeats) => "the swizzle names a component twice",
            Storage::Out
                if self.module.language.stage == Stage::TessControl
                    && self.module.is_per_vertex(Storage::Out, &variable.qualifiers)
                    && !self.keywords_along(id).has(Keyword::Patch)
                    && !self.is_own_vertex(id) =>
            {
                "an invocation writes only the element at `gl_InvocationID`"
            }
            _ => return None,
        })
    }

    fn is_own_vertex(&self, id: ExprId) -> bool {
        let kind = |id: ExprId| self.module.exprs[id].kind;
        self.module.path(id).any(|id| match kind(id) {
            ExprKind::Index(array, index) => matches!(
                (kind(array), kind(index)),
                (ExprKind::Variable(_), ExprKind::Variable(index))
                    if self.text(self.module.variables[index].name) == "gl_InvocationID"
            ),
            _ => false,
        })
    }
}
