//! The entry points' signatures. The phases behind them are not written yet.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::{Diagnostic, Interface, SourceId, Sources, Span, Stage, Value, Version};

/// The stack, in bytes, that a thread needs to check any input within the limits, unoptimised.
pub const STACK_SIZE: usize = 256 << 20;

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
    /// Constants and option values. Code sees each as a `const` that it may redeclare, and `#if`
    /// sees the integers and booleans. All but `false` count as defined for `#ifdef`.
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

/// A stage with no errors. It is `Send` and `Sync`.
#[derive(Debug)]
pub struct Checked(Stage, Version, Interface);

impl Checked {
    /// Which stage it is.
    pub fn stage(&self) -> Stage {
        self.0
    }
    /// The version that it was checked for.
    pub fn version(&self) -> Version {
        self.1
    }
    /// What it declares.
    pub fn interface(&self) -> &Interface {
        &self.2
    }
    /// The feature that naga's IR cannot express, if naga did not validate this stage.
    pub fn beyond_naga(&self) -> Option<&'static str> {
        unimplemented!()
    }
}

/// Checks one stage: preprocessor, grammar, types, and naga's validator.
pub fn check(_input: &Input<'_>, _sources: &dyn Sources) -> Outcome<Checked> {
    unimplemented!()
}

/// Stages that fit together.
#[derive(Debug)]
pub struct Program<'a>(&'a Checked, Interface);

/// Checks stages, given in pipeline order and checked for one target, against each other.
///
/// An input that is read must be an output of the stage before, with the same type. Uniforms and
/// blocks of one name must agree. Geometry, tessellation and compute stages need their layouts.
pub fn link<'a>(_stages: &[&'a Checked]) -> Outcome<Program<'a>> {
    unimplemented!()
}

/// Where the application puts things. The author's own locations and bindings are not printed.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// The first location of each vertex input, by name.
    pub inputs: BTreeMap<String, u32>,
    /// The first location of each fragment output, by name.
    pub outputs: BTreeMap<String, u32>,
    /// The first unit of each sampler and image, by name. Printed from 420 and 310es on.
    pub units: BTreeMap<String, u32>,
    /// The first binding of each block and buffer, by block name. Printed likewise.
    pub blocks: BTreeMap<String, u32>,
    /// All of the shader's targets, so that each gets the same names. See [`emitted_name`].
    pub targets: Vec<Version>,
}

/// The text of one stage.
#[derive(Clone, Debug)]
pub struct Printed {
    /// Which stage it is.
    pub stage: Stage,
    /// ASCII GLSL: all that follows the `#version` line.
    pub text: String,
    /// For each line of `text`, the source that it came from.
    pub lines: Vec<Option<Span>>,
}

impl Program<'_> {
    /// The first stage's inputs, the last one's outputs, and the uniforms, blocks and layouts of all.
    pub fn interface(&self) -> &Interface {
        &self.1
    }
    /// Strict core GLSL for each stage, holding only what the stage uses.
    pub fn print(&self, _placement: &Placement) -> Vec<Printed> {
        unimplemented!()
    }
}

/// The version in a text's `#version` line: `None` without one, 330 for one that [`check`] will
/// read as 330 or refuse.
pub fn declared_version(_text: &str) -> Option<Version> {
    unimplemented!()
}

/// Why `name` cannot be declared in `version`, if it cannot: it is no identifier, a keyword, or
/// reserved. The answer is a whole message for the user.
pub fn name_fault(_name: &str, _version: Version) -> Option<String> {
    unimplemented!()
}

/// What printed GLSL calls a uniform, block or field. That is its own name, unless one of the
/// targets reserves it (`sample`) or needs it for a built-in function (`texture`).
pub fn emitted_name<'a>(_name: &'a str, _targets: &[Version]) -> Cow<'a, str> {
    unimplemented!()
}
