//! Meshes and a picture, made by arithmetic so that the examples need no files.

use std::f32::consts::{PI, TAU};

use defshader::glam::{Vec3, vec3};

/// What a shape knows of a vertex. The caller turns it into its own class.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Corner {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
}

/// The vertices and indices of a cube from -1 to 1.
pub fn cube<V>(vertex: impl Fn(Corner) -> V) -> (Vec<V>, Vec<u16>) {
    let faces = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
    let corners = faces.into_iter().flat_map(|normal| {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|uv @ [u, v]| {
            let position = normal + up.cross(normal) * (2.0 * u - 1.0) + up * (2.0 * v - 1.0);
            Corner { position: position.into(), normal: normal.into(), uv }
        })
    });
    let indices = (0..6).flat_map(|face| [0, 1, 2, 2, 1, 3].map(|corner| 4 * face + corner));
    (corners.map(vertex).collect(), indices.collect())
}

/// The vertices and indices of a sphere of radius 1.
pub fn sphere<V>(vertex: impl Fn(Corner) -> V) -> (Vec<V>, Vec<u16>) {
    const RINGS: u16 = 24;
    const SECTORS: u16 = 48;
    let grid = |rings, sectors| (0..rings).flat_map(move |r| (0..sectors).map(move |s| (r, s)));
    let corners = grid(RINGS + 1, SECTORS + 1).map(|(ring, sector): (u16, u16)| {
        let uv @ [u, v] =
            [f32::from(sector) / f32::from(SECTORS), f32::from(ring) / f32::from(RINGS)];
        let (radius, depth) = (v * PI).sin_cos();
        let normal = vec3(radius * (u * TAU).sin(), -depth, radius * (u * TAU).cos()).into();
        Corner { position: normal, normal, uv }
    });
    let indices = grid(RINGS, SECTORS).flat_map(|(ring, sector)| {
        let (low, high) = (ring * (SECTORS + 1) + sector, (ring + 1) * (SECTORS + 1) + sector);
        [low, low + 1, high, high, low + 1, high + 1]
    });
    (corners.map(vertex).collect(), indices.collect())
}

/// The sRGB texels of a square picture with four by four checks.
pub fn checks(side: u32) -> Vec<[u8; 4]> {
    let dark = |texel: u32| (texel % side * 4 / side + texel / side * 4 / side).is_multiple_of(2);
    (0..side * side)
        .map(|n| if dark(n) { [214, 92, 48, 255] } else { [245, 232, 208, 255] })
        .collect()
}

/// A number from 0 to 1 that looks random, and is always the same for one `seed`.
pub fn noise(seed: u32) -> f32 {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d).wrapping_add(1);
    (mix(mix(mix(seed))) >> 8) as f32 / (1 << 24) as f32
}
