//! A render state in, the Rust expression for it out.

use crate::names::type_name;
use crate::state::{BLEND_MODES, BlendPart, RenderState, Stencil, StencilFace};

pub(super) fn expression(state: &RenderState) -> String {
    let default = RenderState::new(&Default::default());
    if *state == default {
        return "ds::RenderState::DEFAULT".into();
    }
    let changed =
        fields(state).into_iter().zip(fields(&default)).filter(|(own, default)| own != default);
    let changed: String = changed.map(|(field, _)| format!("            {field},\n")).collect();
    format!("ds::RenderState {{\n{changed}            ..ds::RenderState::DEFAULT\n        }}")
}

fn fields(state: &RenderState) -> [String; 9] {
    let [factor, units] = state.polygon_offset;
    let depth_test = (state.depth_test != "none").then(|| word("Compare", state.depth_test));
    [
        format!("blend: {}", blend(state.blend)),
        format!("depth_test: {}", option(depth_test)),
        format!("depth_write: {}", state.depth_write),
        format!("cull: {}", word("Cull", state.cull)),
        format!("front_face: {}", word("Winding", state.front_face)),
        format!("stencil: {}", option(state.stencil.map(stencil))),
        format!("polygon_offset: ds::PolygonOffset {{ factor: {factor:?}, units: {units:?} }}"),
        format!("color_mask: {:?}", state.color_mask),
        format!("srgb_write: {}", state.srgb_write),
    ]
}

fn word(ty: &str, word: &str) -> String {
    format!("ds::{ty}::{}", type_name(word))
}

fn option(value: Option<String>) -> String {
    value.map_or("ds::Option::None".into(), |value| format!("ds::Option::Some({value})"))
}

fn blend(parts: [BlendPart; 2]) -> String {
    if let Some((name, _)) = BLEND_MODES.iter().find(|(_, known)| *known == parts) {
        return format!("ds::Blend::{}", name.to_uppercase());
    }
    let [color, alpha] = parts.map(|part| {
        let [source, destination] =
            [part.source, part.destination].map(|factor| word("Factor", factor));
        let equation = word("Equation", part.equation);
        format!(
            "ds::BlendPart {{ source: {source}, destination: {destination}, equation: {equation} }}"
        )
    });
    format!(
        "ds::Blend {{\n                color: {color},\n                alpha: {alpha},\n            }}"
    )
}

fn stencil(Stencil { front, back, reference, read_mask, write_mask }: Stencil) -> String {
    let [front, back] = [front, back].map(|StencilFace { compare, fail, depth_fail, pass }| {
        let [fail, depth_fail, pass] = [fail, depth_fail, pass].map(|action| word("StencilOp", action));
        let compare = word("Compare", compare);
        format!("ds::StencilFace {{ compare: {compare}, fail: {fail}, depth_fail: {depth_fail}, pass: {pass} }}")
    });
    let numbers =
        format!("reference: {reference}, read_mask: {read_mask}, write_mask: {write_mask}");
    let next = "\n                ";
    format!(
        "ds::Stencil {{{next}front: {front},{next}back: {back},{next}{numbers},\n            }}"
    )
}
