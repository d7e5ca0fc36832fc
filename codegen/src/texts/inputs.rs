//! What a run read or looked for, so that Cargo and `--watch` know when to run again.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The files and glob patterns that a run depended on, and their state just before it read them.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// `None` for a file that was looked for and not found.
    files: BTreeMap<PathBuf, Option<Stamp>>,
    globs: Vec<Glob>,
}

type Stamp = (Option<SystemTime>, u64);

#[derive(Clone, Debug)]
struct Glob {
    pattern: String,
    folder: PathBuf,
    matches: Vec<PathBuf>,
}

impl Inputs {
    /// The files that were read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|(_, stamp)| stamp.is_some()).map(|(path, _)| path.as_path())
    }

    /// The folders that glob patterns searched or, for a missing one, where it would appear.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let existing =
            |glob| Path::ancestors(glob).find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        self.globs.iter().map(|glob| glob.folder.as_path()).map(existing)
    }

    /// Whether a run would now find something else.
    pub fn changed(&self) -> bool {
        self.files.iter().any(|(path, before)| path.metadata().ok().map(|m| stamp(&m)) != *before)
            || self.globs.iter().any(|glob| expand(&glob.pattern).as_ref() != Ok(&glob.matches))
    }

    pub(super) fn add_file(&mut self, path: &Path) -> io::Result<Metadata> {
        let metadata = path.metadata();
        self.files.entry(path.to_owned()).or_insert(metadata.as_ref().ok().map(stamp));
        metadata
    }

    pub(super) fn add_glob(&mut self, base: &Path, written: &str) -> Result<Vec<PathBuf>, String> {
        let fixed = written.split(['*', '?', '[']).next().unwrap_or_default();
        let folder = base.join(fixed.rsplit_once('/').map_or(".", |(folder, _)| folder));
        let base = glob::Pattern::escape(&base.to_string_lossy());
        let pattern = Path::new(&base).join(written).to_string_lossy().into_owned();
        let matches = expand(&pattern)?;
        self.globs.push(Glob { pattern, folder, matches: matches.clone() });
        Ok(matches)
    }
}

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.modified().ok(), metadata.len())
}

fn expand(pattern: &str) -> Result<Vec<PathBuf>, String> {
    // Editors' lock files and macOS's `._` files start with a dot.
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
    let options = glob::MatchOptions { case_sensitive: true, ..options };
    let paths = glob::glob_with(pattern, options).map_err(|error| error.msg.to_owned())?;
    let paths: Result<Vec<_>, _> = paths.collect();
    Ok(paths.map_err(|error| error.to_string())?.into_iter().filter(|p| p.is_file()).collect())
}
