//! The shapes of textures. As a type, a shape picks the sampler; as a value, it gives the size.

use std::fmt;

use glam::{Vec3, vec3};

/// One of the types of this module.
pub trait Shape: Copy + fmt::Debug + 'static {
    #[doc(hidden)]
    const TARGET: u32;
    #[doc(hidden)]
    fn extent(self) -> Extent;
}

/// A size in the terms that all shapes share. Other crates cannot name it, which seals the trait.
mod sealed {
    #[derive(Clone, Copy, Debug)]
    pub struct Extent {
        /// Width, height, and depth or layers. A cube has six layers.
        pub(crate) size: [u32; 3],
        /// Zero unless the shape is multisampled.
        pub(crate) samples: u32,
    }
}
pub(crate) use sealed::Extent;

macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident($($field:ident),*): $target:ident, $size:expr, $samples:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name($(#[doc = concat!("The ", stringify!($field), ".")] pub u32),*);

        impl Shape for $name {
            const TARGET: u32 = glow::$target;

            fn extent(self) -> Extent {
                let Self($($field),*) = self;
                Extent { size: $size, samples: $samples }
            }
        }
    )*};
}

shapes! {
    /// A row of texels. Not in ES.
    D1(width): TEXTURE_1D, [width, 1, 1], 0;
    /// Layers of rows. Not in ES.
    D1Array(width, layers): TEXTURE_1D_ARRAY, [width, 1, layers], 0;
    /// A picture.
    D2(width, height): TEXTURE_2D, [width, height, 1], 0;
    /// Layers of pictures.
    D2Array(width, height, layers): TEXTURE_2D_ARRAY, [width, height, layers], 0;
    /// A volume.
    D3(width, height, depth): TEXTURE_3D, [width, height, depth], 0;
    /// Six square layers, facing +X, -X, +Y, -Y, +Z and -Z.
    Cube(side): TEXTURE_CUBE_MAP, [side, side, 6], 0;
    /// Cube maps, six layers for each. From OpenGL 4.0 and ES 3.2.
    CubeArray(side, cubes): TEXTURE_CUBE_MAP_ARRAY, [side, side, cubes.saturating_mul(6)], 0;
    /// A picture addressed in texels, for `sampler2DRect`. Not in ES.
    Rectangle(width, height): TEXTURE_RECTANGLE, [width, height, 1], 0;
    /// A long row, for `samplerBuffer`. In ES from 3.2.
    Buffer(length): TEXTURE_BUFFER, [length, 1, 1], 0;
    /// A picture with several samples for each pixel. It can be drawn to, but not uploaded.
    D2Multisample(width, height, samples):
        TEXTURE_2D_MULTISAMPLE, [width, height, 1], samples.max(1);
    /// Layers of multisampled pictures. Not in ES.
    D2MultisampleArray(width, height, layers, samples):
        TEXTURE_2D_MULTISAMPLE_ARRAY, [width, height, layers], samples.max(1);
}

impl Cube {
    /// The unit vector that samples each texel, in the order of uploads.
    pub fn directions(self) -> impl Iterator<Item = Vec3> {
        let centres =
            (0..self.0).map(move |index| (index as f32 + 0.5) * 2.0 / self.0 as f32 - 1.0);
        let texels = centres.clone().flat_map(move |t| centres.clone().map(move |s| (s, t)));
        (0..6).flat_map(move |face| {
            // OpenGL's choice of face and coordinates, in reverse.
            texels.clone().map(move |(s, t)| {
                let faces = [
                    vec3(1.0, -t, -s),
                    vec3(-1.0, -t, s),
                    vec3(s, 1.0, t),
                    vec3(s, -1.0, -t),
                    vec3(s, -t, 1.0),
                    vec3(-s, -t, -1.0),
                ];
                faces[face].normalize()
            })
        })
    }
}
