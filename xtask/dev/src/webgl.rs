//! `cargo xtask webgl`: definitions in, the verdict of a second and stricter ES compiler out.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use defshader_codegen::project::Project;
use defshader_codegen::{Format, Generator, Version};
use serde_json::{Value, json};

use crate::{Result, packages, repository};

/// Links each of `programs`, and leaves a line for each failure, then a count, in the page.
const PAGE: &str = r#"<!doctype html><meta charset="utf-8"><pre id="log"></pre><script>
const gl = document.createElement("canvas").getContext("webgl2");
const lines = [];
let linked = 0;
for (const { name, stages } of PROGRAMS) {
    const program = gl.createProgram();
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map(kind => gl.createShader(kind));
    shaders.forEach((shader, index) => {
        gl.shaderSource(shader, stages[index]);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) {
        linked++;
    } else {
        const logs = [...shaders.map(shader => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
        lines.push(`${name}: ${logs.join(" ").replace(/[\s\0]+/g, " ").trim()}`);
    }
    shaders.forEach(shader => gl.deleteShader(shader));
    gl.deleteProgram(program);
}
document.getElementById("log").textContent = [...lines, `linked ${linked}`].join("\n");
</script>"#;

pub fn run(mut manifests: Vec<PathBuf>) -> Result {
    packages::require(&["chromium"], &["chromium"])?;
    if manifests.is_empty() {
        manifests = ["shaders.toml", "xtask/tests/definitions/valid/tour.toml"]
            .map(|path| repository().join(path))
            .into();
    }
    let mut programs = Vec::new();
    for manifest in manifests {
        let outcome = Generator::new(manifest).check(|_, _| ());
        let Some(project) = outcome.project else {
            outcome
                .diagnostics
                .iter()
                .for_each(|diagnostic| eprintln!("{}", diagnostic.render(Format::Short)));
            return Err("the definitions have errors".into());
        };
        programs.extend(es_programs(&project, "300es".parse()?));
    }
    if programs.is_empty() {
        return Err("no shader has the target 300es".into());
    }
    let log = in_chromium(&programs)?;
    println!("{log} of {} programs in WebGL2", programs.len());
    if log == format!("linked {}", programs.len()) {
        Ok(())
    } else {
        Err("WebGL2 refused some programs".into())
    }
}

fn es_programs(project: &Project, target: Version) -> impl Iterator<Item = Value> {
    project.shaders.iter().flat_map(move |shader| {
        shader.sources.iter().filter(move |source| source.target == target).map(|source| {
            let stages: Vec<String> = source.stages.iter().map(|stage| shader.glsl(source, stage).text).collect();
            json!({ "name": format!("{} {}", shader.name, shader.variants[source.variant].label).trim(), "stages": stages })
        })
    })
}

fn in_chromium(programs: &[Value]) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let page = folder.path().join("link.html");
    // No text of a shader may end the script element.
    fs::write(
        &page,
        PAGE.replace("PROGRAMS", &serde_json::to_string(programs)?.replace('<', "\\u003c")),
    )?;
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--dump-dom",
    ]);
    chromium.args([
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    chromium.args(["--disable-sync", "--disable-quic"]);
    // Chromium does not start as root with its sandbox on.
    chromium.args(packages::is_root().then_some("--no-sandbox"));
    let profile = format!("--user-data-dir={}", folder.path().join("profile").display());
    let output = chromium.arg(profile).arg(&page).output()?;
    let dom = String::from_utf8_lossy(&output.stdout);
    let log = dom.split_once("<pre id=\"log\">").and_then(|(_, rest)| rest.split_once("</pre>"));
    match log.filter(|(log, _)| !log.is_empty()) {
        Some((log, _)) => Ok(log.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")),
        None => Err(format!(
            "Chromium gave no WebGL2 context:\n{}",
            String::from_utf8_lossy(&output.stderr)
        )
        .into()),
    }
}
