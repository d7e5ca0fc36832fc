//! Faults of single variants and targets in; each fault once out, saying which ones it concerns.

use std::collections::HashMap;

use defshader_glsl::Span;

use super::Job;
use crate::diagnostic::{Fault, list};
use crate::model::ShaderDefinition;
use crate::texts::Texts;

#[derive(Default)]
pub(super) struct Findings {
    list: Vec<(Fault, Vec<Job>)>,
    /// The faults with one code at one place. Their wording may differ by target.
    places: HashMap<(&'static str, Span), Vec<usize>>,
    hit_a_limit: bool,
}

impl Findings {
    pub fn add(&mut self, job: Job, faults: impl IntoIterator<Item = Fault>, texts: &Texts) {
        for mut fault in faults {
            fault.span = texts.trace(fault.span);
            self.hit_a_limit |= fault.is_past_a_limit();
            let here = self.places.entry((fault.code, fault.span)).or_default();
            let same = here.iter().find(|&&index| self.list[index].0.message == fault.message);
            let reworded = || here.iter().find(|&&index| self.list[index].1.last() != Some(&job));
            match same.or_else(reworded) {
                Some(&index) if self.list[index].1.last() == Some(&job) => {}
                Some(&index) => self.list[index].1.push(job),
                None => {
                    here.push(self.list.len());
                    self.list.push((fault, vec![job]));
                }
            }
        }
    }

    /// Input past a limit is slow to refuse, so it is not refused again for each variant.
    pub fn hit_a_limit(&self) -> bool {
        self.hit_a_limit
    }

    pub fn finish(self, shader: &ShaderDefinition) -> Vec<Fault> {
        let say_where = |(mut fault, jobs): (Fault, Vec<Job>)| {
            let mut variants: Vec<usize> = jobs.iter().map(|job| job.variant).collect();
            variants.sort_unstable();
            variants.dedup();
            let targets = shader
                .targets
                .iter()
                .filter(|&&target| jobs.iter().any(|job| job.target == target));
            let targets: Vec<String> = targets.map(ToString::to_string).collect();
            let already_named = matches!(&targets[..], [only] if fault.message.contains(only));
            let is_some = targets.len() < shader.targets.len() && !already_named;
            let targets = is_some.then(|| format!("for {}", list(targets, "and")));
            let scope: Vec<String> =
                shader.options.describe(&variants).into_iter().chain(targets).collect();
            if !scope.is_empty() && !self.hit_a_limit {
                fault.message += &format!(" ({})", scope.join(", "));
            }
            fault
        };
        self.list.into_iter().map(say_where).collect()
    }
}
