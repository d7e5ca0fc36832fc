//! `check --driver`: checked programs in, what this machine's OpenGL driver says of them out.

mod offsets;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use defshader::glow::{self, HasContext};
use defshader::{Api, Glsl, Gpu};
use defshader_codegen::project::{Project, Shader, Source};
use defshader_codegen::{Code, Diagnostic, Place, Version};
use defshader_glsl::{Stage, declared_version};

use crate::report::Progress;

/// A desktop and an ES context, each opened when it is first needed.
#[derive(Default)]
pub struct Driver {
    contexts: [Option<Result<Gpu, String>>; 2],
    refused_targets: BTreeSet<Version>,
    /// How many programs or lone stages the driver accepted.
    pub accepted: usize,
    pub diagnostics: Vec<Diagnostic>,
}

impl Driver {
    pub fn link_all(&mut self, project: &Project) {
        let programs =
            || project.shaders.iter().flat_map(|s| s.sources.iter().map(move |source| (s, source)));
        let (progress, total) = (Progress::new("linking programs"), programs().count());
        let mut reported = HashSet::new();
        for (done, (shader, source)) in programs().enumerate() {
            progress.show(done, total);
            let at_shader = project.place(shader, None);
            let verdict = self
                .with_context(source.target, &at_shader, |gl| link(gl, project, shader, source));
            let Some(Err((place, complaint))) = verdict else { continue };
            // The first variant and target that it holds for stands for the others.
            if reported.insert((place.file.clone(), place.line, &shader.name)) {
                let variant = &shader.variants[source.variant].label;
                let variant =
                    if variant.is_empty() { String::new() } else { format!(" ({variant})") };
                let message = format!(
                    "the driver refuses `{}`{variant} for {}: {complaint}",
                    shader.name, source.target
                );
                self.diagnostics.push(Diagnostic::new(Code::Driver, place, message));
            }
        }
    }

    pub fn compile_all(&mut self, paths: &[PathBuf]) {
        let progress = Progress::new("compiling files");
        for (done, path) in paths.iter().enumerate() {
            progress.show(done, paths.len());
            self.compile_file(path);
        }
    }

    /// A file that cannot be read, or whose stage is unknown, has been reported already.
    fn compile_file(&mut self, path: &Path) -> Option<()> {
        let (stage, bytes) = (Stage::of_file(&path.to_string_lossy())?, std::fs::read(path).ok()?);
        let text = String::from_utf8_lossy(&bytes).replace(|c: char| !c.is_ascii(), "");
        let is_include = |line: &str| {
            line.trim().strip_prefix('#').is_some_and(|rest| rest.trim().starts_with("include"))
        };
        if text.lines().any(is_include) {
            let message = "this file was not tried on the driver, which has no `#include`";
            self.diagnostics.push(Diagnostic::new(Code::NotLinked, Place::file(path), message));
            return None;
        }
        let verdict = self.with_context(declared_version(&text)?, &Place::file(path), |gl| {
            // SAFETY: the context is current, and the shader is not used again.
            compile(gl, stage, &text).map(|shader| unsafe { gl.delete_shader(shader) })
        });
        let (line, complaint) = first_complaint(&verdict?.err()?);
        let mut place = Place::file(path);
        place.line = line.unwrap_or(1).max(1);
        self.diagnostics.push(Diagnostic::new(
            Code::Driver,
            place,
            format!("the driver refuses this: {complaint}"),
        ));
        None
    }

    /// `None`, and one diagnostic for each target, if the driver does not have the target.
    fn with_context<E>(
        &mut self,
        target: Version,
        place: &Place,
        run: impl FnOnce(&glow::Context) -> Result<(), E>,
    ) -> Option<Result<(), E>> {
        let (api, glsl) = match target.is_es() {
            true => (Api::Es, Glsl::Es(target.number())),
            false => (Api::Desktop, Glsl::Core(target.number())),
        };
        let (code, why) =
            match self.contexts[usize::from(target.is_es())].get_or_insert_with(|| open(api)) {
                Ok(gpu) if gpu.supports(glsl) => match gpu.raw_gl(|gl| run(gl)) {
                    Ok(verdict) => {
                        self.accepted += usize::from(verdict.is_ok());
                        return Some(verdict);
                    }
                    Err(error) => (Code::Driver, error.to_string()),
                },
                Ok(gpu) => (Code::NotLinked, format!("the driver is {}", gpu.driver())),
                Err(error) => (Code::Driver, error.clone()),
            };
        if self.refused_targets.insert(target) {
            let message = format!("nothing was tried on the driver for {target}: {why}");
            self.diagnostics.push(Diagnostic::new(code, place.clone(), message));
        }
        None
    }
}

#[cfg(not(target_vendor = "apple"))]
fn open(api: Api) -> Result<Gpu, String> {
    Gpu::headless_with(api).map_err(|error| error.to_string())
}

#[cfg(target_vendor = "apple")]
fn open(_: Api) -> Result<Gpu, String> {
    Err("a context with no window needs EGL, which macOS lacks".into())
}

fn compile(gl: &glow::Context, stage: Stage, text: &str) -> Result<glow::Shader, String> {
    let kind = match stage {
        Stage::Vertex => glow::VERTEX_SHADER,
        Stage::TessControl => glow::TESS_CONTROL_SHADER,
        Stage::TessEvaluation => glow::TESS_EVALUATION_SHADER,
        Stage::Geometry => glow::GEOMETRY_SHADER,
        Stage::Fragment => glow::FRAGMENT_SHADER,
        Stage::Compute => glow::COMPUTE_SHADER,
    };
    // SAFETY: the context is current, and each call gets a shader that exists.
    unsafe {
        let shader = gl.create_shader(kind)?;
        gl.shader_source(shader, text);
        gl.compile_shader(shader);
        if gl.get_shader_compile_status(shader) {
            return Ok(shader);
        }
        let log = gl.get_shader_info_log(shader);
        gl.delete_shader(shader);
        Err(log)
    }
}

fn link(
    gl: &glow::Context,
    project: &Project,
    shader: &Shader,
    source: &Source,
) -> Result<(), (Place, String)> {
    let at_shader = |complaint| (project.place(shader, None), complaint);
    // SAFETY: the context is current. The program lives until the last call, and deleting an
    // attached shader only marks it.
    unsafe {
        let program = gl.create_program().map_err(at_shader)?;
        let attached = source.stages.iter().try_for_each(|stage| {
            let compiled =
                compile(gl, stage.stage, &shader.glsl(source, stage).text).map_err(|log| {
                    let (line, complaint) = first_complaint(&log);
                    (project.place(shader, line.map(|line| (stage, line))), complaint)
                })?;
            gl.attach_shader(program, compiled);
            gl.delete_shader(compiled);
            Ok(())
        });
        let verdict = attached.and_then(|()| {
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(at_shader(first_complaint(&gl.get_program_info_log(program)).1));
            }
            offsets::compare(gl, program, shader).map_err(at_shader)
        });
        gl.delete_program(program);
        verdict
    }
}

/// The first error in a driver's log, and its line. Mesa writes `0:12(5): error: …`, NVIDIA
/// `0(12) : error C1008: …`, and the others `ERROR: 0:12: …`.
fn first_complaint(log: &str) -> (Option<usize>, String) {
    let error = log.lines().find(|line| line.to_lowercase().contains("error"));
    let text = error.unwrap_or(log).trim().trim_start_matches("ERROR: ");
    let located = text.strip_prefix("0:").or(text.strip_prefix("0(")).and_then(|rest| {
        let (line, _) = rest.split_once([':', '(', ')'])?;
        Some((line.parse().ok()?, rest.split_once(": ")?.1))
    });
    let (line, complaint) =
        located.map_or((None, text), |(line, complaint)| (Some(line), complaint));
    (line, complaint.trim_start_matches("error: ").to_owned())
}

#[test]
fn each_vendors_log_gives_its_line() {
    let logs = [
        ("0:3(1): warning: unused\n0:12(5): error: too large\n", Some(12), "too large"),
        ("0(7) : error C1008: undefined variable\n", Some(7), "error C1008: undefined variable"),
        ("ERROR: 0:9: 'x' : too large\n", Some(9), "'x' : too large"),
        ("error: Too many samplers\n", None, "Too many samplers"),
    ];
    for (log, line, complaint) in logs {
        assert_eq!(first_complaint(log), (line, complaint.to_owned()));
    }
}
