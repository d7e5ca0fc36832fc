//! A shader's outputs and state, and a target, in; what of them applies there, or why not, out.

use super::context::Gl;
use super::format::Class;
use super::target::Framebuffer;
use crate::bindings::{Output, Scalar, ShaderInfo, Stage};
use crate::error::{ensure, fail};
use crate::{Blend, BlendPart, Factor, RenderState, Result};

/// The outputs that one variant has, of those that its shader has in any.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outputs {
    info: &'static ShaderInfo,
    /// A bit for each of [`ShaderInfo::outputs`] that it lacks.
    pub(super) lacking: u64,
}

impl Outputs {
    /// The generator prints each output that a variant writes on a line, with its location.
    pub(super) fn of(info: &'static ShaderInfo, stages: &[(Stage, &str)]) -> Self {
        let fragment = stages.iter().filter(|(stage, _)| *stage == Stage::Fragment);
        let lines =
            fragment.flat_map(|(_, text)| text.lines()).filter(|line| line.contains("out "));
        let mut lacking = 0;
        for (index, output) in info.outputs.iter().enumerate().take(64) {
            let (name, element) = output.name.split_once('[').unwrap_or((output.name, "0]"));
            let first =
                output.location.wrapping_sub(element.trim_end_matches(']').parse().unwrap_or(0));
            // The printed name can differ, so it only decides between rivals for a location.
            let alone =
                info.outputs.iter().filter(|other| other.location == output.location).count() == 1;
            let location = format!("location = {first}");
            let declares = |line: &str| {
                line.starts_with("out ")
                    || (line.contains(" out ")
                        && line.contains(&location)
                        && (alone || line.contains(name)))
            };
            lacking |= u64::from(!lines.clone().any(declares)) << index;
        }
        Self { info, lacking }
    }

    fn iter(self) -> impl Iterator<Item = &'static Output> {
        let all = self.info.outputs.iter().zip(0..64);
        all.filter(move |(_, index)| self.lacking >> index & 1 == 0).map(|(output, _)| output)
    }
}

/// Checks a shader's outputs against a target, and gives the channels that they fill.
#[cold]
pub(super) fn fit_outputs(outputs: Outputs, framebuffer: &Framebuffer) -> Result<[bool; 4]> {
    if outputs.iter().next().is_none() {
        return Ok([false; 4]);
    }
    let (shader, mut alpha) = (outputs.info.name, false);
    for (index, format) in (0..).zip(&framebuffer.formats) {
        let Some(output) = outputs.iter().find(|output| output.location == index) else {
            fail!(
                Mismatch,
                "the shader `{shader}` has no output for the target's attachment {index}"
            );
        };
        let class = match output.ty.scalar {
            Scalar::Int => Class::Int,
            Scalar::Uint => Class::Uint,
            _ => Class::Float,
        };
        let (name, components) = (output.name, usize::from(output.ty.rows));
        ensure!(
            class == format.class && components >= format.channels().min(3),
            Mismatch,
            "the output `{name}` of `{shader}` is {components} x {class:?}, and cannot go to {}",
            format.name
        );
        alpha |= components == 4;
    }
    // The alpha of a `vec3` is undefined, so leave the target's as it is.
    Ok([true, true, true, alpha])
}

/// The alpha of an output with fewer than four components is undefined.
fn check_blend(outputs: Outputs, state: &RenderState, framebuffer: &Framebuffer) -> Result {
    let BlendPart { source, destination, .. } = state.blend.color;
    let reads_alpha = [source, destination].iter().any(|factor| {
        matches!(factor, Factor::SrcAlpha | Factor::OneMinusSrcAlpha | Factor::SrcAlphaSaturate)
    });
    let mut blended = outputs.iter().filter(|output| {
        (output.location as usize) < framebuffer.formats.len() && output.ty.scalar == Scalar::Float
    });
    match blended.find(|output| reads_alpha && output.ty.rows < 4) {
        Some(output) => fail!(
            Mismatch,
            "the blend reads alpha, and the output `{}` of `{}` has none; make it a `vec4`",
            output.name,
            outputs.info.name
        ),
        None => Ok(()),
    }
}

/// A program's state, as far as it applies to a target of which it fills these channels.
pub(super) fn fit_state(
    gl: Gl<'_>,
    outputs: Outputs,
    mut state: RenderState,
    framebuffer: &Framebuffer,
    channels: [bool; 4],
) -> Result<RenderState> {
    check_blend(outputs, &state, framebuffer)?;
    state.color_mask =
        std::array::from_fn(|channel| state.color_mask[channel] && channels[channel]);
    state.srgb_write &= framebuffer.may_encode();
    let mut formats = framebuffer.formats.iter();
    ensure!(
        state.srgb_write
            || gl.caps().srgb_control
            || !formats.clone().any(|format| format.is_srgb()),
        Unsupported,
        "on ES, `srgb_write = false` needs GL_EXT_sRGB_write_control"
    );
    ensure!(
        state.blend == Blend::NONE
            || gl.caps().float_blending
            || !formats.any(|format| format.is_float32()),
        Unsupported,
        "on ES, blending to 32-bit floats needs GL_EXT_float_blend"
    );
    Ok(state)
}
