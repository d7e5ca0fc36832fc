//! Lone GLSL files in, a verdict on each out.

use std::path::{Path, PathBuf};

use defshader_glsl::{Input, Stage, Version, check};

use crate::diagnostic::{Code, Diagnostic, Fault, Place};
use crate::parallel;
use crate::texts::Texts;

/// How many stages a run checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Stages with no error. Each variant and target counts.
    pub accepted: usize,
    /// Those among them that naga validated. The others use something that its IR cannot express.
    pub by_naga: usize,
}

impl Tally {
    pub(crate) fn of(stage: &defshader_glsl::Checked) -> Self {
        Self { accepted: 1, by_naga: usize::from(stage.beyond_naga().is_none()) }
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.accepted += other.accepted;
        self.by_naga += other.by_naga;
    }
}

/// Checks each GLSL file alone, in parallel. Its stage comes from its name's ending.
///
/// With no `targets`, a file is judged strictly by its own `#version` line. Otherwise it is judged
/// as it would be for each of those targets. `progress` hears how many files are done.
pub fn check_stage_files(
    paths: &[PathBuf],
    targets: &[Version],
    progress: impl Fn(usize, usize) + Sync,
) -> (Vec<Diagnostic>, Tally) {
    let targets = match targets {
        [] => vec![None],
        some => some.iter().copied().map(Some).collect(),
    };
    let (mut diagnostics, mut total) = (Vec::new(), Tally::default());
    for (found, tally) in
        parallel::map_with_progress(paths, progress, |path| check_file(path, &targets))
    {
        diagnostics.extend(found);
        total += tally;
    }
    (diagnostics, total)
}

fn check_file(path: &Path, targets: &[Option<Version>]) -> (Vec<Diagnostic>, Tally) {
    let refuse = |message| Diagnostic::new(Code::Unreadable, Place::file(path), message);
    let mut tally = Tally::default();
    let Some(stage) = Stage::of_file(&path.to_string_lossy()) else {
        let message = format!("the name `{}` does not tell which stage it is", path.display());
        let help = match path.extension().is_some_and(|ending| ending == "toml") {
            true => "a definition file goes after `--manifest`",
            false => "end it in .vert, .tesc, .tese, .geom, .frag or .comp",
        };
        return (vec![refuse(message).with_help(help)], tally);
    };
    let texts = Texts::default();
    let source = match texts.open(path) {
        Ok(source) => source,
        Err(message) => return (vec![refuse(message)], tally),
    };
    let mut found = Vec::new();
    for &target in targets {
        let outcome = check(&Input { stage, pieces: &[source], target, constants: &[] }, &texts);
        tally += outcome.value.as_ref().map(Tally::of).unwrap_or_default();
        let earlier = found.len();
        for diagnostic in outcome.diagnostics {
            if !found[..earlier].contains(&diagnostic) {
                found.push(diagnostic);
            }
        }
    }
    let trace = |diagnostic| {
        let fault = Fault::from(diagnostic);
        let included = fault.span.source != source;
        let mut traced = fault.trace(&texts);
        match included {
            true => traced.note = Some(format!("included by {}", path.display())),
            false => traced.place.file = path.display().to_string(),
        }
        traced
    };
    (found.into_iter().map(trace).collect(), tally)
}
