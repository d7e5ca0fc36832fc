//! Texture formats, and the kinds of sampler that can read each.

use std::fmt;
use std::marker::PhantomData;

/// What a texture's texels are to a shader: [`Float`], [`Int`], [`Uint`] or [`Depth`].
pub trait Kind: Copy + fmt::Debug + 'static {
    #[doc(hidden)]
    const CLASS: Class;
}

/// The kinds that can be colour attachments: all but [`Depth`].
pub trait ColorKind: Kind {}

/// A [`Kind`] as a value. Other crates cannot name it, which seals the trait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Float,
    Int,
    Uint,
    Depth,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind {}

        impl Kind for $kind {
            const CLASS: Class = Class::$kind;
        }
    )*};
}
kinds! {
    /// For `sampler2D` and its like: normalised, sRGB and floating-point formats.
    Float,
    /// For `isampler2D` and its like.
    Int,
    /// For `usampler2D` and its like.
    Uint,
    /// For `sampler2DShadow` and its like, and for depth attachments.
    Depth,
}
impl ColorKind for Float {}
impl ColorKind for Int {}
impl ColorKind for Uint {}

/// How texels are stored.
///
/// Uploads and read-backs hold exactly that, tightly packed: `u8` or `i8` for 8 bits, `u16`, `i16`
/// or [`F16`](crate::F16) for 16, `f32`, `u32` or `i32` for 32, and one `u32` for a packed format.
/// `DEPTH24` is a `u32` whose whole range stands for 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format<K = Float>(pub(crate) &'static FormatInfo, PhantomData<K>);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct FormatInfo {
    pub(crate) name: &'static str,
    pub(crate) class: Class,
    pub(crate) internal: u32,
    /// The `format` and `type` of transfers.
    pub(crate) layout: u32,
    pub(crate) ty: u32,
}

impl FormatInfo {
    pub(crate) fn channels(&self) -> usize {
        match self.layout {
            glow::RG | glow::RG_INTEGER => 2,
            glow::RGB => 3,
            glow::RGBA | glow::RGBA_INTEGER => 4,
            _ => 1,
        }
    }

    pub(crate) fn texel_size(&self) -> usize {
        match self.ty {
            glow::BYTE | glow::UNSIGNED_BYTE => self.channels(),
            glow::SHORT | glow::UNSIGNED_SHORT | glow::HALF_FLOAT => 2 * self.channels(),
            glow::INT | glow::UNSIGNED_INT | glow::FLOAT => 4 * self.channels(),
            _ => 4,
        }
    }

    pub(crate) fn has_stencil(&self) -> bool {
        self.layout == glow::DEPTH_STENCIL
    }

    pub(crate) fn is_srgb(&self) -> bool {
        matches!(self.internal, glow::SRGB8 | glow::SRGB8_ALPHA8)
    }

    pub(crate) fn is_float32(&self) -> bool {
        self.class == Class::Float && self.ty == glow::FLOAT
    }

    /// ES has no normalised 16-bit formats.
    pub(crate) fn in_es(&self) -> bool {
        self.class != Class::Float || !matches!(self.ty, glow::SHORT | glow::UNSIGNED_SHORT)
    }
}

impl<K> Format<K> {
    /// The bytes of one texel in uploads and read-backs.
    pub fn texel_size(self) -> usize {
        self.0.texel_size()
    }
}

macro_rules! formats {
    ($($kind:ident { $($name:ident $(as $internal:ident)?: $layout:ident $ty:ident,)* })*) => {$(
        #[allow(missing_docs)]
        impl Format<$kind> {$(
            pub const $name: Self = Self(
                &FormatInfo {
                    name: stringify!($name),
                    class: Class::$kind,
                    internal: formats!(@internal $name $($internal)?),
                    layout: glow::$layout,
                    ty: glow::$ty,
                },
                PhantomData,
            );
        )*}
    )*};
    (@internal $name:ident) => { glow::$name };
    (@internal $name:ident $internal:ident) => { glow::$internal };
}

// The names of those that images can have are their layout qualifiers, in capitals.
formats! {
    Float {
        R8: RED UNSIGNED_BYTE,
        RG8: RG UNSIGNED_BYTE,
        RGB8: RGB UNSIGNED_BYTE,
        RGBA8: RGBA UNSIGNED_BYTE,
        SRGB8: RGB UNSIGNED_BYTE,
        SRGBA8 as SRGB8_ALPHA8: RGBA UNSIGNED_BYTE,
        R8_SNORM: RED BYTE,
        RG8_SNORM: RG BYTE,
        RGBA8_SNORM: RGBA BYTE,
        R16: RED UNSIGNED_SHORT,
        RG16: RG UNSIGNED_SHORT,
        RGBA16: RGBA UNSIGNED_SHORT,
        R16_SNORM: RED SHORT,
        RG16_SNORM: RG SHORT,
        RGBA16_SNORM: RGBA SHORT,
        R16F: RED HALF_FLOAT,
        RG16F: RG HALF_FLOAT,
        RGB16F: RGB HALF_FLOAT,
        RGBA16F: RGBA HALF_FLOAT,
        R32F: RED FLOAT,
        RG32F: RG FLOAT,
        RGB32F: RGB FLOAT,
        RGBA32F: RGBA FLOAT,
        RGB10_A2: RGBA UNSIGNED_INT_2_10_10_10_REV,
        R11F_G11F_B10F: RGB UNSIGNED_INT_10F_11F_11F_REV,
    }
    Int {
        R8I: RED_INTEGER BYTE,
        RG8I: RG_INTEGER BYTE,
        RGBA8I: RGBA_INTEGER BYTE,
        R16I: RED_INTEGER SHORT,
        RG16I: RG_INTEGER SHORT,
        RGBA16I: RGBA_INTEGER SHORT,
        R32I: RED_INTEGER INT,
        RG32I: RG_INTEGER INT,
        RGBA32I: RGBA_INTEGER INT,
    }
    Uint {
        R8UI: RED_INTEGER UNSIGNED_BYTE,
        RG8UI: RG_INTEGER UNSIGNED_BYTE,
        RGBA8UI: RGBA_INTEGER UNSIGNED_BYTE,
        R16UI: RED_INTEGER UNSIGNED_SHORT,
        RG16UI: RG_INTEGER UNSIGNED_SHORT,
        RGBA16UI: RGBA_INTEGER UNSIGNED_SHORT,
        R32UI: RED_INTEGER UNSIGNED_INT,
        RG32UI: RG_INTEGER UNSIGNED_INT,
        RGBA32UI: RGBA_INTEGER UNSIGNED_INT,
        RGB10_A2UI: RGBA_INTEGER UNSIGNED_INT_2_10_10_10_REV,
    }
    Depth {
        DEPTH16 as DEPTH_COMPONENT16: DEPTH_COMPONENT UNSIGNED_SHORT,
        DEPTH24 as DEPTH_COMPONENT24: DEPTH_COMPONENT UNSIGNED_INT,
        DEPTH32F as DEPTH_COMPONENT32F: DEPTH_COMPONENT FLOAT,
        DEPTH24_STENCIL8: DEPTH_STENCIL UNSIGNED_INT_24_8,
    }
}
