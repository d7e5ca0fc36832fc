//! What built-in functions ask of their arguments beyond their types.

use crate::builtins::{Overload, Passing};
use crate::check::Checker;
use crate::language::features;
use crate::language::words::Keyword;
use crate::tree::{ExprId, ExprKind, LayoutKey, Storage, Ty};
use crate::{Code, Opaque, OpaqueKind, Span, Stage, constant};

impl Checker<'_> {
    pub(super) fn call_builtin(
        &mut self,
        overload: &'static Overload,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        for (parameter, &argument) in overload.parameters.iter().zip(arguments) {
            if parameter.passing != Passing::Value {
                self.check_argument(overload, parameter.passing, argument);
            }
        }
        match arguments.first().map(|&first| self.ty(first)) {
            Some(Ty::Opaque(texture)) => self.check_texture_call(overload, texture, arguments),
            None if overload.name == "barrier" => self.check_barrier(span),
            _ => {}
        }
        let mut value = None;
        if arguments.iter().all(|&argument| self.module.exprs[argument].constant.is_some()) {
            let operands: Vec<_> = arguments.iter().filter_map(|&id| self.operand(id)).collect();
            value = overload
                .result
                .numeric()
                .and_then(|result| constant::call(overload.name, &operands, result));
        }
        let kind = ExprKind::Builtin(overload, self.module.lists.add(arguments));
        self.add_folded(kind, overload.result, span, value)
    }

    fn check_argument(&mut self, overload: &Overload, passing: Passing, argument: ExprId) {
        let storage = self.module.root(argument).map(|root| self.module.variables[root].storage);
        let swizzled = matches!(self.module.exprs[argument].kind, ExprKind::Swizzle(..));
        let is_named_field = |id: ExprId| match self.module.exprs[id].kind {
            ExprKind::Field(whole, _) => {
                !matches!(self.module.exprs[whole].kind, ExprKind::Variable(block) if self.text(self.module.variables[block].name).is_empty())
            }
            _ => false,
        };
        let (code, wanted) = match passing {
            Passing::Constant if self.module.constant(argument).is_none() => {
                (Code::NotConstant, "a constant expression")
            }
            Passing::Memory if !matches!(storage, Some(Storage::Buffer | Storage::Shared)) => {
                (Code::Access, "in a buffer or a `shared` variable")
            }
            Passing::Input if storage != Some(Storage::In) => {
                (Code::Access, "an input of the stage")
            }
            Passing::Input if swizzled && !self.module.language.version.is_at_least(440, 0) => {
                (Code::Access, "an input without a swizzle")
            }
            Passing::Input
                if self.module.language.version.is_es()
                    && self.module.path(argument).any(is_named_field) =>
            {
                (Code::Access, "an input or an element of one, not a field")
            }
            _ => return,
        };
        let message = format!("this argument of `{}` must be {wanted}", overload.spelling);
        self.error(code, self.span(argument), message);
    }

    fn check_texture_call(&mut self, overload: &Overload, texture: Opaque, arguments: &[ExprId]) {
        if texture.kind == OpaqueKind::Image {
            return self.check_image_call(overload.name, arguments[0]);
        }
        let biased = arguments.len() == 3 && !overload.name.ends_with("Lod");
        if overload.row.feature.old_spelling
            && biased
            && self.module.language.stage != Stage::Fragment
        {
            self.error(
                Code::Unavailable,
                self.span(arguments[2]),
                "only a fragment stage can sample with a bias",
            );
        }
        let gathers = overload.name.starts_with("textureGather");
        for (parameter, &argument) in overload.parameters.iter().zip(arguments).skip(2) {
            let (span, values) = (self.span(argument), self.module.constant(argument));
            let outside = |low, high| {
                values.into_iter().flatten().any(|value| !(low..=high).contains(&value.as_f64()))
            };
            match (parameter.passing, parameter.ty) {
                (Passing::Constant, Ty::INT) if gathers && outside(0.0, 3.0) => {
                    self.error(Code::Array, span, "the component to gather must be 0, 1, 2 or 3");
                }
                (Passing::Constant, _) if !gathers && outside(-8.0, 7.0) => {
                    self.error(Code::Array, span, "a texel offset must lie between -8 and 7");
                }
                (Passing::Value, ty) if gathers && ty != Ty::FLOAT && values.is_none() => {
                    self.require(
                        features::GPU_SHADER5,
                        span,
                        || "gathering with a variable offset",
                    );
                }
                _ => {}
            }
        }
    }

    fn check_image_call(&mut self, function: &str, image: ExprId) {
        let (keywords, atomic) = (self.keywords_along(image), function.starts_with("imageAtomic"));
        let root = self.module.root(image).map(|root| &self.module.variables[root]);
        let format = root.and_then(|root| root.qualifiers.layout.word(LayoutKey::Format));
        let fault = match () {
            () if keywords.has(Keyword::WriteOnly) && (atomic || function == "imageLoad") => {
                "is `writeonly`"
            }
            () if keywords.has(Keyword::ReadOnly) && (atomic || function == "imageStore") => {
                "is `readonly`"
            }
            () if atomic && format.is_none_or(|format| !format.starts_with("r32")) => {
                "is not declared `r32i`, `r32ui` or `r32f`"
            }
            () => return,
        };
        self.error(
            Code::Access,
            self.span(image),
            format!("`{function}` cannot take an image that {fault}"),
        );
    }

    fn check_barrier(&mut self, span: Span) {
        let in_main = self.body.function.is_some() && self.body.function == self.module.main;
        let always_reached = in_main && self.body.branches == 0 && !self.body.has_returned;
        if self.module.language.stage == Stage::TessControl && !always_reached {
            let message = "here `barrier()` must stand in `main`, outside branches and loops, before any `return`";
            self.error(Code::Flow, span, message);
        }
    }
}
