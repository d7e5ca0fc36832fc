//! Reporting a syntax error, and finding the place from which to go on.

use super::{Failed, Parsed, Parser};
use crate::language::words::Keyword;
use crate::preprocess::Kind;
use crate::{Code, Span, closest, limits};

impl Parser<'_> {
    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Failed {
        let token = self.tokens[self.at];
        let before = self.tokens[self.at.saturating_sub(1)];
        let found = token.quoted(self.names);
        if token.kind == Kind::Stray {
            self.report.add(Code::Character, token.span, token.stray_message(self.names));
        } else if let (Kind::Keyword(_), "a name") = (token.kind, what) {
            let message = format!("{found} is a reserved word, so it cannot be a name");
            self.report.add(Code::Reserved, token.span, message);
        } else if token.span.source != before.span.source && token.kind == Kind::RightBrace {
            // The brace that closes a generated `main` is not in the author's text.
            let message = format!("expected {what} after {}", before.quoted(self.names));
            self.report.add(Code::Syntax, before.span, message);
        } else {
            let slip = self.misspelt_keyword();
            let error = self.report.add(
                Code::Syntax,
                token.span,
                format!("expected {what}, found {found}"),
            );
            if let Some((span, keyword)) = slip {
                error.span = span;
                error.help(format!("did you mean `{keyword}`?"));
            } else if token.starts_line && self.at > 0 {
                error.label(before.span, format!("{what} should follow this"));
            }
        }
        Failed
    }

    /// A name at the start of the current line that is nearly a keyword, as in `unifrom vec3 a;`.
    fn misspelt_keyword(&self) -> Option<(Span, &'static str)> {
        use Keyword::*;
        let first =
            self.tokens[..=self.at].iter().rev().take(12).find(|token| token.starts_line)?;
        let keywords = [Uniform, Const, Layout, Struct, Return, While, Switch, Precision, Out];
        let meant = closest(&self.names[first.symbol], keywords.map(Keyword::text))?;
        (first.kind == Kind::Name && first.symbol.predefined().is_none())
            .then_some((first.span, meant))
    }

    /// Takes a `;`. One that is missing at the end of a line is reported and taken as read.
    pub(super) fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        let failed = self.expected("`;`");
        let next = self.peek(0);
        let starts_statement = matches!(next.kind, Kind::Name | Kind::Keyword(_));
        let goes_on = (next.starts_line && starts_statement) || next.kind == Kind::RightBrace;
        if goes_on && self.is_balanced() { Ok(()) } else { Err(failed) }
    }

    /// Parses a statement or declaration. If that fails, skips the rest of it.
    pub(super) fn recovering<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Option<T> {
        let (start, arguments) = (self.at, self.arguments.len());
        let (reported, errors) = (self.report.list.len(), self.report.errors);
        let parsed = parse(self).ok();
        // What fails at once where the last skip ended is the rest of that same mistake.
        if parsed.is_none() && self.resumed_at == Some(start) && self.at == start && !self.stopped {
            self.report.list.truncate(reported);
            self.report.errors = errors;
        }
        if parsed.is_none() {
            self.arguments.truncate(arguments);
            // With a brace missing or too many, every later error would be an echo of this one.
            if !self.stopped && !self.is_balanced() && self.report.list.len() > reported {
                self.report.list[reported].help.get_or_insert(
                    "the stage's `{` and `}` do not pair up; look above this line".into(),
                );
            }
            self.stopped |= !self.is_balanced() || self.report.errors > limits::DIAGNOSTICS;
            if !self.stopped {
                self.skip_rest(start);
                self.resumed_at = Some(self.at);
                self.unit.doubtful.extend(self.tokens[start..self.at].iter().map(|t| t.symbol));
            }
        }
        parsed
    }

    fn is_balanced(&mut self) -> bool {
        let tokens = self.tokens;
        let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
        *self.balanced.get_or_insert_with(|| count(Kind::LeftBrace) == count(Kind::RightBrace))
    }

    /// Moves past the end of the statement or declaration that began at `start`.
    fn skip_rest(&mut self, start: usize) {
        let (fault, mut depth) = (self.at, 0);
        let first = self.tokens[start].kind;
        // The `;`s in the head of a `for` end nothing.
        let mut in_head = if first == Kind::Keyword(Keyword::For) { 2 } else { 0 };
        self.at = start;
        loop {
            let kind = self.kind();
            if kind == Kind::End || (kind == Kind::RightBrace && depth == 0 && self.at > start) {
                return;
            }
            self.at += 1;
            let ends = match kind {
                Kind::LeftBrace => {
                    (depth, in_head) = (depth + 1, 0);
                    false
                }
                Kind::RightBrace => {
                    depth -= 1;
                    // A struct, a block, an initialiser or a `do` goes on after its braces.
                    let named = self.kind() == Kind::Name
                        && matches!(self.peek(1).kind, Kind::Semicolon | Kind::LeftBracket)
                        && self.depth == 0;
                    !named && first != Kind::Keyword(Keyword::Do)
                }
                Kind::Semicolon if in_head > 0 => {
                    in_head -= 1;
                    false
                }
                Kind::Semicolon => true,
                _ => false,
            };
            if ends && depth <= 0 && self.at > fault && self.kind() != Kind::Keyword(Keyword::Else)
            {
                return;
            }
        }
    }
}
