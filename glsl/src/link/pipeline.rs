//! What the fixed parts of the pipeline need from each stage: layouts, positions and primitives.

use crate::diagnostic::Report;
use crate::tree::{Expr, ExprKind, LayoutKey, Module};
use crate::{Checked, Code, Span, Stage};

/// Where a fault of the whole stage is reported: at its first statement, since `main` itself may
/// be generated text.
fn place_of(stage: &Checked) -> Span {
    let main = stage.module.main.map(|main| &stage.module.functions[main]);
    main.map_or(Span::default(), |main| {
        main.body.iter().flatten().next().map_or(main.span, |first| first.span)
    })
}

pub(super) fn check_stage(stage: &Checked, report: &mut Report) {
    let (input, output) = (&stage.module.input_layout, &stage.module.output_layout);
    let needs: &[(bool, &str)] = match stage.stage() {
        Stage::Geometry => &[
            (input.item(LayoutKey::Primitive).is_some(), "an input primitive"),
            (output.item(LayoutKey::Primitive).is_some(), "an output primitive"),
            (output.item(LayoutKey::MaxVertices).is_some(), "`max_vertices`"),
        ],
        Stage::TessControl => &[(output.item(LayoutKey::Vertices).is_some(), "`vertices`")],
        Stage::TessEvaluation => &[(input.item(LayoutKey::Primitive).is_some(), "a primitive")],
        Stage::Compute => &[(input.workgroup().is_some(), "a work group size")],
        Stage::Vertex | Stage::Fragment => &[],
    };
    for (_, what) in needs.iter().filter(|(given, _)| !given) {
        report.add(
            Code::Layout,
            place_of(stage),
            format!("the {} stage's layout needs {what}", stage.stage()),
        );
    }
    let module = &stage.module;
    if stage.stage() == Stage::TessControl && !writes(module, "gl_TessLevelOuter") {
        report.add(
            Code::NeverWritten,
            place_of(stage),
            "`gl_TessLevelOuter` is never written, so nothing is drawn",
        );
    }
    let on_stream = |expr: &&Expr| matches!(expr.kind, ExprKind::Builtin(overload, arguments) if overload.name.contains("Stream") && module.constant_integer(module.lists[arguments][0]) != Some(0));
    if output.word(LayoutKey::Primitive).is_some_and(|primitive| primitive != "points")
        && let Some(call) = reached(module).find(on_stream)
    {
        report.add(
            Code::Link,
            call.span,
            "a stream other than 0 needs `points` as the output primitive",
        );
    }
}

pub(super) fn check_boundary(before: &Checked, after: &Checked, report: &mut Report) {
    let module = &after.module;
    let reads_position = |expr: &Expr| match expr.kind {
        ExprKind::Field(vertex, 0) => module
            .root(vertex)
            .is_some_and(|root| &module.names[module.variables[root].name] == "gl_in"),
        _ => false,
    };
    let needs_position = after.stage() == Stage::Fragment || reached(module).any(reads_position);
    if needs_position && !writes(&before.module, "gl_Position") && !writes(&before.module, "gl_out")
    {
        let message =
            format!("the {} stage never writes `gl_Position`, so nothing is drawn", before.stage());
        report.add(Code::NeverWritten, place_of(before), message);
    }
    let layout = &before.module.input_layout;
    let made = match layout.word(LayoutKey::Primitive) {
        _ if layout.item(LayoutKey::PointMode).is_some() => "points",
        Some("isolines") => "lines",
        _ => "triangles",
    };
    if (before.stage(), after.stage()) == (Stage::TessEvaluation, Stage::Geometry)
        && let Some(taken) =
            module.input_layout.item(LayoutKey::Primitive).filter(|taken| taken.word != made)
    {
        report.add(
            Code::Link,
            taken.span,
            format!("this stage takes `{}`, but tessellation makes `{made}`", taken.word),
        );
    }
}

fn writes(module: &Module, name: &str) -> bool {
    module
        .variables
        .0
        .iter()
        .any(|variable| variable.written && variable.used && &module.names[variable.name] == name)
}

/// The expressions that `main` can reach.
fn reached(module: &Module) -> impl Iterator<Item = &Expr> {
    module
        .call_order
        .iter()
        .flat_map(|&function| &module.exprs.0[module.functions[function].exprs.clone()])
}
