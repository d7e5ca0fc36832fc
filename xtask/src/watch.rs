//! `gen --watch`: generates again on each save, and publishes the result for running programs.
//!
//! It polls what the last run read. That sees a save by renaming, a new include and a new match
//! for a glob alike, on every system and on network drives.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs, io, thread};

use defshader_codegen::project::Cache;
use defshader_codegen::{Format, Generator, Outcome};

use crate::report::{MessageFormat, Report, say};
use crate::{Gen, run};

const POLL: Duration = Duration::from_millis(15);

pub fn forever(manifest: &Path, arguments: &Gen, format: MessageFormat) -> ! {
    let absolute =
        manifest.canonicalize().or_else(|_| std::path::absolute(manifest)).unwrap_or_default();
    let live = live_file(&absolute);
    match &live {
        Some(_) => say(&format!("watching {}; stop with Ctrl-C", manifest.display())),
        None => say(&format!(
            "watching {}, which is in no Cargo project, so no program can reload it",
            manifest.display()
        )),
    }
    let (generator, mut cache) = (Generator::new(manifest), Cache::default());
    loop {
        let outcome = generator.check_again(&mut cache);
        // An editor may be halfway through its save, with the file empty or moved away.
        if outcome.project.is_none() {
            thread::sleep(POLL * 2);
        }
        if outcome.inputs.changed() || manifest.metadata().is_ok_and(|file| file.len() == 0) {
            thread::sleep(POLL);
            continue;
        }
        if let Some(Err(error)) =
            live.as_ref().map(|path| publish(path, &live_text(&absolute, &outcome)))
        {
            say(&format!("error: cannot hand the shaders to running programs: {error}"));
        }
        let mut report = Report::new(format, arguments.deny_warnings);
        report.show(&outcome.diagnostics);
        run::finish_generating(&outcome, arguments, report);
        while !outcome.inputs.changed() {
            thread::sleep(POLL);
        }
        thread::sleep(POLL);
    }
}

/// `defshader/live/ID.txt` in the target folder of the Cargo project that holds the manifest.
fn live_file(manifest: &Path) -> Option<PathBuf> {
    let target = manifest.parent().into_iter().chain([Path::new(".")]).find_map(target_folder)?;
    let mut id = DefaultHasher::new();
    manifest.hash(&mut id);
    Some(target.join(format!("defshader/live/{:016x}.txt", id.finish())))
}

fn target_folder(inside: &Path) -> Option<PathBuf> {
    if let Some(chosen) = env::var_os("CARGO_TARGET_DIR") {
        return Some(chosen.into());
    }
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version", "1"]).current_dir(inside);
    let metadata: serde_json::Value = serde_json::from_slice(&cargo.output().ok()?.stdout).ok()?;
    metadata["target_directory"].as_str().map(PathBuf::from)
}

/// What the runtime's `hot-reload` feature reads. Each free text follows its length in bytes.
fn live_text(manifest: &Path, outcome: &Outcome) -> String {
    let mut text = String::from("defshader-live 1\n");
    let sized = |head: &str, body: &str| format!("{head} {}\n{body}\n", body.len());
    text += &sized("folder", &manifest.parent().unwrap_or(manifest).to_string_lossy());
    let Some(project) = &outcome.project else {
        let errors = outcome.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let errors: Vec<String> =
            errors.map(|error| error.render(Format::Human { color: false })).collect();
        return text + &sized("error", &errors.join("\n\n"));
    };
    for (shader, hash) in project.shaders.iter().zip(project.interface_hashes()) {
        let _ = writeln!(text, "shader {} {hash:016x}", shader.name);
        for source in &shader.sources {
            for stage in &source.stages {
                let head = format!(
                    "stage {} {} {}",
                    source.target,
                    source.variant,
                    stage.stage.extension()
                );
                text += &sized(&head, &shader.glsl(source, stage).text);
            }
        }
    }
    text
}

fn publish(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let staged = path.with_extension(format!("{}.tmp", process::id()));
    fs::write(&staged, text)
        .and_then(|()| fs::rename(&staged, path))
        .inspect_err(|_| _ = fs::remove_file(&staged))
}
