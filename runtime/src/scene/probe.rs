//! Ambient light: surroundings in, order-2 spherical harmonics and their packed form out.

use std::f32::consts::PI;

use glam::{Vec3, Vec4, vec4};

use crate::error::ensure;
use crate::{Color, Cube, Result};

/// The light that a white, matt surface reflects, for each direction that it can face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// The weights of the orthonormal real harmonics that are proportional to
    /// `1, y, z, x, xy, yz, 3z² - 1, xz, x² - y²`, for red, green and blue.
    pub coefficients: [Vec3; 9],
    /// Multiplies them all.
    pub intensity: f32,
}

/// What makes each of those polynomials orthonormal.
const SCALES: [f32; 9] = [
    0.282_094_8,
    0.488_602_5,
    0.488_602_5,
    0.488_602_5,
    1.092_548_4,
    1.092_548_4,
    0.315_391_57,
    1.092_548_4,
    0.546_274_2,
];

/// How much of each harmonic is left after a matt surface has reflected it.
const REFLECTED: [f32; 9] = [1.0, 2.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0, 0.25, 0.25, 0.25, 0.25, 0.25];

fn harmonics(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    let terms = [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y];
    std::array::from_fn(|index| terms[index] * SCALES[index])
}

/// No light.
impl Default for Probe {
    fn default() -> Self {
        Self::from_color(Color::BLACK)
    }
}

impl Probe {
    /// The same light from all around.
    pub fn from_color(color: Color) -> Self {
        let mut coefficients = [Vec3::ZERO; 9];
        coefficients[0] = Vec3::from(color) / SCALES[0];
        Self { coefficients, intensity: 1.0 }
    }

    /// Surroundings that change linearly with height, from the horizon to straight up (+Y) and down.
    pub fn from_gradient(ground: Color, horizon: Color, sky: Color) -> Self {
        Self::project(32, |_, direction| {
            let pole = if direction.y > 0.0 { sky } else { ground };
            Vec3::from(horizon).lerp(pole.into(), direction.y.abs())
        })
    }

    /// The surroundings in a cube map, whose texels are ordered as for a [`Cube`] texture.
    pub fn from_cube_map(side: u32, texels: &[Color]) -> Result<Self> {
        let (needed, given) = (6 * u128::from(side).pow(2), texels.len());
        ensure!(
            side > 0 && needed == given as u128,
            WrongSize,
            "a cube map with a side of {side} has {needed} texels, and {given} were given"
        );
        // A texel of a small map covers too much to be taken as one direction.
        let (side, fine) = (side as usize, 32usize.div_ceil(side as usize));
        Ok(Self::project(side * fine, |[face, row, column], _| {
            texels[(face * side + row / fine) * side + column / fine].into()
        }))
    }

    /// Sums the light from each texel of a cube, given its face, row and column, and its direction.
    fn project(side: usize, light: impl Fn([usize; 3], Vec3) -> Vec3) -> Self {
        let (mut sums, mut total) = ([glam::DVec3::ZERO; 9], 0.0);
        for (texel, direction) in Cube(side as u32).directions().enumerate() {
            let (face, row, column) = (texel / side / side, texel / side % side, texel % side);
            let solid_angle = direction.abs().max_element().powi(3);
            let light = light([face, row, column], direction) * solid_angle;
            for (sum, harmonic) in sums.iter_mut().zip(harmonics(direction)) {
                *sum += (light * harmonic).as_dvec3();
            }
            total += f64::from(solid_angle);
        }
        let weight = |index: usize| (sums[index] / total).as_vec3() * 4.0 * PI * REFLECTED[index];
        Self { coefficients: std::array::from_fn(weight), intensity: 1.0 }
    }

    /// The light for a surface that faces along the unit vector `normal`.
    pub fn evaluate(&self, normal: Vec3) -> Vec3 {
        let terms = self.coefficients.iter().zip(harmonics(normal));
        terms.map(|(&coefficient, harmonic)| coefficient * harmonic).sum::<Vec3>() * self.intensity
    }

    /// Seven vectors `p`, intensity included. For the normal `n`, channel `c` is
    ///
    /// ```glsl
    /// dot(p[c], vec4(n, 1)) + dot(p[3 + c], n.xyzz * n.yzzx) + p[6][c] * (n.x * n.x - n.y * n.y)
    /// ```
    pub fn pack(&self) -> [Vec4; 7] {
        let [one, y, z, x, xy, yz, zz, xz, last]: [Vec3; 9] =
            std::array::from_fn(|index| self.coefficients[index] * SCALES[index] * self.intensity);
        let [a, b, c] = [0, 1, 2].map(|c| vec4(x[c], y[c], z[c], one[c] - zz[c]));
        let [d, e, f] = [0, 1, 2].map(|c| vec4(xy[c], yz[c], 3.0 * zz[c], xz[c]));
        [a, b, c, d, e, f, last.extend(0.0)]
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3Swizzles, vec3};

    use super::*;

    const AXES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

    #[test]
    fn even_surroundings_are_reflected_as_they_are() {
        let color = Color::rgb(0.2, 0.5, 1.0);
        let cube = Probe::from_cube_map(2, &[color; 24]).unwrap();
        for probe in [Probe::from_color(color), Probe::from_gradient(color, color, color), cube] {
            assert!(AXES.iter().all(|&axis| probe.evaluate(axis).abs_diff_eq(color.into(), 1e-4)));
        }
    }

    #[test]
    fn a_linear_gradient_keeps_two_thirds_of_its_slope() {
        let grey = |value| Color::rgb(value, value, value);
        let probe = Probe::from_gradient(grey(0.0), grey(0.5), grey(1.0));
        for axis in AXES {
            assert!((probe.evaluate(axis).x - (0.5 + axis.y / 3.0)).abs() < 1e-3, "{axis}");
        }
    }

    #[test]
    fn each_face_of_a_cube_map_lights_its_own_side() {
        for (face, axis) in AXES.into_iter().enumerate() {
            let mut texels = [Color::BLACK; 6];
            texels[face] = Color::WHITE;
            let probe = Probe::from_cube_map(1, &texels).unwrap();
            // 0.554 is the form factor of a cube's face from its centre.
            assert!((probe.evaluate(axis).x - 0.554).abs() < 0.01, "{}", probe.evaluate(axis));
            assert!(probe.evaluate(-axis).x.abs() < 0.01);
        }
        assert!(Probe::from_cube_map(2, &[Color::BLACK; 6]).is_err());
    }

    #[test]
    fn the_packed_form_equals_the_nine_terms() {
        let coefficients = std::array::from_fn(|n| vec3(n as f32 - 3.0, 0.7, (n * n) as f32 / 9.0));
        let probe = Probe { coefficients, intensity: 1.5 };
        let p = probe.pack();
        for n in
            [vec3(1.0, 2.0, 3.0), vec3(-3.0, 1.0, 0.5), vec3(0.2, -1.0, -2.0)].map(Vec3::normalize)
        {
            let packed = [0, 1, 2].map(|c| {
                p[c].dot(n.extend(1.0))
                    + p[3 + c].dot(n.xyzz() * n.yzzx())
                    + p[6][c] * (n.x * n.x - n.y * n.y)
            });
            assert!(Vec3::from(packed).abs_diff_eq(probe.evaluate(n), 1e-4));
        }
    }
}
