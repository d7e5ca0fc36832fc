//! The driver computes the same from a program as written, from its naga IR, and from its printed text.

use defshader_glsl::Checked;
use naga::back::glsl;

use crate::driver;
use crate::support::{accepted, outcome, printed, sections};

const VERTEX: &str = "#version 450
    layout(location = 0) out vec2 uv;
    void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2; gl_Position = vec4(uv * 2 - 1, 0, 1); }";

/// What every program starts with. `put` weighs each result differently, so that none can hide another.
const FRAGMENT: &str = "#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
    vec4 total = vec4(0);
    float weight = 1;
    void put(vec4 x) { total += x * weight; weight = fract(weight * 1.37) + 1; color = total; }";
const COMPUTE: &str = "#version 450
    layout(local_size_x = 4) in;";

fn through_naga(stage: &Checked) -> String {
    let (module, info) = stage.to_naga().unwrap_or_else(|| panic!("{:?}", stage.beyond_naga()));
    let options = glsl::Options {
        version: glsl::Version::Desktop(450),
        writer_flags: glsl::WriterFlags::empty(),
        binding_map: Default::default(),
        zero_initialize_workgroup_memory: false,
    };
    let entry = &module.entry_points[0];
    let pipeline = glsl::PipelineOptions {
        shader_stage: entry.stage,
        entry_point: entry.name.clone(),
        multiview: None,
    };
    let mut text = String::new();
    glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
        .unwrap()
        .write()
        .unwrap();
    text
}

#[track_caller]
fn assert_same(name: &str, expected: &[f32], stages: &[(&str, String)]) {
    for (index, (a, b)) in expected.iter().zip(driver::results(stages)).enumerate() {
        // Integers in a buffer read as tiny floats, so nearness is relative, with no floor.
        let near = a.is_normal() && (a - b).abs() <= 2e-4 * a.abs().max(0.05) && a.abs() > 1e-6;
        assert!(
            a.to_bits() == b.to_bits() || *a == b || near,
            "{name}: value {index} is {b}, not {a}\n{}",
            stages.last().unwrap().1
        );
    }
}

#[test]
fn lowering_and_printing_keep_the_results() {
    for (heading, body) in sections(include_str!("cases/programs.glsl")) {
        let (name, targets) = heading.split_once(": ").unwrap();
        let text =
            format!("{}\n{body}", if name.starts_with("compute") { COMPUTE } else { FRAGMENT });
        let stages = if name.starts_with("compute") {
            vec![("comp", &*text)]
        } else {
            vec![("vert", VERTEX), ("frag", &*text)]
        };
        let each = |change: &dyn Fn(&str, &str) -> String| -> Vec<(&str, String)> {
            stages.iter().map(|&(ending, text)| (ending, change(ending, text))).collect()
        };
        let expected = driver::results(&each(&|_, text| text.to_owned()));
        assert!(
            name.starts_with("compute") || expected.iter().all(|value| value.is_finite()),
            "{name}"
        );
        assert_same(
            name,
            &expected,
            &each(&|ending, text| through_naga(&accepted(outcome(ending, text, None)))),
        );
        for target in targets.split(' ') {
            assert_same(name, &expected, &printed(&stages, target));
        }
    }
}
