//! The front end's diagnostic in, the same with help in terms of the definitions out.

use defshader_glsl::{Code, Diagnostic, Sources, Stage};

use crate::diagnostic::Fault;
use crate::model::{Body, Declaration, Definitions, ShaderDefinition, StageDefinition};
use crate::syntax::stage_key;
use crate::texts::Texts;

pub(super) fn explain(
    found: Diagnostic,
    definitions: &Definitions,
    shader: &ShaderDefinition,
    stage: &StageDefinition,
    texts: &Texts,
) -> Fault {
    let text = texts.text(found.span.source);
    let word = text.get(found.span.start as usize..found.span.end as usize).unwrap_or_default();
    let place = Place { definitions, shader, stage, word };
    let help = match (found.code, &stage.body) {
        (_, Body::Complete(..)) => None,
        // A near miss among the names in scope is likelier than an unrelated definition.
        (Code::Undeclared, _) => place.in_this_shader().or_else(|| found.help.is_none().then(|| place.elsewhere())?),
        (Code::Unavailable, _) if shader.uniforms.iter().any(|u| u.type_span == texts.trace(found.span)) => {
            let scope = "every stage declares the shader's `uniforms`, and only one a stage's own";
            found.help.as_ref().filter(|help| help.contains("#extension")).map(|help| format!("{help}\n{scope}"))
        }
        (Code::Redeclared, _) => place.clash(),
        (Code::Syntax, Body::Inline { functions, .. })
            if found.message.contains("inside another") && Some(found.span.source) != *functions =>
        {
            Some("`main` holds only the body of `main`; functions, and includes of them, go in `functions`".into())
        }
        _ => None,
    };
    let is_undeclared = found.code == Code::Undeclared;
    let mut fault = Fault::from(found);
    fault.help = help.or(fault.help);
    if let Some((_, lender)) =
        shader.lenders.iter().find(|(lent, _)| is_undeclared && *lent == stage.stage)
    {
        fault.label(lender.span, "`from` brings only the stage's own `uniforms` along");
    }
    fault
}

/// A missing layout is reported at the stage's `main`, where the author cannot give it.
pub(super) fn explain_link(found: Diagnostic, shader: &ShaderDefinition, texts: &Texts) -> Fault {
    let at = texts.trace(found.span);
    let holds_it = |stage: &&StageDefinition| match &stage.body {
        Body::Inline { main, .. } => main.span.source == at.source && main.span.start == at.start,
        Body::Partial(file) => *file == at.source,
        Body::Complete(..) => false,
    };
    let stage = shader.stages.iter().find(holds_it).filter(|_| found.code == Code::Layout);
    let example = stage.and_then(|stage| match stage.stage {
        Stage::TessControl => Some("tess_control.layout = { vertices = 3 }"),
        Stage::TessEvaluation => Some("tess_evaluation.layout = { input = \"triangles\" }"),
        Stage::Geometry => Some(
            "geometry.layout = { input = \"points\", output = \"line_strip\", max_vertices = 2 }",
        ),
        Stage::Compute => Some("compute.layout = { workgroup = [64] }"),
        Stage::Vertex | Stage::Fragment => None,
    });
    let fault = Fault::from(found);
    Fault {
        help: example.map(|example| format!("give it as in `{example}`")).or(fault.help),
        ..fault
    }
}

/// A word in a stage's code.
struct Place<'a> {
    definitions: &'a Definitions,
    shader: &'a ShaderDefinition,
    stage: &'a StageDefinition,
    word: &'a str,
}

impl Place<'_> {
    fn is_in(&self, list: &[Declaration]) -> bool {
        list.iter().any(|declared| declared.name.value == self.word)
    }

    fn is_block(&self) -> bool {
        self.shader
            .blocks
            .iter()
            .any(|&(id, _)| self.definitions.blocks[id].block.name == self.word)
    }

    fn in_this_shader(&self) -> Option<String> {
        let Self { shader, stage, word, .. } = self;
        let mut lists = [&shader.vertices, &shader.instances].into_iter().flatten();
        let others = || shader.stages.iter().filter(|other| other.stage != stage.stage);
        let before = shader
            .stages
            .iter()
            .rfind(|other| other.stage < stage.stage)
            .map(|other| stage_key(other.stage));
        if self.is_block() {
            Some(format!(
                "GLSL sees the fields of `{word}` by their bare names, with no `{word}.` in front"
            ))
        } else if lists.any(|list| list.flat.attribute(word).is_some()) {
            Some(format!(
                "only the vertex stage sees the attribute `{word}`; pass it on through `vertex.out`"
            ))
        } else if others().any(|other| other.stage < stage.stage && self.is_in(&other.outputs)) {
            Some(format!(
                "a stage sees only the outputs of the one before; pass it on through `{}.out`",
                before?
            ))
        } else {
            let owner = stage_key(others().find(|other| self.is_in(&other.uniforms))?.stage);
            Some(format!(
                "`{word}` belongs to the `{owner}` stage; move it to the shader's `uniforms`"
            ))
        }
    }

    fn elsewhere(&self) -> Option<String> {
        let Self { definitions, stage, word, .. } = self;
        let of_class = || definitions.classes.iter().find(|class| class.attribute(word).is_some());
        if let Some(definition) = definitions.blocks.iter().find(|block| self.is_in(&block.fields))
        {
            let key = if definition.block.storage { "buffers" } else { "blocks" };
            Some(format!(
                "`{word}` is a field of `{}`; add that to the shader's `{key}`",
                definition.block.name
            ))
        } else if let Some(class) = (stage.stage == Stage::Vertex).then(of_class).flatten() {
            Some(format!(
                "`{word}` is an attribute of `{}`; add that to the shader's `vertices`",
                class.name
            ))
        } else {
            if self.shader.stages.iter().any(StageDefinition::is_complete) {
                return Some(format!(
                    "if `{word}` is a uniform of a complete file, list it in `uniforms` too"
                ));
            }
            let lacks_out = stage.stage == Stage::Fragment && stage.outputs.is_empty();
            lacks_out.then(|| {
                format!("if it is an output, add `fragment.out = {{ {word} = \"vec4\" }}`")
            })
        }
    }

    fn clash(&self) -> Option<String> {
        let word = self.word;
        if self.is_in(&self.stage.outputs) {
            return Some(format!(
                "`out` declares `{word}`, so no input, uniform or global of this stage can have that name"
            ));
        }
        let help = "in GLSL, structs, blocks, functions and global variables share one namespace; rename one, if only by a capital letter";
        (self.is_block() || self.definitions.struct_index.contains_key(word))
            .then(|| help.to_owned())
    }
}
