//! Instanced draws of pooled meshes in, one call of OpenGL for each run of them out.

use std::ops::Range;
use std::rc::Rc;

use super::buffer::Buffer;
use super::context::Context;
use super::draw::Prepared;
use super::mesh::RawMesh;
use super::vertex_array::InstanceSource;
use crate::error::ensure;
use crate::{Primitive, Result};

/// `DrawElementsIndirectCommand`, or `DrawArraysIndirectCommand` and a spare word.
type Command = [u32; 5];

#[derive(Debug)]
pub(crate) struct DrawList {
    commands: Vec<Command>,
    runs: Vec<Run>,
    buffer: Buffer,
    /// The context's count of those when the list was filled.
    pool_changes: u64,
}

/// An instanced draw of a whole mesh.
pub(crate) struct Listed<'a> {
    /// These must rise.
    pub(crate) number: usize,
    /// Whether it shares all its state with the draw whose number is one less.
    pub(crate) follows: bool,
    pub(crate) mesh: &'a RawMesh,
    pub(crate) instances: Range<u32>,
}

/// Draws that one call can make.
#[derive(Debug)]
struct Run {
    /// Their numbers.
    draws: Range<usize>,
    first_command: usize,
    store: Rc<RawMesh>,
    primitive: Primitive,
    index_type: Option<u32>,
    /// One more than the last instance that any of them reads.
    reach: u32,
}

impl DrawList {
    pub(crate) fn new(context: &Rc<Context>) -> Result<Self> {
        let buffer = Buffer::new(context, &[])?;
        Ok(Self { commands: Vec::new(), runs: Vec::new(), buffer, pool_changes: 0 })
    }

    /// Whether a mesh may have changed since the list was filled. It then draws the old one.
    #[inline]
    pub(crate) fn is_stale(&self) -> bool {
        self.pool_changes != self.buffer.object.context.pool_changes.get()
    }

    /// Lets go of shared buffers that only this list may be keeping alive.
    pub(crate) fn release_if_stale(&mut self) {
        if self.is_stale() {
            self.runs.clear();
        }
    }

    /// Replaces the contents by those of `draws` that can share a call in this context.
    #[inline]
    pub(crate) fn fill<'a>(&mut self, draws: impl Iterator<Item = Listed<'a>>) -> Result {
        let context = &self.buffer.object.context;
        self.pool_changes = context.pool_changes.get();
        self.commands.clear();
        self.runs.clear();
        if context.caps.has(430, 0) && context.extras.multi_draw.is_some() {
            draws.for_each(|draw| self.push(draw));
        }
        // A call of its own costs a lone draw less.
        self.runs.retain(|run| run.draws.len() > 1);
        if self.runs.is_empty() {
            return Ok(());
        }
        self.buffer.replace(bytemuck::cast_slice(&self.commands)).inspect_err(|_| self.runs.clear())
    }

    #[inline(always)]
    fn push(&mut self, Listed { number, follows, mesh, instances }: Listed<'_>) {
        if !Rc::ptr_eq(&mesh.context, &self.buffer.object.context) {
            return;
        }
        let mut contents = mesh.contents_for_draw();
        let (count, primitive) = (contents.len() as u32, contents.primitive);
        let indices = contents.indices.as_ref().map(|indices| (indices.ty, indices.size));
        let Some(pooled) = contents.pooled(&mesh.context) else { return };
        let (first_vertex, index_type) = (pooled.first_vertex as u32, indices.map(|them| them.0));
        match self.runs.last_mut() {
            Some(run)
                if follows
                    && run.draws.end == number
                    && Rc::ptr_eq(&run.store, &pooled.store)
                    && (run.primitive, run.index_type) == (primitive, index_type) =>
            {
                (run.draws.end, run.reach) = (number + 1, run.reach.max(instances.end));
            }
            _ => self.runs.push(Run {
                draws: number..number + 1,
                first_command: self.commands.len(),
                store: pooled.store.clone(),
                primitive,
                index_type,
                reach: instances.end,
            }),
        }
        self.commands.push(match indices {
            Some((_, size)) => {
                let first_index = pooled.first_index_byte as u32 >> size.trailing_zeros();
                [count, instances.len() as u32, first_index, first_vertex, instances.start]
            }
            None => [count, instances.len() as u32, first_vertex, instances.start, 0],
        });
    }

    /// Makes the draw with this number and the rest of its run, if it starts one. Gives how many
    /// draws that was.
    #[inline]
    pub(crate) fn draw(
        &self,
        number: usize,
        prepared: &Prepared<'_>,
        instances: InstanceSource<'_>,
    ) -> Result<usize> {
        let Ok(run) = self.runs.binary_search_by_key(&number, |run| run.draws.start) else {
            return Ok(0);
        };
        let run = &self.runs[run];
        let (gl, linked) = (prepared.gl, &prepared.linked);
        let Some(multi_draw) = gl.context.extras.multi_draw else { return Ok(0) };
        // Between draws that write, there must be barriers.
        if linked.reads_vertex_id || linked.writes {
            return Ok(0);
        }
        gl.context.check_owns(&self.buffer.object.context, "the draw list")?;
        let (reach, len) = (run.reach as usize, instances.len());
        ensure!(reach <= len, OutOfRange, "{reach} of {len} instances cannot be drawn");
        let mode = prepared.mode(run.primitive)?;
        run.store.bind(gl, prepared.family, &run.store.contents(), Some(instances), 0)?;
        gl.cache().bind_commands(gl, &self.buffer.object);
        gl.cache().draw_calls += 1;
        let start = std::ptr::without_provenance(run.first_command * size_of::<Command>());
        let (count, stride) = (run.draws.len() as i32, size_of::<Command>() as i32);
        // SAFETY: the list's buffer is bound and holds the run, so `start` is no pointer. Each
        // command is a whole mesh whose indices were checked, in a store that never changes.
        unsafe {
            match run.index_type {
                Some(ty) => (multi_draw.elements)(mode, ty, start, count, stride),
                None => (multi_draw.arrays)(mode, start, count, stride),
            }
        }
        Ok(run.draws.len())
    }
}
