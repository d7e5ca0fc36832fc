//! The built-in functions and variables, with the versions and stages that have each.

mod functions;
mod signature;
#[cfg(test)]
mod tests;
mod variables;

pub(crate) use functions::FUNCTIONS;
pub(crate) use variables::{OPEN_ARRAY_LENGTH, VARIABLES, VariableRow, is_fixed_function};

use std::sync::OnceLock;

use crate::Stage;
use crate::language::Language;
use crate::language::features::{DOUBLES, Feature};
use crate::tree::Ty;

/// A set of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stages(u8);

const VERTEX: Stages = Stages(1 << Stage::Vertex as u8);
const CONTROL: Stages = Stages(1 << Stage::TessControl as u8);
const EVALUATION: Stages = Stages(1 << Stage::TessEvaluation as u8);
const GEOMETRY: Stages = Stages(1 << Stage::Geometry as u8);
const FRAGMENT: Stages = Stages(1 << Stage::Fragment as u8);
const COMPUTE: Stages = Stages(1 << Stage::Compute as u8);
const ANY: Stages = Stages(0b11_1111);

impl Stages {
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn has(self, stage: Stage) -> bool {
        self.0 & 1 << stage as u8 != 0
    }

    /// Where to find a built-in, for an author whose stage lacks it.
    pub fn advice(self) -> String {
        let stages = Stage::ALL.into_iter().filter(|&stage| self.has(stage));
        let names: Vec<String> = stages.map(|stage| stage.to_string()).collect();
        format!("only {} stages have it", names.join(", "))
    }
}

/// Functions that share a family of signatures. [`signature`] explains the notation.
#[derive(Debug)]
pub(crate) struct FunctionRow {
    names: &'static str,
    signatures: &'static str,
    over: &'static str,
    pub feature: Feature,
    pub stages: Stages,
}

impl FunctionRow {
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.split(' ')
    }
}

/// How a built-in function takes an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    Value,
    /// A constant expression.
    Constant,
    Out,
    /// A place in a buffer or in shared memory.
    Memory,
    /// An input of the stage.
    Input,
}

#[derive(Debug)]
pub(crate) struct Overload {
    /// Today's core name, also for an old spelling or an extension's.
    pub name: &'static str,
    /// The name that calls it.
    pub spelling: &'static str,
    pub result: Ty,
    pub parameters: Vec<Parameter>,
    pub row: &'static FunctionRow,
    pub has_doubles: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub ty: Ty,
    /// The length, if it is an array of `ty`.
    pub length: Option<u32>,
    pub passing: Passing,
}

impl Overload {
    pub fn exists_in(&self, language: &Language) -> bool {
        self.row.stages.has(language.stage)
            && language.has(self.row.feature)
            && (!self.has_doubles || language.has(DOUBLES))
    }
}

/// All that one name stands for. Its rows are spelt out when a shader first calls it.
#[derive(Default)]
pub(crate) struct Function {
    name: &'static str,
    pub rows: Vec<&'static FunctionRow>,
    overloads: OnceLock<Vec<Overload>>,
}

impl Function {
    pub fn add(&mut self, name: &'static str, row: &'static FunctionRow) {
        self.name = name;
        self.rows.push(row);
    }

    pub fn overloads(&self) -> &[Overload] {
        self.overloads.get_or_init(|| {
            let mut overloads = Vec::new();
            self.rows.iter().for_each(|row| signature::expand(self.name, row, &mut overloads));
            overloads
        })
    }
}
