//! Bloom: an HDR target with two attachments, blurs that are chosen by options, and tone mapping.
//!
//! A click turns the bloom off and on.

use std::f32::consts::TAU;

use defshader::glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use defshader::glam::{Mat4, Vec3, vec3};
use defshader::winit::event::{ElementState, WindowEvent};
use defshader::{Color, D2, Format, Frame, Geometry, Gpu, Result, Target, Texture};
use defshader_examples::shapes;
use shaders::*;

mod shaders {
    defshader::include_shaders!();
}

/// What depends on the size of the window.
struct Buffers {
    scene: Target,
    picture: Texture,
    bright: Texture,
    /// Two small targets that the blurs go back and forth between.
    blurs: [(Target, Texture); 2],
}

impl Buffers {
    fn new(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<Self> {
        let hdr =
            |by| gpu.empty_texture(D2(width.div_ceil(by), height.div_ceil(by)), Format::RGBA16F);
        let (picture, bright) = (hdr(1)?, hdr(1)?);
        let depth = gpu.empty_texture(D2(width, height), Format::DEPTH24)?;
        let scene = gpu.target().color(&picture).color(&bright).depth(&depth).build()?;
        let blur = || hdr(4).and_then(|small| Ok((gpu.target().color(&small).build()?, small)));
        Ok(Self { scene, picture, bright, blurs: [blur()?, blur()?] })
    }
}

fn main() -> Result {
    defshader_examples::run("Post-processing", |gpu| {
        let (vertices, indices) =
            shapes::sphere(|at| Surface { position: at.position, normal: at.normal });
        let (glowing, sphere) = gpu.program_and_mesh(Glowing, &vertices, &indices)?;
        let across = gpu.program::<Blur>()?;
        let down = across.variant(BlurOptions { vertical: true })?;
        let develop = gpu.program::<Develop>()?;
        develop.compile_all()?;
        let (gpu, mut buffers, mut bloom) = (gpu.clone(), Buffers::new(gpu, [1, 1])?, true);

        Ok(move |frame: &Frame| {
            if buffers.scene.size() != frame.size() {
                buffers = Buffers::new(&gpu, frame.size())?;
            }
            for event in &frame.events {
                bloom ^=
                    matches!(event, WindowEvent::MouseInput { state: ElementState::Pressed, .. });
            }
            let Buffers { scene, picture, bright, blurs: [first, second] } = &buffers;

            scene.clear(Color::rgb(0.004, 0.005, 0.01))?;
            let camera = perspective(0.7, frame.aspect(), 1.0, 50.0)
                * look_at_mat4(vec3(0.0, 8.0, 13.0), Vec3::NEG_Y, Vec3::Y);
            let lamps = [vec3(9.0, 1.5, 0.3), vec3(0.3, 6.0, 1.2), vec3(0.6, 2.0, 12.0)];
            for index in 0..12 {
                let turn = Mat4::from_rotation_y(index as f32 / 12.0 * TAU + frame.time * 0.3);
                let to_clip = camera * Mat4::from_translation(turn.transform_point3(Vec3::X * 5.0));
                let emitted = if index % 2 == 0 { lamps[index % 3] } else { Vec3::ZERO };
                scene.draw(&glowing, &sphere, &GlowingUniforms { to_clip, emitted })?;
            }

            let screen = || Geometry::vertices(3);
            let glow = if bloom {
                for source in [bright, &second.1] {
                    first.0.draw(&across, screen(), &BlurUniforms { source })?;
                    second.0.draw(&down, screen(), &BlurUniforms { source: &first.1 })?;
                }
                &second.1
            } else {
                &gpu.placeholder()?
            };
            let develop = develop.variant(DevelopOptions { bloom })?;
            frame.draw(&develop, screen(), &DevelopUniforms { picture, glow, exposure: 1.0 })
        })
    })
}
