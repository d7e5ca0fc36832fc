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
