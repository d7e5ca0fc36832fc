//! Lowers a checked stage to naga IR, and runs naga's validator on it.
//!
//! Inputs and outputs become private globals, which a generated entry point fills and returns.
//! Each plain uniform becomes a uniform buffer of its own, and each sampler an image and a sampler.

mod beyond;
mod builder;
mod builtins;
mod constants;
mod constructors;
mod entry;
mod expressions;
mod functions;
mod globals;
mod integers;
mod memory;
mod operators;
mod places;
mod sampling;
mod statements;
mod textures;
mod types;

pub use beyond::BEYOND_NAGA;
pub(crate) use beyond::Beyond;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Handle};
use rustc_hash::{FxHashMap, FxHashSet};

use builder::Builder;
use memory::Data;
use types::Form;

use crate::arena::Id;
use crate::interface::Reflector;
use crate::tree::{Module, Ty, VariableId};
use crate::{Code, Span, Stage, limits};

/// An expression of the function being built.
type Ir = Handle<Expression>;

pub(crate) enum Failure {
    Beyond(Beyond),
    Refused(Code, Span, String),
}

impl From<Beyond> for Failure {
    fn from(feature: Beyond) -> Self {
        Self::Beyond(feature)
    }
}

type Lowered<T> = Result<T, Failure>;

struct Lowerer<'a> {
    module: &'a Module,
    reflector: Reflector<'a>,
    out: naga::Module,
    code: Builder,
    numeric_types: [Option<Handle<naga::Type>>; 80],
    types: FxHashMap<(Ty, Form), Option<Handle<naga::Type>>>,
    constants: FxHashMap<(u32, Ty), Handle<naga::Constant>>,
    /// By variable.
    globals: Vec<Option<Handle<naga::GlobalVariable>>>,
    /// By variable: where its data is, with the number of the function for which that holds.
    homes: Vec<(usize, Data)>,
    textures: FxHashMap<(VariableId, u32), textures::Source>,
    /// The shared variables, and the members of buffers, that atomic functions reach.
    atomics: FxHashSet<(VariableId, u32)>,
    /// By function.
    functions: Vec<Option<Handle<naga::Function>>>,
    /// For each expression, how many before it must not be evaluated unasked.
    effects: Vec<u32>,
    bindings: u32,
    /// Expressions in the functions that are finished.
    size: usize,
}

pub(crate) fn lower(module: &Module) -> Result<(naga::Module, ModuleInfo), Failure> {
    let stage = match module.language.stage {
        Stage::Vertex => naga::ShaderStage::Vertex,
        Stage::Fragment => naga::ShaderStage::Fragment,
        Stage::Compute => naga::ShaderStage::Compute,
        _ => return Err(Beyond::Stage.into()),
    };
    beyond::check_qualifiers(module)?;
    let mut lowerer = Lowerer {
        module,
        reflector: Reflector::new(module),
        out: naga::Module::default(),
        code: Builder::default(),
        numeric_types: [None; 80],
        types: FxHashMap::default(),
        constants: FxHashMap::default(),
        globals: vec![None; module.variables.len()],
        homes: vec![(usize::MAX, Data::None); module.variables.len()],
        textures: FxHashMap::default(),
        atomics: globals::atomic_targets(module),
        functions: vec![None; module.functions.len()],
        effects: expressions::count_effects(module),
        bindings: 0,
        size: 0,
    };
    for &function in &module.call_order {
        lowerer.function(function)?;
    }
    if let Some(main) = module.main {
        lowerer.entry_point(main, stage)?;
    }
    let limit = limits::FUNCTIONS_TIMES_GLOBALS;
    if let Some(&last) = module.call_order.last()
        && lowerer.out.functions.len() * lowerer.out.global_variables.len() > limit
    {
        let message =
            format!("the stage's functions times its globals are over {limit}, which is the limit");
        return Err(Failure::Refused(Code::Limit, module.functions[last].span, message));
    }
    validate(module, lowerer.out)
}

fn validate(module: &Module, lowered: naga::Module) -> Result<(naga::Module, ModuleInfo), Failure> {
    match Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&lowered) {
        Ok(info) => Ok((lowered, info)),
        Err(error) => Err(refusal(module, &error)),
    }
}

#[cold]
fn refusal(module: &Module, error: &naga::WithSpan<naga::valid::ValidationError>) -> Failure {
    let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| {
        cause.source()
    });
    let message = format!(
        "naga refuses this: {}",
        causes.last().map(ToString::to_string).unwrap_or_default()
    );
    // A span in the IR holds the number of the expression that it came from.
    let numbers = error.spans().filter_map(|(span, _)| span.to_range());
    let at_expression = numbers.last().map(|range| module.exprs[Id::new(range.start)].span);
    let at_function = module.call_order.last().map(|&function| module.functions[function].span);
    Failure::Refused(Code::Naga, at_expression.or(at_function).unwrap_or_default(), message)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Input, SourceId, check};

    #[test]
    fn a_refusal_by_naga_points_at_the_authors_text() {
        let text: Arc<str> =
            "#version 330\nin vec4 p; void main() { gl_Position = p + p.wzyx; }".into();
        let input =
            Input { stage: Stage::Vertex, pieces: &[SourceId(0)], target: None, constants: &[] };
        let stage = check(&input, &text).value.unwrap();
        let (mut broken, _) = stage.to_naga().unwrap();
        for (_, expression) in
            broken.functions.iter_mut().flat_map(|(_, f)| f.expressions.iter_mut())
        {
            if let Expression::Binary { op, .. } = expression {
                *op = naga::BinaryOperator::ShiftLeft;
            }
        }
        let Err(Failure::Refused(Code::Naga, span, _)) = validate(&stage.module, broken) else {
            panic!("naga took a shift of floats");
        };
        assert_eq!(&text[span.start as usize..span.end as usize], "p + p.wzyx");
    }
}
