//! Text in, tokens out. Comments, line continuations and a byte-order mark vanish here.

use std::sync::Arc;

use super::token::{Kind, Token};
use crate::language::names::{Names, Symbol};
use crate::{SourceId, Span};

static WORD_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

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

    #[inline]
    fn span(&self, start: usize, end: usize) -> Span {
        match self.joins.is_empty() {
            true => Span { source: self.source, start: start as u32, end: end as u32 },
            false => self.span_before_joining(start, end),
        }
    }

    fn span_before_joining(&self, start: usize, end: usize) -> Span {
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

    fn skip_until(&mut self, [a, b, c]: [u8; 3]) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += memchr::memchr3(a, b, c, rest).unwrap_or(rest.len());
    }

    /// Skips spaces and comments, up to a token or the end of the line.
    #[inline]
    fn skip_blank(&mut self) {
        loop {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c));
            match (self.byte(0), self.byte(1)) {
                (b'/', b'/') => self.skip_until([b'\n', b'\r', b'\r']),
                (b'/', b'*') => self.skip_block_comment(),
                _ => return,
            }
        }
    }

    fn skip_block_comment(&mut self) {
        let inside = &self.text.as_bytes()[self.at + 2..];
        match memchr::memchr_iter(b'/', inside).find(|&at| at > 0 && inside[at - 1] == b'*') {
            Some(slash) => self.at += slash + 3,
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
            if self.line_start && self.byte(0) == b'#' {
                return;
            }
            self.skip_line();
            if self.at == self.text.len() {
                return;
            }
            self.at += 1;
            self.line_start = true;
        }
    }

    /// Skips the rest of the line.
    pub fn skip_line(&mut self) {
        loop {
            self.skip_until([b'\n', b'\r', b'/']);
            match (self.byte(0), self.byte(1)) {
                (b'/', b'/' | b'*') => self.skip_blank(),
                (b'/', _) => self.at += 1,
                _ => return,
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

    #[inline]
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

    #[inline]
    fn scan(&mut self) -> Kind {
        use Kind::*;
        let is_word = |byte: u8| WORD_BYTES[usize::from(byte)];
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
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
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
