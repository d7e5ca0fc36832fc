//! The shaders that the benchmarks run on: a user's folder, or varied ones made from a seed.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::random_glsl::RandomGlsl;

/// Every file under `folder`, relative to it, in alphabetical order.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut waiting) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(inner) = waiting.pop() {
        for entry in fs::read_dir(folder.join(&inner))? {
            let entry = entry?;
            (if entry.file_type()?.is_dir() { &mut waiting } else { &mut files })
                .push(inner.join(entry.file_name()));
        }
    }
    files.sort();
    Ok(files)
}

/// A complete stage of about `lines` lines, and its file ending.
pub fn stage_file(seed: u64, lines: usize) -> (String, &'static str) {
    let mut glsl = RandomGlsl::new(seed);
    let mut text = format!("#version {}\n", ["330 core", "410 core", "450"][seed as usize % 3]);
    for index in 0..glsl.rng.u8(2..9) {
        let ty = if index < 2 { "sampler2D" } else { glsl.any_type() };
        glsl.offer(ty, &format!("setting{index}"));
        let _ = writeln!(text, "uniform {ty} setting{index};");
    }
    text += "in vec2 at;\nin vec3 facing;\nout vec4 color;\n#define SCALE(x) ((x) * 0.5)\n\n";
    glsl.offer("vec2", "SCALE(at)");
    glsl.offer("vec3", "facing");
    text += &glsl.functions(lines * 5 / 6);
    let (ending, last) =
        if seed.is_multiple_of(4) { ("vert", "gl_Position = total;\n") } else { ("frag", "") };
    let (body, sum) = (glsl.statements(lines / 16, 1), glsl.sum_of_all());
    (format!("{text}void main() {{\n{body}{sum}color = total;\n{last}}}\n"), ending)
}

/// The size of a made-up project.
#[derive(Clone, Copy)]
pub struct Size {
    pub shaders: usize,
    /// In each shader's own functions.
    pub lines: usize,
    /// In each fragment stage.
    pub includes: usize,
    pub variants: usize,
}

/// Writes `shaders.toml` and its includes. Each fragment stage holds `EDIT`, to be replaced.
pub fn project(
    folder: &Path,
    Size { shaders, lines, includes, variants }: Size,
    targets: &str,
) -> Result {
    fs::create_dir_all(folder.join("library"))?;
    let files = includes.max(20);
    for index in 0..files {
        let body = RandomGlsl::new(index as u64).statements(8, 1);
        let text = format!(
            "#pragma once\nvec4 library{index}(vec4 value) {{\n{body}    return value.yzwx;\n}}\n"
        );
        fs::write(folder.join(format!("library/{index}.glsl")), text)?;
    }
    let mut text = format!(
        r#"targets = {targets}
[vertex.surface]
attributes = {{ position = "vec3", normal = "snorm8x4", uv = "vec2" }}
[struct.light]
fields = {{ place = "vec3", range = "float", color = "vec3" }}
[block.scene]
fields = {{ view_projection = "mat4", lights = "light[4]" }}
"#
    );
    for index in 0..shaders {
        let mut glsl = RandomGlsl::new(index as u64);
        let own = glsl.any_type();
        for (ty, name) in [
            ("sampler2D", "albedo"),
            (own, "setting"),
            ("vec2", "at"),
            ("vec3", "facing"),
            ("vec3", "lights[1].color"),
        ] {
            glsl.offer(ty, name);
        }
        let (functions, body, sum) =
            (glsl.functions(lines), glsl.statements(6, 0), glsl.sum_of_all());
        let used = (0..includes).map(|offset| (index + offset) % files);
        let includes: String =
            used.clone().map(|file| format!("#include \"library/{file}.glsl\"\n")).collect();
        let calls: String = used.map(|file| format!("total = library{file}(total);\n")).collect();
        let levels: Vec<usize> = (0..variants).collect();
        let options = if variants > 1 {
            format!("options = {{ LEVEL = {levels:?} }}\n")
        } else {
            String::new()
        };
        let _ = write!(
            text,
            r#"
[shader.effect{index}]
vertices = ["surface"]
blocks = ["scene"]
uniforms = {{ albedo = "sampler2D", setting = "{own}", model = "mat4" }}
{options}vertex.out = {{ at = "vec2", facing = "vec3" }}
vertex.main = '''
at = uv;
facing = mat3(model) * normal.xyz;
gl_Position = view_projection * model * vec4(position, 1);
'''
fragment.out = {{ color = "vec4" }}
fragment.functions = '''
{includes}{functions}'''
fragment.main = '''
{body}{sum}{calls}#if defined(LEVEL) && LEVEL > 0
total *= LEVEL;
#endif
color = total; // EDIT
'''
"#
        );
    }
    Ok(fs::write(folder.join("shaders.toml"), text)?)
}
