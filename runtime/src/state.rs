//! The fixed-function settings of a draw, as plain values. Discriminants are OpenGL's.

/// How fragments are tested and combined with the target.
///
/// A shader's `state` gives its default; see [`Program::with_state`](crate::Program::with_state).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderState {
    /// How colours are combined with those in the target.
    pub blend: Blend,
    /// The depth test. `None` neither tests nor writes depth.
    pub depth_test: Option<Compare>,
    /// Whether fragments that pass the depth test write their depth.
    pub depth_write: bool,
    /// Which faces are dropped.
    pub cull: Cull,
    /// The winding of a front face.
    pub front_face: Winding,
    /// The stencil test.
    pub stencil: Option<Stencil>,
    /// What is added to the depth of triangles.
    pub polygon_offset: PolygonOffset,
    /// Which of red, green, blue and alpha are written.
    pub color_mask: [bool; 4],
    /// Whether sRGB attachments encode what is written. On ES, turning this off needs
    /// `GL_EXT_sRGB_write_control`.
    pub srgb_write: bool,
}

impl RenderState {
    /// No blending, depth tested with `Less` and written, no culling.
    pub const DEFAULT: Self = Self {
        blend: Blend::NONE,
        depth_test: Some(Compare::Less),
        depth_write: true,
        cull: Cull::None,
        front_face: Winding::Ccw,
        stencil: None,
        polygon_offset: PolygonOffset::NONE,
        color_mask: [true; 4],
        srgb_write: true,
    };
}

impl Default for RenderState {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// How a fragment's colour and alpha are combined with the target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Blend {
    pub color: BlendPart,
    pub alpha: BlendPart,
}

impl Blend {
    /// The fragment replaces what is there.
    pub const NONE: Self = Self::both(Factor::One, Factor::Zero);
    /// "Over", for a fragment with straight alpha.
    pub const ALPHA: Self = Self {
        color: BlendPart::add(Factor::SrcAlpha, Factor::OneMinusSrcAlpha),
        alpha: Self::PREMULTIPLIED.alpha,
    };
    /// "Over", for a fragment whose colour is already multiplied by its alpha.
    pub const PREMULTIPLIED: Self = Self::both(Factor::One, Factor::OneMinusSrcAlpha);
    /// The sum of both.
    pub const ADDITIVE: Self = Self::both(Factor::One, Factor::One);
    /// The product of the colours. The target keeps its alpha.
    pub const MULTIPLY: Self = Self {
        color: BlendPart::add(Factor::DstColor, Factor::Zero),
        alpha: BlendPart::add(Factor::Zero, Factor::One),
    };

    const fn both(source: Factor, destination: Factor) -> Self {
        let part = BlendPart::add(source, destination);
        Self { color: part, alpha: part }
    }
}

/// `equation(fragment * source, target * destination)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct BlendPart {
    pub source: Factor,
    pub destination: Factor,
    pub equation: Equation,
}

impl BlendPart {
    const fn add(source: Factor, destination: Factor) -> Self {
        Self { source, destination, equation: Equation::Add }
    }
}

/// A weight in blending.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Factor {
    Zero = glow::ZERO,
    One = glow::ONE,
    SrcColor = glow::SRC_COLOR,
    OneMinusSrcColor = glow::ONE_MINUS_SRC_COLOR,
    SrcAlpha = glow::SRC_ALPHA,
    OneMinusSrcAlpha = glow::ONE_MINUS_SRC_ALPHA,
    DstColor = glow::DST_COLOR,
    OneMinusDstColor = glow::ONE_MINUS_DST_COLOR,
    DstAlpha = glow::DST_ALPHA,
    OneMinusDstAlpha = glow::ONE_MINUS_DST_ALPHA,
    SrcAlphaSaturate = glow::SRC_ALPHA_SATURATE,
}

/// How the two weighted terms are joined. `Min` and `Max` ignore the weights.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Equation {
    Add = glow::FUNC_ADD,
    Subtract = glow::FUNC_SUBTRACT,
    ReverseSubtract = glow::FUNC_REVERSE_SUBTRACT,
    Min = glow::MIN,
    Max = glow::MAX,
}

/// A test of a new value against the stored one.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Compare {
    Never = glow::NEVER,
    Less = glow::LESS,
    Equal = glow::EQUAL,
    LessEqual = glow::LEQUAL,
    Greater = glow::GREATER,
    NotEqual = glow::NOTEQUAL,
    GreaterEqual = glow::GEQUAL,
    Always = glow::ALWAYS,
}

/// The faces that are not drawn.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Cull {
    None = glow::NONE,
    Back = glow::BACK,
    Front = glow::FRONT,
}

/// The order of a triangle's corners on the screen.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winding {
    /// Counter-clockwise.
    Ccw = glow::CCW,
    /// Clockwise.
    Cw = glow::CW,
}

/// The stencil test, and what it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stencil {
    /// For front faces, points and lines.
    pub front: StencilFace,
    /// For back faces.
    pub back: StencilFace,
    /// The value that is compared, and that `Replace` writes.
    pub reference: u8,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that are written.
    pub write_mask: u8,
}

impl Stencil {
    /// Both faces compare all bits of `reference`, and do `pass` where the fragment survives.
    pub const fn new(compare: Compare, reference: u8, pass: StencilOp) -> Self {
        let face =
            StencilFace { compare, fail: StencilOp::Keep, depth_fail: StencilOp::Keep, pass };
        Self { front: face, back: face, reference, read_mask: 0xff, write_mask: 0xff }
    }
}

/// The stencil test for one side of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StencilFace {
    /// The test of the reference against the stored value.
    pub compare: Compare,
    /// Done where the stencil test fails.
    pub fail: StencilOp,
    /// Done where it passes and the depth test fails.
    pub depth_fail: StencilOp,
    /// Done where both pass.
    pub pass: StencilOp,
}

/// A change to the stored stencil value.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum StencilOp {
    Keep = glow::KEEP,
    Zero = glow::ZERO,
    Replace = glow::REPLACE,
    Increment = glow::INCR,
    IncrementWrap = glow::INCR_WRAP,
    Decrement = glow::DECR,
    DecrementWrap = glow::DECR_WRAP,
    Invert = glow::INVERT,
}

/// A depth bias.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolygonOffset {
    /// Multiplies the triangle's depth slope.
    pub factor: f32,
    /// Multiplies the smallest step of the depth buffer.
    pub units: f32,
}

impl PolygonOffset {
    /// No bias.
    pub const NONE: Self = Self { factor: 0.0, units: 0.0 };
}
