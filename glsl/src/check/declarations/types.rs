//! Types as written: names, array sizes and struct definitions.

use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::check::scope::{Entity, Expected};
use crate::language::features;
use crate::language::names::Symbol;
use crate::parse::syntax::{Declarator, Name, Size, TypeName, Variables};
use crate::tree::{
    ExprKind, Field, Item, Keywords, Qualifiers, StatementKind, Storage, Ty, VariableId,
};
use crate::{Code, Scalar, Span, limits};

impl Checker<'_> {
    /// Reports a built-in type that this version lacks.
    pub(in crate::check) fn require_type(&mut self, ty: Ty, span: Span) -> bool {
        match ty {
            Ty::Numeric(n) if n.scalar == Scalar::Double => {
                self.require(features::DOUBLES, span, || format!("`{n}`"))
            }
            Ty::Opaque(opaque) => {
                self.require(features::of_opaque(opaque), span, || format!("`{opaque}`"))
            }
            Ty::AtomicCounter => self.require(features::COUNTERS, span, || "`atomic_uint`"),
            _ => true,
        }
    }

    pub(super) fn written_type(&mut self, written: &TypeName) -> Ty {
        self.written_type_with_length(written).0
    }

    pub(super) fn written_type_with_length(
        &mut self,
        written: &TypeName,
    ) -> (Ty, Option<VariableId>) {
        let ty = match &written.fields {
            Some(fields) => self.define_struct(written, fields),
            None => self.named_type(written.name).unwrap_or_else(|| {
                self.misused(written.name, Expected::Type);
                Ty::Error
            }),
        };
        self.with_sizes(ty, &written.sizes)
    }

    /// The type of one declarator, and the constant that names its outermost size.
    pub(super) fn declared_type(
        &mut self,
        base: (Ty, Option<VariableId>),
        declarator: &Declarator,
    ) -> (Ty, Option<VariableId>) {
        if base.0 == Ty::Void {
            self.error(Code::Type, declarator.name.span, "only a function's result can be `void`");
            return (Ty::Error, None);
        }
        if declarator.sizes.is_empty() { base } else { self.with_sizes(base.0, &declarator.sizes) }
    }

    /// Wraps `ty` in arrays. Also gives the constant that names the outermost size.
    pub(in crate::check) fn with_sizes(
        &mut self,
        mut ty: Ty,
        sizes: &[Size],
    ) -> (Ty, Option<VariableId>) {
        let mut length_name = None;
        for size in sizes.iter().rev() {
            if ty.is_array() {
                self.require(features::ARRAYS_OF_ARRAYS, size.span, || "an array of arrays");
            }
            let mut length = None;
            length_name = None;
            if let Some(written) = size.length {
                let id = self.value(written);
                match self.integer_constant(id, "an array's size") {
                    Some(value @ 1..) => length = Some(value as u32),
                    Some(_) => {
                        _ = self.error(
                            Code::Array,
                            self.span(id),
                            "an array's size must be above zero",
                        )
                    }
                    None => {}
                }
                ty = if length.is_some() { ty } else { Ty::Error };
                if let ExprKind::Variable(name) = self.module.exprs[id].kind {
                    length_name = Some(name).filter(|&name| !self.module.variables[name].builtin);
                }
            }
            if ty == Ty::Void {
                self.error(Code::Type, size.span, "there are no arrays of `void`");
                return (Ty::Error, None);
            }
            let array = self.module.types.array(ty, length);
            ty = self.within_limits(array, size.span);
        }
        (ty, length_name)
    }

    pub(super) fn within_limits(&mut self, ty: Ty, span: Span) -> Ty {
        let summary = self.module.types.summary(ty);
        let measures = [
            (summary.components, limits::COMPONENTS, "components"),
            (summary.fields, limits::FIELDS, "fields"),
            (summary.depth, limits::TYPE_DEPTH, "levels"),
        ];
        let Some((_, limit, what)) = measures.into_iter().find(|(value, limit, _)| value > limit)
        else {
            return ty;
        };
        self.error_once(
            Code::Limit,
            span,
            format!("this type has over {limit} {what}, which is the limit"),
        );
        Ty::Error
    }

    /// Reports an array that lacks a size where nothing can supply one.
    pub(super) fn expect_sized(&mut self, ty: Ty, span: Span, what: &str) -> Ty {
        if !self.module.types.summary(ty).unsized_array {
            return ty;
        }
        self.error(Code::Array, span, format!("{what} needs an array size"));
        Ty::Error
    }

    fn define_struct(&mut self, written: &TypeName, members: &[Variables]) -> Ty {
        let (name, span) = (written.name, written.name.span);
        let mut fields = self.fields(members, |this, member, qualifiers| {
            this.allow_only(&member.qualifiers, Keywords::PRECISION, "a struct's field");
            qualifiers.layout.0.clear();
        });
        for field in &mut fields {
            self.check_name(Name { symbol: field.name, span: field.span });
            field.ty = self.expect_sized(field.ty, field.span, "a struct's field");
        }
        let symbol = match name.symbol {
            Symbol::EMPTY => {
                self.module.names.fresh(&format!("with_{}", self.text(fields[0].name)))
            }
            symbol => symbol,
        };
        let id = self.module.types.add_struct(symbol, span, fields, false);
        let ty = self.within_limits(Ty::Struct(id), span);
        self.declare(name, if ty == Ty::Error { Entity::Faulty } else { Entity::Struct(id) });
        match self.scopes.is_global() {
            true => self.module.items.push(Item::Struct(id)),
            false => self.emit(StatementKind::Struct(id), span),
        }
        ty
    }

    /// The fields of a struct or block. `qualify` judges the qualifiers of each line.
    pub(super) fn fields(
        &mut self,
        members: &[Variables],
        mut qualify: impl FnMut(&mut Self, &Variables, &mut Qualifiers),
    ) -> Vec<Field> {
        let (mut fields, mut seen) = (Vec::new(), FxHashMap::default());
        for member in members {
            let mut qualifiers = self.qualifiers(&member.qualifiers);
            qualify(self, member, &mut qualifiers);
            let base = self.type_without_definition(&member.ty, "a struct or block");
            self.apply_precision(&mut qualifiers, base.0, member.ty.name.span);
            for declarator in &member.declarators {
                let (name, (ty, length_name)) =
                    (declarator.name, self.declared_type(base, declarator));
                if let Some(earlier) = seen.insert(name.symbol, name.span) {
                    let message = format!("there is already a field `{}`", self.text(name.symbol));
                    self.error(Code::Redeclared, name.span, message)
                        .label(earlier, "first declared here");
                    continue;
                }
                let qualifiers = qualifiers.clone();
                fields.push(Field {
                    name: name.symbol,
                    span: name.span,
                    ty,
                    qualifiers,
                    length_name,
                    indexed: 0,
                });
            }
        }
        fields
    }

    pub(super) fn type_without_definition(
        &mut self,
        written: &TypeName,
        place: &str,
    ) -> (Ty, Option<VariableId>) {
        if written.fields.is_some() {
            self.error(
                Code::Type,
                written.name.span,
                format!("a struct cannot be defined inside {place}"),
            );
        }
        self.written_type_with_length(written)
    }

    /// Reports a sampler, image or counter anywhere but in a uniform or an `in` parameter.
    pub(super) fn refuse_opaque(&mut self, ty: Ty, storage: Storage, span: Span) {
        if self.module.types.summary(ty).opaque && storage != Storage::Uniform {
            let message =
                format!("a `{}` can only be a uniform or an `in` parameter", self.spell(ty));
            self.error(Code::Interface, span, message);
        }
    }
}
