//! The manual: its samples work, its tables are whole, and its error reference comes from the code.

use std::fmt::Write;
use std::fs;

use defshader_codegen::Code;
use serde_json::Value;

use crate::support::{Project, repository};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join("docs").join(name)).unwrap().replace('\r', "")
}

fn samples<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// The page's TOML as one manifest, with its GLSL in the files that their first lines name.
fn project(page: &str) -> Project {
    let project = Project::new(&samples(page, "toml").concat());
    for glsl in samples(page, "glsl") {
        project.write(glsl.lines().next().unwrap().strip_prefix("// ").unwrap(), glsl);
    }
    project.run("check --deny-warnings").exits(0);
    project
}

#[test]
fn the_formats_samples_link() {
    project(&page("format.md")).generate_and_link();
}

#[test]
fn the_guides_rust_runs() {
    let page = page("generated-rust.md");
    let project = project(&page);
    project.run("gen --out src/shaders").exits(0);
    let main = format!(
        "mod shaders;
        use defshader::{{D2, Format, Gpu, glam::Vec3}};
        use shaders::*;
        fn main() -> defshader::Result {{
            let gpu = Gpu::headless()?;
            let texture = gpu.empty_texture(D2(1, 1), Format::RGBA8)?;
            let target = gpu.target().color(&texture).build()?;
            {}
            assert_ne!(texture.read::<[u8; 4]>()?, [[0; 4]]);
            Ok(())
        }}",
        samples(&page, "rust").concat()
    );
    project.write("src/main.rs", main);
    project.make_crate("guide", 2024);
    project.cargo("run --offline").exits(0);
}

/// Each key of the objects that lie under a key which `is_listed`.
fn keys(value: &Value, parent: &str, is_listed: fn(&str) -> bool, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| keys(item, parent, is_listed, found)),
        Value::Object(object) => object.iter().for_each(|(key, inner)| {
            found.extend(is_listed(parent).then(|| key.clone()));
            keys(inner, key, is_listed, found);
        }),
        _ => {}
    }
}

#[test]
fn every_key_is_documented() {
    let schema: Value = serde_json::from_str(&Project::empty().run("schema").stdout).unwrap();
    let mut reflection = Project::valid("everything").reflection();
    // The format's page has these.
    reflection["shaders"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|shader| shader["state"] = Value::Null);
    let in_schema: fn(&str) -> bool = |parent| parent == "properties";
    for (name, value, is_listed) in [
        ("format.md", schema, in_schema),
        ("reflection.md", reflection, |parent| !["constants", "options"].contains(&parent)),
    ] {
        let (page, mut found) = (page(name), Vec::new());
        keys(&value, "", is_listed, &mut found);
        assert!(found.len() > 50);
        found.retain(|key| !page.contains(&format!("`{key}`")));
        assert!(found.is_empty(), "{name} lacks {found:?}");
    }
}

#[test]
fn the_command_lines_page_shows_real_output_and_every_flag() {
    let (page, project) = (page("cli.md"), Project::valid("tour"));
    assert!(page.contains(&project.run("layout swarm").exits(0).stdout));
    for command in ["gen", "check", "init", "layout"] {
        let help = project.run(&format!("{command} --help")).exits(0).stdout;
        let mut flags =
            help.split_whitespace().filter(|word| word.starts_with("--") && *word != "--help");
        assert_eq!(flags.find(|flag| !page.contains(flag)), None);
    }
}

/// Brings the page up to date, and fails if that changed it.
#[test]
fn the_error_reference_is_generated_from_the_code() {
    let mut text = String::from(
        "<!-- A test generates this page from the tables of codes. Do not edit. -->\n\
         # Errors and warnings\n\nA code never changes its meaning. Those from 0901 on are warnings.\n",
    );
    let generator: Vec<_> = Code::ALL.iter().map(|code| (code.id(), code.summary())).collect();
    let front_end: Vec<_> =
        defshader_glsl::Code::ALL.iter().map(|code| (code.id(), code.summary())).collect();
    for (title, codes) in [("Definitions and output", generator), ("GLSL", front_end)] {
        let _ = writeln!(text, "\n## {title}\n\n| Code | Meaning |\n|---|---|");
        codes.iter().for_each(|(id, summary)| _ = writeln!(text, "| {id} | {summary} |"));
    }
    if page("errors.md") != text {
        fs::write(repository().join("docs/errors.md"), text).unwrap();
        panic!("docs/errors.md was out of date, and has been written again");
    }
}
