//! A fountain that never leaves the GPU: a compute shader moves a storage buffer, which is then
//! drawn as points. It needs OpenGL 4.3 or ES 3.1.

use std::f32::consts::TAU;

use defshader::glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use defshader::glam::{Vec2, Vec3, vec3};
use defshader::{Color, Frame, Primitive};
use defshader_examples::shapes::noise;
use shaders::*;

mod shaders {
    defshader::include_shaders!();
}

const COUNT: u32 = 60_000;

fn particle(index: u32) -> Particle {
    let [a, b, c, d] = [0, 1, 2, 3].map(|part| noise(index * 4 + part));
    let outwards = Vec2::from_angle(a * TAU) * (0.6 + b);
    let launch = vec3(outwards.x, 8.2 - 1.5 * (b * b + c), outwards.y);
    Particle { place: Vec3::ZERO, age: d * LIFETIME, speed: launch, launch }
}

fn main() -> defshader::Result {
    defshader_examples::run("Particles", |gpu| {
        let (advance, sparks) = (gpu.program::<Advance>()?, gpu.program::<Sparks>()?);
        let swarm = gpu.storage(&Swarm { particles: (0..COUNT).map(particle).collect() })?;
        let points = swarm.as_mesh::<Spark>()?.with_primitive(Primitive::Points);

        let gpu = gpu.clone();
        let groups = advance.groups_for([COUNT, 1, 1]);
        let step = move |seconds| {
            gpu.dispatch(&advance, groups, &AdvanceUniforms { swarm: &swarm, seconds })
        };
        // Start with the fountain in full flow.
        (0..100).try_for_each(|_| step(LIFETIME / 100.0))?;

        Ok(move |frame: &Frame| {
            step(frame.delta.min(0.1))?;
            let to_clip = perspective(0.7, frame.aspect(), 1.0, 50.0)
                * look_at_mat4(vec3(0.0, 5.0, 13.0), vec3(0.0, 1.6, 0.0), Vec3::Y);
            frame.clear(Color::srgb(6, 7, 14))?;
            frame.draw(&sparks, &points, &SparksUniforms { to_clip })
        })
    })
}
