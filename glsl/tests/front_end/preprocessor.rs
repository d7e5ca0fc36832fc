//! Macros, conditions and includes, and how messages find their way back through them.

use defshader_glsl::{Code, Value};

use crate::support::{Files, accepted, outcome, printed};

/// The value of the integer expression on the last line of `text`.
#[track_caller]
fn value(text: &str) -> i32 {
    let (directives, last) = text.rsplit_once('\n').unwrap();
    let stage = accepted(outcome(
        "vert",
        &format!("#version 330\n{directives}\nuniform int u = {last};"),
        None,
    ));
    match stage.interface().uniforms[0].initial.as_deref() {
        Some(&[Value::Int(value)]) => value,
        other => panic!("{other:?}"),
    }
}

#[test]
fn macros_expand_by_the_rules_of_cpp() {
    let cases = [
        ("#define A 1 + 2\nA * 3", 7),
        ("#define F(x, y) ((x) - (y))\nF(F(9, 2), (F(2, 1)))", 6),
        ("#define F() 4\n#define G F\nG ()", 4),
        ("const int A = 2;\n#define A A + 1\nA", 3),
        ("const int F = 5;\n#define F(x) x\nF + F(1)", 6),
        (
            "#define JOIN(a, b) a ## b\n#define N 1\n#define N2 7\nJOIN(N, 2) + JOIN(1, 0) + JOIN(, 3) + JOIN(4, )",
            24,
        ),
        ("#define JOIN(a, b) a ## b\n#define LATE(a, b) JOIN(a, b)\n#define N 1\nLATE(N, 2)", 12),
        ("#define A 1 + \\\n  2 // a comment \\\n that goes on\nA", 3),
        ("#define A 1 /* a\n comment */ + 1\nA", 2),
        ("#define A 1\n#undef A\n#define A 2\nA", 2),
        ("\n__LINE__ + __VERSION__", 333),
        ("#line 100 7\n__LINE__ + __FILE__", 107),
    ];
    for (text, expected) in cases {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn conditions_choose_one_branch() {
    let holds = [
        "1 + 2 * 3 == 7",
        "!defined(B) && defined A",
        "B == 0",
        "1 || 1 / 0",
        "-1 < 0 && ~0 == -1",
        "0x10 >> 2 == 4",
    ];
    for condition in holds {
        let branches = "#define V 0\n#if x ' \"\n#else\n#endif\n#elif CONDITION\n#define V 1\n#elif 1\n#error\n#else\n#error";
        assert_eq!(
            value(&format!(
                "#define A\n#if 0\n{}\n#endif\nV",
                branches.replace("CONDITION", condition)
            )),
            1
        );
    }
}

#[test]
fn options_mean_the_same_to_if_ifdef_and_code() {
    let text = "#if ON && !OFF && COUNT == 3 && defined COUNT\n#ifndef OFF\nuniform float u[COUNT];\n#endif\n#endif\n\
        void main() { if (ON && !OFF) gl_Position = vec4(u[0] * HALF); }";
    let constants = [
        ("ON", Value::Bool(true)),
        ("OFF", Value::Bool(false)),
        ("COUNT", Value::Int(3)),
        ("HALF", Value::Float(0.5)),
    ];
    let constants = constants.map(|(name, value)| (name.to_owned(), value));
    for target in ["330", "300es"] {
        let stage = accepted(Files::new(&[("a.vert", text)]).check(Some(target), &constants));
        assert_eq!(stage.interface().uniforms[0].ty.to_string(), "float[3]");
    }
}

#[test]
fn a_file_is_included_again_unless_it_says_once_or_has_a_guard() {
    let files = Files::new(&[
        (
            "a.vert",
            "#version 330\n#include \"once\"\n#include <once>\n#include \"guarded\"\nuniform int u = 0\n#include \"term\"\n#include \"term\"\n;",
        ),
        ("once", "#pragma once\n#include \"once\"\nint a;"),
        ("guarded", "#ifndef G\n#define G\n#include \"guarded\"\nint b;\n#endif"),
        ("term", "+ 2"),
    ]);
    assert_eq!(
        accepted(files.check(None, &[])).interface().uniforms[0].initial,
        Some(vec![Value::Int(4)])
    );
}

#[test]
fn an_include_cycle_shows_its_chain() {
    let files = Files::new(&[
        ("a.vert", "#version 330\n#include \"b\""),
        ("b", "#include \"c\""),
        ("c", "#include \"b\""),
    ]);
    let found = files.check(None, &[]).diagnostics;
    assert!(
        matches!(&found[..], [only] if only.code == Code::Include && only.message.ends_with("b -> c -> b")),
        "{found:?}"
    );
}

#[test]
fn messages_point_through_includes_and_macros() {
    let files = Files::new(&[
        (
            "a.vert",
            "#version 330\n#include \"lib\"\nfloat a = TWICE(1.0), b = SAME(\\\n  missing);",
        ),
        ("lib", "#define TWICE(x) x * two\n#define SAME(x) x\n#line 500\nint n = 0.5;"),
    ]);
    let found = files.check(None, &[]).diagnostics;
    let places: Vec<_> = found
        .iter()
        .map(|d| (files.at(d.span), d.labels.first().map(|label| files.at(label.0))))
        .collect();
    assert_eq!(
        places,
        [
            (("a.vert", "TWICE(1.0)"), Some(("lib", "TWICE"))),
            (("a.vert", "missing"), None),
            (("lib", "0.5"), Some(("a.vert", "\"lib\""))),
        ]
    );
}

#[test]
fn text_as_people_save_it_prints_the_same() {
    let clean = "#version 330\n#define A 1.0 + \\\n 2.0\n// note\nout vec4 c;\nvoid main() {\n  c = vec4(A); /* note */\n}\n";
    // The last byte of this Shift-JIS character is a backslash.
    let shift_jis = String::from_utf8_lossy(b"\x95\x5c");
    let forms = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\t"),
        clean.trim_end().to_owned(),
        clean.replace("note", "d\u{e9}j\u{e0} \u{65e5}\u{672c}\u{8a9e}"),
        clean.replace("note", &shift_jis),
    ];
    for form in forms {
        assert_eq!(
            printed(&[("frag", &form)], "330"),
            printed(&[("frag", clean)], "330"),
            "{form:?}"
        );
    }
}

#[test]
fn text_that_is_not_utf8_is_called_so() {
    for text in
        [&b"\xff\xfe#\0v\0"[..], b"#version 330\nint caf\xe9;", b"#version 330\nvoid main() {}\0"]
    {
        let found = outcome("vert", &String::from_utf8_lossy(text), None).diagnostics;
        assert!(matches!(&found[..], [only] if only.message.contains("UTF-8")), "{found:?}");
    }
}

#[test]
fn true_is_one_beside_an_option() {
    for (on, length) in [(true, "float[1]"), (false, "float[2]")] {
        let text = "#version 330\n#if FOG == true\nuniform float u[1];\n#else\nuniform float u[2];\n#endif\nvoid main() {}";
        let stage = accepted(
            Files::new(&[("a.vert", text)]).check(Some("330"), &[("FOG".into(), Value::Bool(on))]),
        );
        assert_eq!(stage.interface().uniforms[0].ty.to_string(), length);
    }
}

#[test]
fn an_option_that_is_hidden_or_misspelt_is_warned_of() {
    let cases = [
        ("#define COUNT 7", true),
        ("#define COUNT 4", false),
        ("#ifndef COUNT\n#define COUNT 7\n#endif", false),
        ("uniform int COUNT;", true),
        ("const int COUNT = 4;", false),
        ("#if CUONT > 1\n#endif", true),
        ("#ifdef count\n#endif", true),
        ("#ifdef MOUNT\n#endif", false),
    ];
    for (text, warns) in cases {
        let files = Files::new(&[("a.vert", &format!("{text}\nvoid main() {{}}"))]);
        let found = files.check(Some("330"), &[("COUNT".into(), Value::Int(4))]).diagnostics;
        assert_eq!(
            found.iter().map(|found| found.code).collect::<Vec<_>>(),
            [Code::Constant][..usize::from(warns)],
            "{text}"
        );
    }
}

#[test]
fn a_file_that_is_included_twice_gives_one_message() {
    let files = Files::new(&[
        ("a.vert", "#version 330\n#include \"b\"\n#include \"b\""),
        ("b", "int a; int b; void f() {}"),
    ]);
    let found = files.check(None, &[]).diagnostics;
    assert!(
        matches!(&found[..], [only] if only.help.as_ref().unwrap().contains("#pragma once")),
        "{found:?}"
    );
}
