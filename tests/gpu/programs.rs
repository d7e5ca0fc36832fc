//! Running programs: one in a real window, and one whose shader is edited while it runs.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

const SUBJECT: &str = env!("CARGO_BIN_EXE_subject");

/// A process that is stopped on drop, and the lines that it prints.
struct Running(Child, Receiver<String>);

impl Running {
    fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = child.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, receiver)
    }

    /// The first of the coming lines that has `words`.
    #[track_caller]
    fn wait_for(&self, words: &str) -> String {
        let mut seen = Vec::new();
        while let Ok(line) = self.1.recv_timeout(Duration::from_secs(60)) {
            if line.contains(words) {
                return line;
            }
            seen.push(line);
        }
        panic!("waited for {words:?}, and saw {seen:?}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn a_window_draws_follows_its_size_and_quits() {
    let server = Running::start(Command::new("Xvfb").args([
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
    ]));
    let display = format!(":{}", server.wait_for(""));
    let on_display = |program: &str| {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "2");
        command
    };
    let send = |actions: &str| {
        let mut xdotool = on_display("xdotool");
        assert!(
            xdotool
                .args(["search", "--name", "subject"])
                .args(actions.split(' '))
                .status()
                .unwrap()
                .success()
        );
    };
    // A fifth of full light is 124 in sRGB, and 51 as it is.
    for (arguments, red) in [(&["window"][..], 124), (&["window", "linear"], 51)] {
        let mut window = Running::start(on_display(SUBJECT).args(arguments));
        assert_eq!(window.wait_for(""), format!("[80, 60] x2 {red} {red}"));
        // X11 has no window without pixels.
        send("windowsize 1 1");
        window.wait_for("[1, 1]");
        send("windowsize 130 70");
        assert_eq!(window.wait_for("[130, 70]"), format!("[130, 70] x2 {red} {red}"));
        send("mousemove --window %1 9 9 mousedown 1 mouseup 1");
        window.wait_for("Some(Err(ContextGone))");
        assert!(window.0.wait().unwrap().success());
    }
}

#[test]
fn without_a_display_a_window_is_an_error() {
    let output = Command::new(SUBJECT)
        .arg("window")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("could not reach a display"));
}

#[test]
fn a_running_program_follows_edits_and_survives_bad_ones() {
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("live");
    let _ = fs::remove_dir_all(&project);
    fs::create_dir_all(&project).unwrap();
    let package = "[package]\nname = 'live'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]";
    fs::write(project.join("Cargo.toml"), package).unwrap();
    let save = |color: &str, more: &str| {
        let text = include_str!("../src/swatch.toml").replace("vec4(1, 0, 0, 1)", color) + more;
        fs::write(project.join("shaders.toml"), text).unwrap();
        Instant::now()
    };
    let start = |arguments: &[&str]| {
        let mut command = Command::new(SUBJECT);
        command.env("CARGO_TARGET_DIR", project.join("target")).env("CARGO_MANIFEST_DIR", &project);
        Running::start(command.current_dir(&project).args(arguments))
    };
    save("vec4(1, 0, 0, 1)", "");
    let (_watch, program) = (start(&["gen", "--watch"]), start(&["live"]));
    program.wait_for("[255, 0, 0, 255] [255, 0, 0, 255] []");

    save("vec4(0, 1, 0, 1)", "");
    program.wait_for("[0, 255, 0, 255] [0, 51, 0, 51] []");
    save("vec4(0, 0, blue, 1)", "");
    let broken = program.wait_for("`blue`");
    assert!(
        broken.starts_with("[0, 255, 0, 255] [0, 51, 0, 51]") && broken.contains("shaders.toml:5"),
        "{broken}"
    );
    save("tint", "uniforms = { tint = 'vec4' }");
    let changed = program.wait_for("the interface of the shader `swatch` has changed; rebuild");
    assert!(changed.starts_with("[0, 255, 0, 255] [0, 51, 0, 51]"), "{changed}");
    let saved = save("vec4(0, 0, 1, 1)", "");
    program.wait_for("[0, 0, 255, 255] [0, 0, 51, 51] []");
    println!("from the save to the pixel: {:?}", saved.elapsed());

    // A program that starts later takes up what was published after it was built.
    start(&["live"]).wait_for("[0, 0, 255, 255] [0, 0, 51, 51] []");
}
