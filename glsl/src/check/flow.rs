//! Whether control can reach the end of a list of statements.

use crate::Value;
use crate::parse::syntax::LoopKind;
use crate::tree::{Module, Statement, StatementKind};

/// The ways in which control can leave some statements, besides `return` and `discard`.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    pub at_end: bool,
    by_break: bool,
    by_continue: bool,
}

impl Exits {
    const AT_END: Self = Self { at_end: true, by_break: false, by_continue: false };

    fn or(self, other: Self) -> Self {
        Self {
            at_end: self.at_end | other.at_end,
            by_break: self.by_break | other.by_break,
            by_continue: self.by_continue | other.by_continue,
        }
    }
}

pub(super) fn exits(module: &Module, statements: &[Statement]) -> Exits {
    statements.iter().fold(Exits::AT_END, |so_far, statement| match so_far.at_end {
        true => Exits { at_end: false, ..so_far }.or(exits_of(module, &statement.kind)),
        false => so_far,
    })
}

fn exits_of(module: &Module, statement: &StatementKind) -> Exits {
    let constant = |condition| module.constant(condition).map(|value| value == [Value::Bool(true)]);
    match statement {
        StatementKind::Expr(_) | StatementKind::Variable(_) | StatementKind::Struct(_) => {
            Exits::AT_END
        }
        StatementKind::Return(_) | StatementKind::Discard => Exits::default(),
        StatementKind::Break => Exits { by_break: true, ..Exits::default() },
        StatementKind::Continue => Exits { by_continue: true, ..Exits::default() },
        StatementKind::Block(inner) => exits(module, inner),
        StatementKind::If(condition, yes, no) => match constant(*condition) {
            Some(holds) => exits(module, if holds { yes } else { no }),
            None => exits(module, yes).or(exits(module, no)),
        },
        StatementKind::Switch(_, cases) => {
            let bodies: Vec<Exits> = cases.iter().map(|case| exits(module, &case.body)).collect();
            let at_end = cases.iter().all(|case| case.value.is_some())
                || bodies.iter().any(|body| body.by_break)
                || bodies.last().is_some_and(|last| last.at_end);
            Exits {
                at_end,
                by_break: false,
                by_continue: bodies.iter().any(|body| body.by_continue),
            }
        }
        StatementKind::Loop(looping) => {
            let body = exits(module, &looping.body);
            let endless =
                looping.condition.is_none_or(|condition| constant(condition) == Some(true));
            let tested = looping.kind != LoopKind::DoWhile || body.at_end || body.by_continue;
            Exits { at_end: body.by_break || (tested && !endless), ..Exits::default() }
        }
    }
}
