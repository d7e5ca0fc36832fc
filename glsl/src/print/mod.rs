//! The printer: a checked stage in, strict core GLSL for its target out.
//!
//! It prints what `main` reaches, in written order, and spells out all that a version or a driver
//! could take differently: conversions, precision, packing, interpolation and array sizes.

mod declarations;
mod expressions;
mod interface;
mod statements;

pub(crate) use expressions::literal;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use crate::language::names::Symbol;
use crate::link::Connections;
use crate::names::{Level, emitted};
use crate::tree::{Item, Module, Storage, Ty, VariableId};
use crate::{Span, Stage, Version};

/// Where the application puts things. It overrides the author's locations and bindings, except
/// those of varyings and atomic counters.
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
    /// All of the shader's targets, so that each gets the same names.
    /// See [`emitted_name`](crate::emitted_name).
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

struct Printer<'a> {
    module: &'a Module,
    connections: &'a Connections,
    placement: &'a Placement,
    version: Version,
    targets: Vec<Version>,
    out: Printed,
    indent: usize,
    /// Globals whose initialisers ES forbids, and which `main` runs first instead.
    deferred: Vec<VariableId>,
}

pub(crate) fn print_stage(
    module: &Module,
    connections: &Connections,
    placement: &Placement,
) -> Printed {
    let version = module.language.version;
    let mut printer = Printer {
        module,
        connections,
        placement,
        version,
        targets: placement.targets.iter().copied().chain([version]).collect(),
        out: Printed { stage: module.language.stage, text: String::new(), lines: Vec::new() },
        indent: 0,
        deferred: Vec::new(),
    };
    printer.preamble();
    printer.items();
    printer.out
}

impl<'a> Printer<'a> {
    fn put(&mut self, text: &str) {
        self.out.text.push_str(text);
    }

    fn show(&mut self, value: impl Display) {
        _ = write!(self.out.text, "{value}");
    }

    /// Starts a line.
    fn begin(&mut self, span: impl Into<Option<Span>>) {
        // Past this depth, indentation would grow with the square of the input.
        (0..self.indent.min(32)).for_each(|_| self.put("    "));
        self.out.lines.push(span.into());
    }

    fn line(&mut self, span: impl Into<Option<Span>>, text: impl Display) {
        self.begin(span);
        self.show(format_args!("{text}\n"));
    }

    /// Leaves one empty line, unless one is there.
    fn gap(&mut self) {
        if !self.out.text.is_empty() && !self.out.text.ends_with("\n\n") {
            self.line(None, "");
        }
    }

    fn name(&self, symbol: Symbol, level: Level) -> Cow<'a, str> {
        emitted(&self.module.names[symbol], level, &self.targets)
    }

    fn preamble(&mut self) {
        let module = self.module;
        for &extension in &module.extensions {
            self.line(None, format_args!("#extension {} : require", &module.names[extension]));
        }
        if module.all_invariant && module.language.stage != Stage::Fragment {
            self.line(None, "#pragma STDGL invariant(all)");
        }
        if self.version.is_es() {
            self.precisions();
        }
        self.gap();
        for (layout, storage) in [(&module.input_layout, "in"), (&module.output_layout, "out")] {
            if let Some(first) = layout.0.first() {
                self.begin(first.span);
                self.layout(layout.0.iter().map(|item| (item.word, item.value)));
                self.show(format_args!("{storage};\n"));
            }
        }
        self.redeclared_builtins();
        self.gap();
    }

    /// Desktop precision for everything, so that uniforms agree between stages.
    fn precisions(&mut self) {
        let module = self.module;
        let variables =
            module.variables.0.iter().filter(|variable| variable.used).map(|variable| variable.ty);
        let structs = module.types.structs.0.iter().filter(|declared| declared.used);
        let types = variables
            .chain(structs.flat_map(|declared| declared.fields.iter().map(|field| field.ty)));
        let mut classes = vec![Ty::FLOAT, Ty::INT];
        for ty in types.map(|ty| module.types.innermost(ty)) {
            if matches!(ty, Ty::Opaque(_)) && !classes.contains(&ty) {
                classes.push(ty);
            }
        }
        for ty in classes {
            self.line(None, format_args!("precision highp {};", module.spell(ty)));
        }
    }

    fn items(&mut self) {
        let module = self.module;
        let defers =
            module.variables.0.iter().any(|variable| variable.used && self.is_deferred(variable));
        let mut group = None;
        for &item in &module.items {
            match item {
                Item::Struct(id) if module.types[id].used => {
                    self.gap();
                    self.struct_definition(id);
                    self.gap();
                }
                Item::Variable(id)
                    if module.variables[id].used
                        || self.connections.by_variable.contains_key(&id) =>
                {
                    let storage = module.variables[id].storage;
                    if group.replace(storage) != Some(storage) {
                        self.gap();
                    }
                    match storage {
                        Storage::Private | Storage::Shared => self.variable_line(id),
                        _ => self.interface_variable(id),
                    }
                }
                Item::Prototype(id) if module.functions[id].used => self.prototype(id),
                // Deferred initialisers may name what is declared after `main`.
                Item::Function(id) if defers && module.main == Some(id) => {}
                Item::Function(id) if module.functions[id].used => self.function(id),
                _ => {}
            }
        }
        if let Some(main) = module.main.filter(|_| defers) {
            self.function(main);
        }
        if self.out.text.ends_with("\n\n") {
            self.out.text.pop();
            self.out.lines.pop();
        }
    }
}
