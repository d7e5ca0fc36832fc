//! A streaming 2D batcher: one mesh is refilled and drawn for each run of sprites with one texture.

use defshader::glam::{Vec2, vec2};
use defshader::{Color, D2, Format, Frame, Gpu, Mesh, Program, Result, Target, Texture};
use defshader_examples::shapes::noise;
use shaders::{Sprite, SpriteCorner, SpriteUniforms};

mod shaders {
    defshader::include_shaders!();
}

struct Batcher {
    program: Program<Sprite>,
    mesh: Mesh<SpriteCorner>,
    vertices: Vec<SpriteCorner>,
    indices: Vec<u32>,
}

impl Batcher {
    fn new(gpu: &Gpu) -> Result<Self> {
        let (vertices, indices) = Default::default();
        Ok(Self { program: gpu.program()?, mesh: gpu.mesh(&[])?, vertices, indices })
    }

    /// Adds a square. `reach` goes from its centre to the middle of its right edge.
    fn push(&mut self, center: Vec2, reach: Vec2, tint: [u8; 4]) {
        let first = self.vertices.len() as u32;
        self.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        for corner in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)] {
            let texel = corner.to_array().map(|side| if side < 0.0 { 0 } else { u16::MAX });
            let pixel = (center + reach.rotate(corner)).into();
            self.vertices.push(SpriteCorner { pixel, texel, tint });
        }
    }

    /// Draws what was added. The mesh can be refilled at once: the draw keeps what it saw.
    fn flush(&mut self, target: &Target, sheet: &Texture) -> Result {
        self.mesh.set(&self.vertices, &self.indices)?;
        self.vertices.clear();
        self.indices.clear();
        let screen = Vec2::from(target.size().map(|side| side as f32));
        target.draw(&self.program, &self.mesh, &SpriteUniforms { screen, sheet })
    }
}

/// A one-channel picture of a flower with so many petals.
fn flower(gpu: &Gpu, petals: f32) -> Result<Texture> {
    const SIDE: u32 = 63;
    let cover = |texel: u32| {
        let at = vec2((texel % SIDE) as f32, (texel / SIDE) as f32) - 31.0;
        let edge = 22.0 + 8.0 * (at.to_angle() * petals).cos();
        ((edge - at.length()).clamp(0.0, 1.0) * 255.0) as u8
    };
    let texels: Vec<u8> = (0..SIDE * SIDE).map(cover).collect();
    gpu.mipmapped_texture(D2(SIDE, SIDE), Format::R8, &texels)
}

fn main() -> Result {
    defshader_examples::run("Sprites", |gpu| {
        let sheets = [flower(gpu, 0.0)?, flower(gpu, 3.0)?, flower(gpu, 5.0)?];
        let mut batcher = Batcher::new(gpu)?;

        Ok(move |frame: &Frame| {
            frame.clear(Color::srgb(18, 20, 32))?;
            let screen = Vec2::from(frame.size().map(|side| side as f32));
            // Far layers are small and dim, and are drawn first.
            for (layer, sheet) in (1..=24).zip(sheets.iter().cycle()) {
                let near = (layer as f32 / 24.0).powi(2);
                for seed in (0..60 - 2 * layer).map(|sprite| (layer * 100 + sprite) * 3) {
                    let height =
                        (noise(seed + 1) * 1.2 - frame.time * near * 0.1).rem_euclid(1.2) - 0.1;
                    let turn = Vec2::from_angle(frame.time * (noise(seed + 2) * 4.0 - 2.0));
                    let reach = turn * (4.0 + 26.0 * near) * frame.scale_factor as f32;
                    let hue = (noise(seed + 2) * 200.0) as u8;
                    let tint = [255 - hue / 2, 30 + hue / 2, hue, (40.0 + 200.0 * near) as u8];
                    batcher.push(vec2(noise(seed), height) * screen, reach, tint);
                }
                batcher.flush(frame, sheet)?;
            }
            Ok(())
        })
    })
}
