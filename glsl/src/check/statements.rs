//! Statements, and where each may stand.

use rustc_hash::FxHashMap;

use super::Checker;
use crate::language::features;
use crate::parse::syntax::{self, Condition, LoopKind};
use crate::tree::{Case, ExprId, ExprKind, Loop, Statement, StatementKind, Ty};
use crate::{Code, Span, Stage};

impl Checker<'_> {
    pub(super) fn emit(&mut self, kind: StatementKind, span: Span) {
        self.body.statements.push(Statement { kind, span });
    }

    /// The statements that `check` emits.
    pub(super) fn collect(&mut self, check: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.body.statements);
        check(self);
        std::mem::replace(&mut self.body.statements, outer)
    }

    pub(super) fn statements(&mut self, statements: &[syntax::Statement]) -> Vec<Statement> {
        self.collect(|this| {
            this.body.statements.reserve(statements.len());
            statements.iter().for_each(|statement| this.statement(statement));
        })
    }

    /// The body of a branch or loop, in the current scope.
    fn branch(&mut self, statement: &syntax::Statement) -> Vec<Statement> {
        self.body.branches += 1;
        let body = match &statement.kind {
            syntax::StatementKind::Block(statements) => self.statements(statements),
            _ => self.statements(std::slice::from_ref(statement)),
        };
        self.body.branches -= 1;
        body
    }

    fn statement(&mut self, statement: &syntax::Statement) {
        use syntax::StatementKind as Written;
        let span = statement.span;
        let kind = match &statement.kind {
            Written::Empty => return,
            Written::Broken => return self.body.broken = true,
            Written::Declaration(declaration) => return self.declaration(declaration),
            Written::Expr(expr) => StatementKind::Expr(self.value(*expr)),
            Written::Block(inner) => {
                StatementKind::Block(self.scoped(|this| this.statements(inner)))
            }
            Written::If(condition, yes, no) => StatementKind::If(
                self.condition(*condition),
                self.scoped(|this| this.branch(yes)),
                no.as_ref().map_or(Vec::new(), |no| self.scoped(|this| this.branch(no))),
            ),
            Written::Switch(selector, body) => self.scoped(|this| this.switch(*selector, body)),
            Written::Loop(written) => self.scoped(|this| this.looping(written)),
            Written::Return(value) => self.returning(*value, span),
            Written::Case(_) => {
                return self.misplaced(span, "a label must stand directly in a `switch`");
            }
            Written::Break if self.body.loops + self.body.switches == 0 => {
                return self.misplaced(span, "`break` must stand in a loop or a `switch`");
            }
            Written::Continue if self.body.loops == 0 => {
                return self.misplaced(span, "`continue` must stand in a loop");
            }
            Written::Discard if self.module.language.stage != Stage::Fragment => {
                self.error(Code::Unavailable, span, "only a fragment stage can `discard`");
                StatementKind::Discard
            }
            Written::Break => StatementKind::Break,
            Written::Continue => StatementKind::Continue,
            Written::Discard => StatementKind::Discard,
        };
        self.emit(kind, span);
    }

    fn misplaced(&mut self, span: Span, message: &str) {
        self.error(Code::Flow, span, message);
    }

    fn looping(&mut self, written: &syntax::Loop) -> StatementKind {
        let (mut condition, mut body) = (None, Vec::new());
        self.body.loops += 1;
        if written.kind == LoopKind::DoWhile {
            body = self.scoped(|this| this.branch(&written.body));
        }
        let start = self.collect(|this| {
            written.start.iter().for_each(|start| this.statement(start));
            condition = written.condition.as_ref().map(|condition| match condition {
                Condition::Expr(expr) => this.condition(*expr),
                Condition::Variable(variable) => this.condition_variable(variable),
            });
        });
        let step = written.step.map(|step| self.value(step));
        if written.kind != LoopKind::DoWhile {
            body = self.branch(&written.body);
        }
        self.body.loops -= 1;
        StatementKind::Loop(Box::new(Loop { kind: written.kind, start, condition, step, body }))
    }

    /// Declares the variable before the loop, and gives the assignment that each round tests.
    fn condition_variable(&mut self, written: &syntax::Variables) -> ExprId {
        let span = written.declarators[0].name.span;
        self.variables(written);
        let Some(&Statement { kind: StatementKind::Variable(id), .. }) =
            self.body.statements.last()
        else {
            return self.faulty(span);
        };
        let variable = &mut self.module.variables[id];
        variable.qualifiers = Default::default();
        let (ty, value) = (variable.ty, variable.initialiser.take());
        let (target, value) = (self.add(ExprKind::Variable(id), ty, span), value);
        let Some(value) = value else { return self.faulty(span) };
        let assignment = self.add(ExprKind::Assign(None, target, value), ty, span);
        self.expect_bool(assignment, "a condition")
    }

    fn switch(&mut self, selector: syntax::ExprId, body: &[syntax::Statement]) -> StatementKind {
        let selector = self.value(selector);
        let mut ty = self.ty(selector);
        if !matches!(ty, Ty::INT | Ty::UINT | Ty::Error) {
            let message = format!("a `switch` needs an `int` or `uint`, not `{}`", self.spell(ty));
            self.error(Code::Type, self.span(selector), message);
            ty = Ty::Error;
        }
        let is_label = |statement: &syntax::Statement| {
            matches!(statement.kind, syntax::StatementKind::Case(_))
        };
        let is_broken =
            |statement: &syntax::Statement| matches!(statement.kind, syntax::StatementKind::Broken);
        if let Some(first) = body.first().filter(|first| !is_label(first) && !is_broken(first)) {
            self.misplaced(first.span, "a `switch` must start with a `case` or `default` label");
        }
        if let Some(last) = body.last().filter(|last| is_label(last)) {
            self.error(Code::Flow, last.span, "the last label has no statement")
                .help("add `break;`");
        }
        self.body.switches += 1;
        self.body.branches += 1;
        let (mut cases, mut seen) = (Vec::new(), FxHashMap::default());
        for group in body.chunk_by(|_, next| !is_label(next)) {
            let syntax::StatementKind::Case(value) = group[0].kind else {
                self.statements(group);
                continue;
            };
            let value = value.map(|value| self.case_value(value, ty));
            let key = value.map(|value| self.module.constant_integer(value));
            if key != Some(None)
                && let Some(earlier) = seen.insert(key, group[0].span)
            {
                self.error(Code::Flow, group[0].span, "the `switch` already has this label")
                    .label(earlier, "first used here");
            }
            cases.push(Case { value, body: self.statements(&group[1..]) });
        }
        self.body.switches -= 1;
        self.body.branches -= 1;
        StatementKind::Switch(selector, cases)
    }

    fn case_value(&mut self, written: syntax::ExprId, selector: Ty) -> ExprId {
        let value = self.value(written);
        let span = self.span(value);
        if self.integer_constant(value, "a `case` label").is_none() || selector == Ty::Error {
            return self.faulty(span);
        }
        if self.ty(value) != selector {
            self.require(features::INT_TO_UINT, span, || "mixing `int` and `uint` in a `switch`");
        }
        self.cast(value, selector)
    }

    fn returning(&mut self, value: Option<syntax::ExprId>, span: Span) -> StatementKind {
        self.body.has_returned = true;
        let Some(function) = self.body.function else { return StatementKind::Return(None) };
        let result = self.module.functions[function].result;
        let value = value.map(|value| self.value(value));
        let name = self.module.functions[function].name;
        let fault = match (value, result) {
            (_, Ty::Error) | (None, Ty::Void) => return StatementKind::Return(None),
            (Some(_), Ty::Void) => "returns nothing, so `return` takes no value".to_owned(),
            (None, _) => format!("must return a `{}`", self.spell(result)),
            (Some(value), _) => {
                let converted = self.coerce(value, result, "the result");
                if converted != value && self.ty(converted) != Ty::Error {
                    self.require(features::SYNTAX_420, span, || "converting a returned value");
                }
                return StatementKind::Return(Some(converted));
            }
        };
        self.error(Code::Type, span, format!("`{}` {fault}", self.text(name)));
        StatementKind::Return(None)
    }
}
