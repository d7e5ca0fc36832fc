//! One shader's definition in; its faults out and, if it has none, its bindings and its GLSL.
//!
//! Every variant is checked and linked for every target. Their interfaces are merged, locations
//! and bindings are chosen once for all of them, and then each is printed.

mod bind;
mod findings;
mod hints;
mod slots;
mod target_limits;
mod text;
mod union;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub(crate) use bind::Bindings;
pub use bind::{Input, Output};
use defshader_glsl::{Checked, Printed, SourceId, Sources, Value, Version, check, link};
use findings::Findings;
pub use slots::{Resource, ResourceKind, Slot, SlotKind};
use text::Feed;
pub(crate) use text::dimensions;

use crate::Tally;
use crate::diagnostic::{Fault, Faults};
use crate::model::{Body, Definitions, ShaderDefinition, StageDefinition};
use crate::texts::Texts;

/// The GLSL of one variant for one target.
#[derive(Clone, Debug)]
pub struct Source {
    /// The GLSL version.
    pub target: Version,
    /// The variant's place in the shader's list.
    pub variant: usize,
    /// In pipeline order.
    pub stages: Vec<Printed>,
}

/// A shader with no errors.
pub(crate) struct Compiled {
    pub bindings: Bindings,
    /// Target by target.
    pub sources: Vec<Source>,
}

pub(crate) struct Verdict {
    pub compiled: Option<Compiled>,
    pub faults: Vec<Fault>,
    pub tally: Tally,
}

pub(crate) fn shader(
    definitions: &Definitions,
    shader: &ShaderDefinition,
    texts: &Texts,
) -> Verdict {
    let mut checker = Checker {
        definitions,
        shader,
        sources: Recorder { texts, included: RefCell::default() },
        pieces: vec![None; shader.stages.len()],
        structs: vec![Vec::new(); shader.stages.len()],
        findings: Findings::default(),
        faults: Faults::default(),
        tally: Tally::default(),
    };
    let compiled = checker.compile();
    let mut faults = checker.findings.finish(shader);
    faults.extend(checker.faults.list);
    let compiled = compiled.filter(|_| !faults.iter().any(Fault::is_error));
    Verdict { compiled, faults, tally: checker.tally }
}

/// One variant for one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Job {
    target: Version,
    variant: usize,
}

struct Checker<'a> {
    definitions: &'a Definitions,
    shader: &'a ShaderDefinition,
    sources: Recorder<'a>,
    /// Each stage's text, once it is made.
    pieces: Vec<Option<Vec<SourceId>>>,
    /// For each stage, the structs that its code names and its interface may not.
    structs: Vec<Vec<usize>>,
    /// What holds for some variants and targets.
    findings: Findings,
    /// What holds for the shader as a whole.
    faults: Faults,
    tally: Tally,
}

impl Checker<'_> {
    fn compile(&mut self) -> Option<Compiled> {
        let (definitions, shader, texts) = (self.definitions, self.shader, self.sources.texts);
        let mut checked = Vec::new();
        for &target in &shader.targets {
            for variant in 0..shader.options.variants.len() {
                let job = Job { target, variant };
                checked.push((job, self.check_stages(job)));
                if self.findings.hit_a_limit() {
                    return None;
                }
            }
        }
        let mut programs = Vec::new();
        for (job, stages) in &checked {
            let stages: Vec<&Checked> = stages.iter().flatten().collect();
            if stages.len() == shader.stages.len() {
                let linked = link(&stages);
                self.findings.add(*job, linked.diagnostics.into_iter().map(Fault::from), texts);
                programs.extend(linked.value.map(|program| (*job, stages, program)));
            }
        }
        if programs.len() < checked.len() {
            return None;
        }

        let interfaces = programs.iter().map(|(.., program)| program.interface());
        let interface = union::of(interfaces, shader.name.span, &mut self.faults)?;
        let bindings = bind::bind(definitions, shader, interface, &mut self.faults)?;
        let placement = bindings.placement(shader);
        let mut sources = Vec::new();
        for (job, stages, program) in programs {
            let faults = target_limits::check(&definitions.limits, shader, &bindings, &stages);
            self.findings.add(job, faults, texts);
            sources.push(Source {
                target: job.target,
                variant: job.variant,
                stages: program.print(&placement),
            });
        }
        Some(Compiled { bindings, sources })
    }

    fn check_stages(&mut self, job: Job) -> Vec<Option<Checked>> {
        let shader = self.shader;
        let options = &shader.options.variants[job.variant].values;
        let constants = [&self.definitions.constants[..], options].concat();
        let mut done: Vec<Option<Checked>> = Vec::new();
        for index in 0..shader.stages.len() {
            let before = index.checked_sub(1).map(|index| (&shader.stages[index], &done[index]));
            let feed = match before {
                _ if shader.stages[index].own_version().is_some() => Feed::Declared(&[]),
                None => Feed::Classes,
                Some((StageDefinition { body: Body::Complete(..), .. }, checked)) => {
                    let Some(checked) = checked else {
                        done.push(None);
                        continue;
                    };
                    // A file's outputs may differ from one variant to the next.
                    self.pieces[index] = None;
                    Feed::Read(&checked.interface().outputs)
                }
                Some((before, _)) => Feed::Declared(&before.outputs),
            };
            let checked = self.check_stage(index, feed, job, &constants);
            self.tally += checked.as_ref().map(Tally::of).unwrap_or_default();
            done.push(checked);
        }
        done
    }

    fn check_stage(
        &mut self,
        index: usize,
        feed: Feed<'_>,
        job: Job,
        constants: &[(String, Value)],
    ) -> Option<Checked> {
        let (definitions, shader, texts) = (self.definitions, self.shader, self.sources.texts);
        let stage = &shader.stages[index];
        loop {
            let make =
                || text::pieces(definitions, shader, stage, (feed, &self.structs[index]), texts);
            let pieces = self.pieces[index].get_or_insert_with(make);
            let input = defshader_glsl::Input {
                stage: stage.stage,
                pieces,
                target: Some(job.target),
                constants,
            };
            let outcome = check(&input, &self.sources);
            if outcome.value.is_none()
                && stage.own_version().is_none()
                && self.add_named_structs(index)
            {
                continue;
            }
            let explain = |found| hints::explain(found, definitions, shader, stage, texts);
            self.findings.add(job, outcome.diagnostics.into_iter().map(explain), texts);
            return outcome.value;
        }
    }

    /// Code may use a struct that no uniform or block brings in. Declaring every struct in every
    /// stage would take quadratic time, so a stage that fails gets those that its text names.
    fn add_named_structs(&mut self, index: usize) -> bool {
        let pieces = self.pieces[index].as_deref().unwrap_or_default();
        let words = |source| {
            let text = self.sources.text(source);
            let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            words
                .filter_map(|word| self.definitions.struct_index.get(word).copied())
                .collect::<Vec<_>>()
        };
        let [declarations, own @ ..] = pieces else { return false };
        let declared: HashSet<usize> = words(*declarations).into_iter().collect();
        let included = self.sources.included.borrow();
        let named: BTreeSet<usize> =
            own.iter().chain(included.iter()).copied().flat_map(words).collect();
        let count = self.structs[index].len();
        self.structs[index].extend(named.into_iter().filter(|index| !declared.contains(index)));
        let added = self.structs[index].len() > count;
        if added {
            self.pieces[index] = None;
        }
        added
    }
}

/// Gives the front end its text, and notes what it includes.
struct Recorder<'a> {
    texts: &'a Texts,
    included: RefCell<BTreeSet<SourceId>>,
}

impl Sources for Recorder<'_> {
    fn text(&self, id: SourceId) -> Arc<str> {
        self.texts.text(id)
    }

    fn name(&self, id: SourceId) -> String {
        self.texts.name(id)
    }

    fn include(&self, from: SourceId, path: &str) -> Result<SourceId, String> {
        self.texts
            .include(from, path)
            .inspect(|&found| _ = self.included.borrow_mut().insert(found))
    }
}
