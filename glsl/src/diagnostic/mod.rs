//! Errors and warnings as data. Printing them is the caller's job.

mod code;
mod suggest;

pub use code::Code;
pub use suggest::{closest, glsl_name_for};

use crate::Span;

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// The kind of fault, which also says whether it is a warning.
    pub code: Code,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is.
    pub span: Span,
    /// What to do about it. May have several lines.
    pub help: Option<String>,
    /// Other places that explain it, such as an earlier declaration.
    pub labels: Vec<(Span, String)>,
}

impl Diagnostic {
    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), span, help: None, labels: Vec::new() }
    }

    pub(crate) fn never_written(output: &str, span: Span) -> Self {
        Self::new(Code::NeverWritten, span, format!("the output `{output}` is never written"))
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn label(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        self.labels.push((span, text.into()));
        self
    }
}

/// The diagnostics of one run, in the order found.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) list: Vec<Diagnostic>,
    pub(crate) errors: usize,
}

impl Report {
    pub(crate) fn hidden_constant(&mut self, name: &str, span: Span) -> &mut Diagnostic {
        self.add(Code::Constant, span, format!("this hides the option or constant `{name}`"))
    }

    #[cold]
    pub(crate) fn add(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.push(Diagnostic::new(code, span, message))
    }

    pub(crate) fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        self.errors += usize::from(!diagnostic.code.is_warning());
        let index = self.list.len();
        self.list.push(diagnostic);
        &mut self.list[index]
    }
}
