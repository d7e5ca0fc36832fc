//! Reads a stage's [`Interface`] from its typed tree.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::packing::round_up;
use super::{Block, ImageFormat, Interface, Member, Packing, StageLayout, Struct, Type, Variable};
use crate::language::words::Keyword;
use crate::tree::{self, ExprKind, Item, Layout, LayoutKey, Module, Storage, StructId, Ty};
use crate::{Span, Stage};

pub(crate) struct Reflector<'a> {
    module: &'a Module,
    /// By struct, so that each is converted once.
    structs: FxHashMap<StructId, Arc<Struct>>,
}

/// A block's members and size, or the member that cannot have its offset.
pub(crate) fn lay_out_block(
    module: &Module,
    block: StructId,
    layout: &Layout,
) -> Result<(Vec<Member>, u32), (Span, String)> {
    Reflector::new(module).members(block, layout)
}

impl<'a> Reflector<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, structs: FxHashMap::default() }
    }

    pub fn interface(mut self) -> Interface {
        let module = self.module;
        let layout = StageLayout {
            workgroup: module.input_layout.workgroup(),
            input_vertices: module
                .input_layout
                .primitive_vertices()
                .filter(|_| module.language.stage == Stage::Geometry),
            max_vertices: module.output_layout.value(LayoutKey::MaxVertices),
            patch_vertices: module.output_layout.value(LayoutKey::Vertices),
            shared_bytes: 0,
        };
        let mut interface = Interface { layout, ..Interface::default() };
        for item in &module.items {
            let &Item::Variable(id) = item else { continue };
            let variable = &module.variables[id];
            match (variable.storage, module.types.innermost(variable.ty)) {
                (Storage::In, _) => interface.inputs.push(self.variable(variable)),
                (Storage::Out, _) => interface.outputs.push(self.variable(variable)),
                (Storage::Uniform | Storage::Buffer, Ty::Struct(block))
                    if module.types[block].is_block =>
                {
                    interface.blocks.push(self.block(variable, block));
                }
                (Storage::Shared, _) if variable.used => {
                    let (ty, bytes) = (self.ty(variable.ty), &mut interface.layout.shared_bytes);
                    *bytes = round_up(*bytes, Packing::STD430.alignment(&ty))
                        .saturating_add(Packing::STD430.size(&ty));
                }
                (Storage::Uniform, _) => interface.uniforms.push(self.variable(variable)),
                _ => {}
            }
        }
        interface
    }

    /// The built-in variables in use that have this storage. `gl_out` gives the members in use.
    pub fn builtins(mut self, storage: Storage) -> Vec<Variable> {
        let module = self.module;
        let mut found = Vec::new();
        for (id, own) in
            module.variables.iter().filter(|(_, v)| v.builtin && v.used && v.storage == storage)
        {
            let whole = self.variable(own);
            let Type::Struct(block) = &whole.ty else {
                found.push(whole);
                continue;
            };
            let field = |expr: &tree::Expr| match expr.kind {
                ExprKind::Field(vertex, index) if module.root(vertex) == Some(id) => Some(index),
                _ => None,
            };
            let used: FxHashSet<u32> = module.exprs.0.iter().filter_map(field).collect();
            let members = (0..).zip(&block.fields).filter(|(index, _)| used.contains(index));
            found.extend(members.map(|(_, (name, ty))| Variable {
                name: name.clone(),
                ty: ty.clone(),
                block: false,
                ..whole.clone()
            }));
        }
        found
    }

    pub fn ty(&mut self, ty: Ty) -> Type {
        let module = self.module;
        match ty {
            Ty::Numeric(numeric) => Type::Numeric(numeric),
            Ty::Opaque(opaque) => Type::Opaque(opaque),
            Ty::Array(id) => {
                Type::Array(Box::new(self.ty(module.types[id].element)), module.types[id].length)
            }
            Ty::Struct(id) => Type::Struct(self.structs.get(&id).cloned().unwrap_or_else(|| {
                let field =
                    |field: &tree::Field| (module.names[field.name].to_owned(), self.ty(field.ty));
                let fields = module.types[id].fields.iter().map(field).collect();
                let declared =
                    Struct { name: module.names[module.types[id].name].to_owned(), fields };
                self.structs.entry(id).or_insert(Arc::new(declared)).clone()
            })),
            // No checked declaration has the other two.
            Ty::AtomicCounter | Ty::Void | Ty::Error => Type::AtomicCounter,
        }
    }

    fn variable(&mut self, variable: &tree::Variable) -> Variable {
        let (module, layout) = (self.module, &variable.qualifiers.layout);
        let block = module.block_of(variable);
        let per_vertex = module.is_per_vertex(variable.storage, &variable.qualifiers);
        let interpolation = [Keyword::Flat, Keyword::NoPerspective]
            .into_iter()
            .find(|&keyword| variable.has(keyword));
        Variable {
            name: module.names[block.map_or(variable.name, |block| block.name)].to_owned(),
            ty: self.ty(if per_vertex {
                module.types.part_type(variable.ty, 0)
            } else {
                variable.ty
            }),
            span: block.map_or(variable.span, |block| block.span),
            used: variable.used,
            location: layout.value(LayoutKey::Location),
            index: layout.value(LayoutKey::Index),
            patch: variable.has(Keyword::Patch),
            interpolation: interpolation.map(Keyword::text),
            block: block.is_some(),
            counter: layout.value(LayoutKey::Binding).zip(layout.value(LayoutKey::Offset)),
            format: layout.word(LayoutKey::Format).and_then(ImageFormat::from_name),
            read_only: variable.has(Keyword::ReadOnly),
            write_only: variable.has(Keyword::WriteOnly),
            initial: variable
                .initialiser
                .and_then(|value| module.constant(value))
                .map(<[_]>::to_vec),
        }
    }

    fn block(&mut self, variable: &tree::Variable, id: StructId) -> Block {
        let (types, declared) = (&self.module.types, &self.module.types[id]);
        // The checker has reported any fault.
        let (members, size) = self.members(id, &variable.qualifiers.layout).unwrap_or_default();
        Block {
            name: self.module.names[declared.name].to_owned(),
            span: declared.span,
            storage: variable.storage == Storage::Buffer,
            used: variable.used,
            count: variable
                .ty
                .is_array()
                .then(|| types.components(variable.ty) / types.components(Ty::Struct(id))),
            members,
            size,
        }
    }

    pub fn members(
        &mut self,
        block: StructId,
        layout: &Layout,
    ) -> Result<(Vec<Member>, u32), (Span, String)> {
        let module = self.module;
        let std430 = layout.packing_for(layout).std430;
        let (mut members, mut end, mut widest) = (Vec::new(), 0, if std430 { 4 } else { 16 });
        for field in &module.types[block].fields {
            let (own, ty) = (&field.qualifiers.layout, self.ty(field.ty));
            let packing = layout.packing_for(own);
            let alignment = packing.alignment(&ty);
            let start = match own.value(LayoutKey::Offset) {
                Some(offset) if offset < end => {
                    return Err((
                        field.span,
                        format!(
                            "the offset {offset} lies in the member before, which ends at {end}"
                        ),
                    ));
                }
                Some(offset) if !offset.is_multiple_of(alignment) => {
                    return Err((
                        field.span,
                        format!("the offset of a `{ty}` must be a multiple of {alignment}"),
                    ));
                }
                offset => offset.unwrap_or(end),
            };
            let offset = round_up(start, alignment.max(own.value(LayoutKey::Align).unwrap_or(1)));
            end = offset.saturating_add(packing.size(&ty));
            widest = if matches!(ty, Type::Array(_, None)) { 1 } else { widest.max(alignment) };
            members.push(Member { name: module.names[field.name].to_owned(), ty, offset, packing });
        }
        Ok((members, round_up(end, widest)))
    }
}
