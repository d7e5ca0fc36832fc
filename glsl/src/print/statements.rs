//! Prints statements.

use super::Printer;
use super::expressions::SEQUENCE;
use crate::Span;
use crate::parse::syntax::LoopKind;
use crate::tree::{Case, ExprId, Loop, Statement, StatementKind};

impl<'a> Printer<'a> {
    pub(super) fn indented(&mut self, statements: &'a [Statement]) {
        self.indent += 1;
        statements.iter().for_each(|statement| self.statement(statement));
        self.indent -= 1;
    }

    fn around(&mut self, before: &str, value: Option<ExprId>, after: &str) {
        self.put(before);
        value.into_iter().for_each(|value| self.expr(value, SEQUENCE));
        self.put(after);
    }

    fn statement(&mut self, statement: &'a Statement) {
        let span = statement.span;
        match &statement.kind {
            &StatementKind::Expr(value) => {
                self.begin(span);
                self.around("", Some(value), ";\n");
            }
            &StatementKind::Variable(id) => self.variable_line(id),
            &StatementKind::Struct(id) if self.module.types[id].used => self.struct_definition(id),
            StatementKind::Struct(_) => {}
            StatementKind::Block(inner) => {
                self.line(span, "{");
                self.indented(inner);
                self.line(span, "}");
            }
            StatementKind::If(..) => self.branches(statement),
            StatementKind::Switch(selector, cases) => self.switch(*selector, cases, span),
            StatementKind::Loop(looping) => self.looping(looping, span),
            StatementKind::Break => self.line(span, "break;"),
            StatementKind::Continue => self.line(span, "continue;"),
            StatementKind::Discard => self.line(span, "discard;"),
            &StatementKind::Return(value) => {
                self.begin(span);
                self.around(if value.is_some() { "return " } else { "return" }, value, ";\n");
            }
        }
    }

    fn branches(&mut self, first: &'a Statement) {
        let (mut rest, mut opening) = (std::slice::from_ref(first), "if (");
        while let [Statement { kind: StatementKind::If(condition, yes, no), span }] = rest {
            self.begin(*span);
            self.around(opening, Some(*condition), ") {\n");
            self.indented(yes);
            (rest, opening) = (no, "} else if (");
        }
        if !rest.is_empty() {
            self.line(first.span, "} else {");
            self.indented(rest);
        }
        self.line(first.span, "}");
    }

    fn switch(&mut self, selector: ExprId, cases: &'a [Case], span: Span) {
        self.begin(span);
        self.around("switch (", Some(selector), ") {\n");
        for case in cases {
            self.begin(case.value.map_or(span, |value| self.module.exprs[value].span));
            self.around(if case.value.is_some() { "case " } else { "default" }, case.value, ":\n");
            self.indented(&case.body);
        }
        // glslang does not count a declaration or an empty block as the last label's statement.
        let jumps = |statement: &Statement| {
            matches!(statement.kind, StatementKind::Break | StatementKind::Return(_))
        };
        if cases.last().is_some_and(|last| !last.body.last().is_some_and(jumps)) {
            self.line(span, "    break;");
        }
        self.line(span, "}");
    }

    fn looping(&mut self, looping: &'a Loop, span: Span) {
        let in_head = match (looping.kind, &looping.start[..]) {
            (LoopKind::For, [only]) if !matches!(only.kind, StatementKind::Struct(_)) => Some(only),
            _ => None,
        };
        let wrapped = in_head.is_none() && !looping.start.is_empty();
        if wrapped {
            self.line(span, "{");
            self.indented(&looping.start);
            self.indent += 1;
        }
        self.begin(span);
        match looping.kind {
            LoopKind::DoWhile => self.put("do {\n"),
            LoopKind::While => self.around("while (", looping.condition, ") {\n"),
            LoopKind::For => {
                self.put("for (");
                match in_head.map(|start| &start.kind) {
                    Some(&StatementKind::Variable(id)) => self.variable(id),
                    Some(&StatementKind::Expr(value)) => self.expr(value, SEQUENCE),
                    _ => {}
                }
                self.around("; ", looping.condition, "; ");
                self.around("", looping.step, ") {\n");
            }
        }
        self.indented(&looping.body);
        self.begin(span);
        match looping.kind {
            LoopKind::DoWhile => self.around("} while (", looping.condition, ");\n"),
            _ => self.put("}\n"),
        }
        if wrapped {
            self.indent -= 1;
            self.line(span, "}");
        }
    }
}
