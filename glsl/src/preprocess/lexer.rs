//! Text in, tokens out. Comments, line continuations and a byte-order mark vanish here.

use std::sync::Arc;

use super::token::{Kind, Token};
use crate::language::names::{Names, Symbol};
use crate::{SourceId, Span};

#[inline(always)]
fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_')
}

/// By its first byte, a punctuator alone, doubled, and followed by `=`.
static PUNCTUATORS: [Option<[Kind; 3]>; 256] = {
    use Kind::*;
    let rows = [
        (b'\n', [Newline; 3]),
        (b'\r', [Newline; 3]),
        (b'(', [LeftParen; 3]),
        (b')', [RightParen; 3]),
        (b'[', [LeftBracket; 3]),
        (b']', [RightBracket; 3]),
        (b'{', [LeftBrace; 3]),
        (b'}', [RightBrace; 3]),
        (b'.', [Dot; 3]),
        (b',', [Comma; 3]),
        (b':', [Colon; 3]),
        (b';', [Semicolon; 3]),
        (b'?', [Question; 3]),
        (b'~', [Tilde; 3]),
        (b'#', [Hash, HashHash, Hash]),
        (b'+', [Plus, PlusPlus, PlusEqual]),
        (b'-', [Minus, MinusMinus, MinusEqual]),
        (b'*', [Star, Star, StarEqual]),
        (b'/', [Slash, Slash, SlashEqual]),
        (b'%', [Percent, Percent, PercentEqual]),
        (b'!', [Bang, Bang, BangEqual]),
        (b'=', [Equal, EqualEqual, EqualEqual]),
        (b'<', [Less, ShiftLeft, LessEqual]),
        (b'>', [Greater, ShiftRight, GreaterEqual]),
        (b'&', [Amp, AmpAmp, AmpEqual]),
        (b'|', [Bar, BarBar, BarEqual]),
        (b'^', [Caret, CaretCaret, CaretEqual]),
    ];
    let (mut table, mut row) = ([None; 256], 0);
    while row < rows.len() {
        table[rows[row].0 as usize] = Some(rows[row].1);
        row += 1;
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

    /// Skips this byte and up to seven more of the same, with no branch for each.
    #[inline(always)]
    fn skip_repeats(&mut self) {
        self.at += self.text.as_bytes()[self.at..].first_chunk().map_or(1, |&chunk| {
            let others = u64::from_le_bytes(chunk) ^ u64::from_le_bytes([chunk[0]; 8]);
            others.trailing_zeros() as usize / 8
        });
    }

    fn skip_until(&mut self, [a, b, c]: [u8; 3]) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += memchr::memchr3(a, b, c, rest).unwrap_or(rest.len());
    }

    /// Skips spaces and comments, up to a token or the end of the line.
    #[inline(always)]
    fn skip_blank(&mut self) {
        loop {
            // Most gaps are one space or none, which this tells apart without a branch.
            self.at += usize::from(self.byte(0) == b' ');
            match self.byte(0) {
                b' ' | b'\t' | 0x0b | 0x0c => self.skip_repeats(),
                b'/' if self.byte(1) == b'/' => self.skip_until([b'\n', b'\r', b'\r']),
                b'/' if self.byte(1) == b'*' => self.skip_block_comment(),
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

    pub fn next(&mut self, names: &mut Names) -> Token {
        self.next_inlined(names)
    }

    #[inline(always)]
    pub fn next_inlined(&mut self, names: &mut Names) -> Token {
        let before = self.at;
        self.skip_blank();
        let (start, first, second) = (self.at, self.byte(0), self.byte(1));
        let (kind, symbol) = match PUNCTUATORS[usize::from(first)] {
            Some(forms) if first != b'.' || !second.is_ascii_digit() => {
                (self.scan_punctuator(forms, first, second), Symbol::EMPTY)
            }
            _ => (self.scan_word(first), names.intern_part(&self.text, start..self.at)),
        };
        let starts_line = std::mem::replace(&mut self.line_start, kind == Kind::Newline);
        let span = self.span(start, if kind == Kind::Newline { start } else { self.at });
        Token { kind, symbol, span, starts_line, after_space: start > before, frozen: false }
    }

    #[inline(always)]
    fn scan_punctuator(&mut self, forms: [Kind; 3], first: u8, second: u8) -> Kind {
        self.at += 1;
        if second != first && second != b'=' {
            return forms[0];
        }
        let kind = forms[if second == first { 1 } else { 2 }];
        self.at += usize::from(kind != forms[0]);
        let assigning = match kind {
            Kind::ShiftLeft => Kind::ShiftLeftEqual,
            Kind::ShiftRight => Kind::ShiftRightEqual,
            _ => return kind,
        };
        if self.byte(0) != b'=' {
            return kind;
        }
        self.at += 1;
        assigning
    }

    /// Takes a name, a number, a stray character, or nothing at the end.
    #[inline(always)]
    fn scan_word(&mut self, first: u8) -> Kind {
        let kind = match first {
            b'0'..=b'9' | b'.' => {
                self.scan_digits();
                Kind::Number
            }
            _ if is_word(first) => Kind::Name,
            _ => {
                let Some(stray) = self.text[self.at..].chars().next() else { return Kind::End };
                self.at += stray.len_utf8();
                return Kind::Stray;
            }
        };
        self.skip_word();
        kind
    }

    /// Looks at sixteen bytes at once, since no branch predictor can guess a word's length.
    #[inline(always)]
    fn skip_word(&mut self) {
        while let Some(chunk) = self.text.as_bytes()[self.at..].first_chunk::<16>() {
            let others = chunk.map(|byte| if is_word(byte) { 0 } else { 0xff });
            let length = u128::from_le_bytes(others).trailing_zeros() as usize / 8;
            self.at += length;
            if length < 16 {
                return;
            }
        }
        self.skip_while(is_word);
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
