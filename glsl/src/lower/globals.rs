//! Global variables, uniforms and blocks, each made when code first names it.

use naga::{
    AddressSpace, GlobalVariable, Handle, MemoryDecorations, StorageAccess, StructMember, TypeInner,
};
use rustc_hash::FxHashSet;

use super::memory::Data;
use super::types::{Form, array_size};
use super::{Beyond, Lowered, Lowerer};
use crate::builtins::Passing;
use crate::interface::round_up;
use crate::language::names::Symbol;
use crate::language::words::Keyword;
use crate::tree::{ExprKind, Module, Storage, StructId, Ty, Variable, VariableId};
use crate::{Packing, Type};

/// Each shared variable, with 0, and each buffer, with a member, that an atomic function reaches.
pub(super) fn atomic_targets(module: &Module) -> FxHashSet<(VariableId, u32)> {
    let target = |kind| {
        let ExprKind::Builtin(overload, arguments) = kind else { return None };
        overload.parameters.first().filter(|first| first.passing == Passing::Memory)?;
        let place = module.lists[arguments][0];
        let root = module.root(place)?;
        let is_buffer = module.variables[root].storage == Storage::Buffer;
        Some((root, module.outermost_field(place).filter(|_| is_buffer).unwrap_or(0)))
    };
    module.exprs.0.iter().filter_map(|expr| target(expr.kind)).collect()
}

impl Lowerer<'_> {
    pub(super) fn add_global(
        &mut self,
        name: String,
        space: AddressSpace,
        ty: Handle<naga::Type>,
    ) -> Handle<GlobalVariable> {
        let is_resource = !matches!(space, AddressSpace::Private | AddressSpace::WorkGroup);
        let binding =
            is_resource.then_some(naga::ResourceBinding { group: 0, binding: self.bindings });
        self.bindings += u32::from(is_resource);
        let global = GlobalVariable {
            name: Some(name),
            space,
            binding,
            ty,
            init: None,
            memory_decorations: MemoryDecorations::empty(),
        };
        self.out.global_variables.append(global, naga::Span::UNDEFINED)
    }

    /// Where a variable's data is, for the function being built.
    pub(super) fn home(&mut self, id: VariableId) -> Lowered<Data> {
        let (function, data) = self.homes[id.index()];
        if function == self.out.functions.len() {
            return Ok(data);
        }
        let variable = &self.module.variables[id];
        let form = match variable.storage {
            Storage::Uniform => Form { packing: Some(Packing::STD140), atomic: false },
            _ => Form { packing: None, atomic: self.atomics.contains(&(id, 0)) },
        };
        if self.globals[id.index()].is_none() {
            self.globals[id.index()] = self.make_global(id, variable, form)?;
        }
        let pointer = self.globals[id.index()]
            .map(|global| self.code.add(naga::Expression::GlobalVariable(global)));
        Ok(self.set_home(id, pointer.map_or(Data::None, |pointer| Data::Pointer(pointer, form))))
    }

    pub(super) fn set_home(&mut self, id: VariableId, data: Data) -> Data {
        self.homes[id.index()] = (self.out.functions.len(), data);
        data
    }

    fn make_global(
        &mut self,
        id: VariableId,
        variable: &Variable,
        form: Form,
    ) -> Lowered<Option<Handle<GlobalVariable>>> {
        let (module, mut name) = (self.module, variable.name);
        let space = match variable.storage {
            Storage::Uniform if variable.builtin => return Err(Beyond::Variable.into()),
            Storage::Uniform => AddressSpace::Uniform,
            Storage::Buffer if variable.has(Keyword::ReadOnly) => {
                AddressSpace::Storage { access: StorageAccess::LOAD }
            }
            Storage::Buffer => {
                AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE }
            }
            Storage::Shared => AddressSpace::WorkGroup,
            _ => AddressSpace::Private,
        };
        let ty = match module.types.innermost(variable.ty) {
            Ty::Struct(block) if module.types[block].is_block && variable.storage.is_resource() => {
                let base = self.block_type(id, block);
                match module.types.as_array(variable.ty) {
                    Some((Ty::Array(_), _)) => return Err(Beyond::Block.into()),
                    Some((_, length)) => self
                        .add_type(None, TypeInner::BindingArray { base, size: array_size(length) }),
                    None => base,
                }
            }
            _ => match self.data_type(variable.ty, form) {
                Some(ty) => ty,
                None => return Ok(None),
            },
        };
        if let (Symbol::EMPTY, Some(block)) = (name, module.block_of(variable)) {
            name = block.name;
        }
        let global = self.add_global(module.names[name].to_owned(), space, ty);
        let members = module.block_of(variable).into_iter().flat_map(|block| &block.fields);
        let keywords = members
            .fold(variable.qualifiers.keywords, |all, member| all.or(member.qualifiers.keywords));
        if variable.storage == Storage::Buffer {
            let decorations = &mut self.out.global_variables[global].memory_decorations;
            decorations.set(MemoryDecorations::COHERENT, keywords.has(Keyword::Coherent));
            decorations.set(MemoryDecorations::VOLATILE, keywords.has(Keyword::Volatile));
        }
        Ok(Some(global))
    }

    /// How a member of a uniform block or buffer is held.
    pub(super) fn member_form(&self, id: VariableId, block: StructId, index: u32) -> Form {
        let own = &self.module.types[block].fields[index as usize].qualifiers.layout;
        let packing = self.module.variables[id].qualifiers.layout.packing_for(own);
        Form { packing: Some(packing), atomic: self.atomics.contains(&(id, index)) }
    }

    fn block_type(&mut self, id: VariableId, block: StructId) -> Handle<naga::Type> {
        let (module, declared) = (self.module, &self.module.types[block]);
        let (laid_out, mut span) = self
            .reflector
            .members(block, &module.variables[id].qualifiers.layout)
            .unwrap_or_default();
        let mut members = Vec::new();
        for (index, member) in laid_out.into_iter().enumerate() {
            // naga counts one element of an array without a length, and wants the span aligned. No
            // alignment is above a `dvec4`'s.
            if let Type::Array(element, None) = &member.ty {
                span = round_up(
                    member.offset.saturating_add(member.packing.array_stride(element)),
                    32,
                );
            }
            let ty = self
                .data_type(declared.fields[index].ty, self.member_form(id, block, index as u32));
            members.extend(ty.map(|ty| StructMember {
                name: Some(member.name),
                ty,
                binding: None,
                offset: member.offset,
            }));
        }
        self.add_type(
            Some(module.names[declared.name].to_owned()),
            TypeInner::Struct { members, span },
        )
    }
}
