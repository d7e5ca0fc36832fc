//! Artifacts in, files on disk out.
//!
//! A file is ours if its first lines say so and name it. Changed files are first written to a
//! staging folder and then renamed, so no run leaves a half-written one.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::diagnostic::{Code, Diagnostic, Place};
use crate::emit::{Artifact, MARK};
use crate::parallel;

const STAGING: &str = ".defshader-staging-";

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Fresh,
    Missing,
    Outdated,
    /// There is a file, but it lacks our mark.
    Unmarked,
}

/// A diagnostic for each file that [`write_files`] would create, change or remove.
pub fn stale_files(folder: &Path, artifacts: &[Artifact]) -> Vec<Diagnostic> {
    let stale = |path: &Path, how| {
        let message = format!("`{}` is {how}", path.display());
        Diagnostic::new(Code::Stale, Place::file(path), message)
    };
    let states = parallel::map(artifacts, |artifact| state(folder, artifact));
    let changed = artifacts.iter().zip(states).filter_map(|(artifact, state)| match state {
        State::Fresh => None,
        State::Missing => Some(stale(&folder.join(&artifact.path), "missing")),
        State::Outdated | State::Unmarked => {
            Some(stale(&folder.join(&artifact.path), "out of date"))
        }
    });
    changed
        .chain(leftovers(folder, artifacts).iter().map(|path| stale(path, "no longer generated")))
        .collect()
}

/// Brings `folder` up to date, and says how many files that changed or removed.
pub fn write_files(folder: &Path, artifacts: &[Artifact]) -> Result<usize, Vec<Diagnostic>> {
    let states = parallel::map(artifacts, |artifact| state(folder, artifact));
    let in_state = |wanted: fn(State) -> bool| {
        artifacts
            .iter()
            .zip(&states)
            .filter(move |(_, state)| wanted(**state))
            .map(|(artifact, _)| artifact)
    };
    refuse_foreign(folder, in_state(|state| state == State::Unmarked).collect())?;
    let changed: Vec<&Artifact> = in_state(|state| state != State::Fresh).collect();
    remove_abandoned_staging(folder);
    if !changed.is_empty() {
        let staging = Staging::new(folder).map_err(failed("create", folder))?;
        staging.replace(folder, &changed)?;
    }
    let leftovers = leftovers(folder, artifacts);
    for path in &leftovers {
        match fs::remove_file(path) {
            // Another run may have got there first.
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(failed("remove", path)(error));
            }
            // This fails, as it should, unless the target's folder is now empty.
            _ => _ = path.parent().map(fs::remove_dir),
        }
    }
    Ok(changed.len() + leftovers.len())
}

fn failed(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Vec<Diagnostic> {
    move |error| {
        let message = format!("cannot {verb} `{}`: {error}", path.display());
        vec![Diagnostic::new(Code::Unwritable, Place::file(path), message)]
    }
}

fn state(folder: &Path, artifact: &Artifact) -> State {
    match fs::read(folder.join(&artifact.path)) {
        Ok(bytes) if bytes == artifact.text.as_bytes() => State::Fresh,
        Ok(bytes) => match String::from_utf8_lossy(&bytes) {
            // Git may check committed output out with Windows line endings.
            text if text.replace("\r\n", "\n") == artifact.text => State::Fresh,
            text if is_marked(&text, &artifact.path) => State::Outdated,
            _ => State::Unmarked,
        },
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            State::Missing
        }
        Err(_) => State::Unmarked,
    }
}

/// The mark holds the file's own path, so that the author's copy of one is theirs.
fn is_marked(text: &str, path: &str) -> bool {
    let mark = format!("{MARK} {path}. ");
    text.lines().take(2).any(|line| line.contains(&mark))
}

/// A file that has lost its mark is still ours if one of the two that list the output names it.
fn refuse_foreign(folder: &Path, unmarked: Vec<&Artifact>) -> Result<(), Vec<Diagnostic>> {
    if unmarked.is_empty() {
        return Ok(());
    }
    let read =
        |name| fs::read_to_string(folder.join(name)).ok().filter(|text| is_marked(text, name));
    let lists: Vec<String> = ["mod.rs", "reflection.json"].into_iter().filter_map(read).collect();
    let listed: HashSet<&str> = lists.iter().flat_map(|text| text.split('"')).collect();
    let is_ours = |path: &str| listed.contains(path) || (!lists.is_empty() && !path.contains('/'));
    let refuse = |artifact: &Artifact| {
        let path = folder.join(&artifact.path);
        let message = format!("`{}` is in the way, and defshader did not write it", path.display());
        Diagnostic::new(Code::Unwritable, Place::file(&path), message)
            .with_help("move it, or choose another `out`")
    };
    let foreign: Vec<_> =
        unmarked.into_iter().filter(|artifact| !is_ours(&artifact.path)).map(refuse).collect();
    if foreign.is_empty() { Ok(()) } else { Err(foreign) }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// Our GLSL files that are no longer among the artifacts.
fn leftovers(folder: &Path, artifacts: &[Artifact]) -> Vec<PathBuf> {
    let wanted: HashSet<&str> = artifacts.iter().map(|artifact| artifact.path.as_str()).collect();
    let mut found = Vec::new();
    for target in entries(&folder.join("glsl")) {
        for file in
            entries(&target.path()).filter(|file| file.file_type().is_ok_and(|kind| kind.is_file()))
        {
            let name =
                format!("glsl/{}/{}", target.file_name().display(), file.file_name().display());
            let mut head = Vec::new();
            if !wanted.contains(name.as_str())
                && File::open(file.path())
                    .and_then(|file| file.take(1024).read_to_end(&mut head))
                    .is_ok()
                && is_marked(&String::from_utf8_lossy(&head), &name)
            {
                found.push(file.path());
            }
        }
    }
    found.sort();
    found
}

/// A folder of this run's own, on the output's file system. Its `owner` file is locked while the
/// run lives, which tells it from one that a killed run left.
struct Staging {
    folder: PathBuf,
    owner: Option<File>,
}

impl Staging {
    fn new(parent: &Path) -> io::Result<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        fs::create_dir_all(parent)?;
        let folder = loop {
            let name = format!(
                "{STAGING}{}-{}",
                std::process::id(),
                COUNT.fetch_add(1, Ordering::Relaxed)
            );
            match fs::create_dir(parent.join(&name)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => break created.map(|()| parent.join(name))?,
            }
        };
        let mut staging = Self { folder, owner: None };
        let owner = staging.owner.insert(File::create(staging.folder.join("owner"))?);
        // Where files cannot be locked the owner stays empty, so the folder looks in use.
        if owner.lock().is_ok() {
            owner.write_all(b"locked")?;
        }
        Ok(staging)
    }

    /// Writes all files before it moves any, so that a full disk changes nothing.
    fn replace(&self, folder: &Path, changed: &[&Artifact]) -> Result<(), Vec<Diagnostic>> {
        let parent = |artifact: &&Artifact| {
            artifact.path.rsplit_once('/').map(|(parent, _)| parent.to_owned())
        };
        let parents: BTreeSet<String> = changed.iter().filter_map(parent).collect();
        for path in
            parents.iter().map(|parent| self.folder.join(parent)).chain([folder.join("glsl")])
        {
            fs::create_dir_all(&path).map_err(failed("create", &path))?;
        }
        let write = |Artifact { path, text }: &&Artifact| {
            fs::write(self.folder.join(path), text).map_err(failed("write", &folder.join(path)))
        };
        parallel::map(changed, write).into_iter().collect::<Result<(), _>>()?;

        let move_in = |path: &str| fs::rename(self.folder.join(path), folder.join(path));
        // A new target's folder moves as a whole.
        let moved: Vec<String> = parents
            .into_iter()
            .filter(|path| !folder.join(path).exists() && move_in(path).is_ok())
            .collect();
        let mut rest = changed
            .iter()
            .filter(|artifact| !parent(artifact).is_some_and(|parent| moved.contains(&parent)));
        rest.try_for_each(|Artifact { path, .. }| {
            move_in(path).map_err(failed("replace", &folder.join(path)))
        })
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // Windows removes no folder with an open file in it.
        self.owner = None;
        let _ = fs::remove_dir_all(&self.folder);
    }
}

fn remove_abandoned_staging(folder: &Path) {
    for entry in
        entries(folder).filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGING))
    {
        let is_free =
            |owner: File| owner.metadata().is_ok_and(|m| m.len() > 0) && owner.try_lock().is_ok();
        // With no locked owner yet, a run is just starting, or was killed as it did.
        let age =
            entry.metadata().and_then(|m| m.modified()).ok().and_then(|time| time.elapsed().ok());
        if File::open(entry.path().join("owner")).is_ok_and(is_free)
            || age.is_some_and(|age| age.as_secs() > 3600)
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
