//! Structs, blocks and buffers in, their types and layouts out.

use std::sync::Arc;

use defshader_glsl::{Block, Member, Packing, Span, Struct, Type};

use super::types::Role;
use super::{Declaration, Qualifier, Resolver, distinct_in_rust, may_follow};
use crate::diagnostic::Code;
use crate::syntax::{Name, Record};
use crate::{limits, names};

#[derive(Clone, Debug)]
pub(crate) struct StructDefinition {
    pub name: Name,
    pub fields: Vec<Declaration>,
    pub ty: Arc<Struct>,
}

/// A uniform block or a storage buffer.
#[derive(Clone, Debug)]
pub(crate) struct BlockDefinition {
    pub fields: Vec<Declaration>,
    pub block: Block,
    /// Its name, unless a field or a struct has that, which GLSL would not allow.
    pub glsl_name: String,
}

impl Resolver<'_> {
    pub(super) fn all_structs(&mut self) -> Vec<StructDefinition> {
        let count = self.structs.list.len();
        let resolve = |index| {
            self.struct_type(index, Span::default())?;
            self.resolved_structs.done[&index].clone()
        };
        (0..count).filter_map(resolve).collect()
    }

    pub(super) fn struct_type(&mut self, index: usize, named_at: Span) -> Option<Type> {
        if !self.resolved_structs.done.contains_key(&index) {
            let chain = (&self.structs, &self.resolved_structs.open[..]);
            may_follow(chain, (index, named_at), "contains", self.faults)?;
            self.resolved_structs.open.push(index);
            let (name, written) = self.structs.list[index];
            let definition = self.fields(name, written, Role::StructField).map(|fields| {
                let typed = fields.iter().map(|field| (field.name.value.clone(), field.ty.clone()));
                let ty = Arc::new(Struct { name: name.value.clone(), fields: typed.collect() });
                StructDefinition { name: name.clone(), fields, ty }
            });
            self.resolved_structs.open.pop();
            self.resolved_structs.done.insert(index, definition);
        }
        Some(Type::Struct(self.resolved_structs.done[&index].as_ref()?.ty.clone()))
    }

    pub(super) fn all_blocks(&mut self) -> Vec<BlockDefinition> {
        let mut blocks = Vec::new();
        for (storage, list) in
            [(false, self.blocks.list.clone()), (true, self.buffers.list.clone())]
        {
            for (index, (name, written)) in list.into_iter().enumerate() {
                if let Some(block) = self.block(name, written, storage) {
                    self.block_ids.insert((storage, index), blocks.len());
                    blocks.push(block);
                }
            }
        }
        blocks
    }

    fn block(&mut self, name: &Name, written: &Record, storage: bool) -> Option<BlockDefinition> {
        let role = if storage { Role::BufferField { last: false } } else { Role::BlockField };
        let fields = self.fields(name, written, role)?;
        let (mut members, mut end) = (Vec::new(), 0_usize);
        for field in &fields {
            let row_major = field.qualifier(Qualifier::MatrixOrder) == Some("row_major");
            let packing = Packing { std430: storage, row_major };
            let offset = end.next_multiple_of(packing.alignment(&field.ty) as usize);
            end = offset + packing.size(&field.ty) as usize;
            let element =
                if let Type::Array(element, None) = &field.ty { packing.size(element) } else { 0 };
            limits::BLOCK_BYTES.check(end + element as usize, field.type_span, self.faults)?;
            let (name, ty) = (field.name.value.clone(), field.ty.clone());
            members.push(Member { name, ty, offset: offset as u32, packing });
        }
        let Name { value: name, span } = name.clone();
        let is_taken =
            self.structs.index(&name).is_some() || members.iter().any(|member| member.name == name);
        let glsl_name =
            if is_taken { format!("{}_block", name.trim_end_matches('_')) } else { name.clone() };
        let block =
            Block { name, span, storage, used: false, count: None, members, size: end as u32 };
        Some(BlockDefinition { fields, block, glsl_name })
    }

    fn fields(&mut self, name: &Name, written: &Record, role: Role) -> Option<Vec<Declaration>> {
        let named = self.glsl_name(name);
        let fields =
            named.and(self.declarations(&written.fields, role)).filter(|_| !written.broken)?;
        if fields.is_empty() {
            let message = format!("`{}` has no `fields`, and GLSL needs at least one", name.value);
            self.faults.add(Code::Value, name.span, message);
            return None;
        }
        distinct_in_rust(fields.iter().map(|field| &field.name), names::field, self.faults)?;
        // Structs that each hold the one before twice would double the work at every step.
        let mut total = 0;
        for field in &fields {
            let (count, depth) = extent(&field.ty);
            total += count;
            limits::FIELDS.check(total, name.span, self.faults)?;
            limits::DEPTH.check(depth, field.type_span, self.faults)?;
        }
        Some(fields)
    }
}

/// How many fields a type amounts to, and how deep its structs nest.
fn extent(ty: &Type) -> (usize, usize) {
    let Type::Struct(declared) = ty.element() else { return (1, 0) };
    let fields = declared.fields.iter().map(|(_, field)| extent(field));
    fields.fold((1, 1), |(total, deepest), (count, depth)| (total + count, deepest.max(depth + 1)))
}
