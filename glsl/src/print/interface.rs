//! Prints inputs, outputs, uniforms and blocks, with the places that the caller chose.

use std::borrow::Cow;

use super::Printer;
use super::expressions::ASSIGNMENT;
use crate::language::features;
use crate::language::names::Symbol;
use crate::language::words::Keyword;
use crate::names::{Level, emitted};
use crate::tree::{Keywords, Layout, LayoutKey, Storage, StructType, Ty, Variable, VariableId};
use crate::{Scalar, Stage};

type LayoutWord = (&'static str, Option<u32>);

fn kept(layout: &Layout, keys: &[LayoutKey]) -> Vec<LayoutWord> {
    keys.iter().filter_map(|&key| layout.item(key)).map(|item| (item.word, item.value)).collect()
}

impl<'a> Printer<'a> {
    pub(super) fn layout(&mut self, words: impl IntoIterator<Item = LayoutWord>) {
        let spell = |(word, value): LayoutWord| {
            value.map_or(word.to_owned(), |value| format!("{word} = {value}"))
        };
        let words: Vec<String> = words.into_iter().map(spell).collect();
        if !words.is_empty() {
            self.show(format_args!("layout({}) ", words.join(", ")));
        }
    }

    pub(super) fn redeclared_builtins(&mut self) {
        let module = self.module;
        for variable in
            module.variables.0.iter().filter(|variable| variable.builtin && variable.used)
        {
            let name = &module.names[variable.name];
            let mut layout = kept(
                &variable.qualifiers.layout,
                &[LayoutKey::OriginUpperLeft, LayoutKey::PixelCenterInteger],
            );
            if features::CONSERVATIVE_DEPTH.in_core(self.version) {
                layout.extend(kept(&variable.qualifiers.layout, &[LayoutKey::Depth]));
            }
            // An array of distances that is only copied whole takes its size from the copy.
            let sized = variable.indexed > 0 || module.types.count(variable.ty) > Some(1);
            if !layout.is_empty() || (name.ends_with("Distance") && sized) {
                self.begin(variable.span);
                self.layout(layout);
                self.keywords(Keywords::NONE, variable.storage.text());
                self.declarator(variable.ty, name, None);
                self.put(";\n");
            }
            for keyword in [Keyword::Invariant, Keyword::Precise] {
                if variable.has(keyword) && variable.storage == Storage::Out {
                    self.line(variable.span, format_args!("{} {name};", keyword.text()));
                }
            }
        }
    }

    /// Whether the application, not another stage, is at the other end.
    fn faces_application(&self, variable: &Variable) -> bool {
        matches!(
            (self.module.language.stage, variable.storage),
            (Stage::Vertex, Storage::In) | (Stage::Fragment, Storage::Out)
        )
    }

    fn binding(&self, unit: Option<&u32>) -> Option<LayoutWord> {
        unit.filter(|_| features::BINDING.in_core(self.version))
            .map(|&unit| ("binding", Some(unit)))
    }

    /// The layout of a variable or member that passes between stages.
    fn varying_layout(&self, storage: Storage, layout: &Layout) -> Vec<LayoutWord> {
        use LayoutKey::*;
        let located = self.connections.located[usize::from(storage == Storage::Out)];
        let mut words = kept(layout, if located { &[Location, Component] } else { &[] });
        words.extend(kept(layout, &[Stream, XfbBuffer, XfbOffset, XfbStride]));
        words
    }

    /// The keywords of a varying, or of its member at `index`, made to agree with its other end.
    fn varying_keywords(&self, id: VariableId, index: usize, ty: Ty, own: Keywords) -> Keywords {
        let invariant = Keywords::NONE.with(Keyword::Invariant);
        let is_input = self.module.variables[id].storage == Storage::In;
        let mut keywords = if is_input { own.without(invariant) } else { own };
        if let Some(connection) = self.connections.by_variable.get(&id) {
            keywords = keywords.without(Keywords::SAMPLING).or(connection.sampling[index]);
            if connection.invariant && !self.version.is_at_least(420, 300) {
                keywords = keywords.or(invariant);
            }
        }
        let summary = self.module.types.summary(ty);
        if [Scalar::Int, Scalar::Uint, Scalar::Double].into_iter().any(|scalar| summary.has(scalar))
            && !own.has(Keyword::Patch)
        {
            keywords = keywords.without(Keywords::INTERPOLATION).with(Keyword::Flat);
        }
        keywords
    }

    pub(super) fn interface_variable(&mut self, id: VariableId) {
        let (module, placement) = (self.module, self.placement);
        let variable = &module.variables[id];
        if let Some(block) = module.block_of(variable) {
            self.gap();
            if self.is_flattened(variable) {
                self.flattened_block(id, block)
            } else {
                self.block(id, block)
            }
            return self.gap();
        }
        let (name, own) = (&module.names[variable.name], &variable.qualifiers.layout);
        let mut keywords = variable.qualifiers.keywords;
        let layout = match (variable.storage, module.types.innermost(variable.ty)) {
            (Storage::Uniform, ty) => {
                keywords = keywords.without(Keywords::PRECISION);
                match ty {
                    Ty::AtomicCounter => kept(own, &[LayoutKey::Binding, LayoutKey::Offset]),
                    Ty::Opaque(_) => kept(own, &[LayoutKey::Format])
                        .into_iter()
                        .chain(self.binding(placement.units.get(name)))
                        .collect(),
                    _ => Vec::new(),
                }
            }
            (storage, _) if self.faces_application(variable) => {
                let places =
                    if storage == Storage::In { &placement.inputs } else { &placement.outputs };
                let location = places.get(name).map(|&location| ("location", Some(location)));
                let extra: &[LayoutKey] = if storage == Storage::In || self.version.is_es() {
                    &[]
                } else {
                    &[LayoutKey::Index, LayoutKey::Component]
                };
                location
                    .into_iter()
                    .flat_map(|location| [location].into_iter().chain(kept(own, extra)))
                    .collect()
            }
            (storage, _) => {
                keywords = self.varying_keywords(id, 0, variable.ty, keywords);
                self.varying_layout(storage, own)
            }
        };
        self.begin(variable.span);
        self.layout(layout);
        self.keywords(keywords, variable.storage.text());
        self.type_name(module.types.innermost(variable.ty));
        self.put(" ");
        self.instance(id);
        if let Some(value) = variable.initialiser.filter(|_| !self.version.is_es()) {
            self.put(" = ");
            self.expr(value, ASSIGNMENT);
        }
        self.put(";\n");
    }

    /// Prints a name and its sizes. The stage's layout gives the number of vertices.
    fn instance(&mut self, id: VariableId) {
        let variable = &self.module.variables[id];
        self.put(&self.variable_name(id));
        if self.module.is_per_vertex(variable.storage, &variable.qualifiers) {
            self.put("[]");
            self.sizes(self.module.types.part_type(variable.ty, 0), None);
        } else {
            self.sizes(variable.ty, variable.length_name);
        }
    }

    fn block_name(&self, id: VariableId, block: &StructType) -> Cow<'a, str> {
        let shared =
            self.connections.by_variable.get(&id).and_then(|connection| connection.name.as_deref());
        emitted(shared.unwrap_or(&self.module.names[block.name]), Level::Global, &self.targets)
    }

    fn block(&mut self, id: VariableId, block: &'a StructType) {
        let variable = &self.module.variables[id];
        let (storage, own) = (variable.storage, &variable.qualifiers.layout);
        self.begin(block.span);
        if storage.is_varying() {
            self.layout(self.varying_layout(storage, own));
        } else {
            let packing =
                own.word(LayoutKey::Packing).filter(|&word| word == "std430").unwrap_or("std140");
            let binding = self.binding(self.placement.blocks.get(&self.module.names[block.name]));
            self.layout(
                [(packing, None)]
                    .into_iter()
                    .chain(kept(own, &[LayoutKey::MatrixOrder]))
                    .chain(binding),
            );
        }
        self.keywords(
            variable.qualifiers.keywords.and(Keywords::MEMORY.with(Keyword::Patch)),
            storage.text(),
        );
        self.show(format_args!("{} {{\n", self.block_name(id, block)));
        self.indent += 1;
        for (index, field) in block.fields.iter().enumerate() {
            let (layout, keywords) =
                (&field.qualifiers.layout, field.qualifiers.keywords.without(Keywords::PRECISION));
            self.begin(field.span);
            if storage.is_varying() {
                self.layout(self.varying_layout(storage, layout));
                let keywords = self.varying_keywords(id, index, field.ty, keywords);
                self.keywords(keywords.without(Keywords::NONE.with(Keyword::Invariant)), "");
            } else {
                self.layout(kept(
                    layout,
                    &[LayoutKey::MatrixOrder, LayoutKey::Offset, LayoutKey::Align],
                ));
                self.keywords(keywords, "");
            }
            self.declarator(field.ty, &self.member_name(id, block, index), field.length_name);
            self.put(";\n");
        }
        self.indent -= 1;
        self.begin(variable.span);
        self.put(if self.has_instance_name(id) { "} " } else { "}" });
        self.instance(id);
        self.put(";\n");
    }

    pub(super) fn has_instance_name(&self, id: VariableId) -> bool {
        self.module.variables[id].name != Symbol::EMPTY
            || self.connections.named_blocks.contains(&id)
    }

    /// Whether a block is printed as a variable for each member, because the target has no such blocks.
    pub(super) fn is_flattened(&self, variable: &Variable) -> bool {
        variable.storage.is_varying()
            && !variable.builtin
            && !variable.ty.is_array()
            && !features::IO_BLOCKS.in_core(self.version)
            && self
                .module
                .language
                .providers(features::GEOMETRY.or(features::TESSELLATION.extensions))
                == 0
    }

    fn flattened_block(&mut self, id: VariableId, block: &'a StructType) {
        for (index, field) in block.fields.iter().enumerate() {
            self.begin(field.span);
            let keywords = self.varying_keywords(id, index, field.ty, field.qualifiers.keywords);
            self.keywords(keywords, self.module.variables[id].storage.text());
            self.declarator(field.ty, &self.member_name(id, block, index), field.length_name);
            self.put(";\n");
        }
    }

    pub(super) fn member_name(
        &self,
        id: VariableId,
        block: &StructType,
        index: usize,
    ) -> Cow<'a, str> {
        let (variable, name) = (&self.module.variables[id], block.fields[index].name);
        if self.is_flattened(variable) {
            let mut joined = format!("{}_{}", self.block_name(id, block), &self.module.names[name]);
            // Linking has chosen a free name for a block that has another end.
            while self.module.names.contains(&joined)
                && !self.connections.by_variable.contains_key(&id)
            {
                joined += "_unread";
            }
            return emitted(&joined, Level::Global, &self.targets).into_owned().into();
        }
        // The other end of a varying may lack an instance name, and both must print one name.
        let global = !self.has_instance_name(id) || variable.storage.is_varying();
        self.name(name, if global { Level::Global } else { Level::Field })
    }
}
