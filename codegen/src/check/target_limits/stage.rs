//! The limits on one stage.

use defshader_glsl::{Checked, OpaqueKind, Span, Stage, Type, Variable, Version};

use super::{Limit, Tester, images, scalars, total, used_blocks, used_uniforms};
use crate::diagnostic::{Code, Fault};
use crate::model::element_count;
use crate::syntax::Limits;

pub(super) fn check(tester: &mut Tester, raised: &Limits, checked: &Checked, span: Span) {
    let (stage, target, interface) = (checked.stage(), tester.target, checked.interface());
    let (who, es) = (&format!("the {stage} stage"), target.is_es());
    let uniforms = |amount| used_uniforms(interface, amount);
    let blocks = |storage| used_blocks(interface, storage);
    let samplers =
        uniforms(|ty| matches!(ty, Type::Opaque(o) if o.kind != OpaqueKind::Image).into());
    tester.sum(who, limit!(raised, texture_units, 16, "texture units"), samplers);
    tester.sum(
        who,
        limit!(raised, blocks, if target.is_at_least(430, 0) { 14 } else { 12 }, "uniform blocks"),
        blocks(false),
    );

    let counters = uniforms(|ty| (*ty == Type::AtomicCounter).into());
    // Only compute stages, and later fragment stages, are sure to have any of these.
    if stage == Stage::Compute || (stage == Stage::Fragment && target.is_at_least(330, 320)) {
        tester.sum(who, limit!(raised, counters, 8, "atomic counters"), counters);
    } else {
        let optional = |limit| Limit { common: 8, ..limit };
        tester.sum(who, optional(limit!(raised, buffers, 0, "storage buffers")), blocks(true));
        tester.sum(who, optional(limit!(raised, images, 0, "images")), uniforms(images));
        tester.sum(who, optional(limit!(raised, counters, 0, "atomic counters")), counters);
    }

    let outputs = &interface.outputs;
    let is_further =
        |output: &&Variable| output.location > Some(0) || element_count(&output.ty) > 1;
    if outputs.iter().any(|output| output.index == Some(1))
        && let Some(further) = outputs.iter().find(is_further)
    {
        let message = "beside an output with `index = 1`, drivers take only one colour attachment";
        tester.faults.push(Fault::new(Code::TargetLimit, further.span, message));
    }

    let components = match stage {
        Stage::Fragment if es && target.number() == 300 => 896,
        Stage::Compute | Stage::Geometry
            if !target.is_at_least(450, 310) && target != Version::V330 =>
        {
            512
        }
        _ => 1024,
    };
    let components = Limit {
        common: u32::MAX,
        ..limit!(raised, uniform_components, components, "uniform components")
    };
    // Drivers give each array element and matrix column a whole vector.
    let needs = |u: &Variable| match &u.ty {
        ty @ Type::Numeric(n) if !n.is_matrix() => scalars(ty),
        ty => total(ty, |leaf| match leaf {
            Type::Numeric(n) => {
                u32::from(n.columns) * (scalars(leaf) / u32::from(n.columns)).next_multiple_of(4)
            }
            _ => 0,
        }),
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
}
