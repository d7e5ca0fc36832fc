//! Fits checked stages together into a program, as a driver's linker would.

mod resources;
mod varyings;

pub(crate) use varyings::Connections;

use crate::diagnostic::Report;
use crate::print::print_stage;
use crate::tree::{LayoutKey, Storage};
use crate::{Checked, Code, Interface, Outcome, Placement, Printed, Span, Stage, StageLayout};

/// Stages that fit together.
#[derive(Debug)]
pub struct Program<'a> {
    stages: Vec<(&'a Checked, Connections)>,
    interface: Interface,
}

/// Checks stages, given in pipeline order and checked for one target, against each other.
///
/// An input that is read must be an output of the stage before, with the same type. Uniforms and
/// blocks of one name must agree. Geometry, tessellation and compute stages need their layouts.
pub fn link<'a>(stages: &[&'a Checked]) -> Outcome<Program<'a>> {
    let mut report = Report::default();
    let mut connections = vec![Connections::default(); stages.len()];
    for (index, pair) in stages.windows(2).enumerate() {
        let (before, after) = connections.split_at_mut(index + 1);
        varyings::connect([pair[0], pair[1]], [&mut before[index], &mut after[0]], &mut report);
    }
    let mut interface = resources::merge(stages, &mut report);
    if let (Some(first), Some(last)) = (stages.first(), stages.last()) {
        interface.inputs = first.interface().inputs.clone();
        interface.outputs = last.interface().outputs.clone();
    }
    for stage in stages {
        require_layouts(stage, &mut report);
        let (all, own) = (interface.layout, stage.interface().layout);
        interface.layout = StageLayout {
            workgroup: all.workgroup.or(own.workgroup),
            input_vertices: all.input_vertices.or(own.input_vertices),
            max_vertices: all.max_vertices.or(own.max_vertices),
            patch_vertices: all.patch_vertices.or(own.patch_vertices),
        };
    }
    if let [.., positioning, last] = stages
        && last.stage() == Stage::Fragment
    {
        warn_without_position(positioning, &mut report);
    }
    let stages = stages.iter().copied().zip(connections).collect();
    let value = (report.errors == 0).then_some(Program { stages, interface });
    Outcome { value, diagnostics: report.list }
}

impl Program<'_> {
    /// The first stage's inputs, the last one's outputs, and the uniforms, blocks and layouts of all.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// Strict core GLSL for each stage, holding only what the stage uses.
    pub fn print(&self, placement: &Placement) -> Vec<Printed> {
        let print = |(stage, connections): &(&Checked, _)| {
            print_stage(&stage.module, connections, placement)
        };
        self.stages.iter().map(print).collect()
    }
}

/// Where a fault of the whole stage is reported: at its first statement, since `main` itself may
/// be generated text.
fn place_of(stage: &Checked) -> Span {
    let main = stage.module.main.map(|main| &stage.module.functions[main]);
    main.map_or(Span::default(), |main| {
        main.body.iter().flatten().next().map_or(main.span, |first| first.span)
    })
}

fn require_layouts(stage: &Checked, report: &mut Report) {
    let (input, output) = (&stage.module.input_layout, &stage.module.output_layout);
    let needs: &[(bool, &str)] = match stage.stage() {
        Stage::Geometry => &[
            (input.item(LayoutKey::Primitive).is_some(), "an input primitive"),
            (output.item(LayoutKey::Primitive).is_some(), "an output primitive"),
            (output.item(LayoutKey::MaxVertices).is_some(), "`max_vertices`"),
        ],
        Stage::TessControl => &[(output.item(LayoutKey::Vertices).is_some(), "`vertices`")],
        Stage::TessEvaluation => &[(input.item(LayoutKey::Primitive).is_some(), "a primitive")],
        Stage::Compute => &[(input.workgroup().is_some(), "a work group size")],
        Stage::Vertex | Stage::Fragment => &[],
    };
    for (_, what) in needs.iter().filter(|(given, _)| !given) {
        report.add(
            Code::Layout,
            place_of(stage),
            format!("the {} stage's layout needs {what}", stage.stage()),
        );
    }
}

fn warn_without_position(stage: &Checked, report: &mut Report) {
    let module = &stage.module;
    let mut outputs = module.variables.0.iter().filter(|variable| variable.storage == Storage::Out);
    if !outputs
        .any(|output| output.written && output.used && &module.names[output.name] == "gl_Position")
    {
        let message =
            format!("the {} stage never writes `gl_Position`, so nothing is drawn", stage.stage());
        report.add(Code::NeverWritten, place_of(stage), message);
    }
}
