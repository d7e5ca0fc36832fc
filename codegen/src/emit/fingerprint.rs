//! A shader in, a hash of its interface out. Live editing swaps in new GLSL only under an equal one.

use std::fmt::{self, Write};

use crate::project::{Project, ResourceKind, Shader};

/// FNV-1a, which unlike the standard library's hashers is the same in every release.
struct Hasher(u64);

impl Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text
            .bytes()
            .fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Ok(())
    }
}

impl Hasher {
    fn add(&mut self, part: impl fmt::Debug) {
        let _ = write!(self, "{part:?};");
    }
}

/// Rust has its own copy of each constant, so they are part of every interface.
pub(super) fn of_constants(project: &Project) -> u64 {
    let mut hasher = Hasher(0xcbf2_9ce4_8422_2325);
    hasher.add(&project.constants);
    hasher.0
}

pub(super) fn of_shader(project: &Project, shader: &Shader, constants: u64) -> u64 {
    let mut hasher = Hasher(constants);
    let stages: Vec<_> = shader.stages().collect();
    hasher.add((
        &shader.name,
        &shader.targets,
        stages,
        &shader.state,
        &shader.pass,
        &shader.inputs,
    ));
    hasher.add((shader.layout.workgroup, shader.layout.input_vertices));
    shader.variants.iter().for_each(|variant| hasher.add(&variant.label));
    for class in [shader.vertex, shader.instance].into_iter().flatten() {
        for attribute in &project.classes[class].attributes {
            hasher.add((&attribute.name, attribute.format, attribute.offset));
        }
    }
    for output in &shader.outputs {
        hasher.add((&output.name, &output.ty, output.location, output.second_source));
    }
    for resource in &shader.resources {
        hasher.add((&resource.slots, resource.global));
        match &resource.kind {
            ResourceKind::Block(block) => hasher.add(&block.members),
            ResourceKind::Uniform(u) => {
                hasher.add((u.format, u.read_only, u.write_only, &u.initial))
            }
        }
    }
    hasher.0
}
