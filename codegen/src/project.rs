//! The checked model: all that output is made from. Only a run with no errors makes one.
//!
//! This module serves the command line, and may change in any release. Other tools read
//! `reflection.json`.

use std::collections::HashMap;

use defshader_glsl::{Block, Printed, Span, Stage, StageLayout, Struct, Type, Value, Version};

pub use crate::cache::Cache;
use crate::check::{Bindings, Compiled};
pub use crate::check::{Input, Output, Resource, ResourceKind, Slot, SlotKind, Source};
use crate::diagnostic::{Code, Diagnostic, Faults, Place};
pub use crate::emit::{Artifact, MARK, block_size};
use crate::limits;
pub use crate::model::{Attribute, Class, ClassKind, StorageFormat, Variant};
use crate::model::{
    BlockDefinition, ClassList, Definitions, ShaderDefinition, StandIns, StructDefinition,
};
pub use crate::output::{stale_files, write_files};
pub use crate::state::{BlendPart, RenderState, Stencil, StencilFace};
pub use crate::syntax::{Shape, schema};
use crate::texts::Texts;

/// Everything that the definitions describe, checked.
pub struct Project {
    /// The constants.
    pub constants: Vec<(String, Value)>,
    /// The declared classes, then the lists and inputs of shaders.
    pub classes: Vec<Class>,
    /// The shaders.
    pub shaders: Vec<Shader>,
    pub(crate) structs: Vec<StructDefinition>,
    pub(crate) blocks: Vec<BlockDefinition>,
    pub(crate) standard_block: Option<usize>,
    pub(crate) texts: Texts,
}

/// A program with all its variants and targets.
pub struct Shader {
    /// Its name.
    pub name: String,
    /// Its GLSL versions.
    pub targets: Vec<Version>,
    /// Each option's name and values.
    pub options: Vec<(String, Vec<Value>)>,
    /// At least one.
    pub variants: Vec<Variant>,
    /// The class of its vertices, by its place in [`Project::classes`].
    pub vertex: Option<usize>,
    /// The class of its instances.
    pub instance: Option<usize>,
    /// The class of its instances without the standard `transform`, if it serves a pass.
    pub(crate) own_data: Option<usize>,
    /// Its vertex inputs.
    pub inputs: Vec<Input>,
    /// Its fragment outputs.
    pub outputs: Vec<Output>,
    /// Its blocks, buffers and uniforms.
    pub resources: Vec<Resource>,
    /// The settings of its stages.
    pub layout: StageLayout,
    /// The state that its draws start from.
    pub state: RenderState,
    /// The render-loop pass that it serves.
    pub pass: Option<String>,
    /// Its GLSL, target by target.
    pub sources: Vec<Source>,
    pub(crate) span: Span,
}

impl Project {
    pub(crate) fn new(definitions: Definitions, compiled: Vec<Compiled>, texts: Texts) -> Self {
        let Definitions { constants, classes, structs, blocks, shaders, standard_block, .. } =
            definitions;
        assert_eq!(compiled.len(), shaders.len(), "a shader fails only with an error");
        let mut classes = Classes { list: classes, lists: HashMap::new(), inputs: HashMap::new() };
        let shaders = shaders
            .into_iter()
            .zip(compiled)
            .map(|(written, compiled)| classes.shader(written, compiled))
            .collect();
        Self { constants, classes: classes.list, shaders, structs, blocks, standard_block, texts }
    }

    /// The errors that only show between shaders.
    pub(crate) fn check(&self) -> Vec<Diagnostic> {
        let (mut globals, mut faults) = (HashMap::new(), Faults::default());
        for shader in &self.shaders {
            for resource in shader.resources.iter().filter(|resource| resource.global) {
                let (first, known) =
                    *globals.entry(resource.name()).or_insert((shader, &resource.kind));
                let is_same = match (known, &resource.kind) {
                    (ResourceKind::Uniform(a), ResourceKind::Uniform(b)) => a.ty == b.ty,
                    (ResourceKind::Block(a), ResourceKind::Block(b)) => a.members == b.members,
                    _ => false,
                };
                if !is_same {
                    let message = format!(
                        "the global `{}` is declared differently in another shader",
                        resource.name()
                    );
                    faults
                        .add(Code::Interface, shader.span, message)
                        .label(first.span, "the other one");
                }
            }
        }
        // The bindings have a line for each pair, and with `defaults` there can be one for any two.
        let (stand_ins, mut pairs) = (StandIns::new(&self.classes), 0);
        let _ = self.classes.iter().try_for_each(|class| {
            pairs += stand_ins.most_served_by(class);
            limits::STAND_INS.check(pairs, class.span, &mut faults)
        });
        faults.list.into_iter().map(|fault| fault.trace(&self.texts)).collect()
    }

    /// The blocks and buffers that the definitions declare.
    pub fn declared_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().map(|definition| &definition.block)
    }

    /// The structs that the definitions declare.
    pub fn declared_structs(&self) -> impl Iterator<Item = &Struct> {
        self.structs.iter().map(|definition| &*definition.ty)
    }

    /// The author's place for a line, counted from 1, of a stage's file; or else the shader's.
    pub fn place(&self, shader: &Shader, line: Option<(&Printed, usize)>) -> Place {
        let span = line.and_then(|(stage, line)| {
            *stage.lines.get(line.checked_sub(crate::emit::HEADER_LINES + 1)?)?
        });
        self.texts.place(span.unwrap_or(shader.span))
    }
}

impl Shader {
    /// Its stages, in pipeline order.
    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        self.sources[0].stages.iter().map(|printed| printed.stage)
    }
}

/// Gives each distinct list of classes, and each distinct set of a file's inputs, one class.
struct Classes {
    list: Vec<Class>,
    lists: HashMap<Vec<usize>, usize>,
    inputs: HashMap<Vec<(String, Type)>, usize>,
}

impl Classes {
    fn shader(&mut self, written: ShaderDefinition, compiled: Compiled) -> Shader {
        let Bindings { own_class, inputs, outputs, resources, layout } = compiled.bindings;
        let listed = |list: &Option<ClassList>| {
            list.iter().flat_map(|list| list.classes.clone()).collect::<Vec<_>>()
        };
        let span = written.name.span;
        let mut own_data = listed(&written.instances);
        own_data.retain(|&id| written.pass.is_some() && self.list[id].kind != ClassKind::Standard);
        Shader {
            vertex: own_class
                .map(|class| self.of_inputs(class))
                .or_else(|| self.of_list(listed(&written.vertices), span)),
            instance: self.of_list(listed(&written.instances), span),
            own_data: self.of_list(own_data, span),
            name: written.name.value,
            targets: written.targets,
            options: written.options.list,
            variants: written.options.variants,
            inputs,
            outputs,
            resources,
            layout,
            state: RenderState::new(&written.state),
            pass: written.pass,
            sources: compiled.sources,
            span,
        }
    }

    fn of_list(&mut self, classes: Vec<usize>, span: Span) -> Option<usize> {
        if let [] | [_] = classes[..] {
            return classes.first().copied();
        }
        Some(*self.lists.entry(classes).or_insert_with_key(|classes| {
            let flat = ClassList::flatten(classes, &self.list, span, &mut Faults::default());
            self.list.push(flat.expect("these classes, or more, were found to go together"));
            self.list.len() - 1
        }))
    }

    fn of_inputs(&mut self, mut class: Class) -> usize {
        let key =
            class.attributes.iter().map(|input| (input.name.clone(), input.ty.clone())).collect();
        *self.inputs.entry(key).or_insert_with(|| {
            let id = self.list.len();
            class.lineage.push(id);
            class.attributes.iter_mut().for_each(|attribute| attribute.owner = id);
            self.list.push(class);
            id
        })
    }
}
