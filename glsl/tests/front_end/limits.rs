//! Input past a limit is refused with a message. Input just inside one is accepted.

use defshader_glsl::Code;

use crate::support::{Files, accepted, outcome, printed};

fn in_main(code: String) -> String {
    format!("#version 430\nuniform float x;\nvoid main() {{ {code} }}")
}

/// Lines for `1..count`, with `{n}` as the line's number and `{m}` as the one before.
fn chain(line: &str, count: usize) -> String {
    (1..count)
        .map(|n| line.replace("{n}", &n.to_string()).replace("{m}", &(n - 1).to_string()) + "\n")
        .collect()
}

fn nested(count: usize) -> Vec<String> {
    let around =
        |open: &str, close: &str| format!("{}x{}", open.repeat(count), close.repeat(count));
    let values = [
        around("(", ")"),
        around("", " + x"),
        around("- ", ""),
        around("sin(", ")"),
        around("", ".x"),
        around("x > 0.0 ? x : ", ""),
    ];
    let values = values.map(|value| format!("gl_Position = vec4({value});"));
    let statements = [
        around("{", ";}"),
        around("if (x > 0.0) return; else ", "") + ";",
        around("while (x > 0.0) ", "") + ";",
    ];
    let in_directives = [
        format!("\n#if {}\n#endif\n", around("(", ")")),
        format!("\n#define F(a) a\n{};", around("F(", ")")),
    ];
    values.into_iter().chain(statements).chain(in_directives).map(in_main).collect()
}

#[track_caller]
fn assert_past_limit(files: &Files) {
    let found = files.check(None, &[]).diagnostics;
    let start: String = files.0[0].1.chars().take(120).collect();
    assert!(
        matches!(&found[..], [first, ..] if first.code == Code::Limit),
        "{start}: {:?}",
        found.first()
    );
}

#[test]
fn deep_code_is_refused_without_overflowing_the_stack() {
    nested(100_000).iter().for_each(|text| assert_past_limit(&Files::new(&[("a.vert", text)])));
}

#[test]
fn code_near_the_nesting_limit_is_accepted() {
    for text in &nested(1_990)[..10] {
        assert!(accepted(outcome("vert", text, None)).beyond_naga().is_none());
    }
    let long_sum = in_main(format!("gl_Position = vec4(x{});", " + x".repeat(300)));
    assert_eq!(printed(&[("vert", &long_sum)], "330")[0].1.matches(" + x").count(), 300);
}

#[test]
fn small_texts_that_grow_are_refused() {
    let texts = [
        format!("#define A0 1\n{}int a = A59;", chain("#define A{n} A{m} + A{m}", 60)),
        format!("#define A0\n{}A59", chain("#define A{n} A{m} A{m}", 60)),
        format!(
            "#define J(a) a ## a\n#define D(a) J(a)\nint {}a{};",
            "D(".repeat(60),
            ")".repeat(60)
        ),
        format!("struct S0 {{ int a; }};\n{}", chain("struct S{n} { S{m} a, b; };", 60)),
        format!("struct S0 {{ int a; }};\n{}", chain("struct S{n} { S{m} a; };", 5_000)),
        "float a[2000000000];".to_owned(),
        "mat4 a[10000][10000];".to_owned(),
        format!(
            "const int a0[] = {{ 1 }};\n{}",
            chain("const int a{n}[]DIMENSIONS = { a{m}, a{m}, a{m}, a{m} };", 20)
        )
        .lines()
        .enumerate()
        .map(|(n, line)| line.replace("DIMENSIONS", &"[]".repeat(n)))
        .collect(),
        chain("void f(float a[{n}]) {}", 2_000),
        chain("float g{n}; void f{n}() { g{n}++; }", 5_100),
    ];
    texts.iter().for_each(|text| {
        assert_past_limit(&Files::new(&[("a.vert", &format!("#version 430\n{text}"))]))
    });
}

#[test]
fn includes_are_limited_in_depth_and_number() {
    for (count, times) in [(100, 1), (40, 2)] {
        let text = |n: usize| {
            format!("#include \"{}\"\n", n + 1).repeat(if n == count { 0 } else { times })
        };
        let mut files = Files::new(&[("a.vert", "#version 330\n#include \"0\"")]);
        files.0.extend((0..=count).map(|n| (n.to_string(), text(n).into())));
        assert_past_limit(&files);
    }
    assert_past_limit(&Files::new(&[("a.vert", &" ".repeat(17 << 20))]));
}

#[test]
fn long_chains_of_calls_and_large_arrays_are_accepted() {
    let calls = format!(
        "#version 430\nvoid f0() {{}}\n{}void main() {{ f9999(); }}",
        chain("void f{n}() { f{m}(); }", 10_000)
    );
    let arrays = "#version 430\nuniform bool a[1000000]; void main() { bool b[1000000] = a; gl_Position = vec4(a == b); }";
    for text in [&calls, arrays] {
        assert!(accepted(outcome("vert", text, None)).beyond_naga().is_none());
    }
}
