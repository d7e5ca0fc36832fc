mod shaders {
    defshader::include_shaders!();
}

use defshader::{Color, Frame, Window};
use shaders::{Corner, Triangle, TriangleUniforms};

fn main() -> defshader::Result {
    Window::new("Triangle").run(|gpu| {
        let program = gpu.program::<Triangle>()?;
        let mesh = gpu.mesh(&[
            Corner {
                position: [-0.6, -0.6],
                color: [1.0, 0.0, 0.0],
            },
            Corner {
                position: [0.6, -0.6],
                color: [0.0, 1.0, 0.0],
            },
            Corner {
                position: [0.0, 0.7],
                color: [0.0, 0.0, 1.0],
            },
        ])?;
        Ok(move |frame: &Frame| {
            frame.clear(Color::BLACK)?;
            frame.draw(&program, &mesh, &TriangleUniforms { time: frame.time })
        })
    })
}
