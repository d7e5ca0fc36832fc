//! Every piece of text in a run: files, TOML strings and generated declarations.
//!
//! Paths and derived texts go in; numbered texts come out, and any span in them can be traced to
//! the author's file, line and column.

mod derived;
mod inputs;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use defshader_glsl::{SourceId, Sources, Span};
pub(crate) use derived::Derived;
pub use inputs::Inputs;

use crate::diagnostic::{Excerpt, Place};
use crate::limits::FILE_BYTES;

struct Text {
    text: Arc<str>,
    origin: Origin,
    hash: OnceLock<u64>,
}

enum Origin {
    File { path: PathBuf, bad_byte: Option<usize>, line_starts: OnceLock<Vec<usize>> },
    Derived(derived::Map),
}

/// The texts of one run. Threads share it.
#[derive(Default)]
pub(crate) struct Texts {
    all: RwLock<Vec<Arc<Text>>>,
    files: Mutex<Files>,
    pub include_dirs: Vec<PathBuf>,
}

#[derive(Default)]
struct Files {
    by_path: HashMap<PathBuf, SourceId>,
    by_real_path: HashMap<PathBuf, SourceId>,
    inputs: Inputs,
}

/// A longer line is not shown: the renderer would measure all of it for each message.
const LONGEST_EXCERPT: usize = 10_000;

const NOT_POISONED: &str = "no thread panics while it holds the texts";

impl Texts {
    /// Reads a file once, however its path is spelt. The error is a message for the user.
    pub fn open(&self, path: &Path) -> Result<SourceId, String> {
        self.try_open(path).map_err(|error| unreadable(path, &error))
    }

    fn try_open(&self, path: &Path) -> io::Result<SourceId> {
        let mut files = self.files.lock().expect(NOT_POISONED);
        if let Some(&id) = files.by_path.get(path) {
            return Ok(id);
        }
        let metadata = files.inputs.add_file(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > FILE_BYTES {
            let message = format!("it is larger than the limit of {} MiB", FILE_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        // Real paths tell two spellings of one file from two files, so a lone file needs none.
        if let (1, Some((first, &id))) = (files.by_path.len(), files.by_path.iter().next()) {
            let real_path = first.canonicalize()?;
            files.by_real_path.insert(real_path, id);
        }
        let real_path = (!files.by_path.is_empty()).then(|| path.canonicalize()).transpose()?;
        let id = match real_path.as_ref().and_then(|real_path| files.by_real_path.get(real_path)) {
            Some(&id) => id,
            None => {
                let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
                File::open(path)?.take(FILE_BYTES).read_to_end(&mut bytes)?;
                if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
                    return Err(io::Error::other("it is UTF-16, not UTF-8; save it as UTF-8"));
                }
                self.add_file(path, &bytes)
            }
        };
        files.by_real_path.extend(real_path.map(|real_path| (real_path, id)));
        files.by_path.insert(path.to_owned(), id);
        Ok(id)
    }

    /// Adds a file's contents without reading anything.
    pub fn add_file(&self, path: &Path, bytes: &[u8]) -> SourceId {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let (text, bad_byte) = match str::from_utf8(bytes) {
            Ok(text) => (text.into(), None),
            Err(error) => (String::from_utf8_lossy(bytes).into(), Some(error.valid_up_to())),
        };
        let origin = Origin::File { path: path.to_owned(), bad_byte, line_starts: OnceLock::new() };
        self.add(text, origin)
    }

    pub fn add_derived(&self, derived: Derived) -> SourceId {
        self.add(derived.text.into(), Origin::Derived(derived.map))
    }

    fn add(&self, text: Arc<str>, origin: Origin) -> SourceId {
        let mut all = self.all.write().expect(NOT_POISONED);
        all.push(Arc::new(Text { text, origin, hash: OnceLock::new() }));
        SourceId(all.len() as u32 - 1)
    }

    fn get(&self, id: SourceId) -> Arc<Text> {
        self.all.read().expect(NOT_POISONED)[id.0 as usize].clone()
    }

    pub fn hash(&self, id: SourceId) -> u64 {
        let text = self.get(id);
        *text.hash.get_or_init(|| crate::cache::hash(&text.text))
    }

    /// Where the first byte that is not UTF-8 stood in a file.
    pub fn bad_byte(&self, id: SourceId) -> Option<Span> {
        let Origin::File { bad_byte: Some(at), .. } = self.get(id).origin else { return None };
        Some(span(id, at..at + char::REPLACEMENT_CHARACTER.len_utf8()))
    }

    /// The span in a file that `span` stems from.
    pub fn trace(&self, span: Span) -> Span {
        match &self.get(span.source).origin {
            Origin::File { .. } => span,
            Origin::Derived(map) => self.trace(map.trace(span)),
        }
    }

    /// The path of the file that a text is, or stems from.
    pub fn path(&self, id: SourceId) -> PathBuf {
        match &self.get(id).origin {
            Origin::File { path, .. } => path.clone(),
            Origin::Derived(map) => self.path(map.fallback.source),
        }
    }

    /// What `written` means in the text `from`: relative to its file, with either kind of slash.
    pub fn beside(&self, from: SourceId, written: &str) -> PathBuf {
        join(self.path(from).parent().unwrap_or(Path::new("")), written)
    }

    pub fn place(&self, span: Span) -> Place {
        let span = self.trace(span);
        let Text { text, origin: Origin::File { path, line_starts, .. }, .. } =
            &*self.get(span.source)
        else {
            unreachable!("a traced span lies in a file")
        };
        let starts = line_starts.get_or_init(|| find_line_starts(text));
        let start = span.start as usize;
        let line = starts.partition_point(|&line_start| line_start <= start);
        let (from, to) = (starts[line - 1], starts.get(line).copied().unwrap_or(text.len()));
        let to = from + text[from..to].trim_end_matches(['\r', '\n']).len();
        let marked = start.min(to) - from..(span.end as usize).clamp(start.min(to), to) - from;
        Place {
            file: tidy(path).display().to_string(),
            line,
            column: text[from..start].chars().count() + 1,
            excerpt: (to - from <= LONGEST_EXCERPT)
                .then(|| Excerpt { line: text[from..to].into(), marked }),
        }
    }

    /// The files that match a glob pattern in the text `from`, in alphabetical order.
    pub fn glob(&self, from: SourceId, pattern: &str) -> Result<Vec<PathBuf>, String> {
        let folder = self.beside(from, "");
        self.files.lock().expect(NOT_POISONED).inputs.add_glob(&folder, &pattern.replace('\\', "/"))
    }

    pub fn inputs(&self) -> Inputs {
        self.files.lock().expect(NOT_POISONED).inputs.clone()
    }
}

impl Sources for Texts {
    fn text(&self, id: SourceId) -> Arc<str> {
        self.get(id).text.clone()
    }

    fn name(&self, id: SourceId) -> String {
        tidy(&self.path(id)).display().to_string()
    }

    fn include(&self, from: SourceId, written: &str) -> Result<SourceId, String> {
        let elsewhere = self.include_dirs.iter().map(|folder| join(folder, written));
        let mut tried = Vec::new();
        for path in [self.beside(from, written)].into_iter().chain(elsewhere) {
            match self.try_open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    tried.push(tidy(&path).display().to_string());
                }
                found => return found.map_err(|error| unreadable(&path, &error)),
            }
        }
        Err(format!("cannot find `{written}`; looked for {}", tried.join(", ")))
    }
}

pub(crate) fn span(source: SourceId, bytes: std::ops::Range<usize>) -> Span {
    Span { source, start: bytes.start as u32, end: bytes.end as u32 }
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    let name = tidy(path).display().to_string();
    match name.contains(char::is_control) {
        true => format!("cannot read {name:?}, where TOML took a backslash for an escape: {error}"),
        false => format!("cannot read `{name}`: {error}"),
    }
}

fn join(folder: &Path, written: &str) -> PathBuf {
    folder.join(written.replace('\\', "/"))
}

/// The path without `a/..`, for messages. Symbolic links make that wrong for opening it.
fn tidy(path: &Path) -> PathBuf {
    if !path.components().any(|part| part == Component::ParentDir) {
        return path.to_owned();
    }
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && tidy.file_name().is_some() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

/// Lines end as in GLSL: at a line feed, a carriage return, or both.
fn find_line_starts(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let ends_line = |&at: &usize| {
        bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
    };
    [0].into_iter().chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
}
