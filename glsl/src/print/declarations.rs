//! Prints types, structs, plain variables and functions.

use std::borrow::Cow;

use super::Printer;
use super::expressions::ASSIGNMENT;
use crate::language::words::Keyword;
use crate::names::{Level, emitted};
use crate::tree::{FunctionId, Keywords, Storage, StructId, Ty, Variable, VariableId};

impl<'a> Printer<'a> {
    pub(super) fn type_name(&mut self, ty: Ty) {
        match ty {
            Ty::Numeric(numeric) => self.show(numeric),
            _ => self.put(
                &self
                    .module
                    .types
                    .spell(ty, |id| self.name(self.module.types[id].name, Level::Global)),
            ),
        }
    }

    /// Prints `vec3 name[4]`.
    pub(super) fn declarator(&mut self, ty: Ty, name: &str, length_name: Option<VariableId>) {
        self.type_name(self.module.types.innermost(ty));
        self.put(" ");
        self.put(name);
        self.sizes(ty, length_name);
    }

    pub(super) fn sizes(&mut self, mut ty: Ty, length_name: Option<VariableId>) {
        if let Some(constant) = length_name.filter(|&id| self.module.variables[id].used) {
            self.show(format_args!("[{}]", self.variable_name(constant)));
            ty = self.module.types.part_type(ty, 0);
        }
        self.module.types.write_sizes(ty, &mut self.out.text);
    }

    pub(super) fn variable_name(&self, id: VariableId) -> Cow<'a, str> {
        let variable = &self.module.variables[id];
        match variable.storage {
            Storage::Local | Storage::Parameter => self.name(variable.name, Level::Local),
            _ if self.connections.named_blocks.contains(&id) => {
                let block =
                    self.module.block_of(variable).map_or(variable.name, |block| block.name);
                format!("{}_instance", self.name(block, Level::Global)).into()
            }
            _ => match self
                .connections
                .by_variable
                .get(&id)
                .and_then(|connection| connection.name.as_ref())
            {
                Some(shared) if self.module.block_of(variable).is_none() => {
                    emitted(shared, Level::Global, &self.targets)
                }
                _ => self.name(variable.name, Level::Global),
            },
        }
    }

    /// Prints keywords in the order that every version takes.
    pub(super) fn keywords(&mut self, keywords: Keywords, storage: &'static str) {
        let only = |keyword| Keywords::NONE.with(keyword);
        let leading = [
            only(Keyword::Precise),
            only(Keyword::Invariant),
            Keywords::INTERPOLATION,
            only(Keyword::Const),
            Keywords::AUXILIARY,
            Keywords::MEMORY,
        ];
        let lowered = if self.version.is_es() {
            only(Keyword::Lowp).with(Keyword::Mediump)
        } else {
            Keywords::NONE
        };
        let words = |set: Keywords| keywords.and(set).iter().map(Keyword::text);
        for word in leading.into_iter().flat_map(words).chain([storage]).chain(words(lowered)) {
            if !word.is_empty() {
                self.put(word);
                self.put(" ");
            }
        }
    }

    pub(super) fn struct_definition(&mut self, id: StructId) {
        let declared = &self.module.types[id];
        self.line(
            declared.span,
            format_args!("struct {} {{", self.name(declared.name, Level::Global)),
        );
        self.indent += 1;
        for field in &declared.fields {
            self.begin(field.span);
            self.declarator(field.ty, &self.name(field.name, Level::Field), field.length_name);
            self.put(";\n");
        }
        self.indent -= 1;
        self.line(declared.span, "};");
    }

    pub(super) fn is_deferred(&self, variable: &Variable) -> bool {
        self.version.is_es()
            && variable.storage == Storage::Private
            && variable.initialiser.is_some_and(|value| self.module.constant(value).is_none())
    }

    pub(super) fn variable_line(&mut self, id: VariableId) {
        self.begin(self.module.variables[id].span);
        self.variable(id);
        self.put(";\n");
    }

    pub(super) fn variable(&mut self, id: VariableId) {
        let variable = &self.module.variables[id];
        let mut keywords = variable.qualifiers.keywords;
        if variable.constant.is_none() {
            keywords = keywords.without(Keywords::NONE.with(Keyword::Const));
        }
        if keywords != Keywords::NONE {
            self.keywords(keywords, variable.storage.text());
        }
        self.declarator(variable.ty, &self.variable_name(id), variable.length_name);
        match variable.initialiser {
            Some(_) if self.is_deferred(variable) => self.deferred.push(id),
            Some(value) => {
                self.put(" = ");
                self.expr(value, ASSIGNMENT);
            }
            None => {}
        }
    }

    /// A prototype spells sizes as numbers, since the constants may be declared after it.
    fn signature(&mut self, id: FunctionId, with_length_names: bool) {
        let function = &self.module.functions[id];
        self.begin(function.span);
        self.type_name(function.result);
        self.show(format_args!(" {}(", self.name(function.name, Level::Function)));
        for (index, &id) in function.parameters.iter().enumerate() {
            let parameter = &self.module.variables[id];
            let direction =
                [Keyword::Out, Keyword::InOut].into_iter().find(|&keyword| parameter.has(keyword));
            self.put(if index > 0 { ", " } else { "" });
            self.keywords(parameter.qualifiers.keywords, direction.map_or("", Keyword::text));
            let length_name = parameter.length_name.filter(|_| with_length_names);
            self.declarator(parameter.ty, &self.variable_name(id), length_name);
        }
        self.put(")");
    }

    pub(super) fn prototype(&mut self, id: FunctionId) {
        self.signature(id, false);
        self.put(";\n");
    }

    pub(super) fn function(&mut self, id: FunctionId) {
        let module = self.module;
        self.gap();
        self.signature(id, true);
        self.put(" {\n");
        if module.main == Some(id) {
            self.indent += 1;
            for global in std::mem::take(&mut self.deferred) {
                self.begin(module.variables[global].span);
                self.show(format_args!("{} = ", self.variable_name(global)));
                module.variables[global]
                    .initialiser
                    .into_iter()
                    .for_each(|value| self.expr(value, ASSIGNMENT));
                self.put(";\n");
            }
            self.indent -= 1;
        }
        self.indented(module.functions[id].body.as_deref().unwrap_or_default());
        self.line(None, "}");
        self.gap();
    }
}
