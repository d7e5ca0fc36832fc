//! `bench check`: the release binary against glslangValidator, one process on each side.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use defshader_glsl::Stage;

use super::inputs::{self, Size, files_under};
use super::{Cost, Table, glslang, measure, medians};
use crate::{Result, cargo, succeed, target_folder};

pub fn run(folder: Option<&Path>, table: &mut Table) -> Result {
    succeed(&mut cargo("build --release --package defshader-xtask"))?;
    let scratch = tempfile::tempdir()?;
    stage_files(folder, scratch.path(), table)?;

    let size = Size { shaders: 1000, lines: 40, includes: 2, variants: 2 };
    let project = scratch.path().join("project");
    inputs::project(&project, size, TARGETS)?;
    generate(&project)?;
    let emitted = project.join("generated/glsl");
    let files = files_under(&emitted)?;
    let costs = medians(3, [&mut || generate(&project), &mut || glslang(&emitted, &files)])?;
    table.against_glslang(&format!("gen of 1,000 shaders, {} stages", files.len()), costs, 5.0);

    let small = Size { shaders: 20, lines: 200, includes: 20, variants: 4 };
    for (what, small, large) in [
        ("shaders", Size { shaders: 100, ..size }, size),
        ("lines", small, Size { lines: 2000, ..small }),
        ("includes", small, Size { includes: 200, ..small }),
        ("variants", small, Size { variants: 40, ..small }),
    ] {
        let [a, b] = ["small", "large"].map(|name| scratch.path().join(what).join(name));
        inputs::project(&a, small, TARGETS)?;
        inputs::project(&b, large, TARGETS)?;
        table.scaling(
            &format!("gen of ten times the {what}"),
            medians(5, [&mut || generate(&a), &mut || generate(&b)])?,
        );
    }
    Ok(())
}

const TARGETS: &str = r#"["330", "300es"]"#;

fn defshader(folder: &Path) -> Command {
    let mut command = Command::new(target_folder().join("release/defshader"));
    command.current_dir(folder);
    command
}

/// Into an empty folder, so that every file is written.
fn generate(project: &Path) -> Result<Cost> {
    let _ = fs::remove_dir_all(project.join("generated"));
    measure(defshader(project).arg("gen"))
}

fn stage_files(given: Option<&Path>, scratch: &Path, table: &mut Table) -> Result {
    let texts = match given {
        None => {
            (0..1000).map(|seed| inputs::stage_file(seed, 40 + seed as usize * 37 % 280)).collect()
        }
        Some(folder) => read_stages(folder)?,
    };
    let mut files = Vec::new();
    for (index, (text, ending)) in texts.iter().enumerate() {
        let name = PathBuf::from(format!("{index}.{ending}"));
        fs::write(scratch.join(&name), text)?;
        files.push((text.lines().count(), name));
    }
    if given.is_some() {
        let refused = refused_by_either(scratch, files.iter().map(|(_, name)| name))?;
        println!(
            "{} of {} files are left out, since one side refuses them",
            refused.len(),
            files.len()
        );
        files.retain(|(_, name)| !refused.contains(name));
    }
    let lines: usize = files.iter().map(|(lines, _)| lines).sum();
    let mut by_length = files.clone();
    by_length.sort();
    let (typical_lines, typical) = (by_length.into_iter().nth(files.len() / 2))
        .ok_or("the folder has no stage file that both sides accept")?;
    let files: Vec<PathBuf> = files.into_iter().map(|(_, name)| name).collect();
    for (work, files, runs) in [
        (format!("check of {} files, {lines} lines", files.len()), &files[..], 7),
        (format!("check of one file, {typical_lines} lines"), &[typical], 41),
    ] {
        let mut ours = || measure(defshader(scratch).arg("check").args(files));
        table.against_glslang(
            &work,
            medians(runs, [&mut ours, &mut || glslang(scratch, files)])?,
            10.0,
        );
    }
    Ok(())
}

fn read_stages(folder: &Path) -> Result<Vec<(String, &'static str)>> {
    let mut texts = Vec::new();
    for file in files_under(folder)? {
        if let Some(stage) = Stage::of_file(&file.to_string_lossy()) {
            texts.push((
                String::from_utf8_lossy(&fs::read(folder.join(file))?).into_owned(),
                stage.extension(),
            ));
        }
    }
    Ok(texts)
}

fn refused_by_either<'a>(
    folder: &Path,
    files: impl Iterator<Item = &'a PathBuf> + Clone,
) -> Result<HashSet<PathBuf>> {
    let ours = defshader(folder)
        .args(["check", "--message-format", "short"])
        .args(files.clone())
        .output()?;
    let ours = String::from_utf8_lossy(&ours.stderr);
    let errors = ours.lines().filter(|line| line.contains(": error["));
    let mut refused: HashSet<PathBuf> =
        errors.filter_map(|line| Some(line.split_once(':')?.0.into())).collect();
    for file in files {
        // One at a time, since some files crash it.
        if !refused.contains(file)
            && !Command::new("glslangValidator").arg(folder.join(file)).output()?.status.success()
        {
            refused.insert(file.clone());
        }
    }
    Ok(refused)
}
