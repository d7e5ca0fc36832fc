//! Hills from flat patches: tessellation adds detail near the eye, and a geometry stage outlines
//! it. It needs OpenGL 4.1 or ES 3.2.

use defshader::glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use defshader::glam::{Vec2, Vec3, vec3};
use defshader::{Color, Frame, Primitive};
use shaders::{Ground, Terrain, TerrainUniforms};

mod shaders {
    defshader::include_shaders!();
}

fn main() -> defshader::Result {
    defshader_examples::run("Terrain", |gpu| {
        let patches = (-14..14).flat_map(|z| (-14..14).map(move |x| (x, z)));
        let corners = patches.flat_map(|(x, z)| [(x, z), (x + 1, z), (x, z + 1), (x + 1, z + 1)]);
        let corners: Vec<_> =
            corners.map(|(x, z)| Ground { ground: [x, z].map(|n| n as f32 * 3.0) }).collect();
        let mesh = gpu.mesh(&corners)?.with_primitive(Primitive::Patches(4));
        let program = gpu.program::<Terrain>()?;

        Ok(move |frame: &Frame| {
            let around = Vec2::from_angle(frame.time * 0.1) * 12.0;
            let eye = vec3(around.x, 6.0, around.y);
            let to_clip =
                perspective(0.8, frame.aspect(), 0.5, 80.0) * look_at_mat4(eye, Vec3::Y, Vec3::Y);
            let sky = Color::srgb(176, 202, 228);
            frame.clear(sky)?;
            frame.draw(&program, &mesh, &TerrainUniforms { to_clip, eye, sky: sky.into() })
        })
    })
}
