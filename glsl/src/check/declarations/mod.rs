//! Declarations: what may be declared where, and with which qualifiers.

mod blocks;
mod builtin_variables;
mod defaults;
mod functions;
mod interface;
mod layout;
mod offsets;
mod qualifiers;
mod types;
mod variables;

pub(super) use defaults::Defaults;

use super::Checker;
use crate::parse::syntax::Declaration;

impl Checker<'_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Variables(variables) => self.variables(variables),
            Declaration::Block(block) => self.block(block),
            Declaration::Function(function) => self.function(function),
            Declaration::Precision(precision, ty) => self.default_precision(*precision, ty),
            Declaration::Qualify(qualifiers, names) if names.is_empty() => {
                self.default_layout(qualifiers)
            }
            Declaration::Qualify(qualifiers, names) => self.requalify(qualifiers, names),
        }
    }
}
