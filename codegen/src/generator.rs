//! The whole pipeline: a manifest's path in; diagnostics and a checked project out. It neither
//! prints nor writes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use defshader_glsl::Version;

use crate::cache::Cache;
use crate::check::Verdict;
use crate::diagnostic::{Code, Diagnostic, Fault, Faults, Place, quoted_list};
use crate::model::Definitions;
use crate::project::Project;
use crate::texts::{Inputs, Texts};
use crate::{Tally, check, limits, model, parallel, syntax};

/// The settings of a run. [`build`](crate::build) is short for `Generator::new(manifest).build()`.
///
/// ```no_run
/// defshader_codegen::Generator::new("shaders.toml").deny_warnings(true).build();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    pub(crate) manifest: PathBuf,
    pub(crate) targets: Vec<Version>,
    pub(crate) deny_warnings: bool,
    pub(crate) folder: String,
}

/// What a run found.
#[non_exhaustive]
pub struct Outcome {
    /// Errors and warnings, file by file and from the top.
    pub diagnostics: Vec<Diagnostic>,
    /// What it read, even if it failed.
    pub inputs: Inputs,
    /// How many stages it checked.
    pub tally: Tally,
    /// The folder that the manifest names for `gen`.
    pub out: PathBuf,
    /// The checked model, if there is no error.
    #[doc(hidden)]
    pub project: Option<Project>,
}

impl std::fmt::Debug for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Outcome");
        fields.field("diagnostics", &self.diagnostics).field("tally", &self.tally);
        fields.finish_non_exhaustive()
    }
}

impl Generator {
    /// A run over this manifest and all that it imports.
    pub fn new(manifest: impl Into<PathBuf>) -> Self {
        Self {
            manifest: manifest.into(),
            targets: Vec::new(),
            deny_warnings: false,
            folder: "defshader".into(),
        }
    }

    /// Replaces the manifest's `targets`. A shader that lists its own keeps them.
    pub fn targets(self, targets: impl IntoIterator<Item = Version>) -> Self {
        Self { targets: targets.into_iter().collect(), ..self }
    }

    /// Whether a warning fails [`build`](Self::build).
    pub fn deny_warnings(self, deny_warnings: bool) -> Self {
        Self { deny_warnings, ..self }
    }

    /// The folder in `OUT_DIR` that [`build`](Self::build) writes to, for a crate with several
    /// manifests. `defshader::include_shaders!()` reads the default, `defshader`.
    pub fn folder(self, name: impl Into<String>) -> Self {
        Self { folder: name.into(), ..self }
    }

    /// Reads and checks everything. `progress` hears how many shaders are done, and of how many.
    pub fn check(&self, progress: impl Fn(usize, usize) + Sync) -> Outcome {
        self.run(None, progress)
    }

    /// As [`check`](Self::check), but only for shaders that have changed since a run with `cache`.
    #[doc(hidden)]
    pub fn check_again(&self, cache: &mut Cache) -> Outcome {
        let outcome = self.run(Some(cache), |_, _| ());
        cache.finish(outcome.project.is_some());
        outcome
    }

    fn run(&self, cache: Option<&mut Cache>, progress: impl Fn(usize, usize) + Sync) -> Outcome {
        let (mut texts, mut faults) = (Texts::default(), Faults::default());
        let mut outcome = Outcome {
            diagnostics: Vec::new(),
            inputs: Inputs::default(),
            tally: Tally::default(),
            out: self.manifest.with_file_name("generated"),
            project: None,
        };
        let manifest = match texts.open(&self.manifest) {
            Ok(manifest) => manifest,
            Err(message) => {
                let diagnostics =
                    vec![Diagnostic::new(Code::Unreadable, Place::file(&self.manifest), message)];
                return Outcome { diagnostics, inputs: texts.inputs(), ..outcome };
            }
        };
        let files = syntax::load(manifest, &texts, &mut faults);
        if let Some(out) = files.list.first().and_then(|root| root.out.as_ref()) {
            outcome.out = texts.beside(manifest, &out.value);
        }
        texts.include_dirs = model::include_dirs(&files, &texts, &mut faults);
        let definitions = model::resolve(&files, &self.targets, &texts, &mut faults);

        let cache = cache.map(|cache| cache.start(&definitions));
        let mut found: Vec<_> = faults.list.into_iter().map(|fault| (fault, None)).collect();
        let mut compiled = Vec::new();
        for (name, verdict) in check_shaders(&definitions, &texts, cache, progress) {
            found.extend(verdict.faults.into_iter().map(|fault| (fault, Some(name))));
            compiled.extend(verdict.compiled);
            outcome.tally += verdict.tally;
        }
        (outcome.diagnostics, outcome.inputs) = (diagnostics(found, &texts), texts.inputs());
        if outcome.diagnostics.iter().any(Diagnostic::is_error) {
            return outcome;
        }
        let project = Project::new(definitions, compiled, texts);
        let clashes = project.check();
        outcome.project = clashes.is_empty().then_some(project);
        outcome.diagnostics.extend(clashes);
        outcome
    }
}

fn check_shaders<'a>(
    definitions: &'a Definitions,
    texts: &Texts,
    cache: Option<&Cache>,
    progress: impl Fn(usize, usize) + Sync,
) -> impl Iterator<Item = (&'a str, Verdict)> {
    // Input past a limit is slow to refuse, and every shader may include it.
    let given_up = AtomicBool::new(false);
    let verdicts = parallel::map_with_progress(&definitions.shaders, progress, |shader| {
        if given_up.load(Ordering::Relaxed) {
            return None;
        }
        let verdict = check::shader(definitions, shader, texts, cache);
        given_up.fetch_or(verdict.faults.iter().any(Fault::is_past_a_limit), Ordering::Relaxed);
        Some(verdict)
    });
    let names = definitions.shaders.iter().map(|shader| shader.name.value.as_str());
    names.zip(verdicts).filter_map(|(name, verdict)| Some((name, verdict?)))
}

/// Each fault once, with the shaders that it concerns.
fn diagnostics(found: Vec<(Fault, Option<&str>)>, texts: &Texts) -> Vec<Diagnostic> {
    let (mut merged, mut places) = (Vec::<(Fault, Vec<&str>)>::new(), HashMap::new());
    for (fault, shader) in found {
        let key = (fault.code, texts.trace(fault.span), fault.message.clone());
        let place = *places.entry(key).or_insert(merged.len());
        if place == merged.len() {
            merged.push((fault, Vec::new()));
        }
        merged[place].1.extend(shader);
    }
    let mut counts = [0; 2];
    merged.retain(|(fault, _)| {
        counts[usize::from(fault.is_error())] += 1;
        counts[usize::from(fault.is_error())] <= limits::MESSAGES
    });
    let mut files = HashMap::new();
    let trace = |(fault, mut shaders): (Fault, Vec<&str>)| {
        shaders.dedup();
        let note = match shaders.len() {
            0 => None,
            1 => Some(format!("in the shader `{}`", shaders[0])),
            2..=4 => Some(format!("in the shaders {}", quoted_list(&shaders, "and"))),
            many => Some(format!("in the shader `{}` and {} others", shaders[0], many - 1)),
        };
        let diagnostic = Diagnostic { note, ..fault.trace(texts) };
        let next = files.len();
        (*files.entry(diagnostic.place.file.clone()).or_insert(next), diagnostic)
    };
    let mut traced: Vec<(usize, Diagnostic)> = merged.into_iter().map(trace).collect();
    traced
        .sort_by_key(|(file, diagnostic)| (*file, diagnostic.place.line, diagnostic.place.column));
    traced.into_iter().map(|(_, diagnostic)| diagnostic).collect()
}
