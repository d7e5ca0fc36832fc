//! Matches each input with an output of the stage before.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Report;
use crate::language::features;
use crate::language::words::Keyword;
use crate::tree::{Item, Keywords, LayoutKey, Module, Qualifiers, Storage, VariableId};
use crate::{Checked, Code, Type, Variable, closest};

/// How both ends of a varying are printed, so that every linker matches them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Connection {
    /// A name for both ends, where the author's differ. For a block, the block's name.
    pub name: Option<String>,
    /// The interpolation of both ends. For a block, each member's.
    pub sampling: Vec<Keywords>,
    pub invariant: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Connections {
    pub by_variable: FxHashMap<VariableId, Connection>,
    /// Blocks that get an instance name, because another stage gives them one.
    pub named_blocks: FxHashSet<VariableId>,
    /// Whether the author's locations are printed on the inputs, and on the outputs.
    pub located: [bool; 2],
}

/// One end of a varying.
#[derive(Clone, Copy)]
struct End<'a> {
    id: VariableId,
    public: &'a Variable,
    /// The location and component.
    slot: Option<(u32, u32)>,
}

fn ends(stage: &Checked, storage: Storage) -> Vec<End<'_>> {
    let (module, interface) = (&stage.module, stage.interface());
    let ids = module.items.iter().filter_map(|item| match *item {
        Item::Variable(id) if module.variables[id].storage == storage => Some(id),
        _ => None,
    });
    let end = |(id, public): (VariableId, _)| {
        let first_member =
            module.block_of(&module.variables[id]).map(|block| &block.fields[0].qualifiers.layout);
        let slot = first_member
            .into_iter()
            .chain([&module.variables[id].qualifiers.layout])
            .find_map(|layout| {
                Some((
                    layout.value(LayoutKey::Location)?,
                    layout.value(LayoutKey::Component).unwrap_or(0),
                ))
            });
        End { id, public, slot }
    };
    ids.zip(if storage == Storage::In { &interface.inputs } else { &interface.outputs })
        .map(end)
        .collect()
}

pub(super) fn connect(
    [before, after]: [&Checked; 2],
    [giving, taking]: [&mut Connections; 2],
    report: &mut Report,
) {
    let (outputs, mut inputs) = (ends(before, Storage::Out), ends(after, Storage::In));
    inputs.retain(|input| input.public.used);
    // Locations on members came with 440, and on ES blocks with 320.
    let plain = outputs.iter().chain(&inputs).all(|end| !end.public.block);
    let located = outputs.iter().chain(&inputs).all(|end| end.slot.is_some())
        && if plain {
            features::VARYING_LOCATION.in_core(after.version())
        } else {
            after.version().is_at_least(440, 320)
        };
    (giving.located[1], taking.located[0]) = (located, located);
    let by_slot: FxHashMap<_, _> =
        outputs.iter().filter_map(|end| Some(((end.slot?, end.public.patch), end))).collect();
    let by_name: FxHashMap<_, _> =
        outputs.iter().map(|end| ((&end.public.name, end.public.block), end)).collect();
    for input in &inputs {
        let Variable { name, span, ty, block, patch, .. } = input.public;
        let namesake = by_name
            .get(&(name, *block))
            .filter(|output| output.slot.is_none() || input.slot.is_none());
        let Some(output) = input.slot.and_then(|slot| by_slot.get(&(slot, *patch))).or(namesake)
        else {
            let at = input
                .slot
                .map_or(String::new(), |(location, _)| format!(" at location {location}"));
            let message = format!(
                "`{name}` is read, but the {} stage has no such output{at}",
                before.stage()
            );
            let meant = closest(name, outputs.iter().map(|end| &*end.public.name));
            report.add(Code::Link, *span, message).help =
                meant.map(|meant| format!("did you mean `{meant}`?"));
            continue;
        };
        let given = output.public;
        if !same_shape(&given.ty, ty, *block)
            || (given.patch, given.block) != (*patch, *block)
            || giving.by_variable.contains_key(&output.id)
        {
            let message = match () {
                () if given.patch != *patch => {
                    format!("`{name}` is `patch` in only one of its stages")
                }
                () if given.ty.to_string() == ty.to_string() => {
                    format!("`{name}` does not match the {} stage's output", before.stage())
                }
                () => format!(
                    "`{name}` is a `{ty}` here, but the {} stage gives a `{}`",
                    before.stage(),
                    given.ty
                ),
            };
            report.add(Code::Link, *span, message).label(given.span, "the output");
            continue;
        }
        // Before 430 the two ends must agree, so a qualifier at only the writing end is meant for both.
        let language = after.module.language;
        let reader_decides = !language.unversioned && language.written_in.is_at_least(430, 0);
        let agreed = |(written, read)| {
            if read == Keywords::NONE && !reader_decides { written } else { read }
        };
        let ends = sampling(before, output.id).into_iter().zip(sampling(after, input.id));
        let crowded =
            [before, after].iter().any(|stage| would_collide(&stage.module, input.public));
        let connection = Connection {
            name: (crowded || (given.name != *name && (!located || *block)))
                .then(|| format!("{name}_from_{}", before.stage().extension())),
            sampling: ends.map(agreed).collect(),
            invariant: before.module.variables[output.id].has(Keyword::Invariant),
        };
        giving.by_variable.insert(output.id, connection.clone());
        taking.by_variable.insert(input.id, connection);
    }
}

/// Whether a stage has a name that a block's members would get if the printer took it apart.
fn would_collide(module: &Module, varying: &Variable) -> bool {
    let (Type::Struct(block), true) = (&varying.ty, varying.block) else { return false };
    block
        .fields
        .iter()
        .any(|(member, _)| module.names.contains(&format!("{}_{member}", block.name)))
}

/// How a varying is interpolated, or each member of a block.
fn sampling(stage: &Checked, id: VariableId) -> Vec<Keywords> {
    let variable = &stage.module.variables[id];
    let of = |qualifiers: &Qualifiers| qualifiers.keywords.and(Keywords::SAMPLING);
    match stage.module.block_of(variable) {
        Some(block) => block.fields.iter().map(|field| of(&field.qualifiers)).collect(),
        None => vec![of(&variable.qualifiers)],
    }
}

/// Warns of outputs that are read but never written, and gives those that are not even read.
pub(super) fn unwritten(
    stage: &Checked,
    connections: &Connections,
    report: &mut Report,
) -> Vec<Variable> {
    let mut outputs = ends(stage, Storage::Out);
    outputs.retain(|end| !(end.public.used && stage.module.variables[end.id].written));
    let (read, idle): (Vec<End>, _) =
        outputs.into_iter().partition(|end| connections.by_variable.contains_key(&end.id));
    report.list.extend(read.iter().map(|end| end.public.never_written()));
    idle.iter().map(|end| end.public.clone()).collect()
}

/// Whether two types match. Blocks that meet by location may have different names.
fn same_shape(a: &Type, b: &Type, block: bool) -> bool {
    match (a, b) {
        (Type::Array(a, n), Type::Array(b, m)) if block => n == m && same_shape(a, b, block),
        (Type::Struct(a), Type::Struct(b)) if block => a.fields == b.fields,
        _ => a == b,
    }
}
