//! Variables and their initialisers.

use super::layout::Place;
use crate::check::Checker;
use crate::check::scope::Entity;
use crate::language::features;
use crate::language::words::Keyword;
use crate::parse::syntax::{self, Variables};
use crate::tree::{
    ExprKind, Item, Keywords, LayoutKey, StatementKind, Storage, Ty, Variable, VariableId,
};
use crate::{Code, ImageFormat, OpaqueKind, Scalar, Span};

impl Checker<'_> {
    pub(in crate::check) fn variables(&mut self, written: &Variables) {
        let errors = self.report.errors;
        let mut qualifiers = self.qualifiers(&written.qualifiers);
        let span = written.qualifiers.first().map_or(written.ty.name.span, |first| first.span);
        let storage = match self.scopes.is_global() {
            true => self.global_storage(qualifiers.keywords, span),
            false => Storage::Local,
        };
        if !written.qualifiers.is_empty() {
            let (allowed, what) = self.allowed_keywords(storage);
            if !self.allow_only(&written.qualifiers, allowed, what) {
                qualifiers.keywords = qualifiers.keywords.and(allowed);
            }
        }
        let well_qualified = self.report.errors == errors;
        let base = self.written_type_with_length(&written.ty);
        self.apply_precision(&mut qualifiers, base.0, written.ty.name.span);
        if storage == Storage::Out {
            self.inherit_output_layout(&mut qualifiers.layout);
        }
        if written.declarators.is_empty() && base.0 == Ty::AtomicCounter {
            self.place_counter(&mut qualifiers.layout, 0, span);
        }
        for declarator in &written.declarators {
            let first_expr = self.module.exprs.len();
            let (ty, length_name) = self.declared_type(base, declarator);
            let name = declarator.name;
            let mut variable =
                Variable::new(name.symbol, name.span, ty, storage, qualifiers.clone());
            variable.length_name = length_name;
            if storage != Storage::Local
                && declarator.initialiser.is_none()
                && self.redeclare_builtin(&variable)
            {
                continue;
            }
            self.initialise(&mut variable, declarator.initialiser);
            variable.exprs = first_expr..self.module.exprs.len();
            let errors = self.report.errors;
            if well_qualified {
                self.check_variable(&mut variable);
            }
            // Where the declaration is at fault, its uses would only repeat that.
            if !well_qualified || self.report.errors > errors {
                (variable.ty, variable.constant) = (Ty::Error, None);
            }
            // With an unknown type, as in `retrun x;`, this may be no declaration at all.
            let doubtful =
                base.0 == Ty::Error && self.scopes.get_here(name.symbol) != Entity::Nothing;
            if !doubtful && !self.resize_array(&variable) {
                let id = self.add_variable(variable);
                self.declare(name, Entity::Variable(id));
            }
        }
    }

    /// Puts a variable in the module, and in the current block or among the globals.
    pub(super) fn add_variable(&mut self, variable: Variable) -> VariableId {
        let (span, storage) = (variable.span, variable.storage);
        let id = self.module.variables.add(variable);
        if storage == Storage::Local {
            self.emit(StatementKind::Variable(id), span);
        } else {
            self.module.items.push(Item::Variable(id));
            self.size_per_vertex(id, span);
        }
        id
    }

    fn initialise(&mut self, variable: &mut Variable, written: Option<syntax::ExprId>) {
        let is_const = variable.has(Keyword::Const);
        let Some(written) = written else {
            if is_const {
                let message = format!("the constant `{}` needs a value", self.text(variable.name));
                self.error(Code::NotConstant, variable.span, message);
                variable.ty = Ty::Error;
            }
            return;
        };
        let value = self.initialiser(written, variable.ty);
        variable.ty = self.sized_like(variable.ty, self.ty(value));
        let given = self.ty(value);
        let value = self.coerce(value, variable.ty, "the initialiser");
        // Either side may be the mistake.
        let mismatched = given != Ty::Error && self.ty(value) == Ty::Error;
        let (span, constant) = (self.span(value), self.module.exprs[value].constant);
        variable.initialiser = Some(value);
        if self.ty(value) == Ty::Error || variable.ty == Ty::Error {
            if is_const || mismatched || self.module.types.summary(variable.ty).unsized_array {
                variable.ty = Ty::Error;
            }
            return;
        }
        variable.ty = self.expect_sized(variable.ty, span, "an initialiser");
        variable.constant = constant.filter(|_| is_const);
        match (variable.storage, constant) {
            (Storage::Local, None) if is_const && self.has(features::SYNTAX_420) => {
                self.require(features::SYNTAX_420, span, String::new);
            }
            (Storage::Local | Storage::Private, None) if is_const => {
                self.not_constant(value, "the value of a `const`");
                variable.ty = Ty::Error;
            }
            (Storage::Private, None) => {
                self.require(
                    features::DESKTOP_SYNTAX,
                    span,
                    || "a global's initialiser that is not constant",
                );
            }
            (Storage::Local | Storage::Private, _) => {}
            (Storage::Uniform, None) => self.not_constant(value, "a uniform's initialiser"),
            (Storage::Uniform, _) => {
                _ = self.require(features::DESKTOP_SYNTAX, span, || "a uniform's initialiser")
            }
            (storage, _) => {
                self.error(
                    Code::Qualifier,
                    span,
                    format!("an `{}` variable takes no initialiser", storage.text()),
                );
            }
        }
    }

    fn check_variable(&mut self, variable: &mut Variable) {
        let (span, storage) = (variable.span, variable.storage);
        if storage == Storage::Local && variable.ty.numeric().is_some() {
            return;
        }
        self.refuse_opaque(variable.ty, storage, span);
        self.check_binding(variable);
        let innermost = self.module.types.innermost(variable.ty);
        self.place_layout(&variable.qualifiers.layout, Place::Variable(innermost), storage);
        variable.ty = self.check_implicit_size(
            variable.ty,
            self.module.is_per_vertex(storage, &variable.qualifiers),
            span,
        );
        match (storage, innermost) {
            (_, Ty::Error) => {}
            (Storage::In | Storage::Out, _) => self.check_varying(variable),
            (Storage::Buffer, _) => {
                _ = self.error(Code::Interface, span, "a `buffer` variable must stand in a block")
            }
            (Storage::Uniform, Ty::AtomicCounter) => {
                if self.module.language.is_strict_es()
                    && (variable.has(Keyword::Lowp) || variable.has(Keyword::Mediump))
                {
                    self.error(Code::Precision, span, "an atomic counter is always `highp`");
                }
                let ty = self.expect_sized(variable.ty, span, "an array of atomic counters");
                let count = self.module.types.components(ty);
                self.place_counter(&mut variable.qualifiers.layout, count, span);
            }
            (Storage::Uniform, Ty::Opaque(image)) if image.kind == OpaqueKind::Image => {
                self.check_image(variable, image.scalar)
            }
            (Storage::Uniform, _) => {
                self.refuse_memory_qualifiers(variable.qualifiers.keywords, span)
            }
            _ => {}
        }
    }

    /// Holds a binding to the most that common drivers have. Printing replaces those of textures.
    fn check_binding(&mut self, variable: &Variable) {
        let Some(item) = variable.qualifiers.layout.item(LayoutKey::Binding) else { return };
        let (units, count) = match self.module.types.innermost(variable.ty) {
            Ty::AtomicCounter => (16, 1),
            _ if self.module.language.strict => (192, self.module.types.components(variable.ty)),
            _ => return,
        };
        if item.value.unwrap_or(0) + count > units {
            self.error(
                Code::Layout,
                item.span,
                format!("this `binding` reaches past the {units} that drivers have"),
            );
        }
    }

    pub(super) fn refuse_memory_qualifiers(&mut self, keywords: Keywords, span: Span) {
        if let Some(keyword) = keywords.and(Keywords::MEMORY).iter().next() {
            self.error(
                Code::Qualifier,
                span,
                format!("only images and buffers can be `{}`", keyword.text()),
            );
        }
    }

    /// Only an array's outermost size may be left out, and in ES only where the stage supplies it.
    pub(super) fn check_implicit_size(&mut self, ty: Ty, supplied: bool, span: Span) -> Ty {
        let Some((element, length)) = self.module.types.as_array(ty) else { return ty };
        if length.is_none() && !supplied {
            self.require(features::DESKTOP_SYNTAX, span, || "an array without a size");
        }
        match self.expect_sized(element, span, "an inner dimension") {
            Ty::Error => Ty::Error,
            _ => ty,
        }
    }

    fn check_image(&mut self, image: &Variable, scalar: Scalar) {
        let (read_only, write_only) = (image.has(Keyword::ReadOnly), image.has(Keyword::WriteOnly));
        let es = self.module.language.version.is_es();
        let format =
            image.qualifiers.layout.word(LayoutKey::Format).and_then(ImageFormat::from_name);
        let message = match format {
            None if es || !write_only => {
                "this image needs a format, such as `layout(rgba8)`".to_owned()
            }
            Some(format) if format.scalar() != scalar => {
                format!("the format `{}` does not fit `{}`", format.name(), self.spell(image.ty))
            }
            Some(format)
                if es && !read_only && !write_only && !format.name().starts_with("r32") =>
            {
                format!("in GLSL ES an `{}` image must be `readonly` or `writeonly`", format.name())
            }
            _ => return,
        };
        self.error(Code::Layout, image.span, message);
    }

    /// Takes `float a[4];` after `float a[];` as giving the size. False if this is no such case.
    fn resize_array(&mut self, variable: &Variable) -> bool {
        let Entity::Variable(id) = self.scopes.get_here(variable.name) else { return false };
        let (old, types) = (&self.module.variables[id], &self.module.types);
        let (Some((element, None)), Some((new_element, length))) =
            (types.as_array(old.ty), types.as_array(variable.ty))
        else {
            return false;
        };
        if element != new_element || old.storage != variable.storage {
            return false;
        }
        self.give_size(id, length, variable.span);
        match (variable.initialiser, variable.storage) {
            (None, _) => {}
            (Some(value), Storage::Local) => {
                let (ty, span) = (variable.ty, variable.span);
                let target = self.add(ExprKind::Variable(id), ty, span);
                let assignment = self.add(ExprKind::Assign(None, target, value), ty, span);
                self.module.variables[id].written = true;
                self.emit(StatementKind::Expr(assignment), span);
            }
            // The first declaration may come before what the initialiser names.
            (Some(_), _) => {
                let literal = variable.initialiser.and_then(|value| self.as_literal(value));
                self.module.variables[id].initialiser = literal;
                return literal.is_some();
            }
        }
        true
    }

    /// Sizes an array that was declared without a size.
    pub(super) fn give_size(&mut self, id: VariableId, length: Option<u32>, span: Span) {
        let variable = &self.module.variables[id];
        let (indexed, element) = (variable.indexed, self.module.types.part_type(variable.ty, 0));
        if length.is_some_and(|length| length < indexed) {
            let message = format!(
                "`{}` is indexed with {} above, which is past this size",
                self.text(variable.name),
                indexed - 1
            );
            self.error(Code::Array, span, message);
        }
        self.module.variables[id].ty = self.module.types.array(element, length);
    }
}
