//! What the examples share: their command line, and some shapes.

pub mod shapes;

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use defshader::{Blit, D2, D2Multisample, Error, ErrorKind, Format, Frame, Gpu, Result, Window};

const USAGE: &str =
    "options: --screenshot FILE.png   draw a fixed frame with no window, and save it
         --frames N              stop after N frames";

/// `Window::new(title).run(setup)`, with the options `--screenshot FILE.png` and `--frames N`.
pub fn run<Draw>(title: &str, setup: impl FnOnce(&Gpu) -> Result<Draw>) -> Result
where
    Draw: FnMut(&Frame) -> Result,
{
    let Some((screenshot, frames)) = options() else {
        eprintln!("{USAGE}");
        process::exit(2);
    };
    let window = Window { samples: 4, ..Window::new(title) };
    match screenshot {
        Some(path) => save(&path, window.size, &draw_unseen(&window, frames.unwrap_or(1), setup)?),
        None => window.run(|gpu| {
            let mut draw = setup(gpu)?;
            Ok(move |frame: &Frame| {
                if Some(frame.index + 1) == frames {
                    frame.quit();
                }
                draw(frame)
            })
        }),
    }
}

fn options() -> Option<(Option<PathBuf>, Option<u64>)> {
    let (mut arguments, mut screenshot, mut frames) = (env::args_os().skip(1), None, None);
    while let Some(option) = arguments.next() {
        let value = arguments.next()?;
        match option.to_str()? {
            "--screenshot" => screenshot = Some(value.into()),
            "--frames" => frames = Some(value.to_str()?.parse().ok().filter(|&count| count > 0)?),
            _ => return None,
        }
    }
    Some((screenshot, frames))
}

/// Draws frames as the window would, at fixed times, and gives the pixels of the last.
fn draw_unseen<Draw: FnMut(&Frame) -> Result>(
    window: &Window,
    frames: u64,
    setup: impl FnOnce(&Gpu) -> Result<Draw>,
) -> Result<Vec<[u8; 4]>> {
    #[cfg(target_vendor = "apple")]
    let gpu: Gpu = Err(Error::new(ErrorKind::Unsupported, "--screenshot needs EGL"))?;
    #[cfg(not(target_vendor = "apple"))]
    let gpu = Gpu::headless()?;
    let [width, height] = window.size;
    let shape = D2Multisample(width, height, window.samples.into());
    let color = gpu.empty_texture(shape, Format::SRGBA8)?;
    let depth = gpu.empty_texture(shape, Format::DEPTH24_STENCIL8)?;
    let mut frame = Frame::new(gpu.target().color(&color).depth(&depth).build()?);
    let mut draw = setup(&gpu)?;
    frame.delta = 1.0 / 60.0;
    for index in 0..frames {
        (frame.index, frame.time) = (index, 1.0 + index as f32 * frame.delta);
        draw(&frame)?;
    }
    let resolved = gpu.empty_texture(D2(width, height), Format::SRGBA8)?;
    let resolved = gpu.target().color(&resolved).build()?;
    resolved.blit(&frame, Blit::COLOR)?;
    resolved.read()
}

fn save(path: &Path, [width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Result {
    // OpenGL's first row is the bottom one, and PNG's is the top.
    let rows = pixels.chunks(width as usize).rev();
    let rgb: Vec<u8> = rows.flatten().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let write = || {
        let mut encoder = png::Encoder::new(fs::File::create(path)?, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        writer.finish()
    };
    write().map_err(|error| {
        Error::new(ErrorKind::Platform, format_args!("could not write {}: {error}", path.display()))
    })
}
