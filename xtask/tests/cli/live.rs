//! `gen --watch`, and a running program that follows it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::{Background, Project, target_folder, wait_until};

const MANIFEST: &str = r#"
[shader.fill]
vertex.main = "gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1);"
fragment.out = { color = "uint" }
fragment.main = "color = 1u;"
"#;

/// For each line that it reads, it draws, and prints the pixel and what keeps it from reloading.
const PROGRAM: &str = r#"
use defshader::{D2, Format, Gpu};
mod built { defshader::include_shaders!(); }
#[path = "../generated/mod.rs"]
mod committed;

fn main() -> defshader::Result {
    let gpu = Gpu::headless()?;
    let (built, committed) = (gpu.program::<built::Fill>()?, gpu.program::<committed::Fill>()?);
    let texture = gpu.empty_texture(D2(2, 1), Format::R32UI)?;
    let (target, mesh) = (gpu.target().color(&texture).build()?, gpu.mesh(&[(); 3])?);
    for _ in std::io::stdin().lines() {
        target.draw(&built, &mesh, &())?;
        target.with_scissor(defshader::Rect::new(1, 0, 1, 1)).draw(&committed, &mesh, &())?;
        println!("{:?} {:?}", texture.read::<u32>()?, gpu.reload_problems());
    }
    Ok(())
}
"#;

fn watch(project: &Project) -> Background {
    let log = File::create(project.path("watch.log")).unwrap();
    Background(project.command("gen --watch").stderr(log).spawn().unwrap())
}

#[test]
fn watching_follows_new_imports_and_missing_includes() {
    let project = Project::new("import = ['parts/**/*.toml']");
    let _watcher = watch(&project);
    wait_until("the first run", || project.path("generated/mod.rs").exists());
    project.write(
        "parts/deep/a.toml",
        MANIFEST.replace("1u;\"", "VALUE;\"\nfragment.functions = '#include \"value.glsl\"'"),
    );
    wait_until("the include is missed", || {
        project.read("watch.log").contains("cannot find `value.glsl`")
    });
    for value in ["17u", "18u"] {
        project.write("parts/deep/value.glsl", format!("#define VALUE {value}"));
        let fragment = project.path("generated/glsl/330/fill.frag");
        wait_until(value, || fs::read_to_string(&fragment).is_ok_and(|text| text.contains(value)));
    }
}

#[test]
fn a_running_program_swaps_in_good_edits_and_no_others() {
    let project = Project::new(MANIFEST);
    project.generate();
    project.write("build.rs", include_str!("../../starter/build.rs"));
    project.write("src/main.rs", PROGRAM);
    project.make_crate("live-editing", 2024);
    project.cargo("build --offline").exits(0);
    // The program looks for edits in the target folder that it lies in.
    let program = project.path("target/debug/live-editing");
    fs::create_dir_all(project.path("target/debug")).unwrap();
    let built = target_folder().join("debug/live-editing");
    crate::support::Run::of(Command::new("cp").arg(built).arg(&program)).exits(0);

    let mut command = Command::new(program);
    command.env_remove("CARGO_MANIFEST_DIR").env_remove("CARGO_TARGET_DIR");
    let mut running = Background(
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(),
    );
    let (mut input, mut lines) =
        (running.0.stdin.take().unwrap(), BufReader::new(running.0.stdout.take().unwrap()).lines());
    let mut shows = |pixels: &str, problem: &str| {
        wait_until(&format!("it shows {pixels} {problem}"), || {
            writeln!(input).unwrap();
            let line = lines.next().unwrap().unwrap();
            assert!(!line.contains("4]"), "a changed interface was loaded");
            line.starts_with(pixels) && line.contains(problem)
        });
    };
    let save_by_renaming = |text: String| {
        project.write("shaders.toml~", text);
        fs::rename(project.path("shaders.toml~"), project.path("shaders.toml")).unwrap();
    };
    shows("[1, 1]", " []");
    let _watcher = watch(&project);
    save_by_renaming(MANIFEST.replace("1u", "2u"));
    shows("[2, 2]", " []");
    project.write("shaders.toml", MANIFEST.replace("1u", "typo"));
    shows("[2, 2]", "shaders.toml:5:26");
    save_by_renaming(MANIFEST.replace("1u", "4u + more") + "uniforms.more = 'uint'");
    shows("[2, 2]", "rebuild");
    save_by_renaming(MANIFEST.replace("1u", "3u"));
    shows("[3, 3]", " []");
}
