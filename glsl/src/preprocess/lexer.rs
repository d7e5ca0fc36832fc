//! Text in, tokens out. Comments, line continuations and a byte-order mark vanish here.

use std::sync::Arc;

use super::token::{Kind, Token};
use crate::language::names::{Names, Symbol};
use crate::{SourceId, Span};

#[derive(Clone)]
pub(super) struct Lexer {
    pub source: SourceId,
    /// The text with its continued lines joined.
    text: Arc<str>,
    /// For each join, where it is in `text` and how many bytes all joins up to it removed.
    joins: Vec<(usize, usize)>,
    at: usize,
    line_start: bool,
    /// Where a comment opens that never closes.
    pub open_comment: Option<Span>,
}

impl Lexer {
    pub fn new(source: SourceId, text: Arc<str>) -> Self {
        let (text, joins) = join_lines(text);
        let at = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Self { source, text, joins, at, line_start: true, open_comment: None }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        if self.joins.is_empty() {
            return Span { source: self.source, start: start as u32, end: end as u32 };
        }
        let removed = |before: usize| match self.joins.partition_point(|join| join.0 < before) {
            0 => 0,
            count => self.joins[count - 1].1,
        };
        let first = start + removed(start + 1);
        Span {
            source: self.source,
            start: first as u32,
            end: (end + removed(end)).max(first) as u32,
        }
    }

    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        while at < bytes.len() && wanted(bytes[at]) {
            at += 1;
        }
        self.at = at;
    }

    /// Skips spaces and comments, up to a token or the end of the line.
    fn skip_blank(&mut self) {
        loop {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c));
            match (self.byte(0), self.byte(1)) {
                (b'/', b'/') => self.skip_while(|byte| byte != b'\n' && byte != b'\r'),
                (b'/', b'*') => self.skip_block_comment(),
                _ => return,
            }
        }
    }

    fn skip_block_comment(&mut self) {
        match self.text[self.at + 2..].find("*/") {
            Some(length) => self.at += length + 4,
            None => {
                self.open_comment = Some(self.span(self.at, self.at + 2));
                self.at = self.text.len();
            }
        }
    }

    /// Skips whole lines up to one that starts with `#`.
    pub fn skip_to_directive(&mut self) {
        loop {
            self.skip_blank();
            match self.byte(0) {
                _ if self.at >= self.text.len() => return,
                b'#' if self.line_start => return,
                b'\n' | b'\r' => {
                    self.at += 1;
                    self.line_start = true;
                }
                _ => {
                    self.at += 1;
                    self.line_start = false;
                    self.skip_while(|byte| !matches!(byte, b'\n' | b'\r' | b'/'));
                }
            }
        }
    }

    /// Reads `"path"` or `<path>`, in which `//` and `\` are plain text.
    pub fn quoted_path(&mut self) -> Option<(String, Span)> {
        self.skip_blank();
        let close = match self.byte(0) {
            b'"' => '"',
            b'<' => '>',
            _ => return None,
        };
        let (start, rest) = (self.at, &self.text[self.at + 1..]);
        let length = rest.find([close, '\n', '\r']).filter(|&at| rest[at..].starts_with(close))?;
        self.at += length + 2;
        Some((rest[..length].to_owned(), self.span(start, self.at)))
    }

    pub fn next(&mut self, names: &mut Names) -> Token {
        let before = self.at;
        self.skip_blank();
        let start = self.at;
        let kind = self.scan();
        let symbol = match kind {
            Kind::Name | Kind::Number | Kind::Stray => names.intern(&self.text[start..self.at]),
            _ => Symbol::EMPTY,
        };
        let starts_line = std::mem::replace(&mut self.line_start, kind == Kind::Newline);
        let span = self.span(start, if kind == Kind::Newline { start } else { self.at });
        Token { kind, symbol, span, starts_line, after_space: start > before, frozen: false }
    }

    fn scan(&mut self) -> Kind {
        use Kind::*;
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let (first, second) = (self.byte(0), self.byte(1));
        // An operator alone, doubled, and followed by `=`.
        let (single, doubled, with_equal) = match first {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                self.skip_while(is_word);
                return Name;
            }
            b'0'..=b'9' | b'.' if first != b'.' || second.is_ascii_digit() => {
                self.scan_digits();
                self.skip_while(is_word);
                return Number;
            }
            b'<' | b'>' if second == first && self.byte(2) == b'=' => {
                self.at += 3;
                return if first == b'<' { ShiftLeftEqual } else { ShiftRightEqual };
            }
            b'\n' | b'\r' => (Newline, None, None),
            b'(' => (LeftParen, None, None),
            b')' => (RightParen, None, None),
            b'[' => (LeftBracket, None, None),
            b']' => (RightBracket, None, None),
            b'{' => (LeftBrace, None, None),
            b'}' => (RightBrace, None, None),
            b'.' => (Dot, None, None),
            b',' => (Comma, None, None),
            b':' => (Colon, None, None),
            b';' => (Semicolon, None, None),
            b'?' => (Question, None, None),
            b'~' => (Tilde, None, None),
            b'#' => (Hash, Some(HashHash), None),
            b'+' => (Plus, Some(PlusPlus), Some(PlusEqual)),
            b'-' => (Minus, Some(MinusMinus), Some(MinusEqual)),
            b'*' => (Star, None, Some(StarEqual)),
            b'/' => (Slash, None, Some(SlashEqual)),
            b'%' => (Percent, None, Some(PercentEqual)),
            b'!' => (Bang, None, Some(BangEqual)),
            b'=' => (Equal, None, Some(EqualEqual)),
            b'<' => (Less, Some(ShiftLeft), Some(LessEqual)),
            b'>' => (Greater, Some(ShiftRight), Some(GreaterEqual)),
            b'&' => (Amp, Some(AmpAmp), Some(AmpEqual)),
            b'|' => (Bar, Some(BarBar), Some(BarEqual)),
            b'^' => (Caret, Some(CaretCaret), Some(CaretEqual)),
            _ => {
                let Some(stray) = self.text[self.at..].chars().next() else { return End };
                self.at += stray.len_utf8();
                return Stray;
            }
        };
        let long = doubled.filter(|_| second == first).or(with_equal.filter(|_| second == b'='));
        self.at += 1 + usize::from(long.is_some());
        long.unwrap_or(single)
    }

    /// Takes a decimal number's digits, point and exponent. Hex digits follow as a suffix would.
    fn scan_digits(&mut self) {
        self.skip_while(|byte| byte.is_ascii_digit());
        if self.byte(0) == b'.' {
            self.at += 1;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        if matches!((self.byte(0), self.byte(1)), (b'e' | b'E', b'+' | b'-')) {
            self.at += 2;
        }
    }
}

fn join_lines(text: Arc<str>) -> (Arc<str>, Vec<(usize, usize)>) {
    let (mut joined, mut joins, mut copied) = (String::new(), Vec::new(), 0);
    for (at, _) in text.match_indices('\\') {
        let length = match text.as_bytes()[at + 1..] {
            // Many Shift-JIS characters end in the backslash's byte.
            _ if at > 0 && !text.as_bytes()[at - 1].is_ascii() => continue,
            [b'\r', b'\n', ..] => 3,
            [b'\r' | b'\n', ..] => 2,
            _ => continue,
        };
        joined.push_str(&text[copied..at]);
        copied = at + length;
        joins.push((joined.len(), copied - joined.len()));
    }
    if joins.is_empty() {
        return (text, joins);
    }
    joined.push_str(&text[copied..]);
    (joined.into(), joins)
}
