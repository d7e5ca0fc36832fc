//! The caller's options and constants, as directives see them.

use super::token::{Kind, Token};
use super::{Preprocessor, read_number};
use crate::language::names::Symbol;
use crate::{Code, Value};

impl Preprocessor<'_> {
    pub(super) fn constant(&self, name: Symbol) -> Option<Value> {
        let text = &self.out.names[name];
        self.constants.iter().find(|(known, _)| known == text).map(|&(_, value)| value)
    }

    pub(super) fn is_defined(&self, name: Symbol) -> bool {
        self.is_macro(name) || self.constant(name).is_some_and(|value| value != Value::Bool(false))
    }

    pub(super) fn warn_if_hiding(&mut self, name: Token, body: &[Token]) {
        let Some(value) = self.constant(name.symbol) else { return };
        let is_same =
            |token| read_number(self.text(token)).is_ok_and(|own| own.as_f64() == value.as_f64());
        if !matches!(body, [only] if is_same(only)) {
            let text = &self.out.names[name.symbol];
            self.report.hidden_constant(text, name.span).help("remove this definition");
        }
    }

    /// An undefined name in a condition is ordinary, so only the plainest slips are warned of.
    pub(super) fn warn_if_misspelt(&mut self, name: &Token) {
        if name.kind != Kind::Name
            || self.is_macro(name.symbol)
            || self.constant(name.symbol).is_some()
        {
            return;
        }
        let text = &self.out.names[name.symbol];
        let letters = |word: &str| {
            let mut letters = word.to_ascii_lowercase().into_bytes();
            letters.sort_unstable();
            letters
        };
        let is_slip = |known: &str| {
            let is_long = text.len() >= 8
                && !(text.to_owned() + known).contains(|c: char| c.is_ascii_digit());
            known.len().abs_diff(text.len()) <= 1
                && strsim::osa_distance(&known.to_ascii_lowercase(), &text.to_ascii_lowercase())
                    <= 1
                && (letters(known) == letters(text) || (is_long && known.len() != text.len()))
        };
        if let Some((meant, _)) = self.constants.iter().find(|(known, _)| is_slip(known)) {
            self.report
                .add(Code::Constant, name.span, format!("`{text}` is not defined"))
                .help(format!("did you mean `{meant}`?"));
        }
    }
}
