//! Compiles `compile_fail/cases.rs`. Exactly its marked lines must fail, each as its mark says.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

#[test]
fn what_does_not_fit_does_not_compile() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("compile_fail/cases.rs");
    let deps = env::current_exe().unwrap().parent().unwrap().to_owned();
    // Each set of features has its own build of the runtime, and the newest is never stale.
    let runtime = (fs::read_dir(&deps).unwrap().map(|entry| entry.unwrap().path()))
        .filter(|path| path.extension().is_some_and(|ending| ending == "rlib"))
        .filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("libdefshader-"))
        .max_by_key(|path| path.metadata().unwrap().modified().unwrap())
        .unwrap();
    let output = Command::new(env!("RUSTC"))
        .args([
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
            "--error-format=short",
            "-Awarnings",
        ])
        .args(["--out-dir", env!("CARGO_TARGET_TMPDIR")])
        .arg(format!("--extern=defshader={}", runtime.display()))
        .arg(format!("-Ldependency={}", deps.display()))
        .env("OUT_DIR", env!("OUT_DIR"))
        .arg(&cases)
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    for (line, number) in fs::read_to_string(&cases).unwrap().lines().zip(1..) {
        let place = format!("cases.rs:{number}:");
        let errors: String = report.lines().filter(|error| error.contains(&place)).collect();
        match line.split_once("//~ ") {
            Some((_, words)) => assert!(errors.contains(words), "{line}\n{report}"),
            None => assert_eq!(errors, "", "{line}"),
        }
    }
}
