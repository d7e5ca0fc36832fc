//! The checker: a syntax tree in, a typed tree and diagnostics out.

mod declarations;
mod expressions;
mod flow;
mod scope;
mod statements;
mod usage;

use rustc_hash::{FxHashMap, FxHashSet};

use declarations::Defaults;
use scope::Scopes;

use crate::diagnostic::Report;
use crate::language::features::{self, Feature};
use crate::language::names::Symbol;
use crate::parse::syntax::Unit;
use crate::preprocess::Preprocessed;
use crate::tree::{ExprId, FunctionId, Module, Statement, Ty};
use crate::{Code, Diagnostic, Span, Value};

struct Checker<'a> {
    unit: &'a Unit,
    module: Module,
    report: &'a mut Report,
    constants: &'a [(String, Value)],
    scopes: Scopes,
    overloads: FxHashMap<Symbol, Vec<FunctionId>>,
    defaults: Defaults,
    body: Body,
    /// Empty lists for calls' arguments, kept for their memory.
    spare_lists: Vec<Vec<ExprId>>,
    /// Messages that would otherwise come at each use of one faulty thing.
    said: FxHashSet<String>,
    /// The extensions that the code has needed so far.
    relied_on: u64,
    /// Uses of what the stage or target lacks, which count only if `main` reaches their function.
    unavailable: Vec<(FunctionId, Diagnostic)>,
    has_write_only_buffer: bool,
}

/// The state of the function being checked.
#[derive(Default)]
struct Body {
    function: Option<FunctionId>,
    /// The statements of the innermost block, so far.
    statements: Vec<Statement>,
    loops: u32,
    switches: u32,
    /// How many branches and loops surround this point.
    branches: u32,
    has_returned: bool,
    /// Whether a statement did not parse, so that nothing is known about all paths.
    broken: bool,
}

pub(crate) fn check(
    unit: &Unit,
    text: Preprocessed,
    constants: &[(String, Value)],
    report: &mut Report,
) -> Module {
    let Preprocessed { names, language, all_invariant, extensions, tokens } = text;
    let scopes = Scopes::new(names.len());
    let mut module = Module {
        language,
        names,
        types: Default::default(),
        variables: Default::default(),
        functions: Default::default(),
        exprs: Default::default(),
        lists: Default::default(),
        values: Vec::with_capacity(unit.exprs.len() / 2),
        items: Vec::new(),
        input_layout: Default::default(),
        output_layout: Default::default(),
        extensions: Vec::new(),
        all_invariant,
        main: None,
        call_order: Vec::new(),
    };
    // Conversions add some.
    module.exprs.0.reserve(unit.exprs.len() + unit.exprs.len() / 4);
    let start = tokens[0].span;
    drop(tokens);
    let mut checker = Checker {
        unit,
        module,
        report,
        constants,
        scopes,
        overloads: FxHashMap::default(),
        defaults: Defaults::default(),
        body: Body::default(),
        spare_lists: Vec::new(),
        said: FxHashSet::default(),
        relied_on: 0,
        unavailable: Vec::new(),
        has_write_only_buffer: false,
    };
    let stage = language.stage;
    if checker.require(features::of_stage(stage), start, || format!("the {stage} stage")) {
        unit.declarations.iter().for_each(|declaration| checker.declaration(declaration));
        checker.finish(start);
    }
    let needed = extensions.iter().filter(|(bit, _)| checker.relied_on & bit != 0);
    checker.module.extensions = needed.map(|&(_, name)| name).collect();
    checker.module
}

impl Checker<'_> {
    fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.report.add(code, span, message)
    }

    /// Reports a fault unless the same message has been given.
    fn error_once(&mut self, code: Code, span: Span, message: String) -> Option<&mut Diagnostic> {
        self.said.insert(message.clone()).then(|| self.report.add(code, span, message))
    }

    fn has(&self, feature: Feature) -> bool {
        self.module.language.has(feature)
    }

    /// Reports that `what` is too new, unless the language has `feature`.
    fn require<S: std::fmt::Display>(
        &mut self,
        feature: Feature,
        span: Span,
        what: impl FnOnce() -> S,
    ) -> bool {
        let language = self.module.language;
        if feature.in_core(language.version) || (feature.printed_away && !language.strict) {
            return true;
        }
        self.relied_on |= language.providers(feature);
        if language.has(feature) {
            return true;
        }
        let message = format!("{} is not available in GLSL {}", what(), language.version);
        if let Some(error) = self.error_once(Code::Unavailable, span, message) {
            error.help(feature.advice(language.version));
        }
        false
    }

    fn text(&self, symbol: Symbol) -> &str {
        &self.module.names[symbol]
    }

    fn spell(&self, ty: Ty) -> String {
        self.module.spell(ty)
    }
}
