//! Text that is put together from other text, and remembers where each part came from.

use defshader_glsl::Span;

/// A text under construction.
pub(crate) struct Derived {
    pub(super) text: String,
    pub(super) map: Map,
}

pub(super) struct Map {
    parts: Vec<Part>,
    /// What the text as a whole stands for.
    pub fallback: Span,
}

struct Part {
    start: u32,
    origin: Span,
    /// Whether the part is a copy of its origin, byte for byte.
    copied: bool,
}

impl Derived {
    pub fn new(whole: Span) -> Self {
        Self { text: String::new(), map: Map { parts: Vec::new(), fallback: whole } }
    }

    /// Appends an exact copy of the text at `origin`.
    pub fn copy(&mut self, text: &str, origin: Span) {
        self.push(text, origin, true);
    }

    /// Appends text that stands for all of `origin`.
    pub fn write(&mut self, text: &str, origin: Span) {
        self.push(text, origin, false);
    }

    fn push(&mut self, text: &str, origin: Span, copied: bool) {
        if !text.is_empty() {
            self.map.parts.push(Part { start: self.text.len() as u32, origin, copied });
            self.text.push_str(text);
        }
    }
}

impl Map {
    pub fn trace(&self, span: Span) -> Span {
        let part_at = |at: u32| self.parts[..self.parts.partition_point(|p| p.start <= at)].last();
        let Some(first) = part_at(span.start) else { return self.fallback };
        let last = part_at(span.end.saturating_sub(1).max(span.start)).unwrap_or(first);
        let start = first.origin.start + if first.copied { span.start - first.start } else { 0 };
        let end = match last.copied {
            true => last.origin.start + (span.end - last.start),
            false => last.origin.end,
        };
        // Generated declarations need not follow the order, or the file, of what they stand for.
        let in_order = last.origin.source == first.origin.source && end >= start;
        Span { start, end: if in_order { end } else { first.origin.end }, ..first.origin }
    }
}
