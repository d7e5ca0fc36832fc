//! One checked program in; what it needs beyond its target's guarantees out.
//!
//! The figures are the minimum values in the implementation-dependent state tables of the OpenGL
//! and OpenGL ES specifications.

use defshader_glsl::{Checked, OpaqueKind, Scalar, Span, Stage, Type, Variable, Version};

use super::{Bindings, Resource, ResourceKind, SlotKind};
use crate::diagnostic::{Code, Fault};
use crate::model::{ShaderDefinition, element_count};
use crate::syntax::Limits;

/// A [`Limit`] that the key of this name raises.
macro_rules! limit {
    ($raised:expr, $key:ident, $guaranteed:expr, $what:expr) => {
        Limit {
            key: stringify!($key),
            raised: $raised.$key,
            guaranteed: $guaranteed,
            what: $what,
            common: 0,
        }
    };
}

#[derive(Clone, Copy)]
struct Limit {
    key: &'static str,
    raised: Option<u32>,
    guaranteed: u32,
    what: &'static str,
    /// Up to this much, which most drivers have, it is a warning.
    common: u32,
}

struct Tester {
    target: Version,
    faults: Vec<Fault>,
}

impl Tester {
    /// `uses` are amounts that add up. The fault goes where the sum passes the limit.
    fn sum(&mut self, who: &str, limit: Limit, uses: impl IntoIterator<Item = (u32, Span)>) {
        let allowed = limit.raised.unwrap_or(0).max(limit.guaranteed);
        let (mut needed, mut place) = (0_u32, None);
        for (amount, span) in uses {
            needed = needed.saturating_add(amount);
            place = place.or((needed > allowed).then_some(span));
        }
        let Some(span) = place else { return };
        let Limit { key, what, guaranteed, .. } = limit;
        let what = if needed == 1 { what.trim_end_matches('s') } else { what };
        let mut message = format!(
            "{who} needs {needed} {what}, but {} guarantees only {guaranteed}",
            self.target
        );
        if allowed > guaranteed {
            message += &format!(", and `limits.{key}` is {allowed}");
        }
        let code = if needed <= limit.common { Code::CommonLimit } else { Code::TargetLimit };
        let mut fault = Fault::new(code, span, message);
        fault.help(format!("if your drivers have more, set `{key} = {needed}` under `[limits]`"));
        self.faults.push(fault);
    }
}

pub(super) fn check(
    raised: &Limits,
    shader: &ShaderDefinition,
    bindings: &Bindings,
    stages: &[&Checked],
) -> Vec<Fault> {
    let mut tester = Tester { target: stages[0].version(), faults: Vec::new() };
    for (stage, definition) in stages.iter().zip(&shader.stages) {
        check_stage(&mut tester, raised, stage, definition.span);
    }
    // A stage that has too many makes the program have too many.
    if !tester.faults.iter().any(Fault::is_error) {
        check_program(&mut tester, raised, shader, bindings);
    }
    tester.faults
}

fn check_program(
    tester: &mut Tester,
    raised: &Limits,
    shader: &ShaderDefinition,
    bindings: &Bindings,
) {
    let (who, target, es) = ("the shader", tester.target, tester.target.is_es());
    let list_span = |per_instance| {
        let list = if per_instance { &shader.instances } else { &shader.vertices };
        list.as_ref().map_or(shader.name.span, |list| list.flat.span)
    };
    let inputs =
        bindings.inputs.iter().map(|input| (input.ty.locations(), list_span(input.per_instance)));
    tester.sum(who, limit!(raised, attributes, 16, "locations for attributes"), inputs);

    let end = |output: &super::Output| {
        (output.location.saturating_add(element_count(&output.ty)), output.span)
    };
    let attachments = limit!(raised, attachments, if es { 4 } else { 8 }, "colour attachments");
    tester.sum(who, attachments, bindings.outputs.iter().map(end).max_by_key(|&(end, _)| end));

    let slots = |wanted: fn(&SlotKind) -> bool| {
        let count = move |resource: &Resource| {
            resource.slots.iter().filter(|slot| wanted(&slot.kind)).count() as u32
        };
        bindings.resources.iter().map(move |resource| (count(resource), resource.span()))
    };
    let by_version = |desktop_330, desktop, es_300, es_310, es_320| match (es, target.number()) {
        (false, 330) => desktop_330,
        (false, _) => desktop,
        (true, 300) => es_300,
        (true, 310) => es_310,
        (true, _) => es_320,
    };
    let units =
        limit!(raised, combined_texture_units, by_version(48, 80, 32, 48, 96), "texture units");
    let units = Limit { raised: units.raised.max(raised.texture_units), ..units };
    tester.sum(
        who,
        units,
        slots(|kind| matches!(kind, SlotKind::Opaque(o, _) if o.kind != OpaqueKind::Image)),
    );
    let blocks = limit!(raised, combined_blocks, by_version(36, 60, 24, 24, 60), "uniform blocks");
    let blocks = Limit { raised: blocks.raised.max(raised.blocks), ..blocks };
    tester.sum(who, blocks, slots(|kind| matches!(kind, SlotKind::Block(_))));
    let few = if es { 4 } else { 8 };
    tester.sum(
        who,
        limit!(raised, buffers, few, "storage buffers"),
        slots(|kind| matches!(kind, SlotKind::Buffer(_))),
    );
    let images =
        slots(|kind| matches!(kind, SlotKind::Opaque(o, _) if o.kind == OpaqueKind::Image));
    tester.sum(who, limit!(raised, images, few, "images"), images);

    for resource in &bindings.resources {
        match (&resource.kind, resource.slots.first().map(|slot| &slot.kind)) {
            (ResourceKind::Block(block), _) if !block.storage => {
                let size = limit!(raised, block_size, 16384, "bytes");
                tester.sum(
                    &format!("the block `{}`", block.name),
                    size,
                    [(block.size, block.span)],
                );
            }
            (ResourceKind::Block(block), _) => {
                let size = limit!(
                    raised,
                    buffer_size,
                    if target.has(450, 310) { 1 << 27 } else { 1 << 24 },
                    "bytes"
                );
                tester.sum(
                    &format!("the buffer `{}`", block.name),
                    Limit { common: 1 << 27, ..size },
                    [(block.size, block.span)],
                );
            }
            (_, Some(&SlotKind::Counters(binding, _))) => {
                let limit = Limit {
                    common: 8,
                    ..limit!(raised, counter_buffers, 1, "bindings for atomic counters")
                };
                tester.sum(who, limit, [(binding.saturating_add(1), resource.span())]);
            }
            _ => {}
        }
    }
}

fn check_stage(tester: &mut Tester, raised: &Limits, checked: &Checked, span: Span) {
    let (stage, target, interface) = (checked.stage(), tester.target, checked.interface());
    let (who, es) = (&format!("the {stage} stage"), target.is_es());
    let uniforms = |amount: fn(&Type) -> u32| {
        interface.uniforms.iter().filter(|u| u.used).map(move |u| (total(&u.ty, amount), u.span))
    };
    let blocks = |storage: bool| {
        let used =
            interface.blocks.iter().filter(move |block| block.used && block.storage == storage);
        used.map(|block| (block.count.unwrap_or(1), block.span))
    };
    let samplers =
        uniforms(|ty| matches!(ty, Type::Opaque(o) if o.kind != OpaqueKind::Image).into());
    tester.sum(who, limit!(raised, texture_units, 16, "texture units"), samplers);
    tester.sum(
        who,
        limit!(raised, blocks, if target.has(430, 0) { 14 } else { 12 }, "uniform blocks"),
        blocks(false),
    );

    let counters = uniforms(|ty| (*ty == Type::AtomicCounter).into());
    // Only compute stages, and later fragment stages, are sure to have any of these.
    if stage == Stage::Compute || (stage == Stage::Fragment && target.has(330, 320)) {
        tester.sum(who, limit!(raised, counters, 8, "atomic counters"), counters);
    } else {
        let optional = |limit| Limit { common: 8, ..limit };
        tester.sum(who, optional(limit!(raised, buffers, 0, "storage buffers")), blocks(true));
        let images =
            uniforms(|ty| matches!(ty, Type::Opaque(o) if o.kind == OpaqueKind::Image).into());
        tester.sum(who, optional(limit!(raised, images, 0, "images")), images);
        tester.sum(who, optional(limit!(raised, counters, 0, "atomic counters")), counters);
    }

    let components = match stage {
        Stage::Fragment if es && target.number() < 320 => 896,
        Stage::Compute | Stage::Geometry if !target.has(450, 320) && target != Version::V330 => 512,
        _ => 1024,
    };
    let components = Limit {
        common: u32::MAX,
        ..limit!(raised, uniform_components, components, "uniform components")
    };
    // Drivers give each array element and matrix column a whole vector.
    let needs = |u: &Variable| match &u.ty {
        Type::Numeric(n) if !n.is_matrix() => n.components(),
        ty => total(
            ty,
            |leaf| if matches!(leaf, Type::Numeric(_)) { leaf.locations() * 4 } else { 0 },
        ),
    };
    tester.sum(
        who,
        components,
        interface.uniforms.iter().filter(|u| u.used).map(|u| (needs(u), u.span)),
    );

    if let Some(size) = interface.layout.workgroup {
        let limit = Limit {
            common: 1024,
            ..limit!(
                raised,
                workgroup_invocations,
                if es { 128 } else { 1024 },
                "invocations in a work group"
            )
        };
        tester.sum(who, limit, [(size.into_iter().fold(1, u32::saturating_mul), span)]);
        let limit = limit!(
            raised,
            shared_memory,
            if es { 16384 } else { 32768 },
            "bytes of `shared` memory"
        );
        tester.sum(who, limit, [(interface.layout.shared_bytes, span)]);
    }
    if stage < Stage::Fragment {
        // Position takes one vector of the 16 or 32.
        let vectors = if stage == Stage::Vertex || es { 15 } else { 31 };
        let limit = limit!(raised, varyings, vectors, "vectors for varyings");
        tester.sum(who, limit, varying_vectors(&interface.outputs, es));
        let patch = interface.outputs.iter().filter(|output| output.patch);
        let limit = limit!(raised, patch_components, 120, "components for `patch` outputs");
        tester.sum(who, limit, patch.map(|output| (total(&output.ty, scalars), output.span)));
    }
    if let Some(vertices) = interface.layout.max_vertices {
        let each = interface
            .outputs
            .iter()
            .fold(4, |sum: u32, v| sum.saturating_add(total(&v.ty, scalars)));
        let limit = limit!(raised, geometry_components, 1024, "components for all its vertices");
        tester.sum(who, limit, [(each.saturating_mul(vertices), span)]);
    }
}

/// How many more four-component vectors each output takes. Desktop drivers pack components
/// tightly. ES packs into rows of four, where a `vec3` leaves room only for a scalar.
fn varying_vectors(outputs: &[Variable], es: bool) -> impl Iterator<Item = (u32, Span)> {
    let (mut components, mut half_rows, mut vectors) = (0_u32, 0_u32, 0);
    outputs.iter().filter(|output| !output.patch).map(move |output| {
        components = components.saturating_add(total(&output.ty, scalars));
        half_rows = half_rows.saturating_add(total(&output.ty, |leaf| match leaf {
            Type::Numeric(n) if n.is_matrix() => 2 * u32::from(n.columns.max(n.rows)),
            Type::Numeric(n) => u32::from(n.rows - 1).min(2),
            _ => 0,
        }));
        let now = components.div_ceil(4).max(if es { half_rows.div_ceil(2) } else { 0 });
        (now - std::mem::replace(&mut vectors, now), output.span)
    })
}

fn scalars(leaf: &Type) -> u32 {
    let Type::Numeric(n) = leaf else { return 0 };
    n.components() * if n.scalar == Scalar::Double { 2 } else { 1 }
}

/// The sum of `amount` over every leaf of the type, saturating.
fn total(ty: &Type, amount: fn(&Type) -> u32) -> u32 {
    let each = match ty.element() {
        Type::Struct(s) => {
            s.fields.iter().fold(0, |sum: u32, (_, field)| sum.saturating_add(total(field, amount)))
        }
        leaf => amount(leaf),
    };
    each.saturating_mul(element_count(ty))
}
