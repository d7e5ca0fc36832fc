//! The `defshader` command line.

mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use defshader_codegen::{Version, check_stage_files};
use report::{MessageFormat, Report};

/// Checks shaders, and generates GLSL and typed Rust bindings from their definitions.
#[derive(Parser)]
#[command(name = "defshader", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How to print errors and warnings
    #[arg(long, global = true, value_enum, default_value = "human", value_name = "FORMAT")]
    message_format: MessageFormat,
}

#[derive(Subcommand)]
enum Command {
    /// Check lone GLSL files, and write nothing
    Check {
        /// GLSL files to judge alone, each by its own #version line
        #[arg(required = true)]
        stage_files: Vec<PathBuf>,
        /// Check for this GLSL version instead, such as 330 or 300es
        #[arg(long = "target", value_name = "T")]
        targets: Vec<Version>,
        /// Fail on warnings too
        #[arg(long)]
        deny_warnings: bool,
    },
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let Arguments { command, message_format } = Arguments::parse();
    let Command::Check { stage_files, targets, deny_warnings } = command;
    let mut report = Report::new(message_format, deny_warnings);
    let (diagnostics, tally) = check_stage_files(&stage_files, &targets);
    report.show(&diagnostics);
    report.finish(&report::describe(tally))
}
