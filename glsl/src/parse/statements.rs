//! Statements.

use super::syntax::{Condition, ExprId, Loop, LoopKind, Statement, StatementKind};
use super::{Failed, Parsed, Parser};
use crate::language::words::Keyword;
use crate::preprocess::Kind;

impl Parser<'_> {
    /// Reads `{ statements }`. After a fault that stops the parser, gives those before it.
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.expect(Kind::LeftBrace)?;
        let mut statements = Vec::new();
        while !self.stopped && !self.eat(Kind::RightBrace) {
            let span = self.span();
            let broken = || Statement { kind: StatementKind::Broken, span };
            statements.push(self.recovering(Self::statement).unwrap_or_else(broken));
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        if self.stopped {
            return Err(Failed);
        }
        let span = self.span();
        Ok(Statement { kind: self.nested(Self::statement_kind)?, span })
    }

    fn statement_kind(&mut self) -> Parsed<StatementKind> {
        use Keyword::*;
        let keyword = match self.kind() {
            Kind::LeftBrace => return Ok(StatementKind::Block(self.block()?)),
            Kind::End => {
                self.stopped = true;
                return Err(self.expected("`}`"));
            }
            Kind::Keyword(
                keyword @ (If | Switch | Case | Default | While | Do | For | Break | Continue
                | Discard | Return),
            ) => keyword,
            _ => return self.simple_statement(),
        };
        self.advance();
        let jump = match keyword {
            If => {
                let (condition, yes) = (self.in_parentheses()?, self.statement()?);
                let otherwise = !self.stopped && self.eat_keyword(Else);
                let no = if otherwise { Some(Box::new(self.statement()?)) } else { None };
                return Ok(StatementKind::If(condition, Box::new(yes), no));
            }
            Switch => return Ok(StatementKind::Switch(self.in_parentheses()?, self.block()?)),
            Case | Default => {
                let value = if keyword == Case { Some(self.expression()?) } else { None };
                self.expect(Kind::Colon)?;
                return Ok(StatementKind::Case(value));
            }
            While | For | Do => return Ok(StatementKind::Loop(Box::new(self.looping(keyword)?))),
            Break => StatementKind::Break,
            Continue => StatementKind::Continue,
            Discard => StatementKind::Discard,
            _ => StatementKind::Return(self.expression_before(Kind::Semicolon)?),
        };
        self.semicolon()?;
        Ok(jump)
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        if self.at_declaration() {
            return Ok(StatementKind::Declaration(Box::new(self.declaration()?)));
        }
        let expr = self.expression_before(Kind::Semicolon)?;
        self.semicolon()?;
        Ok(expr.map_or(StatementKind::Empty, StatementKind::Expr))
    }

    fn expression_before(&mut self, end: Kind) -> Parsed<Option<ExprId>> {
        if self.kind() == end { Ok(None) } else { self.expression().map(Some) }
    }

    fn in_parentheses(&mut self) -> Parsed<ExprId> {
        self.expect(Kind::LeftParen)?;
        let expr = self.expression()?;
        self.expect(Kind::RightParen)?;
        Ok(expr)
    }

    fn looping(&mut self, keyword: Keyword) -> Parsed<Loop> {
        if keyword == Keyword::Do {
            let body = self.statement()?;
            if self.stopped {
                return Err(Failed);
            }
            self.expect(Kind::Keyword(Keyword::While))?;
            let condition = Some(Condition::Expr(self.in_parentheses()?));
            self.semicolon()?;
            return Ok(Loop { kind: LoopKind::DoWhile, start: None, condition, step: None, body });
        }
        self.expect(Kind::LeftParen)?;
        let (kind, start, condition, step) = if keyword == Keyword::While {
            (LoopKind::While, None, Some(self.condition()?), None)
        } else {
            let start = Statement { span: self.span(), kind: self.simple_statement()? };
            let condition =
                if self.kind() == Kind::Semicolon { None } else { Some(self.condition()?) };
            self.expect(Kind::Semicolon)?;
            (LoopKind::For, Some(start), condition, self.expression_before(Kind::RightParen)?)
        };
        self.expect(Kind::RightParen)?;
        Ok(Loop { kind, start, condition, step, body: self.statement()? })
    }

    fn condition(&mut self) -> Parsed<Condition> {
        if !self.at_declaration() {
            return Ok(Condition::Expr(self.expression()?));
        }
        let mut variable = self.single_variable(true)?;
        self.expect(Kind::Equal)?;
        variable.declarators[0].initialiser = Some(self.initialiser()?);
        Ok(Condition::Variable(variable))
    }
}
