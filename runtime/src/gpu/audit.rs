//! Refuses a program that has a block, buffer, counter or image which none of its slots fills.
//!
//! It would reach whatever was bound last. Only a hand-written `Shader` can be like that.

use glow::HasContext;

use super::context::Gl;
use crate::Result;
use crate::bindings::{Slot, SlotKind};
use crate::error::ensure;

/// The types of all images, from `image1D` to `uimage2DMSArray`.
const IMAGES: std::ops::RangeInclusive<u32> =
    glow::IMAGE_1D..=glow::UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;

pub(super) fn audit(gl: Gl<'_>, program: glow::Program, shader: &str, slots: &[Slot]) -> Result {
    let expect = |what: std::fmt::Arguments<'_>, fills: &dyn Fn(&Slot) -> bool| {
        ensure!(slots.iter().any(fills), Mismatch, "`{shader}` has no slot for its {what}");
        Ok(())
    };
    for name in blocks(gl, program) {
        let fills = |slot: &Slot| matches!(slot.kind, SlotKind::Block { .. }) && slot.name == name;
        expect(format_args!("block `{name}`"), &fills)?;
    }
    for at in bindings(gl, program, glow::SHADER_STORAGE_BLOCK) {
        let fills =
            |slot: &Slot| matches!(slot.kind, SlotKind::Buffer { binding, .. } if binding == at);
        expect(format_args!("buffer at binding {at}"), &fills)?;
    }
    for at in bindings(gl, program, glow::ATOMIC_COUNTER_BUFFER) {
        let fills =
            |slot: &Slot| matches!(slot.kind, SlotKind::Counters { binding, .. } if binding == at);
        expect(format_args!("atomic counters at binding {at}"), &fills)?;
    }
    for at in image_units(gl, program) {
        let fills = |slot: &Slot| matches!(slot.kind, SlotKind::Image { unit, .. } if unit == at);
        expect(format_args!("image at binding {at}"), &fills)?;
    }
    Ok(())
}

fn blocks(gl: Gl<'_>, program: glow::Program) -> Vec<String> {
    // SAFETY: the program is linked, and the indices are below its count of blocks.
    unsafe {
        let count = gl.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS) as u32;
        (0..count).map(|index| gl.get_active_uniform_block_name(program, index)).collect()
    }
}

/// Those of the program's active buffers of one kind.
fn bindings(gl: Gl<'_>, program: glow::Program, interface: u32) -> Vec<u32> {
    let queries = gl.context.extras.program_queries.filter(|_| gl.caps().has(430, 310));
    let Some(queries) = queries else { return Vec::new() };
    let (program, mut count) = (program.0.get(), 0);
    // SAFETY: the context has the function, which writes one value.
    unsafe { (queries.interface)(program, interface, glow::ACTIVE_RESOURCES, &mut count) };
    let binding = |index| {
        let (property, no_length, mut binding) = (&glow::BUFFER_BINDING, std::ptr::null_mut(), 0);
        // SAFETY: likewise, and it is told of one property and of room for one value.
        unsafe {
            (queries.resource)(program, interface, index, 1, property, 1, no_length, &mut binding)
        };
        binding as u32
    };
    (0..count as u32).map(binding).collect()
}

/// That of each active image, or of the first element of an array of them.
fn image_units(gl: Gl<'_>, program: glow::Program) -> Vec<u32> {
    // SAFETY: the program is linked, the indices are below its count of uniforms, and an image's
    // value is one integer.
    unsafe {
        let count = if gl.caps().has(420, 310) { gl.get_active_uniforms(program) } else { 0 };
        let uniforms = (0..count).filter_map(|index| gl.get_active_uniform(program, index));
        let unit = |image: glow::ActiveUniform| {
            let mut unit = [0];
            gl.get_uniform_i32(program, &gl.get_uniform_location(program, &image.name)?, &mut unit);
            Some(unit[0] as u32)
        };
        uniforms.filter(|uniform| IMAGES.contains(&uniform.utype)).filter_map(unit).collect()
    }
}
