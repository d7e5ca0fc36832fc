//! A field of 2,500 pillars in one draw, each with a matrix and a packed colour of its own.

use defshader::glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use defshader::glam::{Mat4, Vec3, vec2, vec3};
use defshader::{Color, Frame};
use defshader_examples::shapes;
use shaders::{Pillar, Pillars, PillarsUniforms, Surface};

mod shaders {
    defshader::include_shaders!();
}

const SIDE: u32 = 50;

fn pillar(index: u32, time: f32) -> Pillar {
    let at = vec2((index % SIDE) as f32, (index / SIDE) as f32) - SIDE as f32 / 2.0;
    let wave = 0.5 + 0.5 * (at.length() * 0.45 - time * 2.0).sin();
    let height = 0.3 + 2.0 * wave;
    let placement = Mat4::from_translation(vec3(at.x, height, at.y))
        * Mat4::from_scale(vec3(0.42, height, 0.42));
    let tint = vec3(10.0, 60.0, 160.0).lerp(vec3(255.0, 130.0, 30.0), wave * wave).extend(255.0);
    Pillar { placement: placement.to_cols_array_2d(), tint: tint.to_array().map(|c| c as u8) }
}

fn main() -> defshader::Result {
    defshader_examples::run("Instancing", |gpu| {
        let (vertices, indices) =
            shapes::cube(|at| Surface { position: at.position, normal: at.normal });
        let (program, mesh) = gpu.program_and_mesh(Pillars, &vertices, &indices)?;
        let (instances, mut pillars) = (gpu.instances(&[])?, Vec::new());

        Ok(move |frame: &Frame| {
            pillars.clear();
            pillars.extend((0..SIDE * SIDE).map(|index| pillar(index, frame.time)));
            instances.set(&pillars)?;
            let to_clip = perspective(0.7, frame.aspect(), 1.0, 200.0)
                * look_at_mat4(vec3(34.0, 32.0, 46.0), vec3(0.0, -5.0, 0.0), Vec3::Y);
            frame.clear(Color::srgb(16, 18, 26))?;
            frame.draw(&program, mesh.instanced(&instances), &PillarsUniforms { to_clip })
        })
    })
}
