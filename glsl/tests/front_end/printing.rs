//! Printed programs are readable, and glslang and the driver take them on each target.

use crate::support::{outcome, printed, sections};
use crate::{driver, glslang};

#[test]
fn awkward_programs_link_on_every_target() {
    for (heading, program) in sections(include_str!("cases/retargeted.glsl")) {
        let (name, targets) = heading.split_once(": ").unwrap();
        let stages: Vec<(&str, &str)> =
            program.split("--- ").skip(1).map(|stage| stage.split_once('\n').unwrap()).collect();
        for target in targets.split(' ') {
            let stages = printed(&stages, target);
            for (error, (_, text)) in glslang::errors(&stages).into_iter().zip(&stages) {
                assert_eq!(error, None, "{name}:\n{text}");
            }
            driver::assert_links(&stages);
        }
    }
}

#[test]
fn only_what_is_used_is_printed_with_the_authors_names() {
    let text = "#version 330
        const int COUNT = 2, SPARE = 3;
        struct Unused { int a; };
        uniform vec3 lights[COUNT];
        uniform sampler2D sheet, other;
        varying vec2 uv;
        float gain = lights[0].x;
        float idle() { return texture2D(other, uv).r; }
        void main() {
            for (int i = 0; i < COUNT; i++) if (i == 0) continue; else if (uv.x > -1) gl_FragColor += (i + 1) * texture2D(sheet, uv) * gain;
        }";
    let expected = "#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;

layout(location = 0) out vec4 frag_color;

const int COUNT = 2;

uniform vec3 lights[COUNT];
uniform sampler2D sheet;

in vec2 uv;

float gain;

void main() {
    gain = lights[0].x;
    for (int i = 0; i < COUNT; i++) {
        if (i == 0) {
            continue;
        } else if (uv.x > -1.0) {
            frag_color += float(i + 1) * texture(sheet, uv) * gain;
        }
    }
}
";
    assert_eq!(printed(&[("frag", text)], "300es")[0].1, expected);
}

#[test]
fn what_a_target_cannot_do_is_an_error_that_names_it() {
    let cases = [
        "noperspective in float a; void main() {}",
        "uniform sampler1D a; void main() {}",
        "out vec4 c[2]; uniform int i; void main() { c[i] = vec4(1); }",
        "void g(out int a) { a = 1; } void main() { float b; g(b); }",
        "void main() { bitCount(int(gl_FragCoord.x)); }",
    ];
    for text in cases {
        let found = outcome("frag", text, Some("300es")).diagnostics;
        assert!(found[0].message.ends_with("is not available in GLSL 300es"), "{found:?}");
    }
}

#[test]
fn what_a_stage_lacks_counts_only_where_main_reaches_it() {
    let shared = "float edge(float x) { if (x > gl_FragCoord.x) discard; return fwidth(x); } dmat2 wide() { return dmat2(1); }";
    let text =
        printed(&[("vert", &format!("{shared} void main() {{ gl_Position = vec4(0); }}"))], "330");
    assert!(!text[0].1.contains("edge"));
    for (call, errors) in
        [("edge(1);", 3), ("fwidth(1.0);", 1), ("gl_FragCoord;", 1), ("dmat2 m;", 1)]
    {
        let outcome = outcome("vert", &format!("{shared} void main() {{ {call} }}"), Some("330"));
        assert!(
            outcome.value.is_none() && outcome.diagnostics.len() == errors,
            "{call} {:?}",
            outcome.diagnostics
        );
    }
}

#[test]
fn a_qualifier_at_the_writing_end_holds_until_430() {
    for (version, is_flat) in [("", true), ("#version 330", true), ("#version 430", false)] {
        let vertex =
            format!("{version}\nflat out float a; void main() {{ a = 1; gl_Position = vec4(0); }}");
        let fragment = format!("{version}\nin float a; out vec4 c; void main() {{ c = vec4(a); }}");
        for (_, text) in printed(&[("vert", &vertex), ("frag", &fragment)], "330") {
            assert_eq!(text.contains("flat"), is_flat, "{text}");
        }
    }
}

#[test]
fn what_only_webgl_refuses_is_a_warning_for_300es() {
    let deep = "struct A { int a; }; struct B { A a; }; struct C { B a; }; struct D { C a[2]; }; struct E { D a; } e";
    for statement in ["x = b ? x : y", "g(), g()", deep] {
        let text =
            format!("uniform bool b; void g() {{}} void main() {{ int x[2], y[2]; {statement}; }}");
        let codes = |target| {
            outcome("vert", &text, Some(target))
                .diagnostics
                .iter()
                .map(|found| found.code.id())
                .collect::<Vec<_>>()
        };
        assert_eq!((codes("300es"), codes("310es"), codes("330")), (vec!["G0906"], vec![], vec![]));
    }
}
