//! A `state` table as written in, the whole render state out. Words stay as the format spells them.

use defshader_glsl::Span;

use crate::syntax;

/// The state that a shader's draws start from.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct RenderState {
    /// For colour and for alpha.
    pub blend: [BlendPart; 2],
    pub depth_test: &'static str,
    pub depth_write: bool,
    pub cull: &'static str,
    pub front_face: &'static str,
    pub stencil: Option<Stencil>,
    /// Factor and units.
    pub polygon_offset: [f32; 2],
    pub color_mask: [bool; 4],
    pub srgb_write: bool,
}

/// The blending of colour or of alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct BlendPart {
    pub source: &'static str,
    pub destination: &'static str,
    pub equation: &'static str,
}

/// The stencil test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Stencil {
    pub front: StencilFace,
    pub back: StencilFace,
    pub reference: u8,
    pub read_mask: u8,
    pub write_mask: u8,
}

/// The stencil test of front or of back faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct StencilFace {
    pub compare: &'static str,
    pub fail: &'static str,
    pub depth_fail: &'static str,
    pub pass: &'static str,
}

const fn add(source: &'static str, destination: &'static str) -> BlendPart {
    BlendPart { source, destination, equation: "add" }
}

/// The blend modes that have names. They equal the runtime's constants of those names.
pub(crate) const BLEND_MODES: [(&str, [BlendPart; 2]); 5] = [
    ("none", [add("one", "zero"); 2]),
    ("alpha", [add("src_alpha", "one_minus_src_alpha"), add("one", "one_minus_src_alpha")]),
    ("premultiplied", [add("one", "one_minus_src_alpha"); 2]),
    ("additive", [add("one", "one"); 2]),
    ("multiply", [add("dst_color", "zero"), add("zero", "one")]),
];

impl RenderState {
    pub(crate) fn new(written: &syntax::State) -> Self {
        let offset = &written.polygon_offset;
        Self {
            blend: written.blend.as_ref().map_or(BLEND_MODES[0].1, blend),
            depth_test: written.depth_test.map_or("less", |word| word.0),
            depth_write: written.depth_write.unwrap_or(true),
            cull: written.cull.map_or("none", |word| word.0),
            front_face: written.front_face.map_or("ccw", |word| word.0),
            stencil: (written.stencil.span != Span::default()).then(|| stencil(&written.stencil)),
            polygon_offset: [offset.factor, offset.units].map(|value| value.unwrap_or(0.0) as f32),
            color_mask: written.color_mask.map_or([true; 4], |mask| mask.0),
            srgb_write: written.srgb_write.unwrap_or(true),
        }
    }
}

fn blend(written: &syntax::Blend) -> [BlendPart; 2] {
    match written {
        syntax::Blend::Preset(word) => {
            BLEND_MODES
                .iter()
                .find(|(name, _)| *name == word.0)
                .expect("each blend mode is listed")
                .1
        }
        syntax::Blend::Custom(both) => [&both.color, &both.alpha].map(|own| BlendPart {
            source: own.source.or(both.source).map_or("one", |word| word.0),
            destination: own.destination.or(both.destination).map_or("zero", |word| word.0),
            equation: own.equation.or(both.equation).map_or("add", |word| word.0),
        }),
    }
}

fn stencil(both: &syntax::Stencil) -> Stencil {
    let [front, back] = [&Default::default(), &both.back].map(|own| StencilFace {
        compare: own.compare.or(both.compare).map_or("always", |word| word.0),
        fail: own.fail.or(both.fail).map_or("keep", |word| word.0),
        depth_fail: own.depth_fail.or(both.depth_fail).map_or("keep", |word| word.0),
        pass: own.pass.or(both.pass).map_or("keep", |word| word.0),
    });
    let [read_mask, write_mask] =
        [both.read_mask, both.write_mask].map(|mask| mask.unwrap_or(u8::MAX));
    Stencil { front, back, reference: both.reference.unwrap_or(0), read_mask, write_mask }
}
