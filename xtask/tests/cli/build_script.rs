//! The generator in a user's `build.rs`, under Cargo.

use crate::support::{Project, RECTANGLE, tree};

#[test]
fn cargo_runs_it_again_exactly_when_an_input_changes() {
    let project = Project::new("import = ['parts/*.toml']");
    let functions = "fragment.functions = '#include \"../tone.glsl\"'\n";
    project
        .write("parts/a.toml", RECTANGLE.replace("vec4(1.0, 1.0, 1.0, 1.0)", "tone()") + functions);
    project.write("tone.glsl", "vec4 tone() { return vec4(0.25); }");
    project.write("build.rs", include_str!("../../starter/build.rs"));
    project.write(
        "src/main.rs",
        r#"mod shaders { defshader::include_shaders!(); }
        fn main() { println!("{:?}", <shaders::HelloRectangle as defshader::bindings::Shader>::INFO.sources); }"#,
    );
    project.make_crate("with-build-script", 2021);
    let sources = Vec::from_iter(tree(&project.path("")).into_keys());
    let run = || project.cargo("run --offline --verbose");
    run().exits(0).says("0.25");
    assert_eq!(
        Vec::from_iter(tree(&project.path("")).into_keys()),
        sources,
        "it writes only to OUT_DIR"
    );

    project.write("notes.txt", "not an input");
    let idle = run().exits(0).says("Fresh with-build-script").stderr;
    assert!(!idle.contains("build-script-build"), "{idle}");

    project.edit("tone.glsl", "0.25", "0.75");
    run().exits(0).says("0.75");

    project.write(
        "parts/b.toml",
        "[shader.b]\nextends = 'hello_rectangle'\nuniforms.spare = 'float'\n",
    );
    run().exits(0).says("warning: with-build-script@0.0.0: parts/b.toml:3:10: warning[G0902]");

    project.edit("parts/a.toml", "vec4(xy", "vec4(yx");
    run()
        .exits(101)
        .says("parts/a.toml:6:35: error[G0301]")
        .says("6 | vertex.main = \"gl_Position = vec4(yx");
    project.edit("parts/a.toml", "vec4(yx", "vec4(xy");
    run().exits(0).says("0.75");

    let watching_the_target = format!("['{}/*.none', ", crate::support::target_folder().display());
    project.edit("shaders.toml", "[", &watching_the_target);
    run().exits(0).says("Cargo cannot watch a folder that holds its own output");
    run().exits(0).says("Fresh with-build-script");

    project.edit("shaders.toml", "'parts/*.toml'", "'parts/*.toml', 'odd*/*.toml'");
    project.write("odd\ncargo::rustc-cfg=injected/c.toml", "[constants]\nN = 1");
    let odd = run().exits(0).says("Cargo cannot watch the name").stderr;
    assert!(!odd.contains("--cfg injected"), "{odd}");
}
