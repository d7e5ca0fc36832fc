//! Hot reloading: what `defshader gen --watch` has published in, relinked programs out.
//!
//! A publication is `TARGET/defshader/live/*.txt`: the line `defshader-live 1`, and then records.
//! A record that ends in a byte count is followed by so many bytes and a newline.
//!
//! ```text
//! folder BYTES                       the manifest's folder
//! error BYTES                        why the last run failed
//! shader NAME HASH                   the interface hash is in hexadecimal
//! stage TARGET VARIANT ENDING BYTES  GLSL of the shader before
//! ```

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use super::context::Context;
use super::link::Linked;
use super::program::{Family, Programs};
use crate::Gpu;
use crate::bindings::{ShaderInfo, Stage};

const INTERVAL: Duration = Duration::from_millis(25);

#[derive(Debug, Default, PartialEq)]
struct Publication {
    folder: PathBuf,
    error: Option<String>,
    shaders: HashMap<String, Arc<Published>>,
}

#[derive(Debug, Default, PartialEq)]
struct Published {
    interface_hash: u64,
    /// By target and variant.
    stages: HashMap<(String, usize), Vec<(Stage, String)>>,
}

impl Publication {
    fn parse(text: &str) -> Option<Self> {
        let mut rest = text.strip_prefix("defshader-live 1\n")?;
        let (mut publication, mut last) = (Self::default(), "");
        while let Some((line, after)) = rest.split_once('\n') {
            rest = after;
            let mut body = |count: &str| {
                let (body, after) = rest.split_at_checked(count.parse().ok()?)?;
                rest = after.strip_prefix('\n')?;
                Some(body.to_owned())
            };
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["folder", count] => publication.folder = body(count)?.into(),
                ["error", count] => publication.error = Some(body(count)?),
                ["shader", name, hash] => {
                    let interface_hash = u64::from_str_radix(hash, 16).ok()?;
                    let shader = Published { interface_hash, ..Published::default() };
                    publication.shaders.insert(name.to_owned(), Arc::new(shader));
                    last = name;
                }
                ["stage", target, variant, ending, count] => {
                    let stage = match ending {
                        "vert" => Stage::Vertex,
                        "tesc" => Stage::TessControl,
                        "tese" => Stage::TessEvaluation,
                        "geom" => Stage::Geometry,
                        "frag" => Stage::Fragment,
                        "comp" => Stage::Compute,
                        _ => return None,
                    };
                    let key = (target.to_owned(), variant.parse().ok()?);
                    let stages = Arc::get_mut(publication.shaders.get_mut(last)?)?
                        .stages
                        .entry(key)
                        .or_default();
                    stages.push((stage, body(count)?));
                }
                _ => return None,
            }
        }
        Some(publication)
    }
}

/// The last good shaders and the latest error of each manifest. Of namesakes, the last counts.
type Snapshot = Vec<Arc<Publication>>;

/// What a thread of its own has last read, so that a frame never waits for the disk.
struct Shared {
    /// Rises with each new snapshot.
    generation: AtomicU64,
    snapshot: Mutex<Snapshot>,
}

static SHARED: LazyLock<Shared> = LazyLock::new(|| {
    let mut reader = Reader::new();
    let snapshot = Mutex::new(reader.read().unwrap_or_default());
    let watch = move || {
        loop {
            thread::sleep(INTERVAL);
            if let Some(snapshot) = reader.read() {
                *SHARED.snapshot.lock().unwrap_or_else(PoisonError::into_inner) = snapshot;
                SHARED.generation.fetch_add(1, Ordering::Release);
            }
        }
    };
    if let Err(error) = thread::Builder::new().name("defshader hot reload".into()).spawn(watch) {
        log::warn!("shaders will not be reloaded: {error}");
    }
    Shared { generation: AtomicU64::new(1), snapshot }
});

struct Reader {
    /// Where publications may appear.
    folders: Vec<PathBuf>,
    /// Anything older than the executable is older than the shaders in it.
    built: SystemTime,
    /// Each file's time and length, and what it said.
    files: BTreeMap<PathBuf, ((SystemTime, u64), Arc<Publication>)>,
}

impl Reader {
    fn new() -> Self {
        let executable = env::current_exe().unwrap_or_default();
        let built = executable.metadata().and_then(|file| file.modified());
        // Cargo puts executables at most in TARGET/TRIPLE/PROFILE/examples.
        let targets = executable.ancestors().skip(2).take(3).map(Path::to_owned);
        let targets = targets.chain(env::var_os("CARGO_TARGET_DIR").map(PathBuf::from));
        Self {
            folders: targets.map(|target| target.join("defshader/live")).collect(),
            built: built.unwrap_or_else(|_| SystemTime::now()),
            files: BTreeMap::new(),
        }
    }

    /// A new snapshot, if any file has changed.
    fn read(&mut self) -> Option<Snapshot> {
        let mut changed = false;
        let entries = self.folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let paths = entries.map(|entry| entry.path());
        for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "txt")) {
            let Ok(stamp) = path.metadata().and_then(|file| Ok((file.modified()?, file.len())))
            else {
                continue;
            };
            let earlier = self.files.get(&path);
            if stamp.0 < self.built || earlier.is_some_and(|file| file.0 == stamp) {
                continue;
            }
            // On Windows this can fail while the file is being replaced; the next round has it.
            let Ok(text) = fs::read_to_string(&path) else { continue };
            let mut publication = match Publication::parse(&text) {
                Some(publication) if nearness(&publication.folder).is_some() => publication,
                Some(_) => Publication::default(),
                None => {
                    let error = format!("{} is from another version of defshader", path.display());
                    Publication { error: Some(error), ..Publication::default() }
                }
            };
            if let (Some(_), Some((_, earlier))) = (&publication.error, earlier) {
                publication.shaders = earlier.shaders.clone();
            }
            self.files.insert(path, (stamp, Arc::new(publication)));
            changed = true;
        }
        changed.then(|| {
            let mut snapshot: Snapshot = self.files.values().map(|file| file.1.clone()).collect();
            snapshot.sort_by_cached_key(|publication| nearness(&publication.folder));
            snapshot
        })
    }
}

/// What one context has made of the publications.
#[derive(Default)]
pub(crate) struct Live {
    generation: u64,
    snapshot: Snapshot,
    /// By name and interface hash, for variants that are first linked after an unusable edit.
    last_good: HashMap<(&'static str, u64), Arc<Published>>,
    problems: Vec<String>,
}

pub(super) fn hash(stages: &[(Stage, &str)]) -> u64 {
    let mut hasher = DefaultHasher::new();
    stages.iter().for_each(|(_, text)| text.hash(&mut hasher));
    hasher.finish()
}

/// Relinks the programs whose text has changed.
pub(super) fn poll(context: &Context) {
    let Programs { families, live, .. } = &mut *context.programs.borrow_mut();
    let generation = SHARED.generation.load(Ordering::Acquire);
    if std::mem::replace(&mut live.generation, generation) == generation {
        return;
    }
    live.snapshot = SHARED.snapshot.lock().unwrap_or_else(PoisonError::into_inner).clone();
    live.problems.clear();
    for error in live.snapshot.clone().iter().filter_map(|file| file.error.clone()) {
        live.report(error);
    }
    for family in families.values().filter_map(|(_, family)| family.upgrade()) {
        for (variant, linked) in family.variants.iter().enumerate() {
            let mut linked = linked.borrow_mut();
            let Some(old) = linked.as_ref().map(|linked| linked.text_hash) else { continue };
            if let Some(new) = live.relink(&family, variant, Some(old)) {
                log::info!("reloaded the shader `{}`", family.info.name);
                *linked = Some(new);
            }
        }
    }
}

impl Live {
    /// Links the published form of a variant, unless that is the text with the hash `old`.
    pub(super) fn relink(
        &mut self,
        family: &Family,
        variant: usize,
        old: Option<u64>,
    ) -> Option<Linked> {
        let ShaderInfo { name, interface_hash, .. } = *family.info;
        let published = self.snapshot.iter().filter_map(|file| file.shaders.get(name));
        let shader =
            published.max_by_key(|shader| shader.interface_hash == interface_hash)?.clone();
        if shader.interface_hash == interface_hash {
            self.last_good.insert((name, interface_hash), shader);
        } else if self.snapshot.iter().all(|file| file.error.is_none()) {
            // After a failed run, nobody knows what the interface is now.
            self.report(format!(
                "the interface of the shader `{name}` has changed; rebuild to use it"
            ));
        }
        let shader = self.last_good.get(&(name, interface_hash))?.clone();
        let stages = shader.stages.get(&(family.target.to_string(), variant))?;
        let stages: Vec<_> = stages.iter().map(|(stage, text)| (*stage, text.as_str())).collect();
        if old == Some(hash(&stages)) {
            return None;
        }
        Linked::new(family, variant, &stages).map_err(|error| self.report(error.to_string())).ok()
    }

    /// Prints, since a program under development often has no logger.
    fn report(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            eprintln!("defshader: keeping the last good shaders:\n{}", problem.trim_end());
            self.problems.push(problem);
        }
    }
}

/// How many folders a manifest's path has in common with that of the package that `cargo run` has
/// started, or `None` if it is of another workspace. Projects can share a target folder.
fn nearness(folder: &Path) -> Option<usize> {
    let package = env::var_os("CARGO_MANIFEST_DIR").and_then(|path| fs::canonicalize(path).ok());
    let Some((package, folder)) = package.zip(fs::canonicalize(folder).ok()) else {
        return Some(0);
    };
    let workspace = folder.ancestors().filter(|above| above.join("Cargo.toml").exists()).last();
    let common = package.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    workspace.is_none_or(|workspace| package.starts_with(workspace)).then_some(common)
}

impl Gpu {
    /// Why the latest edit to the shaders is not in use, for showing on screen: its errors, or
    /// that it needs a rebuild. They are also printed to standard error.
    pub fn reload_problems(&self) -> Vec<String> {
        poll(self.context());
        self.context().programs.borrow().live.problems.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_looks_like_a_record_stays_text() {
        let text = "defshader-live 1\nfolder 4\n/a b\nshader lit 00000000000000ff\n\
                    stage 300es 2 frag 11\nshader x 1\n\n";
        let publication = Publication::parse(text).unwrap();
        assert_eq!(publication.folder, Path::new("/a b"));
        let stages = [(("300es".into(), 2), vec![(Stage::Fragment, "shader x 1\n".into())])].into();
        let shaders = [("lit".into(), Arc::new(Published { interface_hash: 255, stages }))].into();
        assert_eq!(publication.shaders, shaders);
    }

    #[test]
    fn a_sibling_package_concerns_us_less_and_another_workspace_not_at_all() {
        let own = Path::new(env!("CARGO_MANIFEST_DIR"));
        assert!(nearness(&own.join("src")) > nearness(&own.join("..")));
        assert!(nearness(&own.join("..")).is_some());
        let other = env::temp_dir().join(format!("defshader-other-{}", std::process::id()));
        fs::create_dir_all(&other).unwrap();
        fs::write(other.join("Cargo.toml"), "").unwrap();
        assert_eq!(nearness(&other), None);
        fs::remove_dir_all(other).unwrap();
    }

    #[test]
    fn a_cut_or_foreign_file_is_refused() {
        for text in ["", "defshader-live 2\n", "defshader-live 1\nerror 9\nshort\n"] {
            assert_eq!(Publication::parse(text), None, "{text:?}");
        }
    }
}
