//! `cargo xtask bench`: runs defshader and its peers in turn, and prints medians and ratios.

mod build;
mod check;
mod inputs;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Subcommand;

use crate::{Result, cargo, packages, succeed};

#[derive(Subcommand)]
pub enum Part {
    /// `check` and `gen`, against glslangValidator
    Check {
        /// A folder of GLSL files [default: varied ones made from a seed]
        folder: Option<PathBuf>,
    },
    /// What a user of build.rs waits for
    Build,
    /// A frame of the runtime, against raw OpenGL, glium and three-d
    Frame {
        /// Passed on to the program in bench/
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

pub fn run(part: Option<Part>) -> Result {
    packages::require(packages::FOR_TESTS, &["glslangValidator"])?;
    let all =
        || vec![Part::Check { folder: None }, Part::Build, Part::Frame { arguments: Vec::new() }];
    let mut table = Table::default();
    for part in part.map_or_else(all, |part| vec![part]) {
        match part {
            Part::Check { folder } => check::run(folder.as_deref(), &mut table)?,
            Part::Build => build::run(&mut table)?,
            Part::Frame { arguments } => {
                let mut frame = cargo("run --release --manifest-path bench/Cargo.toml --");
                table.missed += usize::from(succeed(frame.args(arguments)).is_err());
            }
        }
    }
    if table.missed == 0 {
        Ok(())
    } else {
        Err(format!("{} of the targets were missed", table.missed).into())
    }
}

/// Prints each result as it comes.
#[derive(Default)]
struct Table {
    missed: usize,
}

impl Table {
    fn row(&mut self, work: &str, figures: &str, target: &str, met: bool) {
        self.missed += usize::from(!met);
        println!("{work:<46} {figures:<52} {target:<14} {}", if met { "ok" } else { "MISSED" });
    }

    /// We should be at least `wanted` times as fast as glslangValidator.
    fn against_glslang(&mut self, work: &str, [ours, theirs]: [Cost; 2], wanted: f64) {
        let ratio = theirs.seconds / ours.seconds;
        let figures = format!("{}, glslang {}: {ratio:.1}x as fast", time(ours), time(theirs));
        self.row(work, &figures, &format!("at least {wanted}x"), ratio >= wanted);
    }

    /// Ten times the work should cost at most twelve times as much.
    fn scaling(&mut self, work: &str, [small, large]: [Cost; 2]) {
        let (slower, larger) = (large.seconds / small.seconds, large.bytes / small.bytes);
        let memory = if larger.is_nan() { String::new() } else { format!(", memory {larger:.1}x") };
        let figures = format!("{} to {}: {slower:.1}x{memory}", time(small), time(large));
        self.row(work, &figures, "at most 12x", slower.max(larger) <= 12.0);
    }
}

/// What one process took.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    /// Its peak memory, or 0 where the system does not tell.
    bytes: f64,
}

fn time(Cost { seconds, .. }: Cost) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

/// Runs the sides in turn, `runs` times, and gives each one's median.
fn medians<const N: usize>(
    runs: usize,
    mut sides: [&mut dyn FnMut() -> Result<Cost>; N],
) -> Result<[Cost; N]> {
    let mut costs = [const { Vec::new() }; N];
    for _ in 0..runs {
        for (side, costs) in sides.iter_mut().zip(&mut costs) {
            costs.push(side()?);
        }
    }
    Ok(costs.map(|mut costs| {
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        costs[costs.len() / 2]
    }))
}

/// A failure is an error, since giving up early is no way to be fast.
fn measure(command: &mut Command) -> Result<Cost> {
    // Cargo sets this for `cargo xtask`. It slows the start of every program, and users lack it.
    command.env_remove("LD_LIBRARY_PATH");
    let start = Instant::now();
    let (succeeded, bytes) = wait(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)?;
    let seconds = start.elapsed().as_secs_f64();
    if succeeded {
        return Ok(Cost { seconds, bytes });
    }
    command.stdout(Stdio::inherit()).stderr(Stdio::inherit()).status()?;
    Err(format!("{:?} failed", command.get_program()).into())
}

/// Whether the process succeeded, and its peak memory.
#[cfg(target_os = "linux")]
fn wait(child: std::process::Child) -> Result<(bool, f64)> {
    let mut status = 0;
    // SAFETY: zeroes are a valid `rusage`, and both pointers outlive the call.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as i32, &mut status, 0, &mut usage), usage)
    };
    Ok((waited > 0 && status == 0, usage.ru_maxrss as f64 * 1024.0))
}

#[cfg(not(target_os = "linux"))]
fn wait(mut child: std::process::Child) -> Result<(bool, f64)> {
    Ok((child.wait()?.success(), 0.0))
}

/// glslangValidator over files in `folder`. Short paths keep the command line within its limit.
fn glslang(folder: &std::path::Path, files: &[PathBuf]) -> Result<Cost> {
    measure(Command::new("glslangValidator").args(files).current_dir(folder))
}
