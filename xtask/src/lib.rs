//! The `defshader` command line. A project's own xtask is one call:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     defshader_xtask::main()
//! }
//! ```
#![allow(clippy::needless_doctest_main)]

mod driver;
mod init;
mod layout;
mod reflection;
mod report;
mod run;
mod schema;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use defshader_codegen::Version;
use report::MessageFormat;

/// Checks shaders, and generates GLSL and typed Rust bindings from their definitions.
#[derive(Parser)]
#[command(name = "defshader", bin_name = "defshader", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How to print errors and warnings
    #[arg(long, global = true, value_enum, default_value = "human", value_name = "FORMAT")]
    message_format: MessageFormat,
}

#[derive(Subcommand)]
enum Command {
    /// Check the definitions and write GLSL, Rust and reflection.json
    Gen(Gen),
    /// Check the definitions, or lone GLSL files, and write nothing
    Check(Check),
    /// Set up the crate here: dependencies, build.rs and a starter shaders.toml
    Init(Init),
    /// Print the JSON Schema of the definition format, for editors
    Schema,
    /// Print the offsets, sizes and padding of a vertex class, struct, block or buffer
    Layout {
        /// Its name in the definitions or in GLSL
        name: String,
        #[command(flatten)]
        manifest: Manifest,
    },
}

#[derive(Args)]
struct Manifest {
    /// The definition file [default: the nearest shaders.toml upwards]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
}

#[derive(Args)]
struct Gen {
    #[command(flatten)]
    manifest: Manifest,
    /// Where to write [default: the manifest's `out`]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing, and list every stale file
    #[arg(long, conflicts_with = "watch")]
    check: bool,
    /// Generate again on each save, and hand the shaders to running programs
    #[arg(long)]
    watch: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Args)]
struct Check {
    #[command(flatten)]
    manifest: Manifest,
    /// GLSL files to judge alone, each by its own #version line
    #[arg(value_name = "STAGE_FILE", conflicts_with = "manifest")]
    stage_files: Vec<PathBuf>,
    /// Check for this GLSL version instead, such as 330 or 300es; may be repeated
    #[arg(long = "target", value_name = "T")]
    targets: Vec<Version>,
    /// Also link every program on this machine's OpenGL driver
    #[arg(long)]
    driver: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Args)]
struct Init {
    /// Take defshader's crates from this git repository
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take them from this checkout
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

/// Runs the command that the process's arguments name.
///
/// The status is 0 when all is well, 1 for faulty or stale input and 2 for a wrong call.
pub fn main() -> ExitCode {
    let Arguments { command, message_format: format } = Arguments::parse();
    let status = match command {
        Command::Gen(arguments) => run::generate(&arguments, format),
        Command::Check(arguments) => run::check(&arguments, format),
        Command::Init(arguments) => init::run(&arguments),
        Command::Schema => {
            report::to_stdout(&schema::json());
            Ok(ExitCode::SUCCESS)
        }
        Command::Layout { name, manifest } => layout::print(&name, &manifest, format),
    };
    status.unwrap_or_else(|WrongCall(message)| {
        report::say(&format!("error: {message}"));
        ExitCode::from(2)
    })
}

/// Why a command cannot start.
struct WrongCall(String);

type Status = Result<ExitCode, WrongCall>;

impl Manifest {
    /// The path as given, or relative to the working directory.
    fn find(&self) -> Result<PathBuf, WrongCall> {
        let missing = "there is no `shaders.toml` here or in a folder above; name one with \
                       `--manifest`, or start one with `defshader init`";
        let found = self.manifest.clone().or_else(|| nearest("shaders.toml"));
        found.ok_or_else(|| WrongCall(missing.into()))
    }
}

/// The file of this name in the working directory or the closest folder above, as a relative path.
fn nearest(name: &str) -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let levels = here.ancestors().position(|folder| folder.join(name).is_file())?;
    Some(std::iter::repeat_n("..", levels).chain([name]).collect())
}
