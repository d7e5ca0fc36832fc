//! Dispatching compute shaders.

use glow::HasContext;

use super::bind::Arguments;
use super::context::Context;
use super::draw::record;
use super::program::RawProgram;
use crate::bindings::ComputeShader;
use crate::error::ensure;
use crate::{Gpu, Program, Result};

impl Gpu {
    /// Runs so many work groups of a compute shader. All later calls see what it wrote.
    pub fn dispatch<S: ComputeShader>(
        &self,
        program: &Program<S>,
        groups: [u32; 3],
        uniforms: &S::Uniforms<'_>,
    ) -> Result {
        record(self.context(), S::INFO, uniforms, |record| {
            dispatch(self.context(), &program.raw, groups, Arguments::without_globals(record))
        })
    }
}

impl<S: ComputeShader> Program<S> {
    /// The fewest work groups that have so many invocations in each direction.
    pub fn groups_for(&self, invocations: [u32; 3]) -> [u32; 3] {
        std::array::from_fn(|axis| invocations[axis].div_ceil(S::WORKGROUP[axis]))
    }
}

pub(crate) fn dispatch(
    context: &Context,
    program: &RawProgram,
    groups: [u32; 3],
    arguments: Arguments<'_>,
) -> Result {
    context.check_owns(&program.family.context, "the program")?;
    context.caps.require(430, 310, "compute shaders")?;
    let most = context.caps.limits.work_groups;
    ensure!(
        groups.iter().zip(&most).all(|(count, most)| count <= most),
        Limit,
        "{groups:?} work groups are past the driver's {most:?}"
    );
    let mut linked = program.linked()?;
    let gl = context.enter()?;
    arguments.apply(gl, &program.family, &mut linked, &[])?;
    // SAFETY: the context has compute shaders, and every slot of the program is filled.
    unsafe {
        gl.dispatch_compute(groups[0], groups[1], groups[2]);
        gl.memory_barrier(glow::ALL_BARRIER_BITS);
    }
    Ok(())
}
