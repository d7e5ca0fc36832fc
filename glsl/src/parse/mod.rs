//! The parser: tokens in, a syntax tree out. It needs no symbol table, and goes on after an error.

mod declarations;
mod expressions;
mod operator;
mod recovery;
mod statements;
pub(crate) mod syntax;

pub(crate) use operator::{BinaryOp, Step, UnaryOp, binary_operator};

use syntax::{ExprId, Name, Unit};

use crate::diagnostic::Report;
use crate::language::Language;
use crate::language::names::Names;
use crate::language::words::{Keyword, Meaning};
use crate::preprocess::{Kind, Token};
use crate::{Code, Span, limits};

/// A syntax error, already reported.
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    names: &'a Names,
    language: &'a Language,
    report: &'a mut Report,
    unit: Unit,
    /// The arguments of the calls being read, innermost last.
    arguments: Vec<ExprId>,
    depth: u32,
    /// For each expression, the levels below it.
    heights: Vec<u32>,
    /// Whether the braces match, once an error has raised the question.
    balanced: Option<bool>,
    /// Where parsing went on after the last error.
    resumed_at: Option<usize>,
    /// Set by a fault after which the rest cannot be read reliably.
    stopped: bool,
}

#[inline(never)]
pub(crate) fn parse(
    tokens: &mut [Token],
    names: &Names,
    language: &Language,
    report: &mut Report,
) -> Unit {
    for at in 0..tokens.len() {
        // A qualifier comes before another word, or alone after its layout. A name does neither.
        let qualifies = || match tokens[at + 1].kind {
            Kind::Semicolon => at > 0 && tokens[at - 1].kind == Kind::RightParen,
            next => next == Kind::Name,
        };
        if tokens[at].symbol.is_keyword()
            && let Some(word) = tokens[at].symbol.word()
            && let Meaning::Keyword(keyword) = word.meaning
            && (word.is_taken(language) || (word.has_meaning(language) && qualifies()))
        {
            tokens[at].kind = Kind::Keyword(keyword);
        }
    }
    let mut parser = Parser {
        tokens,
        at: 0,
        names,
        language,
        report,
        unit: Unit::default(),
        arguments: Vec::new(),
        depth: 0,
        heights: Vec::with_capacity(tokens.len() / 2),
        balanced: None,
        resumed_at: None,
        stopped: false,
    };
    parser.unit.exprs.0.reserve(tokens.len() / 2);
    while parser.kind() != Kind::End && !parser.stopped {
        if !parser.eat(Kind::Semicolon)
            && let Some(declaration) = parser.recovering(Parser::declaration)
        {
            parser.unit.declarations.push(declaration);
        }
    }
    parser.unit
}

impl Parser<'_> {
    fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    fn kind(&self) -> Kind {
        self.tokens[self.at].kind
    }

    fn span(&self) -> Span {
        self.tokens[self.at].span
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    fn advance(&mut self) -> Token {
        let token = self.tokens[self.at];
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.kind() == kind;
        self.at += usize::from(found);
        found
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.eat(Kind::Keyword(keyword))
    }

    fn expect(&mut self, kind: Kind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(&format!("`{}`", kind.text()))) }
    }

    fn name(&mut self, what: &str) -> Parsed<Name> {
        if self.kind() != Kind::Name {
            return Err(self.expected(what));
        }
        let Token { symbol, span, .. } = self.advance();
        Ok(Name { symbol, span })
    }

    /// Runs `parse` one level deeper.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn too_deep(&mut self) -> Failed {
        self.report.add(Code::Limit, self.span(), limits::too_deep());
        self.stopped = true;
        Failed
    }
}
