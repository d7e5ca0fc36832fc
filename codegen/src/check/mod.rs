//! One shader's definition in; its faults out and, if it has none, its bindings and its GLSL.
//!
//! Every variant is checked and linked for every target. Their interfaces are merged, locations
//! and bindings are chosen once for all of them, and then each is printed.

mod alike;
mod bind;
mod findings;
mod hints;
mod slots;
mod target_limits;
mod text;
mod union;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, btree_map};
use std::rc::Rc;
use std::sync::Arc;

use alike::Alike;
pub(crate) use bind::Bindings;
pub use bind::{Input, Output};
use defshader_glsl::{
    Checked, Code, Diagnostic, Interface, Printed, SourceId, Sources, Value, Version, check, link,
};
use findings::Findings;
pub use slots::{Resource, ResourceKind, Slot, SlotKind};
use text::Feed;
pub(crate) use text::dimensions;

use crate::Tally;
use crate::cache::{Cache, Entry, Include};
use crate::diagnostic::{Fault, Faults};
use crate::model::{Definitions, ShaderDefinition, StageDefinition};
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
    cache: Option<&Cache>,
) -> Verdict {
    let declared = |(index, stage): (usize, &StageDefinition)| {
        let feed = index
            .checked_sub(1)
            .map_or(Feed::Classes, |before| Feed::Declared(&shader.stages[before].outputs));
        text::pieces(definitions, shader, stage, (feed, &BTreeSet::new()), texts)
    };
    let pieces: Vec<_> = shader.stages.iter().enumerate().map(declared).collect();
    let cache = cache.map(|cache| (cache, cache.key(shader, &pieces, texts)));
    let kept = cache.and_then(|(cache, key)| cache.get(key, texts));
    if let Some(verdict) = kept.and_then(|entry| reuse(entry, definitions, shader)) {
        return verdict;
    }

    let mut checker = Checker {
        definitions,
        shader,
        sources: Recorder { texts, included: RefCell::default(), read: RefCell::default() },
        structs: vec![BTreeSet::new(); pieces.len()],
        pieces,
        findings: Findings::default(),
        faults: Faults::default(),
        tally: Tally::default(),
    };
    let compiled = checker.compile();
    let mut faults = checker.findings.finish(shader);
    faults.extend(checker.faults.list);
    let tally = checker.tally;
    let compiled = compiled.filter(|_| !faults.iter().any(Fault::is_error)).map(
        |(mut compiled, interface)| {
            if let Some((cache, key)) = cache.filter(|_| faults.is_empty()) {
                let included = checker.sources.included.into_inner().into_iter();
                let includes = included
                    .map(|((from, written), found)| Include::new(from, &written, found, texts))
                    .collect();
                let placement = compiled.bindings.placement_hash(shader);
                let entry =
                    Entry { includes, interface, placement, sources: compiled.sources, tally };
                cache.put(key, &entry);
                compiled.sources = entry.sources;
            }
            compiled
        },
    );
    Verdict { compiled, faults, tally }
}

/// The GLSL is as before, but the definitions may now bind it differently.
fn reuse(entry: Entry, definitions: &Definitions, shader: &ShaderDefinition) -> Option<Verdict> {
    let Entry { interface, placement, sources, tally, .. } = entry;
    let mut faults = Faults::default();
    let bindings = bind::bind(definitions, shader, interface, &mut faults)?;
    let is_same = faults.list.is_empty() && bindings.placement_hash(shader) == placement;
    is_same.then_some(Verdict {
        compiled: Some(Compiled { bindings, sources }),
        faults: Vec::new(),
        tally,
    })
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
    /// Each stage's texts.
    pieces: Vec<Vec<SourceId>>,
    /// For each stage, the structs that its code names and its interface may not.
    structs: Vec<BTreeSet<usize>>,
    /// What holds for some variants and targets.
    findings: Findings,
    /// What holds for the shader as a whole.
    faults: Faults,
    tally: Tally,
}

impl Checker<'_> {
    fn compile(&mut self) -> Option<(Compiled, Interface)> {
        let (definitions, shader, texts) = (self.definitions, self.shader, self.sources.texts);
        let mut checked = Vec::new();
        for &target in &shader.targets {
            let mut alike: Vec<Alike> = shader.stages.iter().map(|_| Alike::default()).collect();
            for variant in 0..shader.options.variants.len() {
                let job = Job { target, variant };
                checked.push((job, self.check_stages(job, &mut alike)));
                if self.findings.hit_a_limit() {
                    return None;
                }
            }
        }
        let mut programs = Vec::new();
        for (job, stages) in &checked {
            let stages: Vec<&Checked> = stages.iter().flatten().map(Rc::as_ref).collect();
            if stages.len() == shader.stages.len() {
                let linked = link(&stages);
                self.findings.add(
                    *job,
                    linked
                        .diagnostics
                        .into_iter()
                        .map(|found| hints::explain_link(found, shader, texts)),
                    texts,
                );
                programs.extend(linked.value.map(|program| (*job, stages, program)));
            }
        }
        if programs.len() < checked.len() {
            return None;
        }

        let interfaces = programs.iter().map(|(.., program)| program.interface());
        let interface = union::of(interfaces, shader.name.span, &mut self.faults)?;
        let bindings = bind::bind(definitions, shader, interface.clone(), &mut self.faults)?;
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
        Some((Compiled { bindings, sources }, interface))
    }

    fn check_stages(&mut self, job: Job, alike: &mut [Alike]) -> Vec<Option<Rc<Checked>>> {
        let stages = &self.shader.stages;
        let options = &self.shader.options.variants[job.variant].values;
        let constants = [&self.definitions.constants[..], options].concat();
        let mut done: Vec<Option<Rc<Checked>>> = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            let feed = match index.checked_sub(1).map(|before| (&stages[before], &done[before])) {
                None => Some(Feed::Classes),
                Some((before, checked)) if before.is_complete() && !stage.is_complete() => {
                    checked.as_ref().map(|checked| Feed::Read(&checked.interface().outputs))
                }
                Some((before, _)) => Some(Feed::Declared(&before.outputs)),
            };
            let checked = alike[index].get(options).or_else(|| {
                let (checked, is_silent) = self.check_stage(index, feed?, job, &constants)?;
                let checked = Rc::new(checked);
                if is_silent && !matches!(feed, Some(Feed::Read(_))) {
                    let read: Vec<_> = self
                        .sources
                        .read
                        .borrow()
                        .iter()
                        .map(|&id| self.sources.text(id))
                        .collect();
                    alike[index].put(options, &read, &checked);
                }
                Some(checked)
            });
            self.tally += checked.as_deref().map(Tally::of).unwrap_or_default();
            done.push(checked);
        }
        done
    }

    /// The stage, and whether it had no warning.
    fn check_stage(
        &mut self,
        index: usize,
        feed: Feed<'_>,
        job: Job,
        constants: &[(String, Value)],
    ) -> Option<(Checked, bool)> {
        let (definitions, shader, texts) = (self.definitions, self.shader, self.sources.texts);
        let stage = &shader.stages[index];
        // A file's outputs may differ from one variant to the next.
        let mut is_stale = matches!(feed, Feed::Read(_));
        loop {
            if is_stale {
                self.pieces[index] =
                    text::pieces(definitions, shader, stage, (feed, &self.structs[index]), texts);
            }
            let (pieces, target) = (&self.pieces[index], Some(job.target));
            self.sources.read.replace(pieces.iter().copied().collect());
            let outcome = check(
                &defshader_glsl::Input { stage: stage.stage, pieces, target, constants },
                &self.sources,
            );
            is_stale = outcome.value.is_none()
                && !stage.is_complete()
                && self.add_missed_structs(index, &outcome.diagnostics);
            if !is_stale {
                let is_silent = outcome.diagnostics.is_empty();
                let explain = |found| hints::explain(found, definitions, shader, stage, texts);
                self.findings.add(job, outcome.diagnostics.into_iter().map(explain), texts);
                return Some((outcome.value?, is_silent));
            }
        }
    }

    /// Code may use a struct that no uniform or block brings in. Declaring every struct in every
    /// stage would take quadratic time and the author's names, so a stage gets those that it misses.
    fn add_missed_structs(&mut self, index: usize, found: &[Diagnostic]) -> bool {
        let undeclared = found.iter().filter(|found| found.code == Code::Undeclared);
        let names = undeclared.filter_map(|found| found.message.split('`').nth(1));
        let missed = names.filter_map(|name| self.definitions.struct_index.get(name).copied());
        let count = self.structs[index].len();
        self.structs[index].extend(missed);
        self.structs[index].len() > count
    }
}

/// Gives the front end its text, and notes what it includes.
struct Recorder<'a> {
    texts: &'a Texts,
    /// From an including text and the path in it, to the text found.
    included: RefCell<BTreeMap<(SourceId, String), SourceId>>,
    /// The texts of the latest check.
    read: RefCell<BTreeSet<SourceId>>,
}

impl Sources for Recorder<'_> {
    fn text(&self, id: SourceId) -> Arc<str> {
        self.texts.text(id)
    }

    fn name(&self, id: SourceId) -> String {
        self.texts.name(id)
    }

    fn include(&self, from: SourceId, path: &str) -> Result<SourceId, String> {
        let found = match self.included.borrow_mut().entry((from, path.to_owned())) {
            btree_map::Entry::Occupied(known) => *known.get(),
            btree_map::Entry::Vacant(new) => *new.insert(self.texts.include(from, path)?),
        };
        self.read.borrow_mut().insert(found);
        Ok(found)
    }
}
