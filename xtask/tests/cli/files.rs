//! Files as people save them give the same output as clean ones.

use crate::support::{Project, RECTANGLE, Run, tree};

#[test]
fn resaved_files_give_the_same_bytes() {
    let clean = Project::valid("tour").generate();
    /// From a file's text, and what starts a comment in it.
    type Resave = fn(&str, &str) -> String;
    let forms: [(&str, Resave); 6] = [
        ("a byte-order mark", |text, _| format!("\u{feff}{text}")),
        ("CRLF", |text, _| text.replace('\n', "\r\n")),
        ("tabs", |text, _| text.replace("    ", "\t").replace(" = ", "\t=\t")),
        ("no final newline", |text, _| text.trim_end().to_owned()),
        ("other scripts in comments", |text, comment| format!("{comment} Größe 光の計算\n{text}")),
        ("backslashes in paths", |text, _| {
            text.replace("include \"tour/", "include \"tour\\")
                .replace("= \"tour/", "= \"tour\\\\")
                .replace("[\"tour/", "[\"tour\\\\")
        }),
    ];
    for (name, resave) in forms {
        let project = Project::valid("tour");
        for (path, text) in tree(&project.path("")) {
            project.write(&path, resave(&text, if path.ends_with(".toml") { "#" } else { "//" }));
        }
        assert!(project.generate() == clean, "{name}");
    }
}

#[test]
fn the_folder_and_its_name_do_not_matter() {
    let (source, project) = (Project::valid("tour"), Project::empty());
    let folder = "my [shaders] *é 光";
    tree(&source.path(""))
        .iter()
        .for_each(|(path, text)| project.write(&format!("{folder}/{path}"), text));
    Run::of(project.command("gen --manifest").arg(project.path(folder).join("shaders.toml")))
        .exits(0);
    assert!(tree(&project.path(folder).join("generated")) == source.generate());
}

#[test]
fn any_spelling_of_a_table_is_the_same_table() {
    let respelt = r#"
        vertex.'xy'."attributes".xy = 'vec2'
        targets = [ "330 core", 330, ]
        [shader.hello_rectangle.fragment.out]
        outColor = "\u0076ec4"
        [shader."hello_rectangle"]
        vertex = { main = """gl_Position = vec4(xy, \
                             0.0, 1.0);""" }
        vertices = [
            "xy", # the only one
        ]
        [shader.hello_rectangle.fragment]
        main = '''outColor = vec4(1.0, 1.0, 1.0, 1.0);'''
    "#;
    assert_eq!(Project::new(respelt).generate(), Project::new(RECTANGLE).generate());
}

#[test]
fn a_comment_in_another_encoding_does_no_harm_in_glsl() {
    let project = Project::valid("tour");
    let clean = project.generate();
    for file in ["tour/lambert.glsl", "tour/sprite.frag"] {
        // Latin-1, then Shift-JIS.
        project.write(file, [b"// Gr\xf6\xdfe \x8c\xf5\n", project.read(file).as_bytes()].concat());
    }
    assert!(project.generate() == clean);
    assert!(clean.values().all(|text| text.is_ascii()));
}

#[test]
fn a_bad_byte_elsewhere_is_named_and_placed() {
    let project = Project::empty();
    project.write("shaders.toml", b"[constants]\n# Gr\xf6\xdfe\n");
    let message = project.only_message("check");
    assert_eq!((&*message.code, message.line, message.column), ("D0102", 2, 5));

    project.write("shaders.toml", b"\xff\xfe#\0");
    assert!(project.only_message("check").text.contains("UTF-16"));
    project.write("shaders.toml", "");
    assert_eq!(project.only_message("check").code, "D0902");

    project.write("a.frag", b"#version 330\nfloat gr\xf6sse;\nvoid main() {}\n");
    let message = project.messages("check a.frag").remove(0);
    assert!(
        message.text.contains("UTF-8") && (message.line, message.column) == (2, 9),
        "{message:?}"
    );
}

#[test]
fn imports_may_be_circular_and_globs_skip_editors_files() {
    let project = Project::new("import = [\"parts/**/*.toml\", \"parts/deep/a.toml\"]");
    project.write("parts/deep/a.toml", format!("import = [\"../../shaders.toml\"]\n{RECTANGLE}"));
    project.write("parts/.#a.toml", "not TOML");
    assert_eq!(project.generate(), Project::new(RECTANGLE).generate());
}
