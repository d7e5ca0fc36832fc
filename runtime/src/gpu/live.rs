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
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs};

use super::context::Context;
use super::link::Linked;
use super::program::{Family, Programs};
use crate::Gpu;
use crate::bindings::Stage;

const INTERVAL: Duration = Duration::from_millis(40);

#[derive(Debug, Default, PartialEq)]
struct Publication {
    folder: PathBuf,
    error: Option<String>,
    shaders: HashMap<String, Published>,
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
                    publication.shaders.insert(name.to_owned(), shader);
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
                    let stages = publication.shaders.get_mut(last)?.stages.entry(key).or_default();
                    stages.push((stage, body(count)?));
                }
                _ => return None,
            }
        }
        Some(publication)
    }
}

/// What one context knows of the publications.
pub(crate) struct Live {
    /// Where publications may appear.
    folders: Vec<PathBuf>,
    /// Anything older than the executable is older than the shaders in it.
    built: SystemTime,
    next_poll: Instant,
    /// Each file's time and length, and its last good shaders.
    files: BTreeMap<PathBuf, ((SystemTime, u64), Publication)>,
    problems: Vec<String>,
}

impl Default for Live {
    fn default() -> Self {
        let executable = env::current_exe().unwrap_or_default();
        let built = executable.metadata().and_then(|file| file.modified());
        // Cargo puts executables at most in TARGET/TRIPLE/PROFILE/examples.
        let targets = executable.ancestors().skip(2).take(3).map(Path::to_owned);
        let targets = targets.chain(env::var_os("CARGO_TARGET_DIR").map(PathBuf::from));
        Self {
            folders: targets.map(|target| target.join("defshader/live")).collect(),
            built: built.unwrap_or_else(|_| SystemTime::now()),
            next_poll: Instant::now(),
            files: BTreeMap::new(),
            problems: Vec::new(),
        }
    }
}

pub(super) fn hash(stages: &[(Stage, &str)]) -> u64 {
    let mut hasher = DefaultHasher::new();
    stages.iter().for_each(|(_, text)| text.hash(&mut hasher));
    hasher.finish()
}

/// Relinks the programs whose text has changed, if it is time to look.
pub(super) fn poll(context: &Context) {
    let Programs { families, live, .. } = &mut *context.programs.borrow_mut();
    let now = Instant::now();
    if now < live.next_poll {
        return;
    }
    live.next_poll = now + INTERVAL;
    if !live.read() {
        return;
    }
    live.problems.clear();
    let errors: Vec<_> = live.files.values().filter_map(|file| file.1.error.clone()).collect();
    errors.into_iter().for_each(|error| live.report(error));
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
    /// Reads the files that have changed, and says whether there were any.
    fn read(&mut self) -> bool {
        let mut changed = false;
        let entries = self.folders.iter().flat_map(fs::read_dir).flatten().flatten();
        for path in entries.map(|entry| entry.path()) {
            let Ok(stamp) = path.metadata().and_then(|file| Ok((file.modified()?, file.len())))
            else {
                continue;
            };
            let known = self.files.get(&path).is_some_and(|file| file.0 == stamp);
            if known
                || stamp.0 < self.built
                || path.extension().is_none_or(|ending| ending != "txt")
            {
                continue;
            }
            let text = fs::read_to_string(&path).unwrap_or_default();
            let mut publication = Publication::parse(&text).unwrap_or_else(|| {
                let error = format!("{} is from another version of defshader", path.display());
                Publication { error: Some(error), ..Publication::default() }
            });
            if !concerns_us(&publication.folder) {
                publication = Publication::default();
            }
            if let (Some(_), Some((_, earlier))) = (&publication.error, self.files.remove(&path)) {
                publication.shaders = earlier.shaders;
            }
            self.files.insert(path, (stamp, publication));
            changed = true;
        }
        changed
    }

    /// The published form of a variant that is being linked for the first time, if it has one.
    pub(super) fn link(&mut self, family: &Family, variant: usize) -> Option<Linked> {
        self.relink(family, variant, None)
    }

    fn relink(&mut self, family: &Family, variant: usize, old: Option<u64>) -> Option<Linked> {
        let name = family.info.name;
        let mut namesakes =
            self.files.values().filter_map(|file| file.1.shaders.get(name)).peekable();
        namesakes.peek()?;
        let Some(shader) =
            namesakes.find(|shader| shader.interface_hash == family.info.interface_hash)
        else {
            self.report(format!(
                "the interface of the shader `{name}` has changed; rebuild to use it"
            ));
            return None;
        };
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

/// Packages in one workspace share a target folder. Under `cargo run`, leave out the manifests
/// that lie neither in this package nor above it.
fn concerns_us(folder: &Path) -> bool {
    let package = env::var_os("CARGO_MANIFEST_DIR").and_then(|path| fs::canonicalize(path).ok());
    let folder = fs::canonicalize(folder).ok();
    let Some((package, folder)) = package.zip(folder) else { return true };
    let in_other_package = |folder: &Path| {
        let root = folder.ancestors().find(|folder| folder.join("Cargo.toml").exists());
        root.is_some_and(|root| !package.starts_with(root))
    };
    !in_other_package(&folder)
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
        let shaders = [("lit".into(), Published { interface_hash: 255, stages })].into();
        assert_eq!(publication.shaders, shaders);
    }

    #[test]
    fn a_cut_or_foreign_file_is_refused() {
        for text in ["", "defshader-live 2\n", "defshader-live 1\nerror 9\nshort\n"] {
            assert_eq!(Publication::parse(text), None, "{text:?}");
        }
    }
}
