//! A stage's definition in, the pieces of GLSL that stand for it out: generated declarations that
//! trace back to the TOML, then the author's own text.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use defshader_glsl::{Scalar, SourceId, Span, Stage, Type, Variable};

use crate::model::{
    Body, Declaration, Definitions, Qualifier, ShaderDefinition, StageDefinition, any_leaf, lengths,
};
use crate::texts::{Derived, Texts};

/// What a stage's inputs are made from.
#[derive(Clone, Copy)]
pub(super) enum Feed<'a> {
    Classes,
    Declared(&'a [Declaration]),
    /// The outputs of a complete file.
    Read(&'a [Variable]),
}

/// `structs` are declared besides those that the interface needs.
pub(super) fn pieces(
    definitions: &Definitions,
    shader: &ShaderDefinition,
    stage: &StageDefinition,
    (feed, structs): (Feed<'_>, &BTreeSet<usize>),
    texts: &Texts,
) -> Vec<SourceId> {
    let mut pieces = match &stage.body {
        Body::Complete(file, _) => return vec![*file],
        Body::Partial(file) => vec![*file],
        Body::Inline { functions, main } => {
            let added = |text: &str, at: u32| {
                let origin = Span { start: at, end: at + 1, ..main.span };
                let mut piece = Derived::new(origin);
                piece.write(text, origin);
                texts.add_derived(piece)
            };
            let (open, close) =
                (added("void main() {", main.span.start), added("}", main.span.end - 1));
            functions.iter().copied().chain([open, main.value.0, close]).collect()
        }
    };
    let mut writer =
        Writer { definitions, text: Derived::new(stage.span), structs: HashSet::new() };
    for &index in structs {
        writer.declare_structs(&Type::Struct(definitions.structs[index].ty.clone()), stage.span);
    }
    writer.layout(stage);
    writer.resources(shader, stage);
    writer.inputs(shader, stage.stage, feed);
    for output in &stage.outputs {
        writer.varying(
            output,
            "out",
            stage.stage != Stage::Fragment,
            stage.stage == Stage::TessControl,
        );
    }
    pieces.insert(0, texts.add_derived(writer.text));
    pieces
}

struct Writer<'a> {
    definitions: &'a Definitions,
    text: Derived,
    structs: HashSet<String>,
}

impl Writer<'_> {
    fn layout(&mut self, stage: &StageDefinition) {
        for direction in ["in", "out"] {
            let mut items =
                stage.layout.iter().filter(|item| item.direction == direction).peekable();
            let mut before = "layout(";
            while let Some(item) = items.next() {
                let after = if items.peek().is_none() {
                    format!(") {direction};\n")
                } else {
                    String::new()
                };
                self.text.write(&format!("{before}{}{after}", item.text), item.span);
                before = ", ";
            }
        }
    }

    fn resources(&mut self, shader: &ShaderDefinition, stage: &StageDefinition) {
        for &(index, named_at) in &shader.blocks {
            let definition = &self.definitions.blocks[index];
            definition
                .fields
                .iter()
                .for_each(|field| self.declare_structs(&field.ty, field.type_span));
            let kind =
                if definition.block.storage { "(std430) buffer" } else { "(std140) uniform" };
            self.text.write(&format!("layout{kind} {} {{\n", definition.glsl_name), named_at);
            definition.fields.iter().for_each(|field| self.variable(field, "", |_| true, false));
            self.text.write("};\n", named_at);
        }
        let repeats = |own: &&Declaration| {
            shader
                .uniforms
                .iter()
                .any(|shared| shared.name.value == own.name.value && shared.ty == own.ty)
        };
        for uniform in
            shader.uniforms.iter().chain(stage.uniforms.iter().filter(|own| !repeats(own)))
        {
            self.declare_structs(&uniform.ty, uniform.type_span);
            self.variable(uniform, "uniform ", |_| true, false);
        }
    }

    fn inputs(&mut self, shader: &ShaderDefinition, stage: Stage, feed: Feed<'_>) {
        let per_vertex = stage != Stage::Fragment;
        match feed {
            Feed::Classes => {
                let lists = [&shader.vertices, &shader.instances].into_iter().flatten();
                for attribute in lists.flat_map(|list| &list.flat.attributes) {
                    attribute
                        .declared
                        .iter()
                        .for_each(|declared| self.variable(declared, "in ", |_| true, false));
                }
            }
            Feed::Declared(outputs) => {
                outputs.iter().for_each(|output| self.varying(output, "in", true, per_vertex))
            }
            Feed::Read(outputs) => {
                outputs.iter().for_each(|output| self.read_input(output, per_vertex))
            }
        }
    }

    fn varying(
        &mut self,
        declared: &Declaration,
        direction: &str,
        interpolated: bool,
        per_vertex: bool,
    ) {
        self.declare_structs(&declared.ty, declared.type_span);
        let patch = declared.qualifier(Qualifier::Auxiliary) == Some("patch");
        let mut declared = declared.clone();
        if interpolated
            && !patch
            && needs_flat(&declared.ty)
            && declared.qualifier(Qualifier::Interpolation).is_none()
        {
            declared.qualifiers.push((Qualifier::Interpolation, "flat"));
            declared.qualifiers.sort_by_key(|&(kind, _)| kind);
        }
        let keep = |kind| direction == "out" || kind != Qualifier::Invariance;
        self.variable(&declared, &format!("{direction} "), keep, per_vertex && !patch);
    }

    fn read_input(&mut self, output: &Variable, per_vertex: bool) {
        let Variable { name, ty, span, patch, .. } = output;
        let suffix = dimensions(ty, per_vertex && !patch);
        let flat = |ty| if needs_flat(ty) && !patch { "flat " } else { "" };
        let mut line = String::from(if *patch { "patch " } else { "" });
        match ty.element() {
            Type::Struct(block) if output.block => {
                let _ = write!(line, "in {} {{", block.name);
                for (member, ty) in &block.fields {
                    self.declare_structs(ty, *span);
                    let _ = write!(
                        line,
                        " {}{} {member}{};",
                        flat(ty),
                        ty.element(),
                        dimensions(ty, false)
                    );
                }
                // Only an array of blocks needs an instance name.
                let instance =
                    if suffix.is_empty() { suffix } else { format!("{name}_in{suffix}") };
                let _ = writeln!(line, " }} {instance};");
            }
            element => {
                self.declare_structs(ty, *span);
                let interpolation = output.interpolation.unwrap_or(flat(ty));
                let _ = writeln!(line, "{interpolation} in {element} {name}{suffix};");
            }
        }
        self.text.write(&line, *span);
    }

    fn variable(
        &mut self,
        declared: &Declaration,
        storage: &str,
        keep: impl Fn(Qualifier) -> bool,
        per_vertex: bool,
    ) {
        let (mut before, mut after) = (String::new(), String::new());
        for &(kind, word) in declared.qualifiers.iter().filter(|&&(kind, _)| keep(kind)) {
            let _ = match kind {
                Qualifier::ImageFormat | Qualifier::MatrixOrder => {
                    write!(before, "layout({word}) ")
                }
                Qualifier::Precision => write!(after, "{word} "),
                _ => write!(before, "{word} "),
            };
        }
        self.text.write(
            &format!("{before}{storage}{after}{} ", declared.ty.element()),
            declared.type_span,
        );
        self.text.write(&declared.name.value, declared.name.span);
        self.text.write(&(dimensions(&declared.ty, per_vertex) + ";\n"), declared.type_span);
    }

    /// Declares the structs in `ty` that are not declared yet, inner ones first.
    fn declare_structs(&mut self, ty: &Type, needed_at: Span) {
        let Type::Struct(declared) = ty.element() else { return };
        if !self.structs.insert(declared.name.clone()) {
            return;
        }
        declared.fields.iter().for_each(|(_, field)| self.declare_structs(field, needed_at));
        let definitions = self.definitions;
        let written =
            definitions.struct_index.get(&declared.name).map(|&index| &definitions.structs[index]);
        let written = written.filter(|written| written.ty == *declared);
        let span = written.map_or(needed_at, |written| written.name.span);
        self.text.write(&format!("struct {} {{\n", declared.name), span);
        match written {
            Some(written) => {
                written.fields.iter().for_each(|field| self.variable(field, "", |_| true, false))
            }
            None => declared.fields.iter().for_each(|(name, ty)| {
                self.text
                    .write(&format!("{} {name}{};\n", ty.element(), dimensions(ty, false)), span);
            }),
        }
        self.text.write("};\n", span);
    }
}

fn needs_flat(ty: &Type) -> bool {
    any_leaf(ty, &|leaf| matches!(leaf, Type::Numeric(n) if n.scalar != Scalar::Float))
}

/// `[4][2]`, after a `[]` for a primitive's vertices if `per_vertex`.
pub(crate) fn dimensions(ty: &Type, per_vertex: bool) -> String {
    let all = per_vertex.then_some(None).into_iter().chain(lengths(ty));
    all.map(|length| length.map_or("[]".to_owned(), |length| format!("[{length}]"))).collect()
}
