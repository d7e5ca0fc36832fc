//! A white rectangle on black: the smallest program.

use defshader::{Color, Frame};
use shaders::{HelloRectangle, Xy};

mod shaders {
    defshader::include_shaders!();
}

fn main() -> defshader::Result {
    defshader_examples::run("Hello, rectangle", |gpu| {
        let corners = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].map(|xy| Xy { xy });
        let indices = [0u8, 1, 2, 2, 3, 1];
        let (program, mesh) = gpu.program_and_mesh(HelloRectangle, &corners, &indices)?;

        Ok(move |frame: &Frame| {
            frame.clear(Color::BLACK)?;
            frame.draw(&program, &mesh, &())
        })
    })
}
