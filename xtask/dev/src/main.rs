//! This repository's `cargo xtask`: its own tasks, and otherwise the `defshader` command line.

mod bench;
mod packages;
mod random_glsl;
mod suite;
mod webgl;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::{Parser, Subcommand};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The tasks of this repository.
#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    after_help = "Also all commands of defshader: gen, check, init, schema and layout."
)]
enum Task {
    /// Install what the tests need, then run rustfmt, clippy, rustdoc, the tests and gen --check
    Test,
    /// Link the 300es programs in headless Chromium's WebGL2
    Webgl {
        /// Definition files [default: this repository's]
        manifests: Vec<PathBuf>,
    },
    /// Time defshader beside its peers, and fail if a target ratio is missed
    Bench {
        #[command(subcommand)]
        part: Option<bench::Part>,
    },
}

fn main() -> ExitCode {
    let command = env::args_os().nth(1).unwrap_or("--help".into());
    if !command
        .to_str()
        .is_some_and(|word| Task::has_subcommand(word) || ["--help", "-h"].contains(&word))
    {
        return defshader_xtask::main();
    }
    let result = match Task::parse() {
        Task::Test => suite::run(),
        Task::Webgl { manifests } => webgl::run(manifests),
        Task::Bench { part } => bench::run(part),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in xtask/dev")
}

fn target_folder() -> PathBuf {
    repository().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Cargo, in the repository's root, with arguments that hold no spaces.
fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments.split(' ')).current_dir(repository());
    command
}

fn succeed(command: &mut Command) -> Result {
    let status = command
        .status()
        .map_err(|error| format!("cannot start {:?}: {error}", command.get_program()))?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} failed").into()) }
}
