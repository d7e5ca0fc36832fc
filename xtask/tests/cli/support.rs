//! Scratch projects, and the programs that the tests run in them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;

pub const RECTANGLE: &str = include_str!("../definitions/valid/hello_rectangle.toml");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn definitions() -> PathBuf {
    repository().join("xtask/tests/definitions")
}

/// The workspace's own, so that scratch crates reuse its dependencies.
pub fn target_folder() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("{command:?}: {error}; run `cargo xtask test`"));
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

/// One line of `--message-format json`.
#[derive(Debug)]
pub struct Message {
    pub is_error: bool,
    pub code: String,
    /// The message and its help.
    pub text: String,
    pub file: String,
    pub line: usize,
    pub column: usize,
}

pub struct Project(tempfile::TempDir);

impl Drop for Project {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.disable_cleanup(true);
            eprintln!("the project is kept in {}", self.0.path().display());
        }
    }
}

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn new(manifest: &str) -> Self {
        let project = Self::empty();
        project.write("shaders.toml", manifest);
        project
    }

    /// A copy of one of the valid definitions, as `shaders.toml`.
    pub fn valid(name: &str) -> Self {
        let project = Self::empty();
        tree(&definitions().join("valid"))
            .iter()
            .for_each(|(path, text)| project.write(path, text));
        fs::rename(project.path(&format!("{name}.toml")), project.path("shaders.toml")).unwrap();
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replace(from, to));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_defshader"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.path(""))
            .env_remove("CARGO_TARGET_DIR");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn messages(&self, arguments: &str) -> Vec<Message> {
        let run = self.run(&format!("{arguments} --message-format json"));
        let message = |line| {
            let object: Value = serde_json::from_str(line).unwrap();
            let text = |key: &str| object[key].as_str().unwrap_or_default().to_owned();
            let [line, column] =
                ["line", "column"].map(|key| object[key].as_u64().unwrap() as usize);
            let is_error = text("severity") == "error";
            Message {
                is_error,
                code: text("code"),
                text: text("message") + " " + &text("help"),
                file: text("file"),
                line,
                column,
            }
        };
        let messages: Vec<Message> = run.stdout.lines().map(message).collect();
        run.exits(messages.iter().any(|message| message.is_error).into());
        messages
    }

    #[track_caller]
    pub fn only_message(&self, arguments: &str) -> Message {
        let mut messages = self.messages(arguments);
        assert_eq!(messages.len(), 1, "{messages:#?}");
        messages.remove(0)
    }

    /// Runs `gen`, and gives all that is in the output folder.
    #[track_caller]
    pub fn generate(&self) -> BTreeMap<String, String> {
        self.run("gen").exits(0);
        tree(&self.path("generated"))
    }

    /// Runs `gen`. glslang must then compile every stage, and the driver link every program.
    #[track_caller]
    pub fn generate_and_link(&self) -> BTreeMap<String, String> {
        let files = self.generate();
        let stages: Vec<_> = files.keys().filter(|path| path.starts_with("glsl/")).collect();
        Run::of(Command::new("glslangValidator").args(&stages).current_dir(self.path("generated")))
            .exits(0);
        let programs =
            stages.iter().filter(|path| path.ends_with(".vert") || path.ends_with(".comp")).count();
        self.run("check --driver").exits(0).says(&format!("the driver took {programs} program"));
        files
    }

    pub fn reflection(&self) -> Value {
        serde_json::from_str(&self.generate()["reflection.json"]).unwrap()
    }

    /// Makes the project a crate that has the runtime, and the generator if it has a `build.rs`.
    pub fn make_crate(&self, name: &str, edition: u32) {
        let path = |folder| format!("path = {:?}", repository().join(folder));
        let mut tables = format!(
            "[dependencies]\ndefshader = {{ {}, features = [\"headless\", \"hot-reload\", \"window\"] }}\n",
            path("runtime")
        );
        if self.path("build.rs").exists() {
            tables +=
                &format!("[build-dependencies]\ndefshader-codegen = {{ {} }}\n", path("codegen"));
        }
        self.make_crate_with(name, edition, &tables);
    }

    /// It gets the workspace's versions and profiles, so that little is compiled again.
    pub fn make_crate_with(&self, name: &str, edition: u32, tables: &str) {
        let workspace: toml_edit::DocumentMut =
            fs::read_to_string(repository().join("Cargo.toml")).unwrap().parse().unwrap();
        let mut profiles = toml_edit::DocumentMut::new();
        profiles["profile"] = workspace["profile"].clone();
        let package =
            format!("[package]\nname = \"{name}\"\nedition = \"{edition}\"\n[workspace]\n");
        self.write("Cargo.toml", format!("{package}{tables}{profiles}"));
        fs::copy(repository().join("Cargo.lock"), self.path("Cargo.lock")).unwrap();
    }

    pub fn cargo(&self, arguments: &str) -> Run {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split_whitespace()).current_dir(self.path(""));
        Run::of(cargo.env("CARGO_TARGET_DIR", target_folder()).env("CARGO_TERM_COLOR", "never"))
    }
}

/// Every file under `folder`, by its path from there.
pub fn tree(folder: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(
                tree(&entry.path())
                    .into_iter()
                    .map(|(path, text)| (format!("{name}/{path}"), text)),
            );
        } else {
            files.insert(
                name,
                String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned(),
            );
        }
    }
    files
}

/// A process that ends with the test.
pub struct Background(pub Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// The seed of the property tests. Set `SEED` to try others.
pub fn seed() -> u64 {
    env::var("SEED").map_or(1, |seed| seed.parse().expect("SEED is a number"))
}
