//! One rule a line: `cases/valid.txt` and `cases/invalid.txt`, each also put to glslang.

use defshader_glsl::{Code, Stage, Version};

use crate::glslang;
use crate::support::outcome;

struct Case {
    ending: &'static str,
    expected: Vec<&'static str>,
    text: String,
}

/// Code without a `main` is the body of one, or what comes before an empty one if it starts with `^`.
fn cases(file: &'static str) -> Vec<Case> {
    let case = |line: &'static str| {
        let (head, code) = line.split_once(" | ").unwrap();
        let head: Vec<&str> = head.splitn(4, ' ').collect();
        let version: Version = head[0].parse().unwrap();
        let code = code.replace(r"\n", "\n");
        let precision = if version.is_es() { "precision highp float;" } else { "" };
        let code = match code.strip_prefix('^') {
            Some(globals) if globals.contains("main") => globals.to_owned(),
            Some(globals) => format!("{globals}\nvoid main() {{}}"),
            None => format!(
                "{precision} uniform float f; uniform int i; uniform vec3 v; uniform sampler2D s;\nvoid main() {{ {code} }}"
            ),
        };
        Case {
            ending: head[1],
            expected: head[2..].to_vec(),
            text: format!("{}\n{code}\n", version.directive()),
        }
    };
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(case).collect()
}

fn unmarked(case: &Case) -> (&'static str, String) {
    (case.ending, case.text.replace(['«', '»'], ""))
}

#[test]
fn valid_code_is_accepted_and_validated_by_naga() {
    let cases = cases(include_str!("cases/valid.txt"));
    let mut faults = Vec::new();
    for (case, error) in
        cases.iter().zip(glslang::errors(&cases.iter().map(unmarked).collect::<Vec<_>>()))
    {
        let outcome = outcome(case.ending, &case.text, None);
        let fault = match (&outcome.value, error) {
            (_, Some(error)) => error,
            (None, _) => format!("{:?}", outcome.diagnostics),
            (Some(stage), _) => match (stage.beyond_naga(), case.expected.first()) {
                (None, None) => continue,
                (Some(_), None)
                    if !matches!(
                        stage.stage(),
                        Stage::Vertex | Stage::Fragment | Stage::Compute
                    ) =>
                {
                    continue;
                }
                (Some(feature), Some(word)) if feature.contains(word) => continue,
                (feature, _) => format!("beyond naga: {feature:?}"),
            },
        };
        faults.push(format!("{}{fault}", case.text));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn one_mistake_gives_one_message_at_its_place() {
    let cases = cases(include_str!("cases/invalid.txt"));
    let stages: Vec<_> = cases.iter().map(unmarked).collect();
    let mut faults = Vec::new();
    for ((case, (ending, text)), error) in cases.iter().zip(&stages).zip(glslang::errors(&stages)) {
        let code = case.expected[0].trim_end_matches('*');
        let is_warning = code.starts_with("G09");
        let mut found = outcome(ending, text, None).diagnostics;
        found.retain(|diagnostic| is_warning || !diagnostic.code.is_warning());
        let start = case.text.find('«').unwrap();
        let place = (start, case.text.find('»').unwrap() - '«'.len_utf8());
        let is_right = matches!(&found[..], [only] if only.code.id() == code
            && (only.span.start as usize, only.span.end as usize) == place
            && format!("{} {:?}", only.message, only.help).contains(case.expected.get(1).unwrap_or(&"")));
        if !is_right || error.is_none() != (is_warning || case.expected[0].ends_with('*')) {
            faults.push(format!("{}{place:?} {found:?}\nglslang: {error:?}", case.text));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_code_has_a_case() {
    let cases = include_str!("cases/invalid.txt");
    // These need more than one line of GLSL, and have tests of their own. No GLSL is known that naga
    // refuses: the lowering's test breaks its output to see that.
    let elsewhere =
        [Code::Constant, Code::WebGl, Code::Limit, Code::Link, Code::Unused, Code::Naga];
    for code in Code::ALL.iter().filter(|code| !elsewhere.contains(code)) {
        assert!(cases.contains(code.id()), "{code:?}");
    }
}

#[test]
fn independent_mistakes_come_in_one_run() {
    let text = "#version 330\nout vec4 c;\nvoid main() {\n float a = ;\n c = vec4(a + b);\n int n = 1.5\n c.k = 1.0;\n}";
    let line = |start: u32| text[..start as usize].lines().count();
    let found: Vec<_> = outcome("frag", text, None)
        .diagnostics
        .iter()
        .map(|d| (line(d.span.start), d.code))
        .collect();
    assert_eq!(
        found,
        [
            (4, Code::Syntax),
            (5, Code::Undeclared),
            (6, Code::Type),
            (7, Code::Syntax),
            (7, Code::Undeclared)
        ]
    );
}

#[test]
fn versions_before_330_are_read_as_330_or_named() {
    for number in [130, 140, 150] {
        let stage = outcome(
            "vert",
            &format!("#version {number}\nin vec4 p; void main() {{ gl_Position = p; }}"),
            None,
        );
        assert_eq!(stage.value.unwrap().version(), Version::V330);
    }
    for (line, named) in [
        ("#version 120", "GLSL 120"),
        ("#version 100", "GLSL 100"),
        ("", "GLSL 110"),
        ("#version 300", "300 es"),
    ] {
        let found = outcome("vert", &format!("{line}\nvoid main() {{}}"), None).diagnostics;
        assert!(
            matches!(&found[..], [only] if only.code == Code::Version && only.message.contains(named)),
            "{found:?}"
        );
    }
}

#[test]
fn the_docs_list_what_naga_cannot_express() {
    let docs =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/glsl.md")).unwrap();
    for feature in defshader_glsl::BEYOND_NAGA {
        assert!(docs.contains(&format!("- {feature}\n")), "{feature}");
    }
}

/// glslang has values of its own for these, so it is not asked.
#[test]
fn limit_constants_are_what_each_version_guarantees() {
    for (version, units) in [("300 es", 32), ("310 es", 48), ("320 es", 96), ("330", 48)] {
        let size = format!("gl_MaxCombinedTextureImageUnits == {units} ? 1 : -1");
        let text = format!("#version {version}\nint a[{size}];\nvoid main() {{}}\n");
        assert!(outcome("frag", &text, None).value.is_some(), "{version}");
    }
}
