//! Linear colours, and the half-precision floats that hold them in textures and vertices.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

/// A linear colour with straight alpha: what a shader would output.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[allow(missing_docs)]
pub struct Color {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Zero in every channel.
    pub const TRANSPARENT: Self = Self::rgba(0.0, 0.0, 0.0, 0.0);

    /// An opaque colour from linear values.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// A colour from linear values.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from sRGB bytes, as a colour picker gives them.
    pub fn srgb(r: u8, g: u8, b: u8) -> Self {
        let decode = |byte: u8| match f32::from(byte) / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        };
        Self::rgb(decode(r), decode(g), decode(b))
    }
}

impl From<Color> for [f32; 4] {
    fn from(color: Color) -> Self {
        bytemuck::cast(color)
    }
}

impl From<Color> for Vec4 {
    fn from(color: Color) -> Self {
        Self::from_array(color.into())
    }
}

impl From<Color> for Vec3 {
    fn from(color: Color) -> Self {
        Self::new(color.r, color.g, color.b)
    }
}

/// An IEEE 754 half-precision float, as its bits. Convert with `From`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct F16(pub u16);

/// The difference between the exponent biases of `f32` and `F16`, as a factor.
const REBIAS: f32 = f32::from_bits((127 + 112) << 23);

/// Rounds to the nearest value, ties to even.
impl From<f32> for F16 {
    fn from(value: f32) -> Self {
        let sign = (value.to_bits() >> 16) as u16 & 0x8000;
        let magnitude = match value.abs() {
            nan if nan.is_nan() => 0x7e00,
            65520.0.. => 0x7c00,
            tiny if tiny < 1.0 / 16384.0 => (tiny * 16_777_216.0).round_ties_even() as u16,
            normal => {
                let bits = (normal / REBIAS).to_bits();
                ((bits + 0xfff + (bits >> 13 & 1)) >> 13) as u16
            }
        };
        Self(sign | magnitude)
    }
}

impl From<F16> for f32 {
    fn from(F16(bits): F16) -> Self {
        let magnitude = match bits & 0x7fff {
            0x7c00 => Self::INFINITY,
            0x7c01.. => Self::NAN,
            finite => Self::from_bits(u32::from(finite) << 13) * REBIAS,
        };
        if bits & 0x8000 == 0 { magnitude } else { -magnitude }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_a_round_trip() {
        for half in (0..=u16::MAX).map(F16).filter(|&half| !f32::from(half).is_nan()) {
            assert_eq!(F16::from(f32::from(half)), half);
        }
    }

    #[test]
    fn halves_round_to_even_and_overflow_to_infinity() {
        let cases =
            [(1.0, 0x3c00), (-2.0, 0xc000), (2049.0, 0x6800), (2051.0, 0x6802), (1e9, 0x7c00)];
        for (value, bits) in cases {
            assert_eq!(F16::from(value), F16(bits), "{value}");
        }
    }
}
