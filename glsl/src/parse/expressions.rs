//! Expressions, by precedence climbing.

use super::operator::assigning_operator;
use super::syntax::{Expr, ExprId, ExprKind};
use super::{Failed, Parsed, Parser, Step, UnaryOp, binary_operator};
use crate::arena::List;
use crate::language::words::Keyword;
use crate::preprocess::{Kind, read_number};
use crate::{Code, Span, Value, limits};

impl Parser<'_> {
    /// Adds an expression that runs from `start` to here. Later phases recurse over the tree, so its
    /// height is limited even where this one loops.
    #[inline(always)]
    fn add(&mut self, kind: ExprKind, start: Span) -> Parsed<ExprId> {
        use ExprKind::*;
        let of = |id: ExprId| self.heights[id.index()];
        let highest = |list| self.unit.lists[list].iter().map(|&id| of(id)).max().unwrap_or(0);
        let below = match kind {
            Name(_) | Literal(_) => 0,
            Unary(_, a) | Step(_, a) | Field(a, _) | Index(a, None) => of(a),
            Binary(_, a, b) | Assign(_, a, b) | Sequence(a, b) | Index(a, Some(b)) => {
                of(a).max(of(b))
            }
            Select(a, b, c) => of(a).max(of(b)).max(of(c)),
            Call(a, list) => of(a).max(highest(list)),
            Braces(list) => highest(list),
        };
        if below == limits::NESTING {
            return Err(self.too_deep());
        }
        self.heights.push(below + 1);
        Ok(self.unit.exprs.add(Expr { kind, span: self.since(start) }))
    }

    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let start = self.span();
        let mut left = self.assignment()?;
        while self.eat(Kind::Comma) {
            let right = self.assignment()?;
            left = self.add(ExprKind::Sequence(left, right), start)?;
        }
        Ok(left)
    }

    pub(super) fn initialiser(&mut self) -> Parsed<ExprId> {
        let start = self.span();
        if !self.eat(Kind::LeftBrace) {
            return self.assignment();
        }
        let first = self.arguments.len();
        loop {
            let element = self.nested(Self::initialiser)?;
            self.arguments.push(element);
            if !self.eat(Kind::Comma) || self.kind() == Kind::RightBrace {
                break;
            }
        }
        let list = self.close_list(first, Kind::RightBrace)?;
        self.add(ExprKind::Braces(list), start)
    }

    pub(super) fn assignment(&mut self) -> Parsed<ExprId> {
        let start = self.span();
        let left = self.binary(0)?;
        let op = assigning_operator(self.kind());
        let kind = if op.is_some() || self.kind() == Kind::Equal {
            self.advance();
            ExprKind::Assign(op, left, self.nested(Self::assignment)?)
        } else if self.eat(Kind::Question) {
            let yes = self.nested(Self::expression)?;
            self.expect(Kind::Colon)?;
            ExprKind::Select(left, yes, self.nested(Self::assignment)?)
        } else {
            return Ok(left);
        };
        self.add(kind, start)
    }

    fn binary(&mut self, lowest: u8) -> Parsed<ExprId> {
        let start = self.span();
        let mut left = self.unary()?;
        while let Some(op) = binary_operator(self.kind()).filter(|op| op.precedence() >= lowest) {
            self.advance();
            let right = self.nested(|parser| parser.binary(op.precedence() + 1))?;
            left = self.add(ExprKind::Binary(op, left, right), start)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let (start, first) = (self.span(), self.kind());
        let op = match first {
            Kind::Plus => Some(UnaryOp::Plus),
            Kind::Minus => Some(UnaryOp::Negate),
            Kind::Bang => Some(UnaryOp::Not),
            Kind::Tilde => Some(UnaryOp::Complement),
            Kind::PlusPlus | Kind::MinusMinus => None,
            _ => return self.postfix(),
        };
        self.advance();
        let operand = self.nested(Self::unary)?;
        let step = ExprKind::Step(Step { up: first == Kind::PlusPlus, postfix: false }, operand);
        self.add(op.map_or(step, |op| ExprKind::Unary(op, operand)), start)
    }

    fn postfix(&mut self) -> Parsed<ExprId> {
        let (start, mut callable) = (self.span(), self.kind() == Kind::Name);
        let mut base = self.primary()?;
        loop {
            let kind = match self.kind() {
                Kind::LeftBracket => ExprKind::Index(base, self.brackets()?),
                Kind::Dot => {
                    self.advance();
                    callable = true;
                    ExprKind::Field(base, self.name("the name of a field")?)
                }
                Kind::LeftParen if callable => {
                    callable = false;
                    ExprKind::Call(base, self.call_arguments()?)
                }
                Kind::PlusPlus | Kind::MinusMinus => {
                    let up = self.advance().kind == Kind::PlusPlus;
                    ExprKind::Step(Step { up, postfix: true }, base)
                }
                _ => return Ok(base),
            };
            base = self.add(kind, start)?;
        }
    }

    /// Reads `[]` or `[expression]`.
    pub(super) fn brackets(&mut self) -> Parsed<Option<ExprId>> {
        self.advance();
        if self.eat(Kind::RightBracket) {
            return Ok(None);
        }
        let inner = self.nested(Self::expression)?;
        self.expect(Kind::RightBracket)?;
        Ok(Some(inner))
    }

    fn call_arguments(&mut self) -> Parsed<List<Expr>> {
        self.advance();
        let first = self.arguments.len();
        if !self.eat_empty_list() {
            loop {
                let argument = self.nested(Self::assignment)?;
                self.arguments.push(argument);
                if !self.eat(Kind::Comma) {
                    break;
                }
            }
        }
        self.close_list(first, Kind::RightParen)
    }

    /// Whether `)` or `void)` follows. Takes the `void`.
    pub(super) fn eat_empty_list(&mut self) -> bool {
        if self.peek(1).kind == Kind::RightParen && &self.names[self.peek(0).symbol] == "void" {
            self.advance();
        }
        self.kind() == Kind::RightParen
    }

    fn close_list(&mut self, first: usize, close: Kind) -> Parsed<List<Expr>> {
        if !self.eat(close) {
            return Err(self.expected(&format!("`,` or `{}`", close.text())));
        }
        let list = self.unit.lists.add(&self.arguments[first..]);
        self.arguments.truncate(first);
        Ok(list)
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let token = self.tokens[self.at];
        let kind = match token.kind {
            Kind::Name => ExprKind::Name(token.symbol),
            Kind::Keyword(Keyword::True) => ExprKind::Literal(Value::Bool(true)),
            Kind::Keyword(Keyword::False) => ExprKind::Literal(Value::Bool(false)),
            Kind::Number => match read_number(&self.names[token.symbol]) {
                Ok(value) => ExprKind::Literal(value),
                Err(message) => {
                    self.report.add(Code::Number, token.span, message);
                    return Err(Failed);
                }
            },
            Kind::LeftParen => return self.parenthesised(),
            _ => return Err(self.expected("an expression")),
        };
        self.advance();
        self.add(kind, token.span)
    }

    fn parenthesised(&mut self) -> Parsed<ExprId> {
        let open = self.advance().span;
        let inner = self.nested(Self::expression)?;
        self.expect(Kind::RightParen)?;
        if let ExprKind::Name(name) = self.unit.exprs[inner].kind
            && name.word().is_some_and(|word| word.is_taken(self.language))
            && matches!(self.kind(), Kind::Name | Kind::Number | Kind::LeftParen)
        {
            let help = format!("write a constructor: `{}(value)`", &self.names[name]);
            self.report.add(Code::Syntax, self.since(open), "GLSL has no casts").help(help);
            return Err(Failed);
        }
        Ok(inner)
    }
}
