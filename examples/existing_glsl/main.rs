//! Complete GLSL files, unchanged. Their inputs, block, struct and initialisers become Rust types
//! and defaults, and they are retargeted to ES like any other shader.

use defshader::glam::camera::rh::proj::opengl::perspective;
use defshader::glam::{Mat4, vec3};
use defshader::{Color, D2, Format, Frame, Sampling, Wrap};
use defshader_examples::shapes;
use shaders::{Lamp, Matrices, Phong, PhongUniforms, PhongVertex};

mod shaders {
    defshader::include_shaders!();
}

fn main() -> defshader::Result {
    defshader_examples::run("Existing GLSL", |gpu| {
        let (vertices, indices) = shapes::sphere(|at| PhongVertex {
            a_pos: at.position,
            a_normal: at.normal,
            a_tex_coord: at.uv,
        });
        let (program, mesh) = gpu.program_and_mesh(Phong, &vertices, &indices)?;
        let checks = gpu.mipmapped_texture(D2(256, 256), Format::SRGBA8, &shapes::checks(256))?;
        let checks = checks.with_sampling(Sampling::LINEAR.wrapped(Wrap::Repeat))?;
        let matrices = gpu.block(&Matrices::default())?;
        let lamps = [
            Lamp { eye_pos: vec3(4.0, 4.0, 2.0), color: vec3(0.9, 0.85, 0.75) },
            Lamp { eye_pos: vec3(-6.0, -2.0, -4.0), color: vec3(0.1, 0.25, 0.7) },
        ];

        Ok(move |frame: &Frame| {
            let projection = perspective(0.7, frame.aspect(), 0.1, 20.0);
            matrices.set(&Matrices {
                projection,
                view: Mat4::from_translation(vec3(0.0, 0.0, -3.6)),
            })?;
            let model = Mat4::from_rotation_z(-0.4) * Mat4::from_rotation_y(frame.time * 0.4);
            let uniforms =
                PhongUniforms { model, lamps: &lamps, ..PhongUniforms::new(&matrices, &checks) };
            frame.clear(Color::srgb(24, 28, 38))?;
            frame.draw(&program, &mesh, &uniforms)
        })
    })
}
