//! One stage's way through the front end: preprocess, parse, check, lower, validate.

use std::sync::OnceLock;

use crate::diagnostic::Report;
use crate::interface::Reflector;
use crate::tree::{Module, Storage};
use crate::{Diagnostic, Interface, SourceId, Sources, Stage, Value, Variable, Version};
use crate::{lower, parse, preprocess};

/// One stage to check.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// Which stage it is.
    pub stage: Stage,
    /// Texts that are read one after the other, each starting on a new line.
    /// A comment, directive or `#if` cannot run on from one into the next.
    pub pieces: &'a [SourceId],
    /// With `None`, the text is judged strictly by its own `#version` line.
    ///
    /// With a target, a `#version` line is optional and the text is desktop GLSL with 460's
    /// conversions. The target decides which features exist, and `GL_ES` and `__VERSION__`.
    pub target: Option<Version>,
    /// Constants and option values. Code sees each as a `const`, and `#if` sees the integers and
    /// booleans. All but `false` count as defined for `#ifdef`. Hiding one with another value is a warning.
    pub constants: &'a [(String, Value)],
}

/// What a step made, which is nothing if it found an error, and all that it has to say.
#[derive(Debug)]
pub struct Outcome<T> {
    /// The result.
    pub value: Option<T>,
    /// Errors and warnings. Those of [`Interface::unused`] are not among them.
    pub diagnostics: Vec<Diagnostic>,
}

/// A stage with no errors.
#[derive(Debug)]
pub struct Checked {
    pub(crate) module: Module,
    interface: OnceLock<Interface>,
    beyond_naga: Option<lower::Beyond>,
}

impl Checked {
    /// Which stage it is.
    pub fn stage(&self) -> Stage {
        self.module.language.stage
    }

    /// The version that it was checked for.
    pub fn version(&self) -> Version {
        self.module.language.version
    }

    /// What it declares.
    pub fn interface(&self) -> &Interface {
        self.interface.get_or_init(|| Reflector::new(&self.module).interface())
    }

    /// The built-in inputs that it uses, such as `gl_FragCoord`. Drivers count some as varyings.
    pub fn builtin_inputs(&self) -> Vec<Variable> {
        Reflector::new(&self.module).builtins(Storage::In)
    }

    /// Likewise its outputs, such as `gl_ClipDistance`.
    pub fn builtin_outputs(&self) -> Vec<Variable> {
        Reflector::new(&self.module).builtins(Storage::Out)
    }

    /// The feature that naga's IR cannot express, if naga did not validate this stage.
    /// It is one of [`BEYOND_NAGA`](crate::BEYOND_NAGA).
    pub fn beyond_naga(&self) -> Option<&'static str> {
        self.beyond_naga.map(lower::Beyond::text)
    }

    /// The stage as validated naga IR, for naga's back ends. It is lowered anew for each call.
    /// `None` if it is [beyond naga](Self::beyond_naga).
    pub fn to_naga(&self) -> Option<(naga::Module, naga::valid::ModuleInfo)> {
        lower::lower(&self.module).ok()
    }
}

/// Checks one stage: preprocessor, grammar, types, and naga's validator.
///
/// Input that nests up to the limits needs a thread with [`STACK_SIZE`](crate::STACK_SIZE).
pub fn check(input: &Input<'_>, sources: &dyn Sources) -> Outcome<Checked> {
    let mut report = Report::default();
    let (mut text, origins) = preprocess::preprocess(input, sources, &mut report);
    if report.errors > 0 {
        let diagnostics = origins.finish(report.list, &text.names);
        return Outcome { value: None, diagnostics };
    }
    let unit = parse::parse(&mut text.tokens, &text.names, &text.language, &mut report);
    let module = crate::check::check(&unit, text, input.constants, &mut report);
    drop(unit);
    let mut beyond_naga = None;
    match (report.errors == 0).then(|| lower::lower(&module)) {
        Some(Err(lower::Failure::Beyond(feature))) => beyond_naga = Some(feature),
        Some(Err(lower::Failure::Refused(code, span, message))) => {
            _ = report.add(code, span, message)
        }
        _ => {}
    }
    let diagnostics = origins.finish(report.list, &module.names);
    let value =
        (report.errors == 0).then(|| Checked { interface: OnceLock::new(), module, beyond_naga });
    Outcome { value, diagnostics }
}
