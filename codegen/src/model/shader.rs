//! Shader tables in, [`ShaderDefinition`]s out: stages, classes, resources, variants and targets.

use std::collections::{HashMap, HashSet};

use defshader_glsl::{Span, Stage, Version};

use super::types::Role;
use super::{
    BlockDefinition, Class, ClassKind, Declaration, Options, Resolver, StageDefinition, all,
    distinct_in_rust,
};
use crate::diagnostic::{Code, Faults};
use crate::names;
use crate::syntax::{Name, Names, Shader, StageTable, State, stage_key};

#[derive(Clone, Debug)]
pub(crate) struct ShaderDefinition {
    pub name: Name,
    pub targets: Vec<Version>,
    /// In pipeline order.
    pub stages: Vec<StageDefinition>,
    pub vertices: Option<ClassList>,
    pub instances: Option<ClassList>,
    /// An input's name in GLSL, and its attribute's.
    pub inputs: Vec<(Name, Name)>,
    pub uniforms: Vec<Declaration>,
    /// Places in [`Definitions::blocks`](super::Definitions), and where the shader names each.
    pub blocks: Vec<(usize, Span)>,
    pub options: Options,
    pub state: State,
    pub pass: Option<String>,
    pub globals: Vec<Name>,
    /// The uniforms and blocks that it has only through `extends`, and so need not use.
    pub inherited: HashSet<String>,
    /// The shaders that it takes stages from.
    pub lenders: Vec<(Stage, Name)>,
}

/// A shader's `vertices` or `instances`.
#[derive(Clone, Debug)]
pub(crate) struct ClassList {
    /// Places in [`Definitions::classes`](super::Definitions).
    pub classes: Vec<usize>,
    /// All of them as one.
    pub flat: Class,
}

impl ClassList {
    pub fn flatten(
        classes: &[usize],
        all: &[Class],
        span: Span,
        faults: &mut Faults,
    ) -> Option<Class> {
        let names: Vec<&str> = classes.iter().map(|&id| all[id].name.as_str()).collect();
        let mut flat = Class::new(names.join("+"), ClassKind::List(classes.to_vec()), span);
        classes.iter().try_for_each(|&id| flat.take(&all[id], span, faults))?;
        flat.check_rust_names(faults)?;
        Some(flat)
    }
}

impl Resolver<'_> {
    pub(super) fn all_shaders(
        &mut self,
        classes: &[Class],
        blocks: &[BlockDefinition],
    ) -> Vec<ShaderDefinition> {
        let (mut bases, mut file_names) = (HashSet::new(), HashMap::new());
        for &(name, shader) in &self.shaders.list {
            let parents = shader.extends.iter().flat_map(|parents| &parents.value.0);
            let reused =
                Stage::ALL.into_iter().filter_map(|stage| shader.stage(stage)?.from.as_ref());
            bases.extend(parents.chain(reused).map(|base| base.value.as_str()));

            let first: &Name = file_names.entry(name.value.to_ascii_lowercase()).or_insert(name);
            if names::type_name(&first.value) != names::type_name(&name.value) {
                let (first, second) = (&first.value, &name.value);
                let message =
                    format!("`{first}` and `{second}` would share files on Windows and macOS");
                self.faults.add(Code::Name, name.span, message);
            }
        }
        let count = self.shaders.list.len();
        let resolve = |index: usize| {
            let is_base = bases.contains(self.shaders.list[index].0.value.as_str());
            self.shader(index, is_base, classes, blocks)
        };
        (0..count).filter_map(resolve).collect()
    }

    fn shader(
        &mut self,
        index: usize,
        is_base: bool,
        classes: &[Class],
        blocks: &[BlockDefinition],
    ) -> Option<ShaderDefinition> {
        let name = self.shaders.list[index].0;
        let named = self.plain_name(name).and_then(|()| self.file_name(name));
        let written = self.inherited(index)?;
        let tables = all(Stage::ALL.into_iter().map(|stage| {
            Some(self.inherited_stage(&mut vec![index], stage)?.map(|table| (stage, table)))
        }));
        let tables: Option<Vec<_>> = tables.map(|tables| tables.into_iter().flatten().collect());
        let vertices = self.class_list(written.vertices.as_ref(), classes);
        let instances = self.class_list(written.instances.as_ref(), classes);
        let uniforms = self.declarations(&written.uniforms, Role::Uniform);
        let used_blocks = self.block_list(&written);
        let options = (!written.broken).then(|| self.options(name, &written)).flatten();
        let pass = written.pass.as_ref().map_or(Some(()), |pass| self.plain_name(pass));

        let tables = tables?;
        let has = |wanted| {
            tables
                .iter()
                .any(|(stage, t)| *stage == wanted && (t.main.is_some() || t.file.is_some()))
        };
        if is_base && !has(Stage::Compute) && !(has(Stage::Vertex) && has(Stage::Fragment)) {
            return None;
        }
        let stages = all(tables.iter().map(|(stage, table)| self.stage(*stage, table)))?;
        named.and(pass).filter(|()| !written.broken)?;
        let own = self.shaders.list[index].1;
        let keeps_inputs =
            stages.first().is_some_and(StageDefinition::is_complete) || !own.inputs.0.is_empty();
        let lender = |stage| Some((stage, own.stage(stage)?.from.clone()?));
        let shader = ShaderDefinition {
            inherited: inherited_names(own, &written, &tables),
            lenders: Stage::ALL.into_iter().filter_map(lender).collect(),
            name: name.clone(),
            targets: self.targets(&written, &stages)?,
            stages,
            vertices: vertices?,
            instances: instances?,
            inputs: if keeps_inputs { written.inputs.0.clone() } else { Vec::new() },
            uniforms: uniforms?,
            blocks: used_blocks?,
            options: options?,
            state: written.state.clone(),
            pass: written.pass.as_ref().map(|pass| pass.value.clone()),
            globals: written.globals.0.clone(),
        };
        self.check_stages(&shader, &written)?;
        self.check_classes(&shader)?;
        self.check_names(&shader, blocks)?;
        Some(shader)
    }

    fn class_list(
        &mut self,
        written: Option<&Names>,
        classes: &[Class],
    ) -> Option<Option<ClassList>> {
        let Some(written) = written else { return Some(None) };
        let mut ids = all(written.value.iter().map(|name| {
            let index = self.classes.find(name, self.incomplete, self.faults)?;
            self.class_ids.get(&index).copied()
        }))?;
        keep_first(&mut ids, |&id| id);
        let flat = ClassList::flatten(&ids, classes, written.span, self.faults)?;
        Some(Some(ClassList { classes: ids, flat }))
    }

    fn block_list(&mut self, written: &Shader) -> Option<Vec<(usize, Span)>> {
        let blocks = written.blocks.0.iter().map(|name| (false, name));
        let buffers = written.buffers.0.iter().map(|name| (true, name));
        let mut list = all(blocks.chain(buffers).map(|(storage, name)| {
            let tables = [&self.blocks, &self.buffers];
            let (table, other) = (tables[usize::from(storage)], tables[usize::from(!storage)]);
            if table.index(&name.value).is_none() && other.index(&name.value).is_some() {
                let message = format!("`{}` is a {}, not a {}", name.value, other.kind, table.kind);
                self.faults
                    .add(Code::Undefined, name.span, message)
                    .help(format!("list it in `{}s`", other.kind));
                return None;
            }
            let index = table.find(name, self.incomplete, self.faults)?;
            Some((*self.block_ids.get(&(storage, index))?, name.span))
        }))?;
        keep_first(&mut list, |&(id, _)| id);
        Some(list)
    }

    fn targets(&mut self, written: &Shader, stages: &[StageDefinition]) -> Option<Vec<Version>> {
        let mut targets = match written.targets.as_ref().or(self.file_targets) {
            _ if written.targets.is_none() && !self.forced_targets.is_empty() => {
                self.forced_targets.to_vec()
            }
            Some(list) if list.value.is_empty() => {
                // The file's list may be empty because its entries were refused.
                if written.targets.is_some() || !self.incomplete {
                    self.faults.add(Code::Value, list.span, "`targets` is empty");
                }
                return None;
            }
            Some(list) => list.value.clone(),
            None => vec![
                stages
                    .iter()
                    .filter_map(StageDefinition::own_version)
                    .max()
                    .unwrap_or(Version::V330),
            ],
        };
        keep_first(&mut targets, |&target| target);
        Some(targets)
    }

    fn check_stages(&mut self, shader: &ShaderDefinition, written: &Shader) -> Option<()> {
        let (at, name) = shader.name.at();
        let find = |wanted| shader.stages.iter().find(|stage| stage.stage == wanted);
        let drawing_keys = [
            ("vertices", written.vertices.as_ref().map(|list| list.span)),
            ("instances", written.instances.as_ref().map(|list| list.span)),
            ("state", Some(written.state.span).filter(|&span| span != Span::default())),
            ("pass", written.pass.as_ref().map(|pass| pass.span)),
        ];
        let drawing_key = drawing_keys.into_iter().find_map(|(key, span)| Some((key, span?)));
        let needs_control = shader.targets.iter().find(|target| target.is_es());
        let (span, message, help) = match Stage::ALL.map(find) {
            [.., Some(compute)] if shader.stages.len() > 1 => {
                let other = stage_key(shader.stages[0].stage);
                (
                    compute.span,
                    format!(
                        "a `compute` stage stands alone, but `{name}` has a `{other}` stage too"
                    ),
                    None,
                )
            }
            [.., Some(_)] => match drawing_key {
                Some((key, span)) => (span, format!("a compute shader has no `{key}`"), None),
                None => return self.check_versions(shader),
            },
            [None, ..] => (at, format!("the shader `{name}` has no `vertex` stage"), None),
            [.., None, _] => {
                let help = "for a pass that writes only depth, add `fragment.main = \"\"`";
                (at, format!("the shader `{name}` has no `fragment` stage"), Some(help))
            }
            [_, Some(control), None, ..] => (
                control.span,
                "a `tess_control` stage needs a `tess_evaluation` stage".to_owned(),
                None,
            ),
            [_, None, Some(evaluation), ..] if needs_control.is_some() => (
                evaluation.span,
                "on ES targets `tess_evaluation` needs a `tess_control` stage".to_owned(),
                None,
            ),
            _ => return self.check_versions(shader),
        };
        self.faults.add(Code::Stages, span, message).help = help.map(str::to_owned);
        None
    }

    /// Whether each target has each stage.
    fn check_versions(&mut self, shader: &ShaderDefinition) -> Option<()> {
        for stage in &shader.stages {
            let (desktop, es) = match stage.stage {
                Stage::Vertex | Stage::Fragment => continue,
                Stage::Geometry => (330, 320),
                Stage::TessControl | Stage::TessEvaluation => (400, 320),
                Stage::Compute => (430, 310),
            };
            // A complete file may bring the stage forward with an extension.
            let lacks = |target: &&Version| {
                !target.is_at_least(desktop, es) && stage.own_version() != Some(**target)
            };
            if let Some(target) = shader.targets.iter().find(lacks) {
                let message = format!(
                    "the target {target} has no {} stage, which needs {desktop} or {es}es",
                    stage.stage
                );
                let help = format!("give the shader `targets = [\"{desktop}\"]`");
                self.faults.add(Code::Stages, stage.span, message).help(help);
                return None;
            }
        }
        Some(())
    }

    fn check_classes(&mut self, shader: &ShaderDefinition) -> Option<()> {
        if let (Some((input, _)), false) = (shader.inputs.first(), shader.stages[0].is_complete()) {
            let message = "`inputs` applies only to a vertex `file` with a `#version` line";
            self.faults.add(Code::Inputs, input.span, message);
            return None;
        }
        let (Some(vertices), Some(instances)) = (&shader.vertices, &shader.instances) else {
            return Some(());
        };
        let mut attributes = instances.flat.attributes.iter();
        let Some(shared) = attributes.find(|a| vertices.flat.attribute(&a.name).is_some()) else {
            return Some(());
        };
        let message =
            format!("the attribute `{}` is in both `vertices` and `instances`", shared.name);
        self.faults.add(Code::Duplicate, instances.flat.span, message);
        None
    }

    /// The uniforms and blocks are the fields of one Rust struct, and nothing may hide an option.
    fn check_names(&mut self, shader: &ShaderDefinition, blocks: &[BlockDefinition]) -> Option<()> {
        let block_name =
            |&(id, span): &(usize, Span)| Name { value: blocks[id].block.name.clone(), span };
        let block_names: Vec<Name> = shader.blocks.iter().map(block_name).collect();
        let uniforms =
            shader.uniforms.iter().chain(shader.stages.iter().flat_map(|stage| &stage.uniforms));
        let fields = shader.blocks.iter().flat_map(|&(id, _)| &blocks[id].fields);
        let outputs = shader.stages.iter().flat_map(|stage| &stage.outputs);
        let lists = [&shader.vertices, &shader.instances].into_iter().flatten();
        let attributes =
            lists.flat_map(|list| &list.flat.attributes).filter_map(|a| a.declared.as_ref());
        let mut visible =
            uniforms.clone().chain(fields).chain(outputs).chain(attributes).map(|one| &one.name);
        if let Some(name) =
            visible.find(|name| shader.options.list.iter().any(|(option, _)| *option == name.value))
        {
            let message = format!(
                "`{}` is also an option of `{}`, which this would hide",
                name.value, shader.name.value
            );
            self.faults.add(Code::Duplicate, name.span, message);
            return None;
        }
        distinct_in_rust(
            block_names.iter().chain(uniforms.map(|u| &u.name)),
            names::field,
            self.faults,
        )
    }
}

fn inherited_names(
    own: &Shader,
    whole: &Shader,
    stages: &[(Stage, StageTable)],
) -> HashSet<String> {
    let own: HashSet<&str> =
        resource_names(own, Stage::ALL.into_iter().filter_map(|stage| own.stage(stage))).collect();
    let all = resource_names(whole, stages.iter().map(|(_, table)| table));
    all.filter(|name| !own.contains(name)).map(str::to_owned).collect()
}

fn resource_names<'a>(
    shader: &'a Shader,
    stages: impl Iterator<Item = &'a StageTable>,
) -> impl Iterator<Item = &'a str> {
    let uniforms = shader.uniforms.0.iter().chain(stages.flat_map(|stage| &stage.uniforms.0));
    (uniforms.map(|(name, _)| name).chain(&shader.blocks.0).chain(&shader.buffers.0))
        .map(|name| name.value.as_str())
}

fn keep_first<T, K: std::hash::Hash + Eq>(list: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = HashSet::new();
    list.retain(|item| seen.insert(key(item)));
}
