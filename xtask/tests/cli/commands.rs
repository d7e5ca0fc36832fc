//! The command line: its statuses, its message formats, `--driver`, `schema` and `layout`.

use serde_json::Value;

use crate::support::{Project, RECTANGLE, Run};

const GOOD: &str = "#version 330\nout vec4 color;\nvoid main() { color = vec4(1); }\n";

#[test]
fn a_wrong_call_exits_with_2() {
    let project = Project::empty();
    for call in [
        "",
        "frobnicate",
        "gen --check --watch",
        "check --target 120",
        "check a.frag --manifest b",
        "test",
    ] {
        project.run(call).exits(2);
    }
    project.run("gen").exits(2).says("no `shaders.toml`");
    project.run("gen --manifest missing.toml").exits(1).says("missing.toml");
}

#[test]
fn the_manifest_is_found_upwards_and_paths_are_relative() {
    let project = Project::new(&RECTANGLE.replace("vec4(xy", "vec4(yx"));
    project.write("src/deep/main.rs", "");
    let mut check = project.command("check --message-format short");
    Run::of(check.current_dir(project.path("src/deep")))
        .exits(1)
        .says("../../shaders.toml:6:35: error[G0301]: ");
}

#[test]
fn lone_files_are_judged_one_by_one() {
    let project = Project::empty();
    project.write("bad.fs", GOOD.replace("vec4(1)", "vec3(1)"));
    project.write("good.frag.glsl", GOOD);
    project.write(
        "lines.gs",
        "#version 330\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}",
    );
    let call = "check bad.fs missing.vert good.frag.glsl notes.txt lines.gs";
    let places: Vec<_> = project.messages(call).into_iter().map(|m| (m.file, m.line)).collect();
    assert_eq!(places, [("bad.fs".into(), 3), ("missing.vert".into(), 1), ("notes.txt".into(), 1)]);
    assert!(project.run(call).stderr.ends_with("2 stages accepted, 1 validated by naga\n"));
}

#[test]
fn target_replaces_the_versions() {
    let project = Project::new(&RECTANGLE.replace("vec4(1.0, 1.0, 1.0, 1.0)", "vec4(bitCount(1))"));
    project.run("check").exits(1);
    project.run("check --target 400 --target 310es").exits(0).says("4 stages");
    Project::valid("tour").run("check --target 410").exits(0);
    project.write("a.frag", GOOD);
    project.run("check a.frag --target 300es").exits(0);
}

#[test]
fn warnings_fail_only_when_denied() {
    let project = Project::new(&format!("{RECTANGLE}uniforms.spare = 'float'"));
    project.run("check").exits(0).says("warning[G0902]");
    project.run("check --deny-warnings").exits(1);
    project.run("gen --deny-warnings").exits(1);
    assert!(!project.path("generated").exists());
}

#[cfg(unix)]
#[test]
fn names_and_paths_cannot_add_lines_for_ci() {
    let project = Project::new("import = [\"a,b:c%\\n::notice::d.toml\"]");
    project.write("a,b:c%\n::notice::d.toml", "\"x\\n::error::\\u001b[31m\" = 1");
    let annotation = project.run("check --message-format github").exits(1).stdout;
    assert!(annotation.starts_with("::error file=a%2Cb%3Ac%25%0A%3A%3Anotice%3A%3Ad.toml,line=1,col=1,title=D0104::unknown key `x%0A::error::"), "{annotation}");
    assert_eq!(annotation.lines().count(), 1);
    for format in ["short", "human"] {
        let text = project.run(&format!("check --message-format {format}")).stderr;
        assert!(!text.contains("\n::") && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn a_drivers_complaint_lands_on_the_authors_line() {
    let project = Project::empty();
    project.write(
        "a.frag",
        "#version 330\n#extension GL_ARB_texture_gather : require\nvoid main() {}\n",
    );
    let mut check = project.command("check a.frag --driver --message-format short");
    Run::of(check.env("MESA_EXTENSION_OVERRIDE", "-GL_ARB_texture_gather"))
        .exits(1)
        .says("a.frag:2:1: error[D0304]");

    // Mesa has eight attachments, whatever the definitions claim.
    let outputs =
        RECTANGLE.replace("{ outColor = \"vec4\" }", "{ spare = 'vec4[8]', outColor = 'vec4' }");
    project.write(
        "shaders.toml",
        outputs.replace("\"outColor =", "\"spare[0] = outColor =") + "[limits]\nattachments = 9",
    );
    project.run("check").exits(0);
    assert_eq!(project.only_message("check --driver").code, "D0304");
}

#[test]
fn a_target_that_the_driver_lacks_is_a_warning() {
    let project = Project::new(&format!("targets = [330, 430]\n{RECTANGLE}"));
    let mut check = project.command("check --driver");
    check.env("MESA_GL_VERSION_OVERRIDE", "3.3").env("MESA_GLSL_VERSION_OVERRIDE", "330");
    Run::of(&mut check).exits(0).says("warning[D0903]").says("the driver took 1 program;");
}

#[test]
fn the_schema_knows_each_key_and_its_meaning() {
    let schema: Value =
        serde_json::from_str(&Project::empty().run("schema").exits(0).stdout).unwrap();
    let shader = &schema["properties"]["shader"]["additionalProperties"];
    assert_eq!(shader["additionalProperties"], false);
    assert_eq!(
        shader["properties"]["vertex"]["properties"]["main"]["description"],
        "The body of `main`."
    );
    assert_eq!(
        shader["properties"]["state"]["properties"]["cull"]["enum"],
        serde_json::json!(["none", "back", "front"])
    );
    assert_eq!(schema["properties"]["struct"]["type"], "object");
}

#[test]
fn layout_shows_offsets_sizes_and_padding() {
    let project = Project::valid("tour");
    let expected = "\
buffer swarm (std430): 16 bytes, and 32 for each of `particles`
offset    size  name         type
     0       4  retired      uint
     4      12  (padding)
    16       0  particles    particle[], stride 32
    16      12    place      vec3
    28       4    age        float
    32      12    speed      vec3
    44       4    (padding)
";
    assert_eq!(project.run("layout swarm").exits(0).stdout, expected);
    project
        .run("layout surface")
        .exits(0)
        .says("    12       4  normal    vec4, stored as snorm8x4");
    project.run("layout camra").exits(2).says("did you mean `camera`?");
}
