//! A TOML string in, GLSL text out whose every byte knows its place in the file.

use std::borrow::Cow;
use std::ops::Range;

use defshader_glsl::{SourceId, Span};
use toml::de::DeValue;
use toml_parser::decoder::{Encoding, StringBuilder};

use super::read::{Item, Read, Reader, Shape};
use crate::texts::{Derived, span};

/// GLSL in a TOML string, as a text of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glsl(pub SourceId);

impl Read for Glsl {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let DeValue::String(decoded) = item.get_ref() else {
            return reader.mismatch(item, "a string of GLSL");
        };
        let (whole, raw) = (reader.span(item.span()), &reader.text[item.span()]);
        let mut pieces = Pieces { raw, whole, read: 0, text: Derived::new(whole) };
        match decoded {
            Cow::Borrowed(text) => _ = pieces.push_str(text),
            // Escapes move the text against the file, so decode it again to see where.
            Cow::Owned(_) => {
                let encoding = match raw.starts_with("\"\"\"") {
                    true => Encoding::MlBasicString,
                    false => Encoding::BasicString,
                };
                let bytes = toml_parser::Span::new_unchecked(0, raw.len());
                let string = toml_parser::Raw::new_unchecked(raw, Some(encoding), bytes);
                let _ = string.decode_scalar(&mut pieces, &mut ());
            }
        }
        Some(Self(reader.texts.add_derived(pieces.text)))
    }

    fn shape() -> Shape {
        Shape::String
    }
}

/// Collects the pieces of a TOML string with their places in the file.
struct Pieces<'i> {
    raw: &'i str,
    whole: Span,
    read: usize,
    text: Derived,
}

impl Pieces<'_> {
    fn origin(&self, bytes: Range<usize>) -> Span {
        let base = self.whole.start as usize;
        span(self.whole.source, base + bytes.start..base + bytes.end)
    }
}

impl StringBuilder<'_> for Pieces<'_> {
    fn clear(&mut self) {}

    fn push_str(&mut self, piece: &str) -> bool {
        if !piece.is_empty() {
            let start = piece.as_ptr().addr() - self.raw.as_ptr().addr();
            self.read = start + piece.len();
            self.text.copy(piece, self.origin(start..self.read));
        }
        true
    }

    fn push_char(&mut self, escaped: char) -> bool {
        let start = self.read + self.raw[self.read..].find('\\').unwrap_or(0);
        self.read = start + 2;
        self.text.write(escaped.encode_utf8(&mut [0; 4]), self.origin(start..self.read));
        true
    }
}
