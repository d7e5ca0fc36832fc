//! The front end's diagnostic in, the same with help in terms of the definitions out.

use defshader_glsl::{Code, Diagnostic, Sources, Stage};

use crate::diagnostic::Fault;
use crate::model::{Declaration, Definitions, ShaderDefinition, StageDefinition};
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
    let has_word = |list: &[Declaration]| list.iter().any(|declared| declared.name.value == word);
    let lists = || [&shader.vertices, &shader.instances].into_iter().flatten();
    let is_attribute = || lists().any(|list| list.flat.attribute(word).is_some());
    let others = || shader.stages.iter().filter(|other| other.stage != stage.stage);
    let help = match found.code {
        _ if stage.is_complete() => None,
        Code::Undeclared if stage.stage != Stage::Vertex && is_attribute() => Some(format!(
            "only the vertex stage sees the attribute `{word}`; pass it on through `vertex.out`"
        )),
        Code::Undeclared => {
            let of_stage = others().find(|other| has_word(&other.uniforms)).map(|other| {
                format!(
                    "`{word}` belongs to the `{}` stage; move it to the shader's `uniforms`",
                    stage_key(other.stage)
                )
            });
            // A near miss among the names in scope is likelier than an unrelated block.
            let blocks = definitions.blocks.iter().filter(|_| found.help.is_none());
            of_stage.or_else(|| {
                let block = &blocks.into_iter().find(|block| has_word(&block.fields))?.block;
                let key = if block.storage { "buffers" } else { "blocks" };
                Some(format!(
                    "`{word}` is a field of `{}`; add that to the shader's `{key}`",
                    block.name
                ))
            })
        }
        Code::Redeclared if has_word(&stage.outputs) => Some(format!(
            "`out` declares `{word}`, so no input, uniform or global of this stage can have that name"
        )),
        _ => None,
    };
    let fault = Fault::from(found);
    Fault { help: help.or(fault.help), ..fault }
}
