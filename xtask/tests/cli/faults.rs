//! Each mistake gives one message, with its code, at its line. The cases are in `faults.txt`.

use defshader_codegen::Code;

use crate::support::{Project, RECTANGLE};

const CASES: &str = include_str!("faults.txt");

const BASE: &str = r#"
[vertex.xy]
attributes = { xy = "vec2" }
[shader.base]
vertices = ["xy"]
vertex.main = "gl_Position = vec4(xy, 0, 1);"
fragment.out = { color = "vec4" }
fragment.main = "color = vec4(1);"
"#;

#[test]
fn exactly_the_marked_lines_are_reported() {
    let mut failures = Vec::new();
    for case in CASES.split("\n=== ").skip(1) {
        let (project, mut marks) = (Project::empty(), Vec::new());
        for (index, file) in case.split("\n--- ").enumerate() {
            let (name, text) = file.split_once('\n').unwrap();
            let (name, base) = if index == 0 { ("shaders.toml", BASE) } else { (name, "") };
            project.write(name, format!("{text}\n{base}"));
            marks.extend(
                (1..)
                    .zip(text.lines())
                    .filter_map(|(n, line)| Some((name, n, line.split_once("!! ")?.1))),
            );
        }
        let messages = project.messages("check");
        let is_reported = |&(file, line, mark): &(&str, usize, &str)| {
            let (code, words) = mark.split_once(' ').unwrap();
            messages.iter().any(|m| {
                (&*m.file, m.line, &*m.code) == (file, line, code) && m.text.contains(words)
            })
        };
        if messages.len() != marks.len() || !marks.iter().all(is_reported) {
            let missed: Vec<_> = marks.iter().filter(|mark| !is_reported(mark)).collect();
            let got: Vec<_> = messages
                .iter()
                .map(|m| format!("{}:{} {} {}", m.file, m.line, m.code, m.text))
                .collect();
            failures.push(format!(
                "{}\nmissed {missed:?}\n{}",
                case.lines().next().unwrap(),
                got.join("\n")
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_code_has_a_test() {
    let tests =
        [CASES, include_str!("commands.rs"), include_str!("files.rs"), include_str!("output.rs")];
    let untested: Vec<_> = Code::ALL
        .iter()
        .filter(|code| !tests.iter().any(|text| text.contains(code.id())))
        .collect();
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
fn the_caret_finds_the_word_in_every_kind_of_string() {
    for string in [
        r#""outColor = typo;""#,
        r#"'/* é */ outColor = typo;'"#,
        r#""\t/* \u00e9\" */\noutColor =\u0020typo;""#,
        "'''\n\noutColor = typo;\n'''",
        "\"\"\"\r\noutColor = \\\r\n   typo;\r\n\"\"\"",
    ] {
        let manifest = RECTANGLE.replace("\"outColor = vec4(1.0, 1.0, 1.0, 1.0);\"", string);
        let message = Project::new(&manifest).only_message("check");
        let rest: String = manifest
            .lines()
            .nth(message.line - 1)
            .unwrap()
            .chars()
            .skip(message.column - 1)
            .collect();
        assert!(rest.starts_with("typo"), "{string}: {message:?}");
    }
}

#[test]
fn an_error_looks_like_rustcs() {
    let run = Project::new(&RECTANGLE.replace("[\"xy\"]", "[\"XY\"]")).run("check").exits(1);
    let expected = "\
error[D0201]: unknown vertex class `XY`
 --> shaders.toml:5:13
  |
5 | vertices = [\"XY\"]
  |             ^^^^
  |
  = help: did you mean `xy`?
";
    assert!(run.stderr.starts_with(expected), "{}", run.stderr);
}
