//! Declarations that set defaults: `precision highp float;` and `layout(…) in;`.

use super::layout::Place;
use crate::check::Checker;
use crate::language::words::Keyword;
use crate::parse::syntax::{Qualifier, TypeName};
use crate::tree::{Keywords, Layout, LayoutItem, LayoutKey, Qualifiers, Storage, Ty, VariableId};
use crate::{Code, Scalar, Span, Stage};

#[derive(Default)]
pub(in crate::check) struct Defaults {
    /// The precision statements in scope, innermost last.
    pub precisions: Vec<(Ty, Keyword)>,
    pub(super) uniform: Layout,
    pub(super) buffer: Layout,
    /// The `stream` and `xfb_buffer` of later outputs.
    pub(super) output: Layout,
    /// The stride given for each transform feedback buffer.
    pub(super) strides: [Option<u32>; 4],
    /// For each binding of atomic counters, the offset of the next one.
    pub(super) counter_offsets: rustc_hash::FxHashMap<u32, u32>,
}

/// The type whose precision statement covers `ty`, if it has a precision.
fn precision_class(ty: Ty) -> Option<Ty> {
    match ty {
        Ty::Numeric(n) if n.scalar.is_integer() => Some(Ty::INT),
        Ty::Numeric(n) if n.scalar == Scalar::Float => Some(Ty::FLOAT),
        Ty::Opaque(_) | Ty::AtomicCounter => Some(ty),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn default_precision(&mut self, precision: Keyword, written: &TypeName) {
        let ty = self.written_type(written);
        if precision_class(ty) == Some(ty) {
            self.defaults.precisions.push((ty, precision));
        } else if ty != Ty::Error {
            let message = "a precision statement takes `float`, `int`, a sampler or an image";
            self.error(Code::Precision, written.name.span, message);
        }
    }

    /// Gives a declaration the precision in scope, unless it has its own.
    pub(super) fn apply_precision(&mut self, qualifiers: &mut Qualifiers, ty: Ty, span: Span) {
        let (language, ty) = (self.module.language, self.module.types.innermost(ty));
        let class = precision_class(ty);
        if qualifiers.keywords.has_any(Keywords::PRECISION) {
            // Desktop compilers ignore a precision on `void`.
            let ignored = ty == Ty::Error || (ty == Ty::Void && !language.is_strict_es());
            if class.is_none() && !ignored && ty.numeric().is_none_or(|n| n.scalar == Scalar::Bool)
            {
                self.error(Code::Precision, span, format!("`{}` has no precision", self.spell(ty)));
            }
            return;
        }
        let Some(class) = class.filter(|_| language.version.is_es()) else { return };
        if let Some(&(_, precision)) =
            self.defaults.precisions.iter().rfind(|known| known.0 == class)
        {
            qualifiers.keywords = qualifiers.keywords.with(precision);
            return;
        }
        // Every stage has a default for `int`.
        if !language.strict || class == Ty::INT {
            return;
        }
        let name = self.spell(class);
        let has_default = matches!(&*name, "sampler2D" | "samplerCube" | "atomic_uint")
            || (class == Ty::FLOAT && language.stage != Stage::Fragment);
        if !has_default
            && let Some(error) = self.error_once(
                Code::Precision,
                span,
                format!("`{name}` has no default precision here"),
            )
        {
            error.help(format!("add `precision highp {name};` near the top"));
        }
    }

    pub(super) fn default_layout(&mut self, written: &[Qualifier]) {
        let (qualifiers, span) = (self.qualifiers(written), written[0].span);
        let storage = self.global_storage(qualifiers.keywords, span);
        if !self.scopes.is_global() || !(storage.is_varying() || storage.is_resource()) {
            self.error(Code::Syntax, span, "expected a type and a name after the qualifiers");
            return;
        }
        self.allow_only(written, Keywords::STORAGE.with(Keyword::Layout), "a default");
        let errors = self.report.errors;
        self.place_layout(&qualifiers.layout, Place::Default, storage);
        if self.report.errors > errors {
            return;
        }
        self.note_stride(&qualifiers.layout);
        for &item in &qualifiers.layout.0 {
            match (storage, item.key) {
                (Storage::Uniform, _) => self.defaults.uniform.set(item),
                (Storage::Buffer, _) => self.defaults.buffer.set(item),
                (_, LayoutKey::Stream | LayoutKey::XfbBuffer) => self.defaults.output.set(item),
                (_, LayoutKey::XfbStride) => {}
                _ => self.set_stage_layout(storage, item),
            }
        }
    }

    fn set_stage_layout(&mut self, storage: Storage, mut item: LayoutItem) {
        let module = &mut self.module;
        let layout = if storage == Storage::In {
            &mut module.input_layout
        } else {
            &mut module.output_layout
        };
        match layout.item(item.key) {
            Some(old) if (old.word, old.value) == (item.word, item.value) => return,
            Some(_) if item.key == LayoutKey::BlendSupport => {
                item.word = "blend_support_all_equations"
            }
            Some(old) => {
                let message = format!("`{}` contradicts an earlier layout", item.word);
                self.report.add(Code::Layout, item.span, message).label(old.span, "set here");
                return;
            }
            None => {}
        }
        layout.set(item);
        if matches!(item.key, LayoutKey::Primitive | LayoutKey::Vertices) {
            for id in (0..self.module.variables.len()).map(VariableId::new) {
                if self.module.variables[id].storage == storage {
                    self.size_per_vertex(id, item.span);
                }
            }
        }
    }
}
