//! A run that reuses earlier results gives what a fresh run gives.

use defshader_codegen::project::Cache;
use defshader_codegen::{Format, Generator, Outcome};

use crate::support::Project;

fn summary(outcome: Outcome) -> impl PartialEq + std::fmt::Debug {
    let messages: Vec<String> =
        outcome.diagnostics.iter().map(|d| d.render(Format::Short)).collect();
    let inputs: Vec<_> = outcome.inputs.files().map(ToOwned::to_owned).collect();
    (messages, inputs, outcome.tally, outcome.project.map(|project| project.artifacts()))
}

#[test]
fn after_each_kind_of_edit() {
    let tour = [
        ("tour/lambert.glsl", "max(dot", "min(dot"),
        ("tour/sprite.frag", "vec4 tint;", "vec4 tint; float more;"),
        ("tour/vignette.glsl", "strength *", "typo *"),
        ("tour/vignette.glsl", "typo *", "2 * strength *"),
        ("shaders.toml", "MAX_LIGHTS = 4", "MAX_LIGHTS = 5"),
        ("shaders.toml", "BANDS = [0, 4]", "BANDS = [4, 0]"),
        ("shaders.toml", "normal = \"snorm8x4\"", "normal = \"vec4\""),
        ("shaders.toml", "\"330\", \"300es\"", "\"410\""),
        (
            "shaders.toml",
            "range = \"float\", color = \"vec3\"",
            "color = \"vec3\", range = \"float\"",
        ),
        (
            "shaders.toml",
            "[shader.sprite]",
            "[vertex.flipped]\nattributes = { aTexCoord = 'vec2', aCorner = 'vec2' }\n[shader.sprite]\nvertices = ['flipped']",
        ),
        ("shaders.toml", "exposure = \"float\"", "exposure = \"float\", spare = \"int\""),
        ("shaders.toml", "MAX_LIGHTS = 5", "MAX_LIGHTS = 600\n[limits]\nblock_size = 65536"),
        ("shaders.toml", "block_size = 65536", ""),
    ];
    let everything = [("shaders.toml", "globals = [\"shadow_map\"]", "")];
    for (name, edits) in [("tour", &tour[..]), ("everything", &everything)] {
        let (project, mut cache) = (Project::valid(name), Cache::default());
        let generator = Generator::new(project.path("shaders.toml"));
        assert!(generator.check_again(&mut cache).project.is_some());
        for (file, from, to) in edits {
            project.edit(file, from, to);
            assert!(
                summary(generator.check_again(&mut cache)) == summary(generator.check(|_, _| ())),
                "{to}"
            );
        }
    }
}

#[test]
fn after_a_new_file_hides_an_include() {
    let project = Project::valid("tour");
    project.edit("shaders.toml", "import =", "include_dirs = ['tour']\nimport =");
    project.edit("shaders.toml", "tour/lambert.glsl", "lambert.glsl");
    let (generator, mut cache) = (Generator::new(project.path("shaders.toml")), Cache::default());
    assert!(generator.check_again(&mut cache).project.is_some());
    project.write("lambert.glsl", "#error hidden");
    assert!(generator.check_again(&mut cache).diagnostics[0].message.contains("hidden"));
}
