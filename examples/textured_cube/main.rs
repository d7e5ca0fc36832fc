//! A turning cube: two composed vertex classes, a uniform matrix, a texture and the depth test.

use defshader::glam::camera::rh::proj::opengl::perspective;
use defshader::glam::{Mat4, vec3};
use defshader::{Color, D2, Format, Frame};
use defshader_examples::shapes;
use shaders::{PositionUv, TexturedCube, TexturedCubeUniforms};

mod shaders {
    defshader::include_shaders!();
}

fn main() -> defshader::Result {
    defshader_examples::run("Textured cube", |gpu| {
        let (vertices, indices) =
            shapes::cube(|at| PositionUv { position: at.position, uv: at.uv });
        let (program, mesh) = gpu.program_and_mesh(TexturedCube, &vertices, &indices)?;
        let picture = gpu.mipmapped_texture(D2(256, 256), Format::SRGBA8, &shapes::checks(256))?;

        Ok(move |frame: &Frame| {
            let to_clip = perspective(0.8, frame.aspect(), 0.1, 20.0)
                * Mat4::from_translation(vec3(0.0, 0.0, -5.0))
                * Mat4::from_rotation_x(0.5)
                * Mat4::from_rotation_y(frame.time * 0.6);
            frame.clear(Color::srgb(24, 28, 38))?;
            frame.draw(&program, &mesh, &TexturedCubeUniforms { to_clip, picture: &picture })
        })
    })
}
