//! Any text as a `shaders.toml`, through to the generated files.
#![no_main]

use defshader_codegen::{Format, Generator};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // With no separator, written or escaped, no path can leave the scratch folder.
    let is_safe = |at: usize| match data[at] {
        b'/' => false,
        b'\\' => {
            matches!(data.get(at + 1), Some(b'n' | b't')) && (at == 0 || data[at - 1] != b'\\')
        }
        _ => true,
    };
    let text: Vec<u8> =
        (0..data.len()).map(|at| if is_safe(at) { data[at] } else { b'*' }).collect();
    let folder =
        std::env::temp_dir().join(format!("defshader-fuzz-{}/project", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("shaders.toml"), text).unwrap();
    let outcome = Generator::new(folder.join("shaders.toml")).check(|_, _| ());
    outcome.diagnostics.iter().for_each(|found| drop(found.render(Format::Human { color: false })));
    if let Some(project) = outcome.project {
        project.artifacts();
    }
});
