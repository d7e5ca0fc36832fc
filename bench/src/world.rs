//! The scene that every side draws, as plain data, and how it changes with each frame.

use defshader::glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use defshader::{Camera, CameraBlock, Color, Rect};

use crate::shaders::{Corner, SpriteCorner};

pub const SIZE: [u32; 2] = [320, 200];
pub const MATERIALS: usize = 16;
pub const PROGRAMS: usize = 4;
pub const RADIUS: f32 = 0.87;
pub const FOV: f32 = 1.1;
pub const NEAR: f32 = 1.0;
pub const FAR: f32 = 1000.0;
pub const SPRITE_BATCHES: usize = 200;
const SPRITES_PER_BATCH: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Every cube moves, and nearly all are in view.
    Moving,
    /// The camera turns in the middle of the cubes, and sees a quarter of them.
    Resting,
    /// Like `Moving`, with every cube blended.
    Transparent,
    /// Like `Moving`, with a mesh for each cube.
    Unique,
}

pub struct Object {
    pub mesh: usize,
    pub material: usize,
    pub srgb: [u8; 4],
    pub paint: Vec4,
    place: Vec3,
    turn: Quat,
}

pub struct World {
    pub kind: Kind,
    pub objects: Vec<Object>,
    pub meshes: usize,
    reach: f32,
}

/// What one frame's movement has in common for all cubes.
#[derive(Clone, Copy)]
pub struct Motion(Quat, Vec3);

impl Object {
    #[inline]
    pub fn transform(&self, Motion(turn, shift): Motion) -> Mat4 {
        Mat4::from_rotation_translation(turn * self.turn, self.place + shift)
    }
}

fn noise(seed: usize) -> f32 {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d).wrapping_add(1);
    (mix(mix(mix(seed as u32))) >> 8) as f32 / (1 << 24) as f32
}

impl World {
    pub fn new(kind: Kind, count: usize) -> Self {
        let (reach, meshes) = ((count as f32).sqrt(), if kind == Kind::Unique { count } else { 8 });
        let object = |index: usize| {
            let [a, b, c, d, e, f, g, h] = std::array::from_fn(|part| noise(index * 8 + part));
            let around = Vec2::from_angle(a * std::f32::consts::TAU) * b.sqrt() * reach;
            let alpha = if kind == Kind::Transparent { 128 } else { 255 };
            let [red, green, blue] = [f, g, h].map(|channel| (128.0 + channel * 127.0) as u8);
            Object {
                mesh: if kind == Kind::Unique { index } else { (d * 8.0) as usize },
                material: (e * MATERIALS as f32) as usize,
                srgb: [red, green, blue, alpha],
                paint: Vec4::from(Color::srgb(red, green, blue)).with_w(f32::from(alpha) / 255.0),
                place: vec3(around.x, (c - 0.5) * reach * 0.2, around.y),
                turn: Quat::from_scaled_axis(vec3(f, g, h) * 4.0),
            }
        };
        Self { kind, objects: (0..count).map(object).collect(), meshes, reach }
    }

    pub fn motion(&self, frame: u32) -> Motion {
        let time = if self.kind == Kind::Resting { 0.0 } else { frame as f32 / 60.0 };
        Motion(Quat::from_rotation_y(time), Vec3::Y * time.sin())
    }

    /// The eye, and what it looks at. At rest, it turns by 30 degrees a second.
    pub fn viewpoint(&self, frame: u32) -> (Vec3, Vec3) {
        match self.kind {
            Kind::Resting => {
                (Vec3::ZERO, Quat::from_rotation_y((frame as f32 * 0.5).to_radians()) * Vec3::Z)
            }
            _ => (vec3(0.0, 1.0, 0.9) * self.reach, Vec3::ZERO),
        }
    }

    pub fn camera(&self, frame: u32) -> Camera {
        let (eye, center) = self.viewpoint(frame);
        Camera { background: None, ..Camera::perspective(FOV, NEAR, FAR).looking_at(eye, center) }
    }

    pub fn camera_block(&self, frame: u32) -> CameraBlock {
        self.camera(frame).block(Rect::new(0, 0, SIZE[0], SIZE[1])).expect("the camera is sound")
    }
}

/// One of eight boxes that fit in a unit cube.
pub fn mesh(index: usize) -> (Vec<Corner>, Vec<u16>) {
    let size = vec3(0.5, 0.5 - (index % 8) as f32 * 0.04, 0.5);
    let faces = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
    let corners = faces.into_iter().flat_map(|normal| {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|uv @ [u, v]| {
            let position = normal + up.cross(normal) * (2.0 * u - 1.0) + up * (2.0 * v - 1.0);
            Corner { position: (position * size).into(), uv }
        })
    });
    (corners.collect(), (0..6).flat_map(|face| [0, 1, 2, 2, 1, 3].map(|n| 4 * face + n)).collect())
}

/// Two by two texels. Both rows are the same, since the peers disagree on which is the first.
pub fn texels(material: usize) -> [[u8; 4]; 4] {
    let [light, dark] = [[255, 255, 255, 255], [40 + 12 * material as u8, 120, 90, 255]];
    [light, dark, light, dark]
}

pub fn tint(material: usize) -> Vec3 {
    vec3(1.0, 1.0 - material as f32 * 0.02, 0.7 + material as f32 * 0.02)
}

/// Materials are in the order of their programs.
pub fn program(material: usize) -> usize {
    material / (MATERIALS / PROGRAMS)
}

/// Fills in the vertices and indices of one batch of sprites.
#[inline(never)]
pub fn sprites(frame: u32, batch: usize, vertices: &mut Vec<SpriteCorner>, indices: &mut Vec<u16>) {
    vertices.clear();
    indices.clear();
    // Batches differ in length, as a real batcher's do.
    for sprite in 0..SPRITES_PER_BATCH / 2 + batch * 7 % SPRITES_PER_BATCH {
        let seed = (batch * 100 + sprite) * 2;
        let at = vec2(noise(seed), noise(seed + 1)) * 2.0 - 1.0 + frame as f32 * 1e-4;
        let (first, paint) = (vertices.len() as u16, [255, 200, sprite as u8, 200]);
        indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
        vertices.extend(corners.map(|uv| SpriteCorner {
            xy: (at + Vec2::from(uv) * 0.03).into(),
            uv,
            paint,
        }));
    }
}

/// The small jobs that are timed beside raw OpenGL.
#[derive(Clone, Copy)]
pub enum Chore {
    /// A thousand updates of a block of 288 bytes.
    Blocks,
    /// A thousand replacements of a cube's vertices and indices.
    Meshes,
    /// A thousand updates of 16 by 16 texels.
    Textures,
    /// Compiling and linking 200 programs.
    Programs,
}
