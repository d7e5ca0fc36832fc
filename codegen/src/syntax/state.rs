//! A shader's `state` table as written.

use defshader_glsl::Span;
use toml::de::DeValue;

use super::Winding;
use super::read::{Item, Overlay, Read, Reader, Shape, is_empty};
use super::table::{key, one_of, table, words};
use crate::diagnostic::Code;

table! {
    State (apart) {

        /// "none" (the default), "alpha", "premultiplied", "additive", "multiply", or a table of
        /// factors and an equation.
        blend: Option<Blend>,
        /// The depth comparison: "less" by default. "none" turns the test and depth writes off.
        depth_test: Option<DepthTest>,
        /// Whether depth is written. True by default.
        depth_write: Option<bool>,
        /// The faces that are not drawn: "none" (the default), "back" or "front".
        cull: Option<Cull>,
        /// The winding of front faces: "ccw" (the default) or "cw".
        front_face: Option<Winding>,
        /// The stencil test, which is off by default.
        stencil: Stencil,
        /// What is added to the depth of polygons.
        polygon_offset: PolygonOffset,
        /// Whether red, green, blue and alpha are written: four booleans, or letters such as "rgb".
        color_mask: Option<ColorMask>,
        /// Whether colours are encoded when written to an sRGB target. True by default.
        srgb_write: Option<bool>,
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Blend {
    Preset(BlendPreset),
    Custom(BlendTable),
}

impl Read for Blend {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        match item.get_ref() {
            DeValue::Table(_) => Read::read(item, reader).map(Self::Custom),
            _ => Read::read(item, reader).map(Self::Preset),
        }
    }

    fn shape() -> Shape {
        Shape::AnyOf(vec![BlendPreset::shape(), BlendTable::shape()])
    }
}

table! {
    BlendTable {
        /// The factor for the shader's output. "one" by default.
        source: Option<Factor>,
        /// The factor for what the target holds. "zero" by default.
        destination: Option<Factor>,
        /// How the two are combined. "add" by default.
        equation: Option<Equation>,
        /// Factors and equation for red, green and blue alone.
        color: BlendPart,
        /// Factors and equation for alpha alone.
        alpha: BlendPart,
    }
}

table! {
    BlendPart {
        /// The factor for the shader's output.
        source: Option<Factor>,
        /// The factor for what the target holds.
        destination: Option<Factor>,
        /// How the two are combined.
        equation: Option<Equation>,
    }
}

table! {
    Stencil {
        /// How the reference is compared with the stored value. "always" by default.
        compare: Option<Compare>,
        /// What happens where the stencil test fails. "keep" by default.
        fail: Option<StencilOp>,
        /// What happens where the depth test fails. "keep" by default.
        depth_fail: Option<StencilOp>,
        /// What happens where both pass. "keep" by default.
        pass: Option<StencilOp>,
        /// What differs for back faces.
        back: StencilFace,
        /// The value to compare with and to write. 0 by default.
        reference: Option<u8>,
        /// The bits that are compared. 255 by default.
        read_mask: Option<u8>,
        /// The bits that are written. 255 by default.
        write_mask: Option<u8>,
    }
}

table! {
    StencilFace {
        /// How the reference is compared with the stored value.
        compare: Option<Compare>,
        /// What happens where the stencil test fails.
        fail: Option<StencilOp>,
        /// What happens where the depth test fails.
        depth_fail: Option<StencilOp>,
        /// What happens where both pass.
        pass: Option<StencilOp>,
    }
}

table! {
    PolygonOffset {
        /// Multiplies the polygon's depth slope.
        factor: Option<f64>,
        /// Multiplies the smallest step in depth.
        units: Option<f64>,
    }
}

words! {
    BlendPreset "blend mode": "none" | "alpha" | "premultiplied" | "additive" | "multiply";
    Factor "blend factor": "zero" | "one" | "src_color" | "one_minus_src_color" | "src_alpha"
        | "one_minus_src_alpha" | "dst_color" | "one_minus_dst_color" | "dst_alpha"
        | "one_minus_dst_alpha" | "src_alpha_saturate";
    Equation "blend equation": "add" | "subtract" | "reverse_subtract" | "min" | "max";
    DepthTest "depth test": "none" | "never" | "less" | "equal" | "less_equal" | "greater"
        | "not_equal" | "greater_equal" | "always";
    Compare "comparison": "never" | "less" | "equal" | "less_equal" | "greater" | "not_equal"
        | "greater_equal" | "always";
    Cull "face": "none" | "back" | "front";
    StencilOp "stencil operation": "keep" | "zero" | "replace" | "increment" | "increment_wrap"
        | "decrement" | "decrement_wrap" | "invert";
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ColorMask(pub [bool; 4]);

impl Read for ColorMask {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let mask = match item.get_ref() {
            DeValue::String(letters) if letters.chars().all(|letter| "rgba".contains(letter)) => {
                Some(['r', 'g', 'b', 'a'].map(|channel| letters.contains(channel)))
            }
            DeValue::Array(items) => {
                let flags: Option<Vec<bool>> =
                    items.iter().map(|i| i.get_ref().as_bool()).collect();
                flags.and_then(|flags| flags.try_into().ok())
            }
            _ => None,
        };
        if mask.is_none() {
            let message = "a colour mask is four booleans, or letters out of \"rgba\"";
            reader.faults.add(Code::Value, reader.span(item.span()), message);
        }
        mask.map(Self)
    }

    fn shape() -> Shape {
        Shape::AnyOf(vec![Shape::String, Vec::<bool>::shape()])
    }
}
