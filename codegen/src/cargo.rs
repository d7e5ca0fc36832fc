//! The build script's side: runs the pipeline, writes to `OUT_DIR`, and talks to Cargo.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, process};

use crate::cache::Cache;
use crate::diagnostic::{Diagnostic, Format};
use crate::output::write_files;
use crate::texts::Inputs;
use crate::{Generator, Outcome};

/// Checks the shaders in `manifest` and generates their GLSL and Rust. Call it from `build.rs`.
///
/// It writes only to `OUT_DIR`, and tells Cargo which files it read. On an error it prints the
/// diagnostics and ends the build script.
pub fn build(manifest: impl Into<PathBuf>) {
    Generator::new(manifest).build();
}

impl Generator {
    /// As [`build`], with these settings.
    ///
    /// # Panics
    /// Outside a build script, where `OUT_DIR` is not set.
    pub fn build(&self) {
        let out_dir =
            env::var_os("OUT_DIR").expect("`OUT_DIR` is not set: call this from build.rs");
        let out_dir = Path::new(&out_dir);
        let cache_file = out_dir.join(format!("{}.cache", self.folder));
        let mut cache = Cache::read(&cache_file);
        let Outcome { mut diagnostics, inputs, project, .. } = self.check_again(&mut cache);
        // Without it, the next build is only slower.
        let _ = cache.write(&cache_file);
        let fails = |diagnostic: &Diagnostic| self.deny_warnings || diagnostic.is_error();
        if let Some(project) = project.filter(|_| !diagnostics.iter().any(fails)) {
            diagnostics.extend(
                write_files(&out_dir.join(&self.folder), &project.artifacts())
                    .err()
                    .into_iter()
                    .flatten(),
            );
        }

        let mut directives = watch(&inputs, out_dir);
        for diagnostic in &diagnostics {
            let level = if fails(diagnostic) { "error" } else { "warning" };
            let _ = writeln!(directives, "cargo::{level}={}", diagnostic.render(Format::Short));
        }
        print!("{directives}");
        if diagnostics.iter().any(fails) {
            diagnostics
                .iter()
                .for_each(|d| eprintln!("{}\n", d.render(Format::Human { color: false })));
            process::exit(1);
        }
    }
}

/// The directives that make Cargo run the script again when an input changes, and only then.
fn watch(inputs: &Inputs, out_dir: &Path) -> String {
    let out_dir = out_dir.canonicalize().unwrap_or_else(|_| out_dir.to_owned());
    let mut directives = String::new();
    for path in inputs.files().chain(inputs.folders()) {
        // Cargo reads directives line by line, as UTF-8, and trims them.
        let text =
            path.to_str().filter(|text| !text.contains(['\n', '\r']) && text.trim() == *text);
        let holds_output =
            || path.is_dir() && path.canonicalize().is_ok_and(|real| out_dir.starts_with(real));
        let _ = match text {
            Some(_) if holds_output() => writeln!(
                directives,
                "cargo::warning=new files that match a glob in {path:?} go unnoticed, since Cargo cannot watch a folder that holds its own output; move them to a subfolder"
            ),
            Some(text) => writeln!(directives, "cargo::rerun-if-changed={text}"),
            // A path that does not exist makes Cargo run the script every time.
            None => writeln!(
                directives,
                "cargo::warning=Cargo cannot watch the name {path:?}, so every build checks the shaders\ncargo::rerun-if-changed=defshader-always-runs"
            ),
        };
    }
    directives
}
