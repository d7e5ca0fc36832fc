//! Runs the other tests on old contexts. Mesa is told to offer no more, and the loader gives only
//! the functions that the Khronos registry lists for the version, so that a newer call panics.

use std::collections::HashSet;
use std::env;
use std::ffi::{CStr, c_void};
use std::process::Command;
use std::rc::Rc;

use defshader::{Functions, Gpu};
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;

/// The registry's name for the API, and the version: `gl 3.3` or `gles2 3.0`.
const VARIABLE: &str = "DEFSHADER_TEST_CONTEXT";

const AFTER_GL_41: &str = "ARB_base_instance ARB_shading_language_420pack \
    ARB_compute_shader ARB_shader_storage_buffer_object ARB_shader_image_load_store \
    ARB_shader_atomic_counters ARB_explicit_uniform_location \
    ARB_buffer_storage ARB_ES3_compatibility ARB_ES3_1_compatibility ARB_ES3_2_compatibility \
    ARB_texture_filter_anisotropic EXT_texture_filter_anisotropic ARB_texture_view";
const AFTER_GL_33: &str = "ARB_tessellation_shader ARB_gpu_shader5 ARB_gpu_shader_fp64 \
    ARB_texture_cube_map_array ARB_ES2_compatibility ARB_vertex_attrib_64bit ARB_viewport_array";
const AFTER_ES_30: &str = "OES_texture_float_linear EXT_float_blend EXT_sRGB_write_control \
    EXT_texture_filter_anisotropic";

/// A current context of the application's own.
pub fn own_context(es: bool) -> Rc<PossiblyCurrentContext> {
    let device = Device::query_devices().unwrap().last().unwrap();
    let template = ConfigTemplateBuilder::new()
        .with_surface_type(ConfigSurfaceTypes::empty())
        .with_api(if es { Api::GLES3 } else { Api::OPENGL });
    let attributes = match es {
        true => ContextAttributesBuilder::new()
            .with_context_api(ContextApi::Gles(Some(Version::new(3, 0)))),
        false => ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core),
    };
    // SAFETY: none of these is given a native display or window.
    let context = unsafe {
        let display = Display::with_device(&device, None).unwrap();
        let config = display.find_configs(template.build()).unwrap().next().unwrap();
        display.create_context(&config, &attributes.build(None)).unwrap()
    };
    Rc::new(context.make_current_surfaceless().unwrap())
}

pub fn adopt(context: &Rc<PossiblyCurrentContext>, offers: impl Fn(&str) -> bool) -> Gpu {
    let (display, context) = (context.display(), context.clone());
    let mut loader = |name: &CStr| match offers(name.to_str().unwrap()) {
        true => display.get_proc_address(name),
        false => std::ptr::null::<c_void>(),
    };
    let make_current = move || context.make_current_surfaceless().unwrap();
    // SAFETY: the context is current, and `make_current` keeps it alive.
    unsafe { Gpu::adopt(Functions::Loader(&mut loader), make_current) }.unwrap()
}

pub fn chosen() -> Option<Gpu> {
    let chosen = env::var(VARIABLE).ok()?;
    let (api, version) = chosen.split_once(' ').unwrap();
    let mut functions = HashSet::new();
    for feature in str::from_utf8(khronos_api::GL_XML).unwrap().split("<feature api=\"").skip(1) {
        let words: Vec<_> = feature.split("</feature>").next().unwrap().split('"').collect();
        if words[0] == api && words[4] <= version {
            let commands = words.windows(2).filter(|pair| pair[0].ends_with("<command name="));
            functions.extend(commands.map(|pair| pair[1]));
        }
    }
    // Mesa cannot hide this extension, and only labels and messages come from it.
    let debug = ["glObjectLabel", "glDebugMessageCallback"];
    let offers = |name: &str| functions.contains(name) || (api == "gl" && debug.contains(&name));
    let gpu = adopt(&own_context(api != "gl"), offers);
    assert!(gpu.driver().contains(version), "{} is not {chosen}", gpu.driver());
    Some(gpu)
}

fn rerun(api: &str, version: &str, removed: &[&str], tests: &[&str]) {
    let removed = removed.iter().flat_map(|names| names.split_whitespace());
    let removed: Vec<_> = removed.map(|name| format!("-GL_{name}")).collect();
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .env(VARIABLE, format!("{api} {version}"))
        .env("MESA_EXTENSION_OVERRIDE", removed.join(" "));
    match api {
        "gl" => command
            .env("MESA_GL_VERSION_OVERRIDE", version)
            .env("MESA_GLSL_VERSION_OVERRIDE", version.replace('.', "") + "0"),
        _ => command.env("MESA_GLES_VERSION_OVERRIDE", version),
    };
    let output = command.args(tests).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !report.contains(" 0 passed"), "{report}");
}

#[test]
fn opengl_3_3() {
    rerun(
        "gl",
        "3.3",
        &[AFTER_GL_41, AFTER_GL_33],
        &["layer::", "render_loop::", "modern::layered"],
    );
}

#[test]
fn opengl_4_1() {
    rerun(
        "gl",
        "4.1",
        &[AFTER_GL_41],
        &["layer::", "render_loop::", "modern::patches", "modern::desktop"],
    );
}

#[test]
fn es_3_0() {
    rerun("gles2", "3.0", &[AFTER_ES_30], &["layer::", "render_loop::"]);
}

#[test]
fn es_3_2() {
    rerun(
        "gles2",
        "3.2",
        &[],
        &["layer::", "modern::compute", "modern::layered", "modern::patches"],
    );
}
