//! Lights: what the user describes in, four vectors that one shader path reads out.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Vec3, Vec4, vec4};

use crate::Color;

/// A source of direct light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is, and where it shines.
    pub kind: LightKind,
    /// Its colour.
    pub color: Color,
    /// Multiplies the colour.
    pub intensity: f32,
}

/// The place and reach of a [`Light`], in world space. Directions are those that light travels in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum LightKind {
    /// Parallel light that reaches everywhere.
    Directional { direction: Vec3 },
    /// Falls off as `1 / (1 + 25 d² / range²)`, and fades to zero over the last fifth of its range.
    Point { position: Vec3, range: f32 },
    /// A point light within a cone that is `angle` radians wide. It is full within a quarter of
    /// that from the axis and zero at half of it, linear in the cosine between.
    Spot { position: Vec3, direction: Vec3, range: f32, angle: f32 },
}

/// A light as a shader takes it. With `v = position.xyz - point * position.w`, a point receives
/// `color` times
///
/// ```glsl
/// clamp((dot(normalize(v), spot_direction.xyz) - attenuation.x) * attenuation.y, 0, 1)
///     / (1 + attenuation.z * dot(v, v))
///     * (1 - smoothstep(0.64, 1, attenuation.w * dot(v, v)))
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PackedLight {
    /// Colour times intensity.
    pub color: Vec4,
    /// The position with `w = 1`, or the reversed direction with `w = 0`.
    pub position: Vec4,
    /// The reversed direction of a spot, and otherwise zero.
    pub spot_direction: Vec4,
    /// The cosine at the cone's edge, the slope from there, `25 / range²` and `1 / range²`.
    pub attenuation: Vec4,
}

impl Light {
    /// Its four vectors.
    pub fn pack(&self) -> PackedLight {
        let reversed = |direction: Vec3| -direction.normalize_or_zero().extend(0.0);
        let (position, spot_direction, cone, range) = match self.kind {
            LightKind::Directional { direction } => {
                (reversed(direction), Vec4::ZERO, None, f32::INFINITY)
            }
            LightKind::Point { position, range } => (position.extend(1.0), Vec4::ZERO, None, range),
            LightKind::Spot { position, direction, range, angle } => {
                (position.extend(1.0), reversed(direction), Some(angle.clamp(0.0, TAU)), range)
            }
        };
        let (edge, slope) = cone.map_or((-1.0, 1.0), |angle| {
            let (inner, outer) = ((angle / 4.0).cos(), (angle / 2.0).cos());
            (outer, 1.0 / (inner - outer).max(1e-7))
        });
        let per_range = 1.0 / (range * range).max(1e-12);
        PackedLight {
            color: (Vec3::from(self.color) * self.intensity).extend(0.0),
            position,
            spot_direction,
            attenuation: vec4(edge, slope, 25.0 * per_range, per_range),
        }
    }

    /// A sphere around all that it lights.
    pub(crate) fn reach(&self) -> Vec4 {
        match self.kind {
            LightKind::Directional { .. } => Vec4::ZERO.with_w(f32::INFINITY),
            // A narrow cone fits in the smaller sphere through its tip and its rim.
            LightKind::Spot { position, direction, range, angle } if angle / 2.0 < FRAC_PI_4 => {
                let radius = range / (2.0 * (angle / 2.0).cos());
                (position + direction.normalize_or_zero() * radius).extend(radius)
            }
            LightKind::Point { position, range } | LightKind::Spot { position, range, .. } => {
                position.extend(range)
            }
        }
    }

    /// How much it matters to a viewer: its luminance, fallen off with the distance from there.
    /// That is NaN or not above zero for one that gives no light.
    pub(crate) fn importance(&self, viewer: Vec3) -> f32 {
        let PackedLight { color, position, attenuation, .. } = self.pack();
        let luminance = color.abs().dot(vec4(0.2126, 0.7152, 0.0722, 0.0));
        luminance / (1.0 + attenuation.z * position.truncate().distance_squared(viewer))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    fn light(kind: LightKind, intensity: f32) -> Light {
        Light { kind, color: Color::rgb(1.0, 0.5, 0.0), intensity }
    }

    fn spot(angle: f32) -> LightKind {
        let (position, direction) = (vec3(1.0, 2.0, 3.0), vec3(0.0, -4.0, 0.0));
        LightKind::Spot { position, direction, range: 10.0, angle: angle.to_radians() }
    }

    #[test]
    fn a_directional_light_has_no_falloff() {
        let packed = light(LightKind::Directional { direction: vec3(0.0, 0.0, -3.0) }, 2.0).pack();
        assert_eq!(packed.color, vec4(2.0, 1.0, 0.0, 0.0));
        assert_eq!(packed.position, Vec4::Z);
        assert_eq!(packed.attenuation, vec4(-1.0, 1.0, 0.0, 0.0));
    }

    #[test]
    fn a_spot_runs_from_a_quarter_to_half_of_its_angle() {
        let packed = light(spot(120.0), 1.0).pack();
        assert_eq!((packed.position, packed.spot_direction), (vec4(1.0, 2.0, 3.0, 1.0), Vec4::Y));
        let expected = vec4(0.5, 1.0 / (0.75f32.sqrt() - 0.5), 0.25, 0.01);
        assert!(packed.attenuation.abs_diff_eq(expected, 1e-5), "{}", packed.attenuation);
    }

    #[test]
    fn the_reach_of_a_spot_holds_its_cone() {
        for angle in [10.0f32, 60.0, 89.0, 91.0, 170.0] {
            let (reach, half) = (light(spot(angle), 1.0).reach(), angle.to_radians() / 2.0);
            for offset in [Vec3::ZERO, Vec3::NEG_Y, vec3(half.sin(), -half.cos(), 0.0)] {
                let point = vec3(1.0, 2.0, 3.0) + offset * 10.0;
                assert!(point.distance(reach.truncate()) <= reach.w + 1e-4, "{angle}");
            }
        }
    }

    #[test]
    fn nearer_and_brighter_lights_matter_more() {
        let point = |x, intensity| {
            let kind = LightKind::Point { position: vec3(x, 0.0, 0.0), range: 10.0 };
            light(kind, intensity).importance(Vec3::ZERO)
        };
        assert!([point(20.0, 1.0), point(5.0, 1.0), point(5.0, 2.0), point(1.0, 1.0)].is_sorted());
    }
}
