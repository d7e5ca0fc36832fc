//! Asks glslangValidator about stages.

use std::process::Command;

/// glslang's first error for each `(file ending, text)`, or `None` where it accepts the stage.
pub fn errors(stages: &[(&str, String)]) -> Vec<Option<String>> {
    let folder = tempfile::tempdir().unwrap();
    let name = |index: usize| format!("{index}.{}", stages[index].0);
    for (index, (_, text)) in stages.iter().enumerate() {
        std::fs::write(folder.path().join(name(index)), text).unwrap();
    }
    let mut command = Command::new("glslangValidator");
    let output = command.current_dir(&folder).args((0..stages.len()).map(name)).output();
    let output = output.expect("glslangValidator runs; `cargo xtask test` installs it");
    assert!(output.status.code().is_some(), "glslangValidator crashed");
    let (mut errors, mut current) = (vec![None; stages.len()], 0);
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        if let Some(index) = line.split_once('.').and_then(|(number, _)| number.parse().ok()) {
            current = index;
        } else if line.starts_with("ERROR") {
            errors[current].get_or_insert(line.to_owned());
        }
    }
    errors
}
