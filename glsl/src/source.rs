//! Where text comes from. The front end opens no file: its caller hands it text by number.

use std::sync::Arc;

/// The caller's number for one piece of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(pub u32);

/// A range of bytes in one piece of text. Both ends lie on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The text that holds the range.
    pub source: SourceId,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`, where the two are in order in one text.
    pub(crate) fn to(self, last: Self) -> Self {
        if self.source == last.source && last.end >= self.end {
            Self { end: last.end, ..self }
        } else {
            self
        }
    }
}

/// Gives the front end its text.
pub trait Sources {
    /// The text with this number. It may hold a byte-order mark and any line endings.
    fn text(&self, id: SourceId) -> Arc<str>;

    /// What messages call this text, such as its file's path.
    fn name(&self, id: SourceId) -> String;

    /// Finds `path`, as written in an `#include` line of the text `from`.
    ///
    /// One file must always get the same number, which is how cycles and `#pragma once` are
    /// recognised. The error is the whole message for the user.
    fn include(&self, from: SourceId, path: &str) -> Result<SourceId, String>;
}

/// One text on its own, as source 0, with nothing to include.
impl Sources for Arc<str> {
    fn text(&self, _: SourceId) -> Arc<str> {
        self.clone()
    }

    fn name(&self, _: SourceId) -> String {
        "shader".into()
    }

    fn include(&self, _: SourceId, path: &str) -> Result<SourceId, String> {
        Err(format!("cannot find `{path}`"))
    }
}
