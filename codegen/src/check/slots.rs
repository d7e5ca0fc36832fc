//! A program's uniforms and blocks in; the things that a draw supplies out, each spelt out into
//! the slots that OpenGL knows.

use std::collections::HashMap;

use defshader_glsl::{
    Block, Interface, Numeric, Opaque, OpaqueKind, Span, Type, Variable, Version,
    emitted_field_name, emitted_name,
};

use crate::diagnostic::{Code, Faults};
use crate::limits;
use crate::model::{BlockDefinition, Definitions, ShaderDefinition, element_count};

/// One field of a shader's uniforms in Rust.
#[derive(Clone, Debug)]
pub struct Resource {
    /// What GLSL declares.
    pub kind: ResourceKind,
    /// Whether the pipeline sets it for the whole pass.
    pub global: bool,
    /// Its leaves, in the order of their declarations.
    pub slots: Vec<Slot>,
    /// What the front end calls it.
    pub(crate) glsl_name: String,
}

/// The declaration behind a [`Resource`].
#[derive(Clone, Debug)]
pub enum ResourceKind {
    /// A uniform block or storage buffer.
    Block(Block),
    /// Anything else.
    Uniform(Variable),
}

/// One thing that OpenGL is told.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// What the driver calls it, such as `lights[0].color`.
    pub name: String,
    /// What it holds, and where.
    pub kind: SlotKind,
}

/// What a [`Slot`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum SlotKind {
    /// A scalar, vector or matrix.
    Value(Numeric),
    /// An array of them, and its length.
    Array(Numeric, u32),
    /// A sampler or image, and its unit.
    Opaque(Opaque, u32),
    /// A uniform block's binding.
    Block(u32),
    /// A storage buffer's binding.
    Buffer(u32),
    /// The binding of a buffer of atomic counters, and the bytes that it needs.
    Counters(u32, u32),
}

impl Resource {
    /// Its name as the author wrote it.
    pub fn name(&self) -> &str {
        match &self.kind {
            ResourceKind::Block(block) => &block.name,
            ResourceKind::Uniform(variable) => &variable.name,
        }
    }

    pub(crate) fn span(&self) -> Span {
        match &self.kind {
            ResourceKind::Block(block) => block.span,
            ResourceKind::Uniform(variable) => variable.span,
        }
    }
}

/// Uniform blocks, then buffers, then uniforms. Unused ones count too, so that none shifts.
pub(super) fn resources(
    definitions: &Definitions,
    shader: &ShaderDefinition,
    mut interface: Interface,
    faults: &mut Faults,
) -> Option<Vec<Resource>> {
    let standard = match_definitions(definitions, shader, &mut interface, faults);
    let mut total = 0_usize;
    for uniform in &interface.uniforms {
        total = total.saturating_add(slot_count(&uniform.ty));
        limits::SLOTS.check(total, uniform.span, faults)?;
    }
    let mut numbering = Numbering { targets: &shader.targets, next: [0; 4] };
    let mut resources = Vec::new();
    interface.blocks.sort_by_key(|block| block.storage);
    let renamed = shader.blocks.iter().map(|&(index, _)| &definitions.blocks[index]);
    let renamed: HashMap<_, _> = renamed.map(|one| (&one.glsl_name, &one.block.name)).collect();
    for mut block in interface.blocks {
        limits::SLOTS.check(block.count.unwrap_or(1) as usize, block.span, faults)?;
        let (slots, global) = (numbering.block(&block), standard == Some(block.name.as_str()));
        let name = renamed.get(&block.name).copied().unwrap_or(&block.name).clone();
        let glsl_name = std::mem::replace(&mut block.name, name);
        resources.push(Resource { kind: ResourceKind::Block(block), global, slots, glsl_name });
    }
    for uniform in interface.uniforms {
        let (name, mut slots) =
            (emitted_name(&uniform.name, &shader.targets).into_owned(), Vec::new());
        if let Some((binding, offset)) = uniform.counter {
            let end = offset.saturating_add(element_count(&uniform.ty).saturating_mul(4));
            let shared =
                resources.iter_mut().flat_map(|resource| &mut resource.slots).find_map(|slot| {
                    if let SlotKind::Counters(known, bytes) = &mut slot.kind {
                        (*known == binding).then_some(bytes)
                    } else {
                        None
                    }
                });
            if let Some(bytes) = shared {
                *bytes = end.max(*bytes);
                continue;
            }
            slots.push(Slot { name, kind: SlotKind::Counters(binding, end) });
        } else {
            numbering.leaves(name, &uniform.ty, &mut slots);
        }
        let glsl_name = uniform.name.clone();
        resources.push(Resource {
            kind: ResourceKind::Uniform(uniform),
            global: false,
            slots,
            glsl_name,
        });
    }
    mark_globals(shader, &mut resources, faults);
    Some(resources)
}

/// Checks that complete files declare what the definitions list, and in the same way. Gives the
/// name of the standard block, if the shader has it.
fn match_definitions<'a>(
    definitions: &'a Definitions,
    shader: &ShaderDefinition,
    interface: &mut Interface,
    faults: &mut Faults,
) -> Option<&'a str> {
    let mut mismatch = |kind: &str, (span, name): (Span, &str), found: Option<Span>| match found {
        Some(other) => {
            let message = format!("the GLSL declares the {kind} `{name}` differently");
            faults.add(Code::Interface, span, message).label(other, "declared here");
        }
        None => {
            let message = format!("no stage declares the {kind} `{name}`");
            faults
                .add(Code::Interface, span, message)
                .help("a complete file declares all that it has");
        }
    };
    for &(index, named_at) in &shader.blocks {
        let BlockDefinition { block: defined, glsl_name, .. } = &definitions.blocks[index];
        match interface.blocks.iter_mut().find(|block| block.name == *glsl_name) {
            Some(block) if block.storage == defined.storage && same_bytes(block, defined) => {
                block.members.clone_from(&defined.members);
            }
            found => mismatch("block", (named_at, &defined.name), found.map(|block| block.span)),
        }
    }
    let complete = shader.stages.iter().filter(|stage| stage.is_complete());
    let shared = shader.uniforms.iter().filter(|_| complete.clone().count() == shader.stages.len());
    for listed in shared.chain(complete.clone().flat_map(|stage| &stage.uniforms)) {
        let found = interface.uniforms.iter().find(|uniform| uniform.name == listed.name.value);
        if found.is_none_or(|found| found.ty != listed.ty) {
            mismatch("uniform", listed.name.at(), found.map(|found| found.span));
        }
    }
    let BlockDefinition { block: standard, glsl_name, .. } =
        &definitions.blocks[definitions.standard_block?];
    let is_it = |block: &Block| {
        block.name == *glsl_name && block.count.is_none() && block.members == standard.members
    };
    interface.blocks.iter().any(is_it).then_some(glsl_name)
}

fn same_bytes(a: &Block, b: &Block) -> bool {
    let has_matrix =
        |ty| crate::model::any_leaf(ty, &|leaf| matches!(leaf, Type::Numeric(n) if n.is_matrix()));
    a.members.len() == b.members.len()
        && a.members.iter().zip(&b.members).all(|(a, b)| {
            (&a.name, &a.ty, a.offset, a.packing.std430)
                == (&b.name, &b.ty, b.offset, b.packing.std430)
                && (a.packing == b.packing || !has_matrix(&a.ty))
        })
}

fn mark_globals(shader: &ShaderDefinition, resources: &mut [Resource], faults: &mut Faults) {
    for name in &shader.globals {
        let Some(resource) = resources.iter_mut().find(|resource| resource.name() == name.value)
        else {
            faults.unknown(
                Code::Undefined,
                name.at(),
                "block or texture",
                resources.iter().map(Resource::name),
            );
            continue;
        };
        resource.global = match &resource.kind {
            ResourceKind::Block(block) => !block.storage && block.count.is_none(),
            ResourceKind::Uniform(uniform) => {
                matches!(uniform.ty, Type::Opaque(o) if o.kind != OpaqueKind::Image)
            }
        };
        if !resource.global {
            let message = format!(
                "`{}` is not a uniform block or a single sampler, as `globals` must be",
                name.value
            );
            faults.add(Code::Interface, name.span, message).help("put plain values in a block");
        }
    }
}

fn slot_count(ty: &Type) -> usize {
    match ty {
        Type::Array(element, _) if matches!(**element, Type::Numeric(_)) => 1,
        Type::Array(element, length) => {
            slot_count(element).saturating_mul(length.unwrap_or(1) as usize)
        }
        Type::Struct(declared) => {
            declared.fields.iter().fold(0, |sum, (_, ty)| sum.saturating_add(slot_count(ty)))
        }
        _ => 1,
    }
}

struct Numbering<'a> {
    targets: &'a [Version],
    /// For uniform blocks, buffers, samplers and images, which OpenGL numbers apart.
    next: [u32; 4],
}

impl Numbering<'_> {
    fn take(&mut self, series: usize) -> u32 {
        self.next[series] += 1;
        self.next[series] - 1
    }

    fn block(&mut self, block: &Block) -> Vec<Slot> {
        let name = emitted_name(&block.name, self.targets);
        let names = match block.count {
            Some(count) => (0..count).map(|index| format!("{name}[{index}]")).collect(),
            None => vec![name.into_owned()],
        };
        let kind = if block.storage { SlotKind::Buffer } else { SlotKind::Block };
        names
            .into_iter()
            .map(|name| Slot { name, kind: kind(self.take(block.storage.into())) })
            .collect()
    }

    fn leaves(&mut self, name: String, ty: &Type, slots: &mut Vec<Slot>) {
        let kind = match ty {
            Type::Numeric(numeric) => SlotKind::Value(*numeric),
            Type::Opaque(opaque) => SlotKind::Opaque(
                *opaque,
                self.take(2 + usize::from(opaque.kind == OpaqueKind::Image)),
            ),
            Type::Array(element, length) => match (&**element, length.unwrap_or(1)) {
                (Type::Numeric(numeric), length) => SlotKind::Array(*numeric, length),
                (_, length) => {
                    return (0..length)
                        .for_each(|index| self.leaves(format!("{name}[{index}]"), element, slots));
                }
            },
            Type::Struct(declared) => {
                for (field, ty) in &declared.fields {
                    self.leaves(
                        format!("{name}.{}", emitted_field_name(field, self.targets)),
                        ty,
                        slots,
                    );
                }
                return;
            }
            Type::AtomicCounter => unreachable!("GLSL allows no atomic counter in a struct"),
        };
        slots.push(Slot { name, kind });
    }
}
