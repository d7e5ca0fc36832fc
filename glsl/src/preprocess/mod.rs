//! The preprocessor: a stage's pieces of text in; its tokens and its [`Language`] out.

mod condition;
mod constants;
mod directives;
mod header;
mod lexer;
mod macros;
mod number;
mod origins;
mod token;

pub use header::declared_version;
pub(crate) use number::read_number;
pub(crate) use origins::Origins;
pub(crate) use token::{Kind, Token};

use lexer::Lexer;
use macros::Macros;
use rustc_hash::FxHashSet;

use crate::diagnostic::Report;
use crate::language::Language;
use crate::language::names::{Names, Symbol};
use crate::{Code, Input, SourceId, Sources, Span, Value, Version, limits};

pub(crate) struct Preprocessed {
    /// Ends with a [`Kind::End`].
    pub tokens: Vec<Token>,
    pub names: Names,
    pub language: Language,
    /// Each enabled extension's bit, with the name that the author gave it.
    pub extensions: Vec<(u64, Symbol)>,
    /// Whether `#pragma STDGL invariant(all)` was seen.
    pub all_invariant: bool,
}

/// A text that is being read.
struct Open {
    lexer: Lexer,
    conditions: Vec<condition::Group>,
    /// A position, and the number that `__LINE__` has there.
    line: (u32, i64),
    /// The value of `__FILE__`.
    file_number: i64,
}

struct Preprocessor<'a> {
    sources: &'a dyn Sources,
    constants: &'a [(String, Value)],
    report: &'a mut Report,
    out: Preprocessed,
    origins: Origins,
    current: Open,
    /// The texts that are waiting for an included one to end.
    including: Vec<Open>,
    included_once: FxHashSet<SourceId>,
    macros: Macros,
    /// A token that has left the lexer, and is still to be handled.
    looked_at: Option<Token>,
    bytes_read: usize,
    /// Set by a fault after which nothing more can be read.
    stopped: bool,
}

pub(crate) fn preprocess(
    input: &Input<'_>,
    sources: &dyn Sources,
    report: &mut Report,
) -> (Preprocessed, Origins) {
    let version = input.target.unwrap_or(Version::V330);
    let out = Preprocessed {
        tokens: Vec::new(),
        names: Names::new(),
        language: Language::new(input.stage, version, input.target.is_none()),
        extensions: Vec::new(),
        all_invariant: false,
    };
    let mut preprocessor = Preprocessor {
        sources,
        constants: input.constants,
        report,
        out,
        origins: Origins::default(),
        current: Open::new(SourceId::default(), "".into()),
        including: Vec::new(),
        included_once: FxHashSet::default(),
        macros: Macros::default(),
        looked_at: None,
        bytes_read: 0,
        stopped: false,
    };
    let mut end = Span::default();
    for (index, &piece) in input.pieces.iter().enumerate() {
        end = preprocessor.read_piece(piece, index == 0);
    }
    let mut out = preprocessor.out;
    out.tokens.push(Token::new(Kind::End, Symbol::EMPTY, end));
    (out, preprocessor.origins)
}

impl Open {
    fn new(source: SourceId, text: std::sync::Arc<str>) -> Self {
        Self {
            lexer: Lexer::new(source, text),
            conditions: Vec::new(),
            line: (0, 1),
            file_number: 0,
        }
    }
}

impl Preprocessor<'_> {
    /// Returns where the piece ends.
    fn read_piece(&mut self, piece: SourceId, first: bool) -> Span {
        self.current = self.open(piece, Span { source: piece, start: 0, end: 0 });
        self.read_version(first);
        loop {
            self.copy_plain_tokens();
            let token = self.next_expanded();
            if token.kind == Kind::End {
                return token.span;
            }
            if self.out.tokens.len() >= limits::TOKENS {
                self.stop(token.span, format!("the stage has over {} tokens", limits::TOKENS));
            }
            self.out.tokens.push(token);
        }
    }

    /// Passes tokens straight through, as most can be, up to one that needs a closer look.
    #[inline(never)]
    fn copy_plain_tokens(&mut self) {
        let (lexer, out) = (&mut self.current.lexer, &mut self.out);
        if self.stopped {
            return;
        }
        self.macros.move_plain_tokens(&mut out.tokens);
        if !self.macros.is_idle() {
            return;
        }
        while out.tokens.len() < limits::TOKENS {
            let token = lexer.next_inlined(&mut out.names);
            // One branch that is seldom taken costs less than a `match` on the kind.
            if matches!(token.kind, Kind::Hash | Kind::End) | self.macros.defines(token.symbol) {
                return self.looked_at = Some(token);
            }
            if token.kind != Kind::Newline {
                out.tokens.push(token);
            }
        }
    }

    fn open(&mut self, source: SourceId, place: Span) -> Open {
        let mut text = self.sources.text(source);
        self.origins.note_source(source);
        self.bytes_read += text.len();
        if self.bytes_read > limits::STAGE_BYTES {
            let limit = limits::STAGE_BYTES >> 20;
            self.stop(place, format!("the stage has over {limit} MiB of text"));
            text = "".into();
        }
        self.out.tokens.reserve(text.len() / 4);
        Open::new(source, text)
    }

    /// Reports a passed limit, and ends the input.
    fn stop(&mut self, span: Span, message: String) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.report.add(Code::Limit, span, message + ", which is the limit");
        }
    }

    fn lex(&mut self) -> Token {
        self.current.lexer.next(&mut self.out.names)
    }

    /// The next token of code, after acting on the directives before it.
    fn next_in_text(&mut self) -> Token {
        loop {
            let token = self.looked_at.take().unwrap_or_else(|| self.lex());
            match token.kind {
                _ if self.stopped => return Token { kind: Kind::End, ..token },
                Kind::Newline => {}
                Kind::Hash if token.starts_line => {
                    self.directive(token.span);
                    self.stopped |= self.report.errors > limits::DIAGNOSTICS;
                }
                Kind::End => {
                    self.close();
                    match self.including.pop() {
                        Some(outer) => self.current = outer,
                        None => return token,
                    }
                }
                _ => return token,
            }
        }
    }

    fn close(&mut self) {
        let open_condition = std::mem::take(&mut self.current.conditions).pop();
        if let Some(span) = self.current.lexer.open_comment.take() {
            self.report.add(Code::Character, span, "this comment is never closed");
        } else if let Some(group) = open_condition {
            self.report.add(Code::Directive, group.span, "this condition has no `#endif`");
        }
    }

    /// The remaining tokens of a directive's line, unexpanded.
    fn rest_of_line(&mut self) -> Vec<Token> {
        let in_line = |token: &Token| !matches!(token.kind, Kind::Newline | Kind::End);
        std::iter::from_fn(|| Some(self.lex()).filter(in_line)).collect()
    }

    fn text(&self, token: &Token) -> &str {
        token.text(&self.out.names)
    }
}
