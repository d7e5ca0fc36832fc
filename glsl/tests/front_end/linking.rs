//! Stages against each other, and the interface that a program reports.

use defshader_glsl::{Code, Diagnostic, Interface, Value, link};

use crate::support::{accepted, outcome};

fn linked(vertex: &str, fragment: &str) -> (Option<Interface>, Vec<Diagnostic>) {
    let stages = [("vert", vertex), ("frag", fragment)]
        .map(|(ending, text)| accepted(outcome(ending, text, Some("430"))));
    let outcome = link(&[&stages[0], &stages[1]]);
    (outcome.value.map(|program| program.interface().clone()), outcome.diagnostics)
}

#[test]
fn stages_that_disagree_are_refused() {
    let cases = [
        (
            "out float texCoord;",
            "texCoord = 1.0",
            "in float texcoord;",
            "texcoord",
            "did you mean `texCoord`",
        ),
        ("out vec2 a;", "a = vec2(1)", "in vec3 a;", "a.x", "gives a `vec2`"),
        (
            "layout(location = 1) out float a;",
            "a = 1.0",
            "layout(location = 2) in float a;",
            "a",
            "location 2",
        ),
        ("out B { float a; };", "a = 1.0", "in B { float b; };", "b", "does not match"),
        ("uniform int u;", "u", "uniform float u;", "u", "but a `int`"),
        ("uniform float u = 1.0;", "u", "uniform float u = 2.0;", "u", "initialiser"),
        (
            "struct S { int a; }; uniform S u;",
            "u",
            "struct S { int b; }; uniform S u;",
            "u.b",
            "other fields",
        ),
        ("uniform B { int a; };", "a", "uniform B { float a; };", "a", "differs"),
        ("uniform B { float a; };", "a", "uniform float a;", "a", "different blocks"),
    ];
    for (gives, statement, takes, value, words) in cases {
        let vertex = format!("{gives} void main() {{ {statement}; gl_Position = vec4(0); }}");
        let (program, found) =
            linked(&vertex, &format!("{takes} out vec4 c; void main() {{ c = vec4({value}); }}"));
        let is_right = |only: &Diagnostic| {
            only.code == Code::Link && format!("{} {:?}", only.message, only.help).contains(words)
        };
        assert!(
            program.is_none() && matches!(&found[..], [only] if is_right(only)),
            "{words}: {found:?}"
        );
    }
}

#[test]
fn what_no_stage_uses_is_warned_of() {
    let (program, found) = linked(
        "in vec4 p, spare; uniform float both, idle; float never() { return idle; } void main() { gl_PointSize = p.x; }",
        "in float unread; uniform float both; uniform B { int n; }; out vec4 c; void main() { c = vec4(both); }",
    );
    assert!(
        matches!(&found[..], [only] if only.code == Code::NeverWritten && only.message.contains("gl_Position"))
    );
    let unused: Vec<_> = program
        .unwrap()
        .unused()
        .into_iter()
        .map(|warning| (warning.code, warning.message))
        .collect();
    let expected = ["the input `spare`", "the uniform `idle`", "the block `B`"];
    assert_eq!(unused, expected.map(|what| (Code::Unused, format!("{what} is never used"))));
}

#[test]
fn a_stage_without_its_layout_is_refused() {
    for ending in ["comp", "tesc", "tese", "geom"] {
        let stage = accepted(outcome(ending, "void main() {}", Some("430")));
        assert_eq!(link(&[&stage]).diagnostics[0].code, Code::Layout, "{ending}");
    }
}

#[test]
fn the_interface_has_offsets_and_initial_values() {
    let text = "uniform vec2 scale = vec2(1, 2) * 2;
        uniform A { vec3 a; float b; vec2 c[3]; layout(row_major) mat2x3 d; bool e; };
        layout(std430) buffer B { mat3 f; vec2 g[3]; layout(offset = 96, align = 64) float h; vec3 i[]; };
        void main() {}";
    let stage = accepted(outcome("vert", text, Some("440")));
    let interface = stage.interface();
    assert_eq!(interface.uniforms[0].initial, Some(vec![Value::Float(2.0), Value::Float(4.0)]));
    let offsets = |block: usize| {
        interface.blocks[block].members.iter().map(|member| member.offset).collect::<Vec<_>>()
    };
    assert_eq!((offsets(0), interface.blocks[0].size), (vec![0, 12, 16, 64, 112], 128));
    assert_eq!((offsets(1), interface.blocks[1].size), (vec![0, 48, 128, 144], 144));
}

#[test]
fn an_unwritten_varying_is_a_warning_for_the_link_only_if_it_is_read() {
    let vertex = "out float read, idle; void main() { gl_Position = vec4(0); }";
    let (program, found) =
        linked(vertex, "in float read, idle; out vec4 c; void main() { c = vec4(read); }");
    let messages =
        |found: Vec<Diagnostic>| found.into_iter().map(|found| found.message).collect::<Vec<_>>();
    assert_eq!(messages(found), ["the output `read` is never written"]);
    assert_eq!(messages(program.unwrap().unused()), ["the output `idle` is never written"]);
}

#[test]
fn what_the_pipeline_needs_between_stages_is_checked() {
    let geometry = |input, body| {
        format!(
            "layout({input}) in; layout(line_strip, max_vertices = 2) out; void main() {{ {body}; }}"
        )
    };
    let cases = [
        (
            ("tese", "layout(quads) in; void main() {}"),
            ("geom", geometry("points", "")),
            Code::Link,
        ),
        (
            ("vert", "void main() {}"),
            ("geom", geometry("points", "EmitStreamVertex(1)")),
            Code::Link,
        ),
        (
            ("vert", "void main() {}"),
            ("geom", geometry("lines", "gl_in[1].gl_Position")),
            Code::NeverWritten,
        ),
        (
            ("vert", "void main() {}"),
            ("tesc", "layout(vertices = 3) out; void main() {}".into()),
            Code::NeverWritten,
        ),
    ];
    for (first, second, code) in cases {
        let stages = [first, (second.0, &second.1)]
            .map(|(ending, text)| accepted(outcome(ending, text, Some("430"))));
        let found = link(&[&stages[0], &stages[1]]).diagnostics;
        assert!(matches!(&found[..], [only] if only.code == code), "{second:?}: {found:?}");
    }
    let compute = "shared float a; shared vec3 b[4]; shared int idle; void main() { b[0].x = a; }";
    assert_eq!(accepted(outcome("comp", compute, Some("430"))).interface().layout.shared_bytes, 80);
}
