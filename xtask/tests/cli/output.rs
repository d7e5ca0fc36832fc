//! What `gen` does to its folder, and what it leaves alone.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{Background, Project, RECTANGLE, Run, tree, wait_until};

const FRAGMENT: &str = "generated/glsl/330/hello_rectangle.frag";

#[test]
fn only_what_changed_is_written() {
    let project = Project::new(RECTANGLE);
    let before = project.generate();
    assert_eq!(
        Vec::from_iter(before.keys()),
        [
            "glsl/330/hello_rectangle.frag",
            "glsl/330/hello_rectangle.vert",
            "mod.rs",
            "reflection.json"
        ]
    );
    let written = || project.path("generated/mod.rs").metadata().unwrap().modified().unwrap();
    let first = written();
    project.run("gen").exits(0).says("up to date");
    project.edit("shaders.toml", "1.0, 1.0, 1.0", "0.5, 1.0, 1.0");
    project.run("gen").exits(0).says("1 file changed");
    assert_eq!(written(), first, "editing a body leaves the Rust alone");
}

#[test]
fn a_failed_run_leaves_the_earlier_output() {
    let project = Project::new(RECTANGLE);
    let before = project.generate();
    project.edit("shaders.toml", "vec4(xy", "vec4(yx");
    project.run("gen").exits(1);
    assert_eq!(tree(&project.path("generated")), before);
}

#[test]
fn check_lists_every_stale_file_and_writes_nothing() {
    let project = Project::new(RECTANGLE);
    project.generate();
    project.write(FRAGMENT, project.read(FRAGMENT).replace('\n', "\r\n"));
    project.run("gen --check").exits(0);
    let before = tree(&project.path("generated"));
    project.edit("shaders.toml", "hello_rectangle", "renamed");
    let stale = project.messages("gen --check");
    assert!(stale.len() == 6 && stale.iter().all(|message| message.code == "D0402"), "{stale:#?}");
    assert_eq!(tree(&project.path("generated")), before);
}

#[test]
fn its_own_stale_files_go_and_no_others() {
    let project = Project::new(&format!("targets = [330, 410]\n{RECTANGLE}"));
    project.generate();
    project.write("generated/notes.txt", "mine");
    project.write("generated/glsl/330/my_copy.frag", project.read(FRAGMENT));
    project.write("shaders.toml", RECTANGLE.replace("hello_rectangle", "b"));
    let kept = [
        "glsl/330/b.frag",
        "glsl/330/b.vert",
        "glsl/330/my_copy.frag",
        "mod.rs",
        "notes.txt",
        "reflection.json",
    ];
    assert_eq!(Vec::from_iter(project.generate().keys()), kept);
    assert!(!project.path("generated/glsl/410").exists());
}

#[test]
fn a_file_of_the_authors_is_never_replaced() {
    let project = Project::new(&format!("out = 'src'\n{RECTANGLE}"));
    project.write("src/mod.rs", "mod mine;");
    assert_eq!(project.only_message("gen").code, "D0401");
    assert_eq!(Vec::from_iter(tree(&project.path("src"))), [("mod.rs".into(), "mod mine;".into())]);
}

#[test]
fn damaged_output_is_repaired() {
    let project = Project::new(RECTANGLE);
    let whole = project.generate();
    project.write(FRAGMENT, "");
    project.write("generated/mod.rs", "junk");
    assert_eq!(project.generate(), whole);
}

fn many_files(value: &str) -> String {
    RECTANGLE.replace("1.0);", &format!("{value});"))
        + &format!("options.N = {:?}\n", Vec::from_iter(0..150))
}

#[test]
fn a_killed_run_leaves_whole_files_and_the_next_repairs_the_rest() {
    let [old, new] = ["0.25", "0.75"].map(|value| Project::new(&many_files(value)).generate());
    let project = Project::new(&many_files("0.25"));
    project.generate();
    project.write("shaders.toml", many_files("0.75"));
    let mut run = Background(project.command("gen").stderr(Stdio::null()).spawn().unwrap());
    let is_writing = || {
        let mut entries = fs::read_dir(project.path("generated")).unwrap().flatten();
        entries.any(|entry| entry.path().join("glsl/330").exists())
    };
    wait_until("it writes", || is_writing() || run.0.try_wait().unwrap().is_some());
    drop(run);
    for (path, text) in &old {
        let found = project.read(&format!("generated/{path}"));
        assert!(found == *text || found == new[path], "{path}");
    }
    assert!(project.generate() == new);
}

#[test]
fn runs_at_once_do_not_disturb_each_other() {
    let project = Project::new(&many_files("0.5"));
    let runs: Vec<_> =
        (0..4).map(|_| project.command("gen").stderr(Stdio::null()).spawn().unwrap()).collect();
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));
    assert!(tree(&project.path("generated")) == Project::new(&many_files("0.5")).generate());
}

/// A limit on the size of files fails a write halfway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_changes_nothing() {
    let project = Project::new(RECTANGLE);
    let before = project.generate();
    project.write("shaders.toml", many_files("0.5"));
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 8; exec \"$0\" gen",
        env!("CARGO_BIN_EXE_defshader"),
    ]);
    Run::of(limited.current_dir(project.path(""))).exits(1).says("cannot write `generated/mod.rs`");
    assert_eq!(tree(&project.path("generated")), before);
}

#[test]
fn the_authors_text_is_never_a_template_or_rust() {
    let comment = "/* {{ 1 + 1 }} {% raw %} \"# \\\\ */ // */ \"\\n";
    let odd =
        RECTANGLE.replace("\"outColor =", &format!("\"{}outColor =", comment.replace('"', "\\\"")));
    let files = Project::new(&odd).generate_and_link();
    assert_eq!(files["mod.rs"], Project::new(RECTANGLE).generate()["mod.rs"]);
}
