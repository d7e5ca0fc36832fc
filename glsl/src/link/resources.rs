//! Merges the uniforms and blocks of all stages, which must agree where their names do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Connections;
use crate::diagnostic::Report;
use crate::language::names::Symbol;
use crate::tree::{Module, Variable, VariableId};
use crate::{Checked, Code, Interface, Span};

pub(super) fn merge(stages: &[&Checked], report: &mut Report) -> Interface {
    let mut all = Interface::default();
    let (mut uniforms, mut blocks) = (FxHashMap::default(), FxHashMap::default());
    let mut disagree = |span, earlier, message: String| {
        report.add(Code::Link, span, message).label(earlier, "the other declaration");
    };
    for stage in stages {
        for new in &stage.interface().uniforms {
            let index = *uniforms.entry(&new.name).or_insert(all.uniforms.len());
            let Some(old) = all.uniforms.get_mut(index) else {
                all.uniforms.push(new.clone());
                continue;
            };
            let name = &new.name;
            if old.ty != new.ty {
                let fields = if old.ty.to_string() == new.ty.to_string() {
                    " with other fields"
                } else {
                    ""
                };
                disagree(
                    new.span,
                    old.span,
                    format!(
                        "`{name}` is a `{}` here, but a `{}`{fields} in an earlier stage",
                        new.ty, old.ty
                    ),
                );
            } else if (old.format, old.counter) != (new.format, new.counter) {
                disagree(
                    new.span,
                    old.span,
                    format!("`{name}` has another layout in an earlier stage"),
                );
            } else if old.initial.is_some() && new.initial.is_some() && old.initial != new.initial {
                disagree(
                    new.span,
                    old.span,
                    format!("`{name}` has another initialiser in an earlier stage"),
                );
            }
            old.used |= new.used;
            old.read_only &= new.read_only;
            old.write_only &= new.write_only;
            old.initial = old.initial.take().or_else(|| new.initial.clone());
        }
        for new in &stage.interface().blocks {
            let index = *blocks.entry(&new.name).or_insert(all.blocks.len());
            match all.blocks.get_mut(index) {
                None => all.blocks.push(new.clone()),
                Some(old)
                    if (old.storage, old.count, &old.members)
                        != (new.storage, new.count, &new.members) =>
                {
                    disagree(
                        new.span,
                        old.span,
                        format!("the block `{}` differs from that of an earlier stage", new.name),
                    );
                }
                Some(old) => old.used |= new.used,
            }
        }
    }
    check_owners(stages, disagree);
    all
}

fn used_resources(module: &Module) -> impl Iterator<Item = (VariableId, &Variable)> {
    module.variables.iter().filter(|(_, variable)| variable.storage.is_resource() && variable.used)
}

/// A name must be a plain uniform in every stage, or a member of the same block in every stage.
fn check_owners(stages: &[&Checked], mut disagree: impl FnMut(Span, Span, String)) {
    let mut owners = FxHashMap::default();
    for module in stages.iter().map(|stage| &stage.module) {
        for (_, variable) in used_resources(module) {
            let block = module.block_of(variable);
            let owner = block.map(|block| &module.names[block.name]);
            let names: Vec<(Symbol, Span)> = match block {
                None => vec![(variable.name, variable.span)],
                Some(_) if variable.name != Symbol::EMPTY => Vec::new(),
                Some(block) => block.fields.iter().map(|field| (field.name, field.span)).collect(),
            };
            for (name, span) in names {
                let name = &module.names[name];
                let &mut (first_owner, earlier) = owners.entry(name).or_insert((owner, span));
                if first_owner != owner {
                    disagree(
                        span,
                        earlier,
                        format!("`{name}` belongs to different blocks in two stages"),
                    );
                }
            }
        }
    }
}

/// A block must have an instance name in every stage or in none.
pub(super) fn agree_on_instances(stages: &[&Checked], connections: &mut [Connections]) {
    let blocks = |index: usize| {
        let module = &stages[index].module;
        used_resources(module).filter_map(|(id, variable)| {
            Some((
                id,
                &module.names[module.block_of(variable)?.name],
                variable.name != Symbol::EMPTY,
            ))
        })
    };
    let named: FxHashSet<&str> = (0..stages.len())
        .flat_map(blocks)
        .filter_map(|(_, block, is_named)| is_named.then_some(block))
        .collect();
    for (index, connections) in connections.iter_mut().enumerate() {
        let lacking =
            blocks(index).filter(|(_, block, is_named)| !is_named && named.contains(block));
        connections.named_blocks.extend(lacking.map(|(id, ..)| id));
    }
}
