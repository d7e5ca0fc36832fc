//! The crates outside this checkout: from `cargo package`, from a git URL, and through `init`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{
    Background, Project, RECTANGLE, Run, repository, target_folder, tree, wait_until,
};

const HELLO_WORLD: &str = "fn main() {\n    println!(\"Hello, world!\");\n}\n";

#[test]
fn the_packages_serve_a_build_script_and_a_projects_own_xtask() {
    let project = Project::new(RECTANGLE);
    let crates = ["defshader", "defshader-glsl", "defshader-codegen", "defshader-xtask"];
    let mut package = Command::new(env!("CARGO"));
    package
        .args([
            "package",
            "--offline",
            "--no-verify",
            "--allow-dirty",
            "--exclude-lockfile",
            "--target-dir",
        ])
        .arg(project.path(""));
    Run::of(package.args(crates.map(|name| format!("--package={name}"))).current_dir(repository()))
        .exits(0);
    let mut patches = String::from("[patch.crates-io]\n");
    let unpacked = Project::empty();
    for name in crates {
        let folder = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
        let archive = project.path(&format!("package/{folder}.crate"));
        Run::of(Command::new("tar").arg("-xzf").arg(archive).current_dir(unpacked.path("")))
            .exits(0);
        patches += &format!("{name} = {{ path = {:?} }}\n", unpacked.path(&folder));
    }
    project.write("build.rs", include_str!("../../starter/build.rs"));
    let main = "mod shaders { defshader::include_shaders!(); }\nfn main() -> std::process::ExitCode { defshader_xtask::main() }";
    project.write("src/main.rs", main);
    let dependencies = "[dependencies]\ndefshader = '*'\ndefshader-xtask = '*'\n[build-dependencies]\ndefshader-codegen = '*'\n";
    project.make_crate_with("from-packages", 2024, &format!("{dependencies}{patches}"));
    project.cargo("run --offline -- gen").exits(0);
    assert_eq!(tree(&project.path("generated")), Project::new(RECTANGLE).generate());
}

/// A repository of the working tree. Its place is fixed, since Cargo keeps a copy for each URL.
fn git_url() -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("defshader.git");
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        ]);
        git.arg("--git-dir").arg(&folder).arg("--work-tree").arg(repository());
        Run::of(git.args(arguments.split(' ')).current_dir(repository()))
    };
    git("init").exits(0);
    git("add --all").exits(0);
    // With nothing new there is no commit, and Cargo reuses its last build.
    git("commit --message=Snapshot");
    format!("file://{}", folder.display())
}

#[test]
fn init_from_a_git_url_shows_a_triangle() {
    let project = Project::empty();
    project.make_crate_with("from-git", 2024, "[dependencies]\n");
    project.write("src/main.rs", HELLO_WORLD);
    let run = Run::of(project.command("init --git").arg(git_url())).exits(0);
    assert!(!run.stderr.contains("by hand"), "{}", run.stderr);
    let build = project.cargo("build").exits(0);
    assert!(!build.stderr.contains("warning"), "{}", build.stderr);
    project.cargo("fmt --check").exits(0);

    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-screen", "0", "960x600x24", "-fbdir"]).arg(project.path(""));
    let mut server =
        Background(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let display = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut triangle = Command::new(target_folder().join("debug/from-git"));
    let _triangle = Background(
        triangle
            .env("DISPLAY", format!(":{display}"))
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .unwrap(),
    );
    wait_until("red, green and blue corners show on black", || {
        // The file ends with the screen's rows, four bytes to a pixel, blue first.
        let screen = fs::read(project.path("Xvfb_screen0")).unwrap();
        let pixel = |x: usize, y: usize| &screen[screen.len() - 4 * (960 * (600 - y) - x)..][..3];
        let corners = [pixel(480, 110), pixel(740, 470), pixel(220, 470)];
        let is_mostly =
            |channel: usize| (0..3).all(|c| (corners[channel][c] > 160) == (c == channel));
        (0..3).all(is_mostly) && pixel(20, 20) == [0; 3]
    });
}

#[test]
fn init_keeps_what_the_author_wrote_and_says_what_is_left() {
    let project = Project::new(RECTANGLE);
    let cargo =
        "# Mine.\r\n[package]\r\nname = \"game\"\r\n\r\n[dependencies]\r\nlog = \"0.4\" # too\r\n";
    project.write("Cargo.toml", cargo);
    project.write("build.rs", "fn main() {}");
    project.write("src/main.rs", HELLO_WORLD.replace("world", "game"));
    let before = tree(&project.path(""));
    let init = || Run::of(project.command("init --path").arg(repository())).exits(0);
    init()
        .says("- call `defshader_codegen::build(\"shaders.toml\");` in build.rs")
        .says("- add `mod shaders")
        .says("#:schema");
    let after = tree(&project.path(""));
    assert!(
        after["Cargo.toml"].starts_with(cargo)
            && after["Cargo.toml"]
                .contains("[build-dependencies]\r\ndefshader-codegen = { path = ")
    );
    assert!(
        ["build.rs", "shaders.toml", "src/main.rs"].iter().all(|&name| after[name] == before[name])
    );
    init();
    assert_eq!(tree(&project.path("")), after, "a second run changes nothing");
}

#[test]
fn init_gives_a_relative_path_from_the_crates_folder() {
    let project = Project::empty();
    for file in ["game/src/main.rs", "checkout/runtime/Cargo.toml", "checkout/codegen/Cargo.toml"] {
        project.write(file, "");
    }
    project.write("game/Cargo.toml", "[package]\nname = 'game'\n");
    Run::of(project.command("init --path ../../checkout").current_dir(project.path("game/src")))
        .exits(0);
    assert!(project.read("game/Cargo.toml").contains("path = \"../checkout/runtime\""));
}

#[test]
fn init_needs_a_crate() {
    let project = Project::empty();
    project.run("init").exits(2).says("cargo new");
    project.write("Cargo.toml", "[workspace]\n");
    project.run("init --path nowhere").exits(2).says("not a checkout");
    project.run("init").exits(1).says("members");
    assert_eq!(tree(&project.path("")).len(), 1);
}
