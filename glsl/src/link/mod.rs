//! Fits checked stages together into a program, as a driver's linker would.

mod pipeline;
mod resources;
mod varyings;

pub(crate) use varyings::Connections;

use crate::diagnostic::Report;
use crate::print::print_stage;

use crate::{Checked, Interface, Outcome, Placement, Printed, StageLayout};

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
    let (mut report, mut idle_varyings) = (Report::default(), Vec::new());
    let mut connections = vec![Connections::default(); stages.len()];
    for (index, pair) in stages.windows(2).enumerate() {
        let (before, after) = connections.split_at_mut(index + 1);
        varyings::connect([pair[0], pair[1]], [&mut before[index], &mut after[0]], &mut report);
        idle_varyings.extend(varyings::unwritten(pair[0], &before[index], &mut report));
        pipeline::check_boundary(pair[0], pair[1], &mut report);
    }
    resources::agree_on_instances(stages, &mut connections);
    let mut interface = Interface { idle_varyings, ..resources::merge(stages, &mut report) };
    if let (Some(first), Some(last)) = (stages.first(), stages.last()) {
        interface.inputs = first.interface().inputs.clone();
        interface.outputs = last.interface().outputs.clone();
    }
    for stage in stages {
        pipeline::check_stage(stage, &mut report);
        let (all, own) = (interface.layout, stage.interface().layout);
        interface.layout = StageLayout {
            workgroup: all.workgroup.or(own.workgroup),
            input_vertices: all.input_vertices.or(own.input_vertices),
            max_vertices: all.max_vertices.or(own.max_vertices),
            patch_vertices: all.patch_vertices.or(own.patch_vertices),
            shared_bytes: all.shared_bytes.max(own.shared_bytes),
        };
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
