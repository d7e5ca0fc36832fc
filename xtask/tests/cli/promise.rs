//! A seeded property test of the promise: whatever is accepted without warnings, glslang compiles,
//! the driver links and rustc builds. It tries random valid shaders, and the same with one slip.

use std::fmt::Write;

use defshader_codegen::{Format, Generator};
use fastrand::Rng;

use crate::random_glsl::RandomGlsl;
use crate::support::{Project, seed};

const PROGRAMS: u64 = 40;
const SLIPS: usize = 25;

/// A shader and what it needs. Each top-level name ends in `_ID`, to be replaced.
fn program(seed: u64) -> String {
    let [mut vertex, mut fragment] = [seed * 2, seed * 2 + 1].map(RandomGlsl::new);
    let declare = |stem: &str, path: &str, banned: &str, readers: &mut [&mut RandomGlsl]| {
        let mut entries = Vec::new();
        for index in 0..readers[0].rng.u8(1..4) {
            let ty = Some(readers[0].any_type()).filter(|&ty| ty != banned).unwrap_or("vec2");
            readers.iter_mut().for_each(|reader| reader.offer(ty, &format!("{path}{stem}{index}")));
            entries.push((format!("{stem}{index}"), ty));
        }
        entries
    };
    let table = |entries: &[(String, &str)]| {
        entries.iter().map(|(name, ty)| format!("{name} = \"{ty}\"")).collect::<Vec<_>>().join(", ")
    };
    let attributes = table(&declare("given", "", "bool", &mut [&mut vertex]));
    let uniforms = table(&declare("setting", "", "", &mut [&mut vertex, &mut fragment]));
    let fields = table(&declare("field", "parts[1].", "", &mut [&mut fragment]));
    let varyings = declare("passed", "", "bool", &mut [&mut fragment]);
    fragment.offer("sampler2D", "map");
    fragment.offer("int", "LEVEL");

    let targets = ["330", "330, \"300es\"", "410, \"310es\"", "450, \"320es\""][seed as usize % 4];
    let (vertex_functions, mut vertex_main) =
        (vertex.functions(4), vertex.statements(2, 0) + &vertex.sum_of_all());
    for (name, ty) in &varyings {
        let _ = writeln!(vertex_main, "{name} = {};", vertex.expression(ty, 2));
    }
    let (functions, main) =
        (fragment.functions(12), fragment.statements(4, 0) + &fragment.sum_of_all());
    let varyings = table(&varyings);
    format!(
        r#"[vertex.class_ID]
attributes = {{ {attributes} }}
[struct.part_ID]
fields = {{ {fields} }}
[block.shared_ID]
fields = {{ parts = "part_ID[2]" }}
[shader.program_ID]
targets = [{targets}]
vertices = ["class_ID"]
blocks = ["shared_ID"]
uniforms = {{ {uniforms}, map = "sampler2D" }}
options = {{ LEVEL = [3] }}
vertex.out = {{ {varyings} }}
vertex.functions = '''{vertex_functions}'''
vertex.main = '''{vertex_main}gl_Position = total;'''
fragment.out = {{ color = "vec4" }}
fragment.functions = '''{functions}'''
fragment.main = '''{main}color = total;'''
"#
    )
}

/// Drops, doubles or replaces one word or sign.
fn slip(text: &str, rng: &mut Rng) -> String {
    const OTHERS: &str = "float int uint bool vec2 vec3 mat3 ivec2 sampler2D double const in out flat highp \
        sample texture filter buffer self type main gl_FragCoord gl_VertexID discard return break \
        0 1 1u 1.0 -1 4294967296 1e40 + - * / % & ! ? = == < << , ; . [ ] ( ) { }";
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let token;
        (token, rest) = rest.split_at(if is_word(first) {
            rest.find(|c| !is_word(c)).unwrap_or(rest.len())
        } else {
            1
        });
        tokens.push(token);
    }
    // Top-level names stay, so that all accepted cases can share one project.
    let places: Vec<usize> = (0..tokens.len())
        .filter(|&i| !tokens[i].trim().is_empty() && !tokens[i].ends_with("_ID"))
        .collect();
    let [at, other] = [(); 2].map(|()| places[rng.usize(..places.len())]);
    let (old, foreign) = (tokens[at], rng.choice(OTHERS.split(' ').collect::<Vec<_>>()).unwrap());
    let inserted = format!("{foreign} {old}");
    match rng.u8(..6) {
        0 => tokens[at] = "",
        1 => tokens[at] = tokens[other],
        2 => tokens[at] = &inserted,
        // A rename throughout tries awkward names and other types in every place.
        3 => tokens.iter_mut().filter(|token| **token == old).for_each(|token| *token = foreign),
        _ => tokens[at] = foreign,
    }
    tokens.concat()
}

#[test]
fn what_is_accepted_without_warnings_compiles_links_and_builds() {
    let (project, mut rng) = (Project::new("import = ['accepted/*.toml']"), Rng::with_seed(seed()));
    let (mut accepted_slips, mut refused) = (0, 0);
    for number in 0..PROGRAMS {
        let valid = program(seed() * PROGRAMS + number);
        for attempt in 0..=SLIPS {
            let text = if attempt == 0 { valid.clone() } else { slip(&valid, &mut rng) };
            let text = text.replace("_ID", &format!("_{number}x{attempt}"));
            project.write("case.toml", &text);
            let diagnostics =
                Generator::new(project.path("case.toml")).check(|_, _| ()).diagnostics;
            let messages: Vec<String> =
                diagnostics.iter().map(|d| d.render(Format::Human { color: false })).collect();
            if messages.is_empty() {
                project.write(&format!("accepted/{number}x{attempt}.toml"), &text);
                accepted_slips += usize::from(attempt > 0);
            } else {
                assert!(attempt > 0, "a valid program was refused:\n{}", messages.join("\n"));
                refused += 1;
            }
        }
    }
    assert!(
        accepted_slips > 20 && refused > 500,
        "{accepted_slips} slips accepted, {refused} refused"
    );
    project.generate_and_link();
    project.write("src/lib.rs", "include!(\"../generated/mod.rs\");");
    project.make_crate("promise", 2024);
    project.cargo("clippy --offline -- --deny warnings").exits(0);
}
