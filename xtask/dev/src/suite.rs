//! `cargo xtask test`: every check of the repository, quickest first.

use std::process::Command;

use crate::{Result, cargo, packages, repository, succeed, target_folder};

pub fn run() -> Result {
    packages::require(packages::FOR_TESTS, &["glslangValidator", "Xvfb", "xdotool"])?;
    for step in [
        "fmt --all --check",
        "clippy --workspace --all-features --all-targets -- --deny warnings",
        "doc --workspace --all-features --no-deps",
        "test --workspace --all-features",
    ] {
        eprintln!("cargo {step}");
        succeed(cargo(step).env("RUSTDOCFLAGS", "--deny warnings"))?;
    }
    // These have workspaces of their own.
    for folder in ["bench", "fuzz"] {
        for step in ["fmt --check", "clippy --all-targets -- --deny warnings"] {
            eprintln!("cargo {step}, in {folder}");
            let mut step = cargo(step);
            step.current_dir(repository().join(folder)).env("CARGO_TARGET_DIR", target_folder());
            succeed(&mut step)?;
        }
    }
    // The tests have just built it.
    let defshader = target_folder().join("debug/defshader");
    succeed(
        Command::new(defshader)
            .args(["gen", "--check", "--deny-warnings"])
            .current_dir(repository()),
    )
}
