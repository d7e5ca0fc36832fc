//! `subject window`, `subject live`, or any command of `defshader`, as in a user's own xtask.

use std::process::ExitCode;

use defshader::winit::event::WindowEvent;
use defshader::{Color, D2, Format, Frame, Geometry, Gpu, Rect, Result, Window};
use shaders::{Swatch, SwatchOptions};

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/swatch/mod.rs"));
}

fn main() -> Result<ExitCode> {
    match std::env::args().nth(1).as_deref() {
        Some("window") => window()?,
        Some("live") => live()?,
        _ => return Ok(defshader_xtask::main()),
    }
    Ok(ExitCode::SUCCESS)
}

fn headless() -> Result<Gpu> {
    #[cfg(target_vendor = "apple")]
    return Err(defshader::Error::new(defshader::ErrorKind::Unsupported, "macOS has no EGL"));
    #[cfg(not(target_vendor = "apple"))]
    Gpu::headless()
}

/// Prints a line whenever it differs from the last.
fn report(last: &mut String, line: String) {
    if *last != line {
        println!("{line}");
        *last = line;
    }
}

/// Draws the dim swatch beside the same colour cleared, and quits on a click.
fn window() -> Result {
    let (mut kept, mut last) = (None, String::new());
    let srgb = std::env::args().nth(2).is_none();
    Window { size: [40, 30], srgb, ..Window::new("subject") }.run(|gpu| {
        let program = gpu.program::<Swatch>()?.variant(SwatchOptions { dim: true })?;
        kept = Some((gpu.clone(), gpu.empty_texture(D2(1, 1), Format::R8)?));
        // On X11 the window is GLX's and this is EGL's, and they must take turns on the thread.
        let other = headless()?;
        Ok(move |frame: &Frame| {
            other.finish()?;
            frame.clear(Color::rgb(0.2, 0.0, 0.0))?;
            frame.with_scissor(Rect::new(0, 0, 1, 1)).draw(&program, Geometry::vertices(3), &())?;
            let pixels = frame.read()?;
            let (drawn, cleared) = (pixels[0][0], pixels[pixels.len() - 1][0]);
            report(
                &mut last,
                format!("{:?} x{} {drawn} {cleared}", frame.size(), frame.scale_factor),
            );
            if frame.events.iter().any(|event| matches!(event, WindowEvent::MouseInput { .. })) {
                frame.quit();
            }
            Ok(())
        })
    })?;
    let afterwards = kept.map(|(_gpu, texture)| texture.read::<u8>().map_err(|error| error.kind()));
    println!("{afterwards:?}");
    Ok(())
}

/// Draws the swatch until it is stopped.
fn live() -> Result {
    let gpu = headless()?;
    let target = gpu.target().color(&gpu.empty_texture(D2(1, 1), Format::RGBA8)?).build()?;
    let (program, mut last) = (gpu.program::<Swatch>()?, String::new());
    loop {
        let problems = gpu.reload_problems();
        target.draw(&program, Geometry::vertices(3), &())?;
        let bright = target.read()?[0];
        // The second variant is first linked after the first edit.
        let dim = bright[0] == 0;
        target.draw(&program.variant(SwatchOptions { dim })?, Geometry::vertices(3), &())?;
        report(&mut last, format!("{bright:?} {:?} {problems:?}", target.read()?[0]));
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}
