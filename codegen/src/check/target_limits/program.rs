//! The limits on a program's stages together.

use defshader_glsl::{Checked, OpaqueKind, Stage};

use super::{Limit, Tester, images, used_blocks, used_uniforms};
use crate::check::{Bindings, Resource, ResourceKind, SlotKind};
use crate::model::{ShaderDefinition, element_count};
use crate::syntax::Limits;

pub(super) fn check(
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

    let end = |output: &crate::check::Output| {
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
    let blocks = by_version(36, if target.is_at_least(430, 0) { 70 } else { 60 }, 24, 24, 60);
    let blocks = limit!(raised, combined_blocks, blocks, "uniform blocks");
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
                    if target.is_at_least(450, 310) { 1 << 27 } else { 1 << 24 },
                    "bytes"
                );
                tester.sum(
                    &format!("the buffer `{}`", block.name),
                    Limit { common: 1 << 27, ..size },
                    [(block.size, block.span)],
                );
            }
            (_, Some(&SlotKind::Counters(binding, size))) => {
                let bytes = limit!(
                    raised,
                    counter_buffer_size,
                    32,
                    "bytes for the atomic counters of a binding"
                );
                tester.sum(who, Limit { common: 16384, ..bytes }, [(size, resource.span())]);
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

/// Everything that a program can write to shares one limit.
pub(super) fn check_output_resources(tester: &mut Tester, raised: &Limits, stages: &[&Checked]) {
    let mut uses = Vec::new();
    for (stage, interface) in stages.iter().map(|stage| (stage.stage(), stage.interface())) {
        uses.extend(used_blocks(interface, true).chain(used_uniforms(interface, images)));
        if stage == Stage::Fragment && uses.iter().any(|&(count, _)| count > 0) {
            let outputs = interface.outputs.iter().filter(|output| output.used);
            uses.extend(outputs.map(|output| (element_count(&output.ty), output.span)));
        }
    }
    let guaranteed = if tester.target.is_es() { 4 } else { 8 };
    let limit = limit!(
        raised,
        output_resources,
        guaranteed,
        "buffers, images and fragment outputs together"
    );
    tester.sum("the shader", Limit { common: 16, ..limit }, uses);
}
