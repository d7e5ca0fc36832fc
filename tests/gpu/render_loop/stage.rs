//! A scene of flat cards, and a way to draw it with a pipeline that is written on the spot.

use defshader::glam::{Mat4, Vec3, vec3};
use defshader::*;

use crate::basic::Basic;
use crate::shaders::*;
use crate::support::*;

/// A pipeline from a closure.
pub struct Script<F>(F);

pub fn script<F: FnMut(&mut RenderContext, &[Camera]) -> Result + 'static>(steps: F) -> RenderLoop {
    RenderLoop::new(Script(steps))
}

impl<F: FnMut(&mut RenderContext, &[Camera]) -> Result + 'static> RenderPipeline for Script<F> {
    fn render(&mut self, context: &mut RenderContext, cameras: &[Camera]) -> Result {
        self.0(context, cameras)
    }
}

pub type Unshaded = Material<Position, Ink>;

pub struct Stage {
    pub scene: Scene,
    pub render_loop: RenderLoop,
    /// A square from -1 to 1 that faces +Z.
    pub card: Mesh<Position>,
    pub solid: Unshaded,
    pub glass: Unshaded,
    pub gpu: Checked,
}

pub const CARD: Bounds = Bounds::sphere(Vec3::ZERO, 1.42);

pub fn unlit(gpu: &Gpu, queue: Queue, shade: f32, state: RenderState) -> Result<Unshaded> {
    Material::new(queue).with(&gpu.program::<Unlit>()?.with_state(state), &UnlitMaterial { shade })
}

pub const BLENDED: RenderState =
    RenderState { blend: Blend::ALPHA, depth_write: false, ..RenderState::DEFAULT };

pub fn ink(color: [u8; 4]) -> Ink {
    Ink { ink: unit(color).into() }
}

pub fn at(x: f32, z: f32) -> Mat4 {
    Mat4::from_translation(vec3(x, 0.0, z))
}

/// Looks along -Z from z = 10. In a target that is one pixel high, a card fills one pixel.
pub fn flat_camera() -> Camera {
    Camera::orthographic(2.0, 1.0, 50.0).looking_at(Vec3::Z * 10.0, Vec3::ZERO)
}

pub fn sky(gpu: &Gpu, faces: [[u8; 4]; 6]) -> Result<Skybox> {
    let surroundings =
        &gpu.texture(Cube(1), Format::RGBA8, &faces)?.with_sampling(Sampling::NEAREST)?;
    Skybox::new(&gpu.program::<Sky>()?, &SkyMaterial { surroundings })
}

impl Stage {
    pub fn new() -> Result<Self> {
        let gpu = gpu();
        Ok(Self {
            scene: Scene::new(),
            render_loop: RenderLoop::new(Basic::default()),
            card: gpu.band(-1.0, 1.0, 0.0),
            solid: unlit(
                &gpu,
                Queue::OPAQUE,
                1.0,
                RenderState { cull: Cull::Back, ..RenderState::DEFAULT },
            )?,
            glass: unlit(&gpu, Queue::TRANSPARENT, 1.0, BLENDED)?,
            gpu,
        })
    }

    /// Adds a card, of glass unless its colour is opaque.
    pub fn add(&mut self, transform: Mat4, color: [u8; 4]) -> RendererId<Ink> {
        let material = if color[3] == 255 { &self.solid } else { &self.glass };
        self.scene.add(Renderer {
            data: ink(color),
            ..Renderer::new(&self.card, material, CARD, transform)
        })
    }

    /// Draws a row of pixels.
    pub fn draw(&mut self, width: u32, cameras: &[Camera]) -> Result<(Vec<[u8; 4]>, Stats)> {
        let canvas = self.gpu.canvas(width, 1);
        let stats = self.render_loop.render(&canvas, &self.scene, cameras)?;
        Ok((canvas.read()?, stats))
    }

    pub fn row(&mut self, width: u32) -> Result<Vec<[u8; 4]>> {
        Ok(self.draw(width, &[flat_camera()])?.0)
    }
}
