//! What a stage's inputs and outputs may be (GLSL 4.60 and ES 3.20, sections 4.3.4 and 4.3.6).

use crate::check::Checker;
use crate::language::features::{self, Feature};
use crate::language::words::Keyword;
use crate::tree::{Layout, LayoutKey, Qualifiers, Storage, Ty, Variable, VariableId};
use crate::{Code, Scalar, Span, Stage};

/// `gl_MaxPatchVertices`.
const PATCH_VERTICES: u32 = 32;

impl Checker<'_> {
    pub(super) fn check_varying(&mut self, variable: &mut Variable) {
        let Variable { span, storage, .. } = *variable;
        let Some(ty) = self.type_for_one_vertex(variable) else { return variable.ty = Ty::Error };
        self.check_varying_type(ty, storage, &variable.qualifiers, false, span);
        self.check_transform_feedback(&variable.qualifiers.layout, ty);
        let layout = &variable.qualifiers.layout;
        if layout.item(LayoutKey::Location).is_none()
            && let Some(item) = layout.item(LayoutKey::Component).or(layout.item(LayoutKey::Index))
        {
            self.error(Code::Layout, item.span, format!("`{}` needs a `location`", item.word));
        }
    }

    /// A varying's type without the dimension that counts vertices. Reports that dimension's lack.
    pub(super) fn type_for_one_vertex(&mut self, variable: &Variable) -> Option<Ty> {
        let stage = self.module.language.stage;
        if stage == Stage::Compute {
            self.error(
                Code::Interface,
                variable.span,
                "a compute stage has no inputs or outputs of its own",
            );
            return None;
        }
        if !self.module.is_per_vertex(variable.storage, &variable.qualifiers) {
            return Some(variable.ty);
        }
        let element = self.module.types.as_array(variable.ty).map(|(element, _)| element);
        if element.is_none() && variable.ty != Ty::Error {
            let message = format!(
                "in a {stage} stage this must be an array, with an element for each vertex"
            );
            self.error(Code::Interface, variable.span, message).help("add `[]` after the name");
        }
        element
    }

    pub(super) fn check_varying_type(
        &mut self,
        ty: Ty,
        storage: Storage,
        qualifiers: &Qualifiers,
        is_member: bool,
        span: Span,
    ) {
        let (language, types) = (self.module.language, &self.module.types);
        let (summary, innermost) = (types.summary(ty), types.innermost(ty));
        let is_struct = matches!(innermost, Ty::Struct(_));
        let whole_numbers = summary.has(Scalar::Int) || summary.has(Scalar::Uint);
        let needs_flat = (whole_numbers || summary.has(Scalar::Double))
            && !qualifiers.keywords.has(Keyword::Flat);
        let (what, feature) = match (language.stage, storage) {
            // Against the specification, compilers take a `bool` in a struct or block.
            _ if summary.has(Scalar::Bool) && !(language.strict && (is_struct || is_member)) => {
                ("an input or output", features::NEVER)
            }
            (Stage::Vertex, Storage::In) if is_struct => ("a vertex input", features::NEVER),
            (Stage::Vertex, Storage::In) if summary.has(Scalar::Double) => {
                ("a vertex input", features::DOUBLE_INPUTS)
            }
            (Stage::Vertex, Storage::In) if ty.is_array() => ("a vertex input", features::DESKTOP),
            (Stage::Fragment, Storage::Out)
                if innermost
                    .numeric()
                    .is_none_or(|n| n.is_matrix() || n.scalar == Scalar::Double) =>
            {
                ("a fragment output", features::NEVER)
            }
            (Stage::Fragment, Storage::In) | (Stage::Vertex, Storage::Out)
                if needs_flat
                    && (storage == Storage::In
                        || (language.is_strict_es() && language.version.number() == 300)) =>
            {
                let message =
                    format!("a `{}` cannot be interpolated, so it must be `flat`", self.spell(ty));
                self.error(Code::Qualifier, span, message);
                return;
            }
            // Between the other stages compilers disagree, so only the printer keeps to this rule there.
            (stage, _)
                if summary.depth > 1
                    && !(is_member && language.has(features::GEOMETRY))
                    && (matches!(stage, Stage::Vertex | Stage::Fragment) || !language.strict) =>
            {
                ("an input or output", features::DESKTOP)
            }
            _ => ("", features::ALWAYS),
        };
        self.require_varying_type(feature, ty, what, span);
        self.check_component(&qualifiers.layout, innermost);
    }

    fn require_varying_type(&mut self, feature: Feature, ty: Ty, what: &str, span: Span) {
        if feature == features::NEVER {
            self.error(
                Code::Interface,
                span,
                format!("{what} cannot be of type `{}`", self.spell(ty)),
            );
        } else if feature != features::ALWAYS {
            let ty = self.spell(ty);
            self.require(feature, span, || format!("{what} of type `{ty}`"));
        }
    }

    fn check_component(&mut self, layout: &Layout, ty: Ty) {
        let Some(item) = layout.item(LayoutKey::Component) else { return };
        let first = item.value.unwrap_or(0);
        let fits = ty.numeric().is_some_and(|n| {
            let width = n.scalar.size() / 4;
            !n.is_matrix() && first.is_multiple_of(width) && first + u32::from(n.rows) * width <= 4
        });
        if !fits && ty != Ty::Error {
            self.error(
                Code::Layout,
                item.span,
                format!("a `{}` cannot start at component {first}", self.spell(ty)),
            );
        }
    }

    /// Gives an array with an element for each vertex the size that the stage's layout implies.
    pub(super) fn size_per_vertex(&mut self, id: VariableId, span: Span) {
        let (module, variable) = (&self.module, &self.module.variables[id]);
        let Some((_, length)) = module.types.as_array(variable.ty) else { return };
        let vertices = match (variable.storage, module.language.stage) {
            _ if !module.is_per_vertex(variable.storage, &variable.qualifiers) => None,
            (Storage::In, Stage::Geometry) => module.input_layout.primitive_vertices(),
            (Storage::In, _) => Some(PATCH_VERTICES),
            _ => module.output_layout.value(LayoutKey::Vertices),
        };
        match (length, vertices) {
            (None, Some(_)) => self.give_size(id, vertices, span),
            (Some(length), Some(vertices)) if length != vertices => {
                let message = format!(
                    "`{}` has {length} elements, but there are {vertices} vertices",
                    self.text(variable.name)
                );
                self.error(Code::Array, span, message).help("leave the brackets empty");
            }
            _ => {}
        }
    }
}
