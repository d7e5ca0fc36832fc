//! Picking a part of a value: indices, fields, swizzles and `.length()`.

use crate::builtins::OPEN_ARRAY_LENGTH;
use crate::check::Checker;
use crate::language::features;
use crate::language::names::Symbol;
use crate::parse::syntax::{self, Name};
use crate::tree::{Expr, ExprId, ExprKind, Storage, Swizzle, Ty};
use crate::{Code, Numeric, OpaqueKind, Span, Stage, Value, closest, limits};

impl Checker<'_> {
    pub(super) fn index(
        &mut self,
        base: syntax::ExprId,
        index: Option<syntax::ExprId>,
        span: Span,
    ) -> ExprId {
        let base = self.expr(base);
        let ty = self.ty(base);
        let index = index.map(|index| self.value(index));
        let index = match index.map(|index| (index, self.ty(index))) {
            _ if ty == Ty::Error => return self.faulty(span),
            None => {
                return self.fail(Code::Syntax, span, "the brackets need an index".into(), None);
            }
            Some((index, Ty::INT | Ty::UINT)) => index,
            Some((_, Ty::Error)) => return self.faulty(span),
            Some((index, other)) => {
                let message = format!("an index must be an integer, not `{}`", self.spell(other));
                return self.fail(
                    Code::Type,
                    self.span(index),
                    message,
                    self.conversion_help(index, Ty::INT),
                );
            }
        };
        if !ty.is_array() && ty.numeric().is_none_or(Numeric::is_scalar) {
            return self.fail(
                Code::Type,
                span,
                format!("`{}` cannot be indexed", self.spell(ty)),
                None,
            );
        }
        let (length, mut constant) = (self.module.types.count(ty), None);
        match self.module.constant_integer(index) {
            Some(at) if at < 0 || at >= length.unwrap_or(self.implicit_limit(base)).into() => {
                let message = format!("the index {at} is outside `{}`", self.spell(ty));
                return self.fail(Code::Array, self.span(index), message, None);
            }
            Some(at) => {
                let offset = self.module.types.part_start(ty, at as u32);
                constant = self.module.exprs[base].constant.map(|start| start + offset);
                self.note_index(base, at as u32 + 1);
            }
            None if ty.is_array() => self.check_variable_index(base, self.span(index)),
            None => {}
        }
        let ty = self.module.types.part_type(ty, 0);
        self.module.exprs.add(Expr { kind: ExprKind::Index(base, index), ty, span, constant })
    }

    /// The greatest size that an array declared without one can take.
    fn implicit_limit(&self, array: ExprId) -> u32 {
        match self.module.root(array).map(|root| &self.module.variables[root]) {
            Some(root)
                if root.builtin
                    && self.module.types.innermost(self.ty(array)).numeric().is_some() =>
            {
                OPEN_ARRAY_LENGTH
            }
            _ => limits::COMPONENTS / self.module.types.components(self.ty(array)).max(1),
        }
    }

    /// `gl_FragData` has a size, but is printed with only as many elements as are used.
    fn is_frag_data(&self, array: ExprId) -> bool {
        matches!(self.module.exprs[array].kind, ExprKind::Variable(id) if self.text(self.module.variables[id].name) == "gl_FragData")
    }

    fn note_index(&mut self, array: ExprId, needed: u32) {
        let indexed = match self.module.exprs[array].kind {
            ExprKind::Variable(id) => &mut self.module.variables[id].indexed,
            ExprKind::Field(whole, field) => match self.ty(whole) {
                Ty::Struct(id) => &mut self.module.types[id].fields[field as usize].indexed,
                _ => return,
            },
            _ => return,
        };
        *indexed = needed.max(*indexed);
    }

    /// Reports arrays that take only constant indices.
    fn check_variable_index(&mut self, array: ExprId, span: Span) {
        let (module, ty) = (&self.module, self.ty(array));
        let Some(root) = module.root(array).map(|root| &module.variables[root]) else { return };
        let is_whole = matches!(module.exprs[array].kind, ExprKind::Variable(_));
        let stage = module.language.stage;
        if module.types.count(ty).is_none() && !self.is_runtime_sized(array) {
            if self.is_frag_data(array) {
                return self.note_index(array, self.implicit_limit(array));
            }
            if !(is_whole && stage == Stage::TessControl && root.storage == Storage::Out) {
                self.error(
                    Code::Array,
                    span,
                    "an array without a size takes only constant indices",
                );
            }
            return;
        }
        let (feature, what) = match module.types.innermost(ty) {
            Ty::Opaque(opaque) if opaque.kind == OpaqueKind::Image => (features::DESKTOP, "images"),
            Ty::Opaque(_) => (features::GPU_SHADER5, "samplers"),
            Ty::Struct(id) if module.types[id].is_block => match root.storage {
                Storage::Uniform => (features::GPU_SHADER5, "uniform blocks"),
                Storage::Buffer => (features::DESKTOP, "buffers"),
                _ => return,
            },
            _ if is_whole
                && root.storage == Storage::Out
                && stage == Stage::Fragment
                && !root.builtin =>
            {
                (features::DESKTOP, "fragment outputs")
            }
            _ => return,
        };
        self.require(feature, span, || format!("a variable index into an array of {what}"));
    }

    /// Whether this is the last member of a buffer, whose length the application decides.
    fn is_runtime_sized(&self, array: ExprId) -> bool {
        let module = &self.module;
        let ExprKind::Field(block, index) = module.exprs[array].kind else { return false };
        module.types.count(self.ty(block)) == Some(index + 1)
            && module
                .root(block)
                .is_some_and(|root| module.variables[root].storage == Storage::Buffer)
    }

    pub(super) fn member(&mut self, whole: ExprId, index: u32, span: Span) -> ExprId {
        let Expr { ty, constant, .. } = self.module.exprs[whole];
        let constant = constant.map(|start| start + self.module.types.part_start(ty, index));
        let ty = match ty {
            Ty::Struct(id) => self.module.types[id].fields[index as usize].ty,
            _ => Ty::Error,
        };
        self.module.exprs.add(Expr { kind: ExprKind::Field(whole, index), ty, span, constant })
    }

    pub(super) fn field(&mut self, base: syntax::ExprId, name: Name, span: Span) -> ExprId {
        let base = self.expr(base);
        let ty = self.ty(base);
        let help = match ty {
            Ty::Error => return self.faulty(span),
            Ty::Numeric(vector) if !vector.is_matrix() => {
                return self.swizzle(base, vector, name, span);
            }
            Ty::Struct(id) => {
                let fields = &self.module.types[id].fields;
                if let Some(index) = self.module.types.find_field(id, name.symbol) {
                    return self.member(base, index, span);
                }
                let fields =
                    if self.report.errors > limits::SUGGESTIONS { &[] } else { &fields[..] };
                let meant = closest(
                    self.text(name.symbol),
                    fields.iter().map(|field| self.text(field.name)),
                );
                meant.map(|meant| format!("did you mean `{meant}`?"))
            }
            Ty::Array(_) if name.symbol == Symbol::LENGTH => Some("write `.length()`".into()),
            Ty::Array(_) | Ty::Numeric(_) => Some("pick an element with `[…]`".into()),
            _ => None,
        };
        let message = format!("`{}` has no field `{}`", self.spell(ty), self.text(name.symbol));
        if let Some(error) = self.error_once(Code::Undeclared, name.span, message) {
            error.help = help;
        }
        self.faulty(span)
    }

    fn swizzle(&mut self, base: ExprId, vector: Numeric, name: Name, span: Span) -> ExprId {
        let swizzle = match read_swizzle(self.text(name.symbol), vector) {
            Ok(swizzle) => swizzle,
            Err(help) => {
                let message = format!("`{vector}` has no field `{}`", self.text(name.symbol));
                return self.fail(Code::Undeclared, name.span, message, Some(help));
            }
        };
        let ty = Ty::vector(vector.scalar, swizzle.length);
        let pick =
            |all: &[Value]| swizzle.picked().iter().map(|&at| all[usize::from(at)]).collect();
        let value = self.module.constant(base).map(pick);
        if !vector.is_scalar() {
            return self.add_folded(ExprKind::Swizzle(base, swizzle), ty, span, value);
        }
        self.require(features::SYNTAX_420, name.span, || "swizzling a scalar");
        if swizzle.length == 1 {
            return base;
        }
        let arguments = self.module.lists.add(&[base]);
        self.add_folded(ExprKind::Construct(arguments), ty, span, value)
    }

    pub(super) fn length(&mut self, base: syntax::ExprId, span: Span) -> ExprId {
        let base = self.expr(base);
        let ty = self.ty(base);
        let length = self.module.types.count(ty).map(|length| Value::Int(length as i32));
        if self.is_frag_data(base) {
            return self.literal(Value::Int(self.implicit_limit(base) as i32), span);
        }
        let message = match (ty, length) {
            (Ty::Error, _) => return self.faulty(span),
            (Ty::Numeric(_), Some(length)) => {
                self.require(features::SYNTAX_420, span, || "`.length()` of a vector or matrix");
                return self.literal(length, span);
            }
            (Ty::Array(_), _) if length.is_some() || self.is_runtime_sized(base) => {
                return self.add_folded(
                    ExprKind::Length(base),
                    Ty::INT,
                    span,
                    length.map(|n| vec![n]),
                );
            }
            (Ty::Array(_), _) => "this array has no size yet, so it has no `.length()`".into(),
            _ => format!("`{}` has no `.length()`", self.spell(ty)),
        };
        self.fail(Code::Array, span, message, None)
    }
}

/// The error is advice for the author.
fn read_swizzle(text: &str, vector: Numeric) -> Result<Swizzle, String> {
    let alphabet =
        Swizzle::LETTERS.iter().position(|letters| letters.contains(&text[..1])).unwrap_or(0);
    let letters = &Swizzle::LETTERS[alphabet].as_bytes()[..vector.rows.into()];
    let mut swizzle =
        Swizzle { components: [0; 4], length: text.len() as u8, alphabet: alphabet as u8 };
    for (at, letter) in text.bytes().enumerate() {
        match (letters.iter().position(|&known| known == letter), swizzle.components.get_mut(at)) {
            (Some(component), Some(slot)) => *slot = component as u8,
            _ => {
                let [a, b, c] = Swizzle::LETTERS.map(|letters| &letters[..vector.rows.into()]);
                return Err(format!(
                    "pick up to four components from `{a}`, from `{b}` or from `{c}`"
                ));
            }
        }
    }
    Ok(swizzle)
}
