//! Runs the examples as a user does, and looks at what they draw.

/// The committed output must compile as a plain module, without warnings.
#[rustfmt::skip]
#[path = "../../generated/mod.rs"]
mod generated;

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

use defshader::bindings::Shader;
use defshader::glam::{Mat4, vec3};

/// `cargo test` builds the examples beside the tests.
fn example(name: &str) -> PathBuf {
    let profile = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let path = profile.join("examples").join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "build the examples first: cargo build --examples");
    path
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// The rows of an example's screenshot, from the top.
fn screenshot(name: &str, settings: &[(&str, &str)]) -> Vec<Vec<[u8; 3]>> {
    let file = format!("{name}-{}.png", settings.len());
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    let mut command = Command::new(example(name));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").envs(settings.iter().copied());
    succeed(command.arg("--screenshot").arg(&path));
    let mut png = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; png.output_buffer_size().unwrap()];
    let row = png.next_frame(&mut bytes).unwrap().line_size;
    bytes.chunks(row).map(|row| row.as_chunks().0.to_vec()).collect()
}

#[test]
fn the_committed_module_holds_the_sources() {
    let (_, vertex) = generated::HelloRectangle::INFO.sources[0].stages[0];
    assert!(vertex.starts_with("#version 330"), "{vertex}");
}

#[test]
fn hello_rectangle_is_white_on_black() {
    for (y, row) in screenshot("hello_rectangle", &[]).iter().enumerate() {
        for (x, pixel) in row.iter().enumerate() {
            let inside = (240..720).contains(&x) && (150..450).contains(&y);
            assert_eq!(*pixel, [if inside { 255 } else { 0 }; 3], "at {x}, {y}");
        }
    }
}

#[test]
fn the_cube_hides_its_far_faces() {
    let picture = screenshot("textured_cube", &[]);
    assert_eq!(picture[10][10], [24, 28, 38]);
    // The centre of each check on the face towards +Z, which is drawn before the one behind it.
    let turn = Mat4::from_rotation_x(0.5) * Mat4::from_rotation_y(0.6);
    for (column, row) in (0..4).flat_map(|column| (0..4).map(move |row| (column, row))) {
        let on_face = vec3(column as f32 / 2.0 - 0.75, row as f32 / 2.0 - 0.75, 1.0);
        let seen = turn.transform_point3(on_face) - vec3(0.0, 0.0, 5.0);
        let pixel = seen.truncate() / -seen.z / 0.4f32.tan() * 300.0;
        let expected = if (column + row) % 2 == 0 { [214, 92, 48] } else { [245, 232, 208] };
        assert_eq!(picture[(300.0 - pixel.y) as usize][(480.0 + pixel.x) as usize], expected);
    }
}

/// With desktop OpenGL lowered to 2.1, the runtime falls back to ES and its GLSL.
#[test]
fn each_example_draws_the_same_picture_on_desktop_and_es() {
    let names = "textured_cube sprites instancing post_processing particles terrain existing_glsl \
                 basic_pipeline shadow_pipeline";
    for name in names.split_whitespace() {
        let desktop = screenshot(name, &[("LIBGL_ALWAYS_SOFTWARE", "1")]).concat();
        let es = [("LIBGL_ALWAYS_SOFTWARE", "1"), ("MESA_GL_VERSION_OVERRIDE", "2.1")];
        let es = screenshot(name, &es).concat();
        let colors = desktop.iter().collect::<HashSet<_>>().len();
        assert!(colors > 100, "{name} has only {colors} colours");
        let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|c| a[c].abs_diff(b[c]) > 4);
        let different = desktop.iter().zip(&es).filter(differs).count();
        assert!(different < desktop.len() / 200, "{name}: {different} pixels differ");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_example_opens_a_window_and_stops_after_its_frames() {
    let mut command = Command::new("xvfb-run");
    command.env_remove("WAYLAND_DISPLAY").arg("--auto-servernum").arg(example("hello_rectangle"));
    succeed(command.args(["--frames", "3"]));
}

#[test]
fn a_wrong_option_prints_the_usage() {
    let output =
        Command::new(example("hello_rectangle")).args(["--frames", "many"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--screenshot FILE.png"));
}
