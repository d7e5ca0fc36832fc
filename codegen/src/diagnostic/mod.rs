//! Errors and warnings. A [`Fault`] points into any text; its [`Diagnostic`] points into the
//! author's file and can be printed.

mod code;
mod render;

use std::ops::Range;
use std::path::Path;

pub use code::Code;
use defshader_glsl::{Span, closest};
pub use render::Format;

use crate::texts::Texts;

/// Whether a diagnostic stops the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// Nothing is generated.
    Error,
    /// Output is still generated.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }

    fn of(is_warning: bool) -> Self {
        if is_warning { Self::Warning } else { Self::Error }
    }
}

/// One error or warning, at a place in the author's files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The stable code, such as `D0201`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is.
    pub place: Place,
    /// Other places that explain it.
    pub labels: Vec<(Place, String)>,
    /// The shaders that it concerns, where its place does not tell.
    pub note: Option<String>,
}

/// Prints it as [`Format::Short`].
impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.render(Format::Short))
    }
}

impl Diagnostic {
    /// A diagnostic with no help or labels.
    pub fn new(code: Code, place: Place, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::of(code.is_warning()), message.into());
        Self { severity, code: code.id(), message, help: None, place, labels: vec![], note: None }
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Whether it stops the run.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A stretch of one line of a file.
#[derive(Clone, Debug)]
pub struct Place {
    /// The path as it was given, or joined to that of the file which named it.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    pub(crate) excerpt: Option<Excerpt>,
}

/// The line to show, and the bytes of that line to underline.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub line: Box<str>,
    pub marked: Range<usize>,
}

impl Place {
    /// A file as a whole.
    pub fn file(path: &Path) -> Self {
        Self { file: path.display().to_string(), line: 1, column: 1, excerpt: None }
    }
}

/// A diagnostic whose spans are not yet traced to a file.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub span: Span,
    pub help: Option<String>,
    pub labels: Vec<(Span, String)>,
}

impl Fault {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::of(code.is_warning()), message.into());
        Self { severity, code: code.id(), message, span, help: None, labels: Vec::new() }
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn label(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        self.labels.push((span, text.into()));
        self
    }

    /// Offers the candidate closest to `word`, or else all of them if they are few.
    pub fn suggest<'a>(&mut self, word: &str, known: impl IntoIterator<Item = &'a str>) {
        let mut known: Vec<&str> = known.into_iter().collect();
        known.sort_unstable();
        if let Some(name) = closest(word, known.iter().copied()) {
            self.help(format!("did you mean `{name}`?"));
        } else if (1..=24).contains(&known.len()) {
            self.help(format!("expected {}", quoted_list(&known, "or")));
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_past_a_limit(&self) -> bool {
        self.code == defshader_glsl::Code::Limit.id()
    }

    pub fn trace(self, texts: &Texts) -> Diagnostic {
        let Self { severity, code, message, span, help, labels } = self;
        let labels = labels.into_iter().map(|(span, text)| (texts.place(span), text)).collect();
        Diagnostic { severity, code, message, help, place: texts.place(span), labels, note: None }
    }
}

impl From<defshader_glsl::Diagnostic> for Fault {
    fn from(found: defshader_glsl::Diagnostic) -> Self {
        let defshader_glsl::Diagnostic { code, message, span, help, labels } = found;
        let severity = Severity::of(code.is_warning());
        Self { severity, code: code.id(), message, span, help, labels }
    }
}

/// The faults of one step, in the order found.
#[derive(Debug, Default)]
pub(crate) struct Faults {
    pub list: Vec<Fault>,
    /// Counts errors, so that a step can tell whether a part of it added any.
    pub errors: usize,
}

impl Faults {
    /// Past this many errors there are no suggestions, since each costs a search of all names.
    const SUGGESTED: usize = 100;

    pub fn add(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Fault {
        self.push(Fault::new(code, span, message))
    }

    pub fn push(&mut self, fault: Fault) -> &mut Fault {
        self.errors += usize::from(fault.is_error());
        let index = self.list.len();
        self.list.push(fault);
        &mut self.list[index]
    }

    /// Reports that `name` is not one of `known`.
    pub fn unknown<'a>(
        &mut self,
        code: Code,
        (span, name): (Span, &str),
        what: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> &mut Fault {
        let search = self.errors < Self::SUGGESTED;
        let fault = self.add(code, span, format!("unknown {what} `{name}`"));
        if search {
            fault.suggest(name, known);
        }
        fault
    }
}

/// `` `a`, `b` or `c` ``.
pub(crate) fn quoted_list(names: &[impl AsRef<str>], conjunction: &str) -> String {
    list(names.iter().map(|name| format!("`{}`", name.as_ref())).collect(), conjunction)
}

/// `a, b and c`.
pub(crate) fn list(mut items: Vec<String>, conjunction: &str) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
