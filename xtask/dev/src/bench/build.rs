//! `bench build`: what a user of `build.rs` waits for, with Cargo's default profiles.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::inputs::{self, Size, files_under};
use super::{Cost, Table, glslang, measure, medians, time};
use crate::{Result, cargo, repository};

const SIZE: Size = Size { shaders: 200, lines: 40, includes: 2, variants: 1 };
const BUILD_SCRIPT: &str = "fn main() { defshader_codegen::build(\"shaders.toml\"); }";

pub fn run(table: &mut Table) -> Result {
    let tree =
        cargo("tree --package defshader-codegen --edges normal,build --prefix none").output()?;
    let tree = String::from_utf8(tree.stdout)?;
    let crates =
        tree.lines().map(|line| line.trim_end_matches(" (*)")).collect::<HashSet<_>>().len();
    table.row(
        "crates in the generator",
        &crates.to_string(),
        "at most 50",
        (1..=50).contains(&crates),
    );

    let scratch = tempfile::tempdir()?;
    let [user, others] = ["user", "others"].map(|name| scratch.path().join(name));
    let own =
        |name: &str, folder| format!("{name} = {{ path = {:?} }}\n", repository().join(folder));
    let generator = own("defshader-codegen", "codegen");
    new_crate(&user, &generator, BUILD_SCRIPT, "")?;
    new_crate(&others, &third_party()?, "fn main() {}", "")?;
    inputs::project(&user, Size { shaders: 1, ..SIZE }, "[\"330\"]")?;
    let cold = |folder: &Path| {
        let _ = fs::remove_dir_all(folder.join("target"));
        measure(&mut build(folder))
    };
    let [ours, theirs] = medians(3, [&mut || cold(&user), &mut || cold(&others)])?;
    let ratio = ours.seconds / theirs.seconds;
    let figures = format!("{}, its dependencies alone {}: {ratio:.2}x", time(ours), time(theirs));
    table.row("cold build of the generator", &figures, "at most 1.4x", ratio <= 1.4);

    edits(&user, table)?;
    let dependencies = format!("{generator}[dependencies]\n{}", own("defshader", "runtime"));
    new_crate(&user, &dependencies, BUILD_SCRIPT, "defshader::include_shaders!();")?;
    let compile = |shaders| -> Result<Cost> {
        inputs::project(&user, Size { shaders, lines: 0, ..SIZE }, "[\"330\"]")?;
        measure(&mut build(&user))?;
        fs::write(user.join("src/lib.rs"), "defshader::include_shaders!();")?;
        measure(&mut build(&user))
    };
    let costs = medians(3, [&mut || compile(50), &mut || compile(500)])?;
    table.scaling("rustc on the bindings of 50 and 500 shaders", costs);
    Ok(())
}

fn build(folder: &Path) -> Command {
    let mut command = cargo("build --offline");
    command.current_dir(folder).env_remove("CARGO_TARGET_DIR");
    // Crates from git or a registry are not built incrementally, and here ours come by path.
    command.env("CARGO_INCREMENTAL", "0");
    command
}

fn new_crate(folder: &Path, build_dependencies: &str, script: &str, library: &str) -> Result {
    fs::create_dir_all(folder.join("src"))?;
    let manifest = format!(
        "[package]\nname = \"bench\"\nedition = \"2024\"\n[workspace]\n[build-dependencies]\n{build_dependencies}"
    );
    for (name, text) in [("Cargo.toml", &*manifest), ("build.rs", script), ("src/lib.rs", library)]
    {
        fs::write(folder.join(name), text)?;
    }
    fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    Ok(())
}

/// The dependencies of the generator and the front end that are not ours, as Cargo.toml lines.
fn third_party() -> Result<String> {
    let metadata: Value =
        serde_json::from_slice(&cargo("metadata --no-deps --format-version 1").output()?.stdout)?;
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let ours = list(&metadata["packages"])
        .into_iter()
        .filter(|p| p["name"] == "defshader-codegen" || p["name"] == "defshader-glsl");
    let (mut lines, mut seen) = (String::new(), HashSet::new());
    for one in ours.flat_map(|package| list(&package["dependencies"])) {
        let is_built = one["kind"].is_null() && one["optional"] == false;
        if is_built && one["path"].is_null() && seen.insert(one["name"].to_string()) {
            let [name, version, defaults, features] =
                ["name", "req", "uses_default_features", "features"].map(|key| &one[key]);
            writeln!(
                lines,
                "{name} = {{ version = {version}, default-features = {defaults}, features = {features} }}"
            )?;
        }
    }
    Ok(lines)
}

/// Times the build script alone, as Cargo runs it after an edit.
fn edits(user: &Path, table: &mut Table) -> Result {
    inputs::project(user, SIZE, "[\"330\"]")?;
    measure(&mut build(user))?;
    let again = build(user).arg("--verbose").output()?;
    let reran = String::from_utf8_lossy(&again.stderr).matches("Running").count();
    table.row("a build with nothing changed", &format!("{reran} commands run"), "none", reran == 0);

    let builds = user.join("target/debug/build");
    let files = files_under(&builds)?;
    let find = |end: &str| {
        let found = files.iter().find(|path| {
            path.to_string_lossy().starts_with("bench-") && path.with_extension("").ends_with(end)
        });
        found.map(|path| builds.join(path)).ok_or(format!("Cargo left no {end}"))
    };
    let (script, module) = (find("build-script-build")?, find("out/defshader/mod")?);
    let (glsl, manifest) = (module.with_file_name("glsl"), user.join("shaders.toml"));
    let out_dir = module.ancestors().nth(2).ok_or("OUT_DIR is unknown")?;
    let (stages, original, rust) =
        (files_under(&glsl)?, fs::read_to_string(&manifest)?, fs::read(&module)?);
    let body = |run| original.replacen("// EDIT", &format!("color.a = {run};"), 1);
    let interface = |run| {
        original
            .replacen("model = \"mat4\"", &format!("model = \"mat4\", more{run} = \"float\""), 1)
            .replacen("// EDIT", &format!("color.a = more{run};"), 1)
    };
    for (what, edit) in
        [("a body", &body as &dyn Fn(usize) -> String), ("a shader's uniforms", &interface)]
    {
        let mut run = 0;
        let mut ours = || {
            run += 1;
            fs::write(&manifest, edit(run))?;
            measure(Command::new(&script).current_dir(user).env("OUT_DIR", out_dir))
        };
        let costs = medians(7, [&mut ours, &mut || glslang(&glsl, &stages)])?;
        table.against_glslang(&format!("200 shaders, after editing {what}"), costs, 1.0);
        if what == "a body" {
            let same = fs::read(&module)? == rust;
            table.row(
                "mod.rs after editing a body",
                if same { "unchanged" } else { "changed" },
                "unchanged",
                same,
            );
        }
    }
    Ok(())
}
