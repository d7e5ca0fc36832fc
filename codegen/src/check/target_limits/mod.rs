//! One checked program in; what it needs beyond its target's guarantees out.
//!
//! The figures are the minimum values in the implementation-dependent state tables of the OpenGL
//! and OpenGL ES specifications.

use defshader_glsl::{Checked, Interface, OpaqueKind, Scalar, Span, Type, Variable, Version};

use super::Bindings;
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

// After the macro, which they use.
mod packing;
mod program;
mod stage;
mod varyings;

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
    /// Gives whether it stays within it.
    fn sum(
        &mut self,
        who: &str,
        limit: Limit,
        uses: impl IntoIterator<Item = (u32, Span)>,
    ) -> bool {
        let allowed = limit.raised.unwrap_or(0).max(limit.guaranteed);
        let (mut needed, mut place) = (0_u32, None);
        for (amount, span) in uses {
            needed = needed.saturating_add(amount);
            place = place.or((needed > allowed).then_some(span));
        }
        let Some(span) = place else { return true };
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
        false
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
        stage::check(&mut tester, raised, stage, definition.span);
    }
    for (pair, definition) in stages.windows(2).zip(&shader.stages) {
        varyings::check(&mut tester, raised, [pair[0], pair[1]], definition.span);
    }
    // A stage that has too many makes the program have too many.
    if !tester.faults.iter().any(Fault::is_error) {
        program::check(&mut tester, raised, shader, bindings);
    }
    if !tester.faults.iter().any(Fault::is_error) {
        program::check_output_resources(&mut tester, raised, stages);
    }
    tester.faults
}

/// The storage buffers, or else the uniform blocks, that a stage uses.
fn used_blocks(interface: &Interface, storage: bool) -> impl Iterator<Item = (u32, Span)> {
    let used = interface.blocks.iter().filter(move |block| block.used && block.storage == storage);
    used.map(|block| (block.count.unwrap_or(1), block.span))
}

/// The [`total`] of each uniform that a stage uses.
fn used_uniforms(
    interface: &Interface,
    amount: fn(&Type) -> u32,
) -> impl Iterator<Item = (u32, Span)> {
    let used = interface.uniforms.iter().filter(|uniform| uniform.used);
    used.map(move |uniform| (total(&uniform.ty, amount), uniform.span))
}

fn components(variables: &[&Variable]) -> u32 {
    variables.iter().map(|variable| total(&variable.ty, scalars)).fold(0, u32::saturating_add)
}

fn images(leaf: &Type) -> u32 {
    matches!(leaf, Type::Opaque(opaque) if opaque.kind == OpaqueKind::Image).into()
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
