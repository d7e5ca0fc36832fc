//! The limits on what one stage gives to the next.

use defshader_glsl::{Checked, Span, Stage, Variable};

use super::packing::vectors;
use super::{Limit, Tester, components};
use crate::diagnostic::{Code, Fault};
use crate::syntax::Limits;

/// Only outputs that are used count.
pub(super) fn check(
    tester: &mut Tester,
    raised: &Limits,
    [before, after]: [&Checked; 2],
    span: Span,
) {
    let (stage, layout, es) = (before.stage(), before.interface().layout, tester.target.is_es());
    let (who, builtins) = (&format!("the {stage} stage"), before.builtin_outputs());
    let builtins =
        named(&builtins, &["gl_PointSize", "gl_ClipDistance", "gl_CullDistance", "gl_BoundingBox"]);
    let declared = before.interface().outputs.iter().filter(|output| output.used);
    let (patch, outputs): (Vec<_>, Vec<_>) =
        declared.clone().chain(builtins).partition(|output| output.patch);
    let last = |all: &[&Variable]| {
        all.iter().rfind(|one| !one.name.starts_with("gl_")).map_or(span, |one| one.span)
    };

    // Position takes one vector of the 16 or 32.
    let few = es || stage == Stage::Vertex || after.stage() == Stage::Geometry;
    let limit = limit!(raised, varyings, if few { 15 } else { 31 }, "vectors for varyings");
    let mut fits = tester.sum(who, limit, [(vectors(&outputs, es), last(&outputs))]);
    if fits && es && after.stage() == Stage::Fragment {
        let builtins = after.builtin_inputs();
        let builtins = named(&builtins, &["gl_FragCoord", "gl_PointCoord", "gl_FrontFacing"]);
        let inputs: Vec<_> =
            after.interface().inputs.iter().filter(|input| input.used).chain(builtins).collect();
        let limit =
            Limit { common: 31, what: "vectors for its inputs, built-in ones included", ..limit };
        fits = tester.sum("the fragment stage", limit, [(vectors(&inputs, es), last(&inputs))]);
    }
    // Locations are printed only if every output has one.
    let is_placed = before.interface().outputs.iter().all(|output| output.location.is_some());
    if fits && is_placed && tester.target.is_at_least(410, 310) {
        let end = |output: &Variable| {
            Some((output.location?.saturating_add(output.ty.locations()), output.span))
        };
        let guaranteed = limit.guaranteed + u32::from(!es);
        let limit = Limit { common: 32, guaranteed, what: "locations for varyings", ..limit };
        tester.sum(who, limit, declared.filter_map(end).max_by_key(|&(end, _)| end));
    }

    let distances: Vec<_> = outputs
        .iter()
        .copied()
        .filter(|output| output.name.ends_with("Distance") && output.name.starts_with("gl_"))
        .collect();
    if let count @ 9.. = components(&distances) {
        let message =
            format!("{who} has {count} clip and cull distances, and drivers take only 8 together");
        tester.faults.push(Fault::new(Code::TargetLimit, span, message));
    }
    let limit = limit!(raised, patch_components, 120, "components for `patch` outputs");
    tester.sum(who, limit, [(components(&patch), last(&patch))]);
    let all = |vertices: u32| components(&outputs).saturating_add(4).saturating_mul(vertices);
    if let Some(vertices) = layout.patch_vertices {
        let limit = limit!(
            raised,
            tess_control_components,
            if es { 2048 } else { 4096 },
            "components for a whole patch"
        );
        tester.sum(who, limit, [(all(vertices).saturating_add(components(&patch)), span)]);
    }
    if let Some(vertices) = layout.max_vertices {
        let limit = limit!(raised, geometry_components, 1024, "components for all its vertices");
        if tester.sum(who, limit, [(all(vertices), span)]) {
            tester.sum(who, limit!(raised, geometry_vertices, 256, "vertices"), [(vertices, span)]);
        }
    }
}

fn named<'a>(all: &'a [Variable], names: &[&str]) -> impl Iterator<Item = &'a Variable> {
    all.iter().filter(|variable| names.contains(&variable.name.as_str()))
}
