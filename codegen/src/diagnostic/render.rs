//! Diagnostics in, text for people and for GitHub out.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Place, Severity};

/// A way to print a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// As rustc does: the author's line with a caret.
    Human {
        /// Whether to use ANSI colours.
        color: bool,
    },
    /// One line: `file:line:column: error[code]: message`.
    Short,
    /// One line that GitHub Actions shows as an annotation.
    Github,
}

impl Diagnostic {
    /// The diagnostic as text, with no line ending after it.
    pub fn render(&self, format: Format) -> String {
        let Place { file, line, column, .. } = &self.place;
        let (severity, code) = (self.severity.name(), self.code);
        match format {
            Format::Human { color: true } => Renderer::styled().render(&[self.group()]),
            Format::Human { color: false } => Renderer::plain().render(&[self.group()]),
            Format::Short => {
                let message = &self.message;
                let mut text = format!("{file}:{line}:{column}: {severity}[{code}]: {message}");
                if let Some(note) = &self.note {
                    text += &format!(", {note}");
                }
                if let Some(help) = &self.help {
                    text += &format!(" (help: {help})");
                }
                text.replace(char::is_control, " ")
            }
            Format::Github => {
                let parts = [Some(&self.message), self.note.as_ref(), self.help.as_ref()];
                let parts: Vec<&str> = parts.into_iter().flatten().map(String::as_str).collect();
                let body = github_data(&parts.join("\n"));
                let file = github_data(file).replace(':', "%3A").replace(',', "%2C");
                format!("::{severity} file={file},line={line},col={column},title={code}::{body}")
            }
        }
    }

    fn group(&self) -> Group<'_> {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(self.message.replace('\n', " ")).id(self.code);
        let mut group = show(Group::with_title(title), &self.place, AnnotationKind::Primary, None);
        for (place, label) in &self.labels {
            group = show(group, place, AnnotationKind::Context, Some(label));
        }
        let footers = [(Level::NOTE, &self.note), (Level::HELP, &self.help)];
        group.elements(footers.into_iter().filter_map(|(level, text)| {
            // Footers are printed as they are, so an author's escape codes must not get in.
            Some(level.message(text.as_ref()?.replace(|c: char| c != '\n' && c.is_control(), " ")))
        }))
    }
}

fn show<'a>(
    group: Group<'a>,
    place: &'a Place,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Group<'a> {
    let path = place.file.replace(char::is_control, " ");
    let Some(excerpt) = &place.excerpt else {
        return group.element(Origin::path(path).line(place.line).char_column(place.column));
    };
    let snippet = Snippet::source(&*excerpt.line);
    let mark = kind.span(excerpt.marked.clone()).label(label);
    group.element(snippet.path(path).line_start(place.line).annotation(mark))
}

fn github_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
