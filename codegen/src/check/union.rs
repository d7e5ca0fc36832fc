//! The interfaces of a shader's variants and targets in, the one that Rust sees out.

use std::collections::HashMap;

use defshader_glsl::{Block, Interface, Span, Type, Variable};

use crate::diagnostic::{Code, Faults};
use crate::model::element_count;

/// Whatever two of the interfaces both declare must agree.
pub(super) fn of<'a>(
    all: impl Iterator<Item = &'a Interface>,
    shader: Span,
    faults: &mut Faults,
) -> Option<Interface> {
    let mut all = all.cloned().map(number_outputs);
    let mut union = all.next()?;
    all.try_for_each(|next| merge(&mut union, &next, shader, faults))?;
    Some(union)
}

/// The author's locations name attachments, so they are kept. The others fill the gaps in order.
fn number_outputs(mut interface: Interface) -> Interface {
    let locations = |first: u32, ty: &Type| first..first.saturating_add(element_count(ty));
    let placed =
        interface.outputs.iter().filter_map(|output| Some(locations(output.location?, &output.ty)));
    let (taken, mut next): (Vec<_>, _) = (placed.collect(), 0);
    for output in interface.outputs.iter_mut().filter(|output| output.location.is_none()) {
        let mut own = locations(next, &output.ty);
        while let Some(clash) =
            taken.iter().find(|other| other.start < own.end && own.start < other.end)
        {
            own = locations(clash.end, &output.ty);
        }
        (output.location, next) = (Some(own.start), own.end);
    }
    interface
}

fn merge(union: &mut Interface, next: &Interface, shader: Span, faults: &mut Faults) -> Option<()> {
    let (errors, mut differs) = (faults.errors, |kind: &str, name: &str, span: Span| {
        let message = format!("the {kind} `{name}` differs between variants or targets");
        let help = if kind == "output" { ", so an output keeps its type and location" } else { "" };
        faults
            .add(Code::Interface, span, message)
            .help(format!("all variants share one Rust interface{help}"));
    });
    if union.layout.workgroup != next.layout.workgroup {
        differs("layout", "workgroup", shader);
    }
    if union.layout.input_vertices != next.layout.input_vertices {
        differs("layout", "input", shader);
    }
    union
        .idle_varyings
        .retain(|idle| next.idle_varyings.iter().any(|other| other.name == idle.name));
    let lists = [
        ("input", &mut union.inputs, &next.inputs),
        ("output", &mut union.outputs, &next.outputs),
        ("uniform", &mut union.uniforms, &next.uniforms),
    ];
    for (kind, known, more) in lists {
        let join = |known: &mut Variable, new: &Variable| {
            known.used |= new.used;
            match (&known.ty, &new.ty) {
                // A shorter array is the start of a longer one.
                (Type::Array(a, old), Type::Array(b, length)) if a == b && kind == "uniform" => {
                    if length > old {
                        *known = Variable { used: known.used, ..new.clone() };
                    }
                }
                (a, b)
                    if a == b
                        && known.format == new.format
                        && (kind != "output" || known.location == new.location) => {}
                _ => differs(kind, &new.name, new.span),
            }
        };
        merge_by_name(known, more, |variable| &variable.name, join);
    }
    let join = |known: &mut Block, new: &Block| {
        known.used |= new.used;
        if (known.storage, known.count, &known.members) != (new.storage, new.count, &new.members) {
            differs("block", &new.name, new.span);
        }
    };
    merge_by_name(&mut union.blocks, &next.blocks, |block| &block.name, join);
    (faults.errors == errors).then_some(())
}

fn merge_by_name<T: Clone>(
    known: &mut Vec<T>,
    more: &[T],
    name: impl Fn(&T) -> &String,
    mut join: impl FnMut(&mut T, &T),
) {
    let places: HashMap<&String, usize> = known.iter().map(&name).zip(0..).collect();
    let places: Vec<Option<usize>> =
        more.iter().map(|new| places.get(name(new)).copied()).collect();
    for (new, place) in more.iter().zip(places) {
        match place {
            Some(place) => join(&mut known[place], new),
            None => known.push(new.clone()),
        }
    }
}
