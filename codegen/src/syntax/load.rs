//! The manifest's path in; it and every file that it imports out, parsed.

use std::collections::HashSet;
use std::path::Path;

use defshader_glsl::{SourceId, Sources};
use toml::de::{DeTable, DeValue};

use super::read::{Read, Reader};
use super::{File, Name};
use crate::diagnostic::{Code, Faults};
use crate::texts::{Texts, span};

/// The definition files of one project.
#[derive(Default)]
pub(crate) struct Files {
    /// The manifest, then each import followed by its own imports.
    pub list: Vec<File>,
    /// The text of the standard definitions, if they are imported.
    pub standard: Option<SourceId>,
    /// Whether some file or key could not be read, so that an unknown name may be no mistake.
    pub incomplete: bool,
}

pub(crate) fn load(manifest: SourceId, texts: &Texts, faults: &mut Faults) -> Files {
    let (mut files, mut seen) = (Files::default(), HashSet::new());
    let mut waiting = vec![manifest];
    while let Some(source) = waiting.pop() {
        if !seen.insert(source) {
            continue;
        }
        let Some(file) = parse(source, texts, faults) else {
            files.incomplete = true;
            continue;
        };
        let errors = faults.errors;
        let imports: Vec<_> =
            file.import.0.iter().flat_map(|name| files.find(name, texts, faults)).collect();
        files.incomplete |= faults.errors > errors || file.broken;
        waiting.extend(imports.into_iter().rev());
        files.list.push(file);
    }
    if let ([only], true) = (&files.list[..], faults.list.is_empty())
        && only.clears
    {
        faults.add(Code::NoEffect, span(manifest, 0..0), "this file is empty");
    }
    files
}

impl Files {
    fn find(&mut self, import: &Name, texts: &Texts, faults: &mut Faults) -> Vec<SourceId> {
        let (at, written) = import.at();
        if written == "standard" {
            let text = include_bytes!("../standard.toml");
            let add = || texts.add_file(Path::new("<standard>"), text);
            return vec![*self.standard.get_or_insert_with(add)];
        }
        let path = texts.beside(at.source, written);
        let is_pattern = written.contains(['*', '?', '[']) && !path.is_file();
        let paths = match is_pattern.then(|| texts.glob(at.source, written)) {
            None => vec![path],
            Some(Ok(paths)) => {
                if paths.is_empty() {
                    faults.add(Code::NoEffect, at, format!("no file matches `{written}`"));
                }
                paths
            }
            Some(Err(cause)) => {
                faults.add(Code::Unreadable, at, format!("cannot search for `{written}`: {cause}"));
                Vec::new()
            }
        };
        let mut refuse = |message| {
            let fault = faults.add(Code::Unreadable, at, message);
            if !written.contains(['.', '/', '\\']) {
                fault.help("the one set of definitions that is imported by name is `standard`");
            }
        };
        paths.iter().filter_map(|path| texts.open(path).map_err(&mut refuse).ok()).collect()
    }
}

fn parse(source: SourceId, texts: &Texts, faults: &mut Faults) -> Option<File> {
    if let Some(byte) = texts.bad_byte(source) {
        let fault = faults.add(Code::Encoding, byte, "this byte is not UTF-8, which TOML requires");
        fault.help("save the file as UTF-8");
        return None;
    }
    let text = texts.text(source);
    // Only the first error counts: the others may be the wreckage after a missing quote.
    let (table, errors) = DeTable::parse_recoverable(&text);
    match errors.into_iter().min_by_key(|error| error.span().map(|bytes| bytes.start)) {
        None => {
            let item = toml::Spanned::new(table.span(), DeValue::Table(table.into_inner()));
            File::read(&item, &mut Reader { texts, source, text: &text, faults, contained: 0 })
        }
        Some(error) => {
            let boundary = |at: usize| (0..=at).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
            let bytes = error.span().unwrap_or_default();
            let bytes = boundary(bytes.start)..boundary(bytes.end);
            let message = match error.message() {
                "duplicate key" => format!("duplicate key `{}`", &text[bytes.clone()]),
                message => format!("this is not valid TOML: {message}"),
            };
            let help = toml_hint(&text, bytes.start);
            faults.add(Code::Toml, span(source, bytes), message).help = help;
            None
        }
    }
}

/// Names a cause that the parser's message hides, at or just before the byte `at`.
fn toml_hint(text: &str, at: usize) -> Option<String> {
    let (before, after) = text.split_at(at);
    if before.ends_with('\\') || after.starts_with('\\') {
        return Some(
            "between double quotes `\\` starts an escape; write `/`, or use single quotes".into(),
        );
    }
    if after.starts_with(['\r', '\n']) && before.rsplit('\n').next()?.matches('"').count() % 2 == 1
    {
        return Some("a string of several lines goes between `'''`".into());
    }
    let near = before
        .chars()
        .next_back()
        .into_iter()
        .chain(after.chars().take_while(|&c| c != '\n').take(40));
    let odd = near.take_while(|&c| c != '#').find(|c| !c.is_ascii() && !c.is_alphanumeric())?;
    Some(format!(
        "the line holds U+{:04X}, which TOML does not take for a space or a quote",
        u32::from(odd)
    ))
}
