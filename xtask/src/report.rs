//! Diagnostics and progress in, the terminal's or CI's text out.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use defshader_codegen::{Diagnostic, Format, Tally};
use serde_json::json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    /// The author's line with a caret, on standard error
    Human,
    /// One line each, on standard error
    Short,
    /// One JSON object a line, on standard output
    Json,
    /// GitHub Actions annotations, on standard output
    Github,
}

/// Prints diagnostics, and counts them for the exit status.
pub struct Report {
    format: MessageFormat,
    deny_warnings: bool,
    errors: usize,
    warnings: usize,
}

impl Report {
    pub fn new(format: MessageFormat, deny_warnings: bool) -> Self {
        Self { format, deny_warnings, errors: 0, warnings: 0 }
    }

    pub fn show(&mut self, diagnostics: &[Diagnostic]) {
        let color = io::stderr().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let mut text = String::new();
        for diagnostic in diagnostics {
            *(if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings }) += 1;
            text += &match self.format {
                MessageFormat::Human => diagnostic.render(Format::Human { color }) + "\n",
                MessageFormat::Short => diagnostic.render(Format::Short),
                MessageFormat::Json => to_json(diagnostic),
                MessageFormat::Github => diagnostic.render(Format::Github),
            };
            text.push('\n');
        }
        match self.format {
            MessageFormat::Human | MessageFormat::Short => to_stderr(&text),
            MessageFormat::Json | MessageFormat::Github => to_stdout(&text),
        }
    }

    pub fn failed(&self) -> bool {
        self.errors > 0 || (self.deny_warnings && self.warnings > 0)
    }

    /// Prints the last line: the counts of errors and warnings, then `outcome`.
    pub fn finish(self, outcome: &str) -> ExitCode {
        let mut parts = Vec::new();
        if self.errors > 0 {
            parts.push(count(self.errors, "error"));
        }
        if self.warnings > 0 {
            let denied = if self.deny_warnings { " (denied)" } else { "" };
            parts.push(count(self.warnings, "warning") + denied);
        }
        parts.push(outcome.to_owned());
        say(&parts.join("; "));
        ExitCode::from(u8::from(self.failed()))
    }
}

fn to_json(diagnostic: &Diagnostic) -> String {
    let Diagnostic { severity, code, message, help, place, note, .. } = diagnostic;
    let object = json!({
        "severity": severity.name(),
        "code": code,
        "message": message,
        "help": help,
        "file": place.file,
        "line": place.line,
        "column": place.column,
        "note": note,
    });
    object.to_string()
}

/// `1 error`, `2 errors`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn describe(tally: Tally) -> String {
    format!("{} accepted, {} validated by naga", count(tally.accepted, "stage"), tally.by_naga)
}

/// Prints one line of status. A path in it cannot start another line, which CI would obey.
pub fn say(line: &str) {
    to_stderr(&(line.replace(char::is_control, " ") + "\n"));
}

// A reader that has gone away, such as `head`, is no reason to panic as `print!` does.
pub fn to_stdout(text: &str) {
    let _ = io::stdout().write_all(text.as_bytes());
}

pub fn to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// A line that counts up on a terminal, once a run has gone on for long enough to wonder about.
pub struct Progress {
    what: &'static str,
    /// When to draw next, and whether anything is drawn. `None` without a terminal.
    state: Option<Mutex<(Instant, bool)>>,
}

impl Progress {
    pub fn new(what: &'static str) -> Self {
        let first = || Mutex::new((Instant::now() + Duration::from_millis(400), false));
        Self { what, state: io::stderr().is_terminal().then(first) }
    }

    pub fn show(&self, done: usize, total: usize) {
        let Some(Ok(mut state)) = self.state.as_ref().map(Mutex::try_lock) else { return };
        let now = Instant::now();
        if now >= state.0 {
            *state = (now + Duration::from_millis(100), true);
            to_stderr(&format!("\r{} {done}/{total}", self.what));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Ok((_, true))) = self.state.take().map(Mutex::into_inner) {
            to_stderr(&format!("\r{:40}\r", ""));
        }
    }
}
