//! Interface blocks (GLSL 4.60, section 4.3.9).

use super::layout::Place;
use crate::check::Checker;
use crate::check::scope::Entity;
use crate::language::features;
use crate::language::names::Symbol;
use crate::language::words::Keyword;
use crate::parse::syntax::{Block, Name, Variables};
use crate::tree::{Field, Keywords, LayoutKey, Qualifiers, Storage, Ty, Variable};
use crate::{Code, Span, Stage};

impl Checker<'_> {
    pub(super) fn block(&mut self, written: &Block) {
        let span = written.name.span;
        let mut qualifiers = self.qualifiers(&written.qualifiers);
        let storage = self.global_storage(qualifiers.keywords, span);
        self.check_block_head(written, &qualifiers, storage);
        match storage {
            Storage::Out => self.inherit_output_layout(&mut qualifiers.layout),
            Storage::Uniform | Storage::Buffer => {
                let defaults = if storage == Storage::Buffer {
                    &self.defaults.buffer
                } else {
                    &self.defaults.uniform
                };
                qualifiers.layout.inherit(defaults, LayoutKey::Packing);
                qualifiers.layout.inherit(defaults, LayoutKey::MatrixOrder);
            }
            _ => {}
        }
        let mut fields = self.fields(&written.members, |this, member, own| {
            this.qualify_member(member, own, &qualifiers, storage)
        });
        if written.name.symbol == Symbol::PER_VERTEX && storage.is_varying() {
            return self.redeclare_per_vertex(written, fields, storage);
        }
        self.check_members(&mut fields, &qualifiers, storage, span);
        let names: Vec<Name> =
            fields.iter().map(|field| Name { symbol: field.name, span: field.span }).collect();
        let id = self.module.types.add_struct(written.name.symbol, span, fields, true);
        self.declare_block_name(written.name, storage);
        self.check_member_offsets(id, &qualifiers.layout);

        let whole = (self.within_limits(Ty::Struct(id), span), None);
        let instance = written.instance.as_ref();
        let (ty, length_name) =
            instance.map_or(whole, |instance| self.declared_type(whole, instance));
        let name = instance.map_or(Name { symbol: Symbol::EMPTY, span }, |instance| instance.name);
        let mut variable = Variable::new(name.symbol, name.span, ty, storage, qualifiers);
        variable.length_name = length_name;
        self.check_instance(&mut variable);
        let variable = self.add_variable(variable);
        self.declare(name, Entity::Variable(variable));
        for (index, member) in names.into_iter().enumerate() {
            match instance {
                Some(_) => self.check_name(member),
                None => self.declare(member, Entity::Member(variable, index as u32)),
            }
        }
    }

    fn check_block_head(&mut self, written: &Block, qualifiers: &Qualifiers, storage: Storage) {
        let (span, stage) = (written.name.span, self.module.language.stage);
        let old_spelling = Keywords::NONE.with(Keyword::Attribute).with(Keyword::Varying);
        let fault = match (storage, stage) {
            _ if !self.scopes.is_global() => "a block must be declared outside functions",
            (Storage::In, Stage::Vertex) => "a vertex stage's inputs cannot be a block",
            (Storage::Out, Stage::Fragment) => "a fragment stage's outputs cannot be a block",
            (Storage::In | Storage::Out | Storage::Uniform | Storage::Buffer, _) => {
                if storage.is_varying() {
                    self.require(features::IO_BLOCKS, span, || "an `in` or `out` block");
                }
                let mut refused =
                    Keywords::PRECISION.or(old_spelling).or(self.refused_memory(storage));
                // The printer moves these to the members.
                if self.module.language.strict {
                    refused = refused.or(Keywords::SAMPLING).with(Keyword::Invariant);
                }
                self.allow_only(
                    &written.qualifiers,
                    self.allowed_keywords(storage).0.without(refused),
                    "this block",
                );
                return self.place_layout(&qualifiers.layout, Place::Block, storage);
            }
            _ => "a block must be `in`, `out`, `uniform` or `buffer`",
        };
        self.error(Code::Interface, span, fault);
    }

    fn refused_memory(&self, storage: Storage) -> Keywords {
        if storage == Storage::Buffer { Keywords::NONE } else { Keywords::MEMORY }
    }

    fn qualify_member(
        &mut self,
        member: &Variables,
        own: &mut Qualifiers,
        block: &Qualifiers,
        storage: Storage,
    ) {
        let refused = Keywords::STORAGE.without(block.keywords).or(self.refused_memory(storage));
        let allowed = self.allowed_keywords(storage).0.without(refused);
        self.allow_only(&member.qualifiers, allowed, "a member of this block");
        self.place_layout(&own.layout, Place::Member, storage);
        for key in [LayoutKey::XfbBuffer, LayoutKey::Stream] {
            if let Some(item) = own
                .layout
                .item(key)
                .filter(|item| item.value != block.layout.value(key).or(Some(0)))
            {
                self.error(
                    Code::Layout,
                    item.span,
                    format!("a member's `{}` must be its block's", item.word),
                );
            }
        }
        if own.layout.item(LayoutKey::XfbStride).is_some() {
            own.layout.inherit(&block.layout, LayoutKey::XfbBuffer);
        }
        own.layout.inherit(&block.layout, LayoutKey::Align);
        own.keywords = own.keywords.without(Keywords::STORAGE);
        if !own.keywords.has_any(Keywords::INTERPOLATION) {
            own.keywords = own.keywords.or(block.keywords.and(Keywords::SAMPLING));
        }
        self.has_write_only_buffer |= own.keywords.or(block.keywords).has(Keyword::WriteOnly);
    }

    fn check_members(
        &mut self,
        fields: &mut [Field],
        block: &Qualifiers,
        storage: Storage,
        span: Span,
    ) {
        let located =
            |qualifiers: &Qualifiers| qualifiers.layout.item(LayoutKey::Location).is_some();
        let (count, with_location) =
            (fields.len(), fields.iter().filter(|field| located(&field.qualifiers)).count());
        if !located(block) && with_location != 0 && with_location != count {
            self.error(
                Code::Layout,
                span,
                "give a `location` to the block, or to all of its members or none",
            );
        }
        for (index, field) in fields.iter_mut().enumerate() {
            self.refuse_opaque(field.ty, Storage::Buffer, field.span);
            let open_ended = (storage == Storage::In
                && self.module.language.stage != Stage::Fragment)
                || (storage == Storage::Buffer && index + 1 == count);
            field.ty = self.check_implicit_size(field.ty, open_ended, field.span);
            if storage.is_varying() {
                self.check_varying_type(field.ty, storage, &field.qualifiers, true, field.span);
                self.check_transform_feedback(&field.qualifiers.layout, field.ty);
                if let Some(item) = field
                    .qualifiers
                    .layout
                    .item(LayoutKey::Component)
                    .filter(|_| with_location == 0 && !located(block))
                {
                    self.error(Code::Layout, item.span, "`component` needs a `location`");
                }
            }
        }
    }

    fn check_instance(&mut self, variable: &mut Variable) {
        let per_vertex = self.module.is_per_vertex(variable.storage, &variable.qualifiers);
        variable.ty = self.check_implicit_size(variable.ty, per_vertex, variable.span);
        let one = if variable.storage.is_varying() {
            self.type_for_one_vertex(variable)
        } else {
            Some(variable.ty)
        };
        let Some(one) = one else { return variable.ty = Ty::Error };
        self.check_transform_feedback(&variable.qualifiers.layout, one);
        let members = self.module.block_of(variable).into_iter().flat_map(|block| &block.fields);
        if let Some(item) = members
            .filter_map(|member| member.qualifiers.layout.item(LayoutKey::Location))
            .next()
            .filter(|_| one.is_array())
        {
            self.report.add(
                Code::Layout,
                item.span,
                "in an array of blocks, a member takes no `location`",
            );
        }
        if self.module.types.as_array(variable.ty).is_some_and(|(element, _)| element.is_array()) {
            self.require(features::DESKTOP, variable.span, || "an array of arrays of blocks");
        } else if one.is_array() && variable.storage.is_varying() {
            // The printer cannot take such a block apart.
            let feature = features::Feature { printed_away: false, ..features::IO_BLOCKS };
            self.require(feature, variable.span, || "an array of `in` or `out` blocks");
        }
    }
}
