//! Short ways to run the front end on texts held in memory.

use std::sync::Arc;

use defshader_glsl::*;

/// Named texts. The first is the stage, and `#include` finds the others by name.
pub struct Files(pub Vec<(String, Arc<str>)>);

impl Files {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self(files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect())
    }

    pub fn check(&self, target: Option<&str>, constants: &[(String, Value)]) -> Outcome<Checked> {
        let stage = Stage::of_file(&self.0[0].0).unwrap();
        let target = target.map(|target| target.parse().unwrap());
        let run = || check(&Input { stage, pieces: &[SourceId(0)], target, constants }, self);
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
        std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
    }

    /// The file's name and the text that a span covers.
    pub fn at(&self, span: Span) -> (&str, &str) {
        let (name, text) = &self.0[span.source.0 as usize];
        (name, &text[span.start as usize..span.end as usize])
    }
}

impl Sources for Files {
    fn text(&self, id: SourceId) -> Arc<str> {
        self.0[id.0 as usize].1.clone()
    }

    fn name(&self, id: SourceId) -> String {
        self.0[id.0 as usize].0.clone()
    }

    fn include(&self, _: SourceId, path: &str) -> Result<SourceId, String> {
        let index = self.0.iter().position(|(name, _)| name == path);
        index.map(|index| SourceId(index as u32)).ok_or_else(|| format!("cannot find `{path}`"))
    }
}

pub fn outcome(ending: &str, text: &str, target: Option<&str>) -> Outcome<Checked> {
    Files::new(&[(&format!("stage.{ending}"), text)]).check(target, &[])
}

#[track_caller]
pub fn accepted<T>(outcome: Outcome<T>) -> T {
    outcome.value.unwrap_or_else(|| panic!("refused: {:#?}", outcome.diagnostics))
}

/// Links `(file ending, text)` stages for a target, and prints them with their `#version` lines.
/// Outputs take locations in written order, and everything else binding 0.
#[track_caller]
pub fn printed(stages: &[(&'static str, &str)], target: &str) -> Vec<(&'static str, String)> {
    let checked: Vec<Checked> =
        stages.iter().map(|(ending, text)| accepted(outcome(ending, text, Some(target)))).collect();
    let program = accepted(link(&checked.iter().collect::<Vec<_>>()));
    let interface = program.interface();
    let placement = Placement {
        outputs: interface.outputs.iter().map(|output| output.name.clone()).zip(0..).collect(),
        blocks: interface.blocks.iter().map(|block| (block.name.clone(), 0)).collect(),
        ..Placement::default()
    };
    let version: Version = target.parse().unwrap();
    let whole = |stage: Printed| {
        assert_eq!(stage.lines.len(), stage.text.lines().count());
        (stage.stage.extension(), format!("{}\n{}", version.directive(), stage.text))
    };
    program.print(&placement).into_iter().map(whole).collect()
}

/// The sections of a file of cases: what follows `=== ` on a line, and the lines up to the next.
pub fn sections(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    file.split("\n=== ").skip(1).map(|section| section.split_once('\n').unwrap())
}
