//! Input past a limit is refused with a message, never with a crash or a hang.

use crate::support::{Project, RECTANGLE};

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[track_caller]
fn refused(manifest: &str, words: &str) {
    let mut messages = Project::new(manifest).messages("check");
    messages.retain(|message| message.is_error);
    assert!(
        messages.first().is_some_and(|first| first.text.contains(words)),
        "{:?}",
        messages.first()
    );
}

fn with_main(body: &str) -> String {
    RECTANGLE.replace("\"outColor = vec4(1.0, 1.0, 1.0, 1.0);\"", &format!("'''{body}'''"))
}

#[test]
fn a_huge_file() {
    refused(&"#".repeat((16 << 20) + 1), "16 MiB");
}

#[test]
fn a_flood_of_errors_on_one_line() {
    let project = Project::new(&format!(
        "limits = {{ {} z = 1 }}",
        numbered(50_000, |n| format!("k{n} = 1,"))
    ));
    project.run("check").exits(1).says("2000 errors");
}

#[test]
fn deep_toml() {
    refused(&format!("a = {}{}", "[".repeat(100_000), "]".repeat(100_000)), "TOML");
    refused(&format!("{}b = 1", "a.".repeat(100_000)), "TOML");
}

#[test]
fn long_chains_of_definitions() {
    let class = |n| format!("[vertex.c{n}]\nextends = ['c{}']\n", n + 1);
    refused(&(numbered(5000, class) + "[vertex.c5000]\nattributes.a = 'float'"), "32 levels");
    let shader = |n| format!("[shader.s{n}]\nextends = 's{}'\n", n + 1);
    refused(&(numbered(1000, shader) + "[shader.s1000]"), "32 levels");
    let nested = |n| format!("[struct.s{}]\nfields.inner = 's{n}'\n", n + 1);
    refused(&format!("[struct.s0]\nfields.a = 'float'\n{}", numbered(5000, nested)), "32 levels");
}

#[test]
fn structs_that_double_at_each_step() {
    let doubled = |n| format!("[struct.s{}]\nfields = {{ a = 's{n}', b = 's{n}' }}\n", n + 1);
    refused(&format!("[struct.s0]\nfields.a = 'float'\n{}", numbered(30, doubled)), "4096 fields");
}

#[test]
fn classes_that_can_all_stand_in_for_each_other() {
    let class = |n| format!("[vertex.c{n}]\nattributes.a{n} = 'float'\ndefaults.a{n} = 1.0\n");
    refused(&numbered(5000, class), "250000 pairs");
}

#[test]
fn too_many_variants() {
    refused(
        &(RECTANGLE.to_owned() + &numbered(70, |n| format!("options.O{n} = [false, true]\n"))),
        "4096 combinations",
    );
}

#[test]
fn huge_arrays() {
    refused("[buffer.b]\nfields.a = 'float[65536][65536]'", "1048576 elements");
    refused(
        "[struct.s]\nfields.a = 'mat4[65536]'\n[buffer.b]\nfields.a = 's[65536]'",
        "bytes in a block",
    );
    let uniforms =
        "uniforms.all = 'pair[60000]'\n[struct.pair]\nfields = { a = 'float', b = 'float' }";
    refused(&(RECTANGLE.to_owned() + uniforms), "16384 uniforms");
}

#[test]
fn deep_glsl_is_refused_once_for_all_variants() {
    let options = numbered(10, |n| format!("options.O{n} = [false, true]\n"));
    let nested = format!("outColor = {}vec4(1){};", "(".repeat(100_000), ")".repeat(100_000));
    let doubling = numbered(60, |n| format!("\n#define M{} M{n} + M{n}", n + 1))
        + "\n#define M0 1.0\noutColor = vec4(M60);";
    for body in [nested, doubling] {
        assert_eq!(
            Project::new(&(with_main(&body) + &options)).only_message("check").code,
            "G0109"
        );
    }
}

#[test]
fn a_sum_of_a_hundred_thousand_terms_overflows_no_stack() {
    let project = Project::new(&with_main(&format!(
        "float x = gl_FragCoord.x; outColor = vec4(x{});",
        " + x".repeat(100_000)
    )));
    let messages = project.messages("gen");
    assert!(messages.iter().all(|message| message.code == "G0109"), "{messages:?}");
}
