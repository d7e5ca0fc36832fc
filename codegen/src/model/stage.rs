//! One stage's table in, its text and declarations out.

use defshader_glsl::{SourceId, Sources, Span, Stage, Version, declared_version};

use super::types::Role;
use super::{Declaration, Resolver, all};
use crate::diagnostic::Code;
use crate::syntax::{Count, Glsl, Layout, Spanned, StageTable, is_glsl_path, stage_key};

#[derive(Clone, Debug)]
pub(crate) struct StageDefinition {
    pub stage: Stage,
    pub span: Span,
    pub body: Body,
    pub outputs: Vec<Declaration>,
    pub uniforms: Vec<Declaration>,
    pub layout: Vec<LayoutItem>,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    /// Strings in the definitions.
    Inline { functions: Option<SourceId>, main: Spanned<Glsl> },
    /// A file with functions and `main`, whose declarations are generated.
    Partial(SourceId),
    /// A whole shader, and the version that it names.
    Complete(SourceId, Version),
}

/// One qualifier in a `layout(…) in;` or `layout(…) out;` line.
#[derive(Clone, Debug)]
pub(crate) struct LayoutItem {
    pub direction: &'static str,
    pub text: String,
    pub span: Span,
}

impl StageDefinition {
    pub fn is_complete(&self) -> bool {
        self.own_version().is_some()
    }

    pub fn own_version(&self) -> Option<Version> {
        if let Body::Complete(_, version) = self.body { Some(version) } else { None }
    }
}

impl Resolver<'_> {
    pub(super) fn stage(&mut self, stage: Stage, written: &StageTable) -> Option<StageDefinition> {
        let role = if stage == Stage::Fragment { Role::Color } else { Role::Varying };
        let outputs = self.declarations(&written.out, role);
        let uniforms = self.declarations(&written.uniforms, Role::Uniform);
        let layout = self.layout(stage, &written.layout);
        let body = (!written.broken).then(|| self.body(stage, written)).flatten();
        let (outputs, uniforms, layout, body) = (outputs?, uniforms?, layout?, body?);

        let first_output = outputs.first().map(|output| output.name.span);
        let stray = match body {
            Body::Complete(..) => (first_output.map(|span| ("out", span)))
                .or(layout.first().map(|item| ("layout", item.span)))
                .map(|(key, span)| {
                    (
                        span,
                        format!("`{key}` cannot be given for a complete file, which has its own"),
                    )
                }),
            _ if stage == Stage::Compute => {
                first_output.map(|span| (span, "a compute stage has no `out`".to_owned()))
            }
            _ => None,
        };
        if let Some((span, message)) = stray {
            self.faults.add(Code::Stages, span, message);
            return None;
        }
        Some(StageDefinition { stage, span: written.span, body, outputs, uniforms, layout })
    }

    fn body(&mut self, stage: Stage, written: &StageTable) -> Option<Body> {
        if let Some(file) = &written.file {
            let opened = self.texts.open(&self.texts.beside(file.span.source, &file.value));
            let source = opened
                .map_err(|message| _ = self.faults.add(Code::Unreadable, file.span, message))
                .ok()?;
            let version = declared_version(&self.texts.text(source));
            return Some(
                version.map_or(Body::Partial(source), |version| Body::Complete(source, version)),
            );
        }
        let Some(main) = &written.main else {
            let message =
                format!("the `{}` stage needs `main`, `file` or `from`", stage_key(stage));
            self.faults.add(Code::Stages, written.span, message);
            return None;
        };
        let text = self.texts.text(main.value.0);
        if is_glsl_path(&text) {
            self.faults
                .add(Code::Stages, main.span, "`main` holds GLSL, not a path")
                .help("name the file with `file`");
            return None;
        }
        let after_void = text.trim_start().strip_prefix("void").map(str::trim_start);
        if after_void.is_some_and(|rest| rest.starts_with("main")) {
            let fault =
                self.faults.add(Code::Stages, main.span, "`main` holds only the function's body");
            fault.help("leave out `void main() {` and the closing `}`");
            return None;
        }
        Some(Body::Inline {
            functions: written.functions.as_ref().map(|f| f.value.0),
            main: main.clone(),
        })
    }

    fn layout(&mut self, stage: Stage, written: &Layout) -> Option<Vec<LayoutItem>> {
        use Stage::*;
        /// A key that is given: where, and the qualifiers that it stands for.
        type Given = Option<(Span, Option<String>)>;
        fn word<T>(value: &Option<Spanned<T>>, text: impl Fn(&T) -> &'static str) -> Given {
            value.as_ref().map(|value| (value.span, Some(text(&value.value).to_owned())))
        }
        let flag = |value, name| word(value, |&on: &bool| if on { name } else { "" });
        let mut count = |value: &Option<Spanned<Count>>, name: &str| -> Given {
            let Spanned { value: Count(text), span } = value.as_ref()?;
            Some((*span, self.count(&text.value, *span).map(|count| format!("{name} = {count}"))))
        };
        let keys: [(&str, &[Stage], &'static str, Given); 10] = [
            ("input", &[Geometry, TessEvaluation], "in", word(&written.input, |w| w.0)),
            ("output", &[Geometry], "out", word(&written.output, |w| w.0)),
            ("max_vertices", &[Geometry], "out", count(&written.max_vertices, "max_vertices")),
            ("invocations", &[Geometry], "in", count(&written.invocations, "invocations")),
            ("vertices", &[TessControl], "out", count(&written.vertices, "vertices")),
            ("spacing", &[TessEvaluation], "in", word(&written.spacing, |w| w.0)),
            ("winding", &[TessEvaluation], "in", word(&written.winding, |w| w.0)),
            ("point_mode", &[TessEvaluation], "in", flag(&written.point_mode, "point_mode")),
            (
                "early_fragment_tests",
                &[Fragment],
                "in",
                flag(&written.early_fragment_tests, "early_fragment_tests"),
            ),
            (
                "workgroup",
                &[Compute],
                "in",
                written.workgroup.as_ref().map(|w| (w.span, self.workgroup(w))),
            ),
        ];
        let items = all(keys.into_iter().filter_map(|(key, stages, direction, given)| {
            let (span, text) = given?;
            if !stages.contains(&stage) {
                let message =
                    format!("`{key}` is not part of a `{}` stage's layout", stage_key(stage));
                self.faults.add(Code::Stages, span, message);
                return Some(None);
            }
            Some(text.map(|text| LayoutItem { direction, text, span }))
        }))?;
        Some(items.into_iter().filter(|item| !item.text.is_empty()).collect())
    }

    fn workgroup(&mut self, written: &Spanned<Vec<Count>>) -> Option<String> {
        if !(1..=3).contains(&written.value.len()) {
            self.faults.add(Code::Value, written.span, "`workgroup` lists one, two or three sizes");
            return None;
        }
        let sizes = written.value.iter().zip(["x", "y", "z"]).map(|(Count(size), axis)| {
            Some(format!("local_size_{axis} = {}", self.count(&size.value, size.span)?))
        });
        Some(all(sizes)?.join(", "))
    }
}
