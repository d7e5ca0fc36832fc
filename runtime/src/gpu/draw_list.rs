//! Instanced draws of pooled meshes in, one call of OpenGL for each run of them out.

use std::ops::Range;
use std::rc::Rc;

use glow::HasContext;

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
}

/// Draws that one call can make.
#[derive(Debug)]
pub(crate) struct Run {
    /// The numbers that they were pushed with.
    pub(crate) draws: Range<usize>,
    first_command: usize,
    store: Rc<RawMesh>,
    primitive: Primitive,
    index_type: Option<u32>,
    /// One more than the last instance that any of them reads.
    reach: u32,
}

impl DrawList {
    /// `None` if the context cannot draw from a list.
    pub(crate) fn new(context: &Rc<Context>) -> Result<Option<Self>> {
        if !context.caps.has(430, 0) || context.extras.multi_draw.is_none() {
            return Ok(None);
        }
        Ok(Some(Self { commands: vec![], runs: vec![], buffer: Buffer::new(context, &[])? }))
    }

    pub(crate) fn clear(&mut self) {
        self.commands.clear();
        self.runs.clear();
    }

    /// Adds a draw of a whole mesh, if that is pooled. If it `follows`, it shares all its state
    /// with the draw whose number is one less.
    #[inline]
    pub(crate) fn push(
        &mut self,
        (number, follows): (usize, bool),
        mesh: &RawMesh,
        instances: Range<u32>,
    ) {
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

    /// Gives the list to the driver, and gives the runs that can now be drawn.
    pub(crate) fn upload(&mut self) -> Result<Uploaded<'_>> {
        // A call of its own costs a lone draw less.
        self.runs.retain(|run| run.draws.len() > 1);
        if !self.runs.is_empty() {
            self.buffer.replace(bytemuck::cast_slice(&self.commands))?;
        }
        Ok(Uploaded { runs: &self.runs, buffer: &self.buffer })
    }
}

/// The runs of a list that are still to be drawn, in order.
pub(crate) struct Uploaded<'a> {
    runs: &'a [Run],
    buffer: &'a Buffer,
}

impl Uploaded<'_> {
    /// Makes the draw with this number and the rest of its run, if it starts one. Gives how many
    /// draws that was.
    #[inline]
    pub(crate) fn draw(
        &mut self,
        number: usize,
        prepared: &Prepared<'_>,
        instances: InstanceSource<'_>,
    ) -> Result<usize> {
        let Some(run) = self.runs.first().filter(|run| run.draws.start == number) else {
            return Ok(0);
        };
        self.runs = &self.runs[1..];
        let (gl, linked) = (prepared.gl, &prepared.linked);
        let Some(multi_draw) = gl.context.extras.multi_draw else { return Ok(0) };
        // Between draws that write, there must be barriers.
        if linked.reads_instance_id || linked.reads_vertex_id || linked.writes {
            return Ok(0);
        }
        gl.context.check_owns(&self.buffer.object.context, "the draw list")?;
        let (reach, len) = (run.reach as usize, instances.len());
        ensure!(reach <= len, OutOfRange, "{reach} of {len} instances cannot be drawn");
        let mode = prepared.mode(run.primitive)?;
        run.store.bind(gl, prepared.family, &run.store.contents(), Some(instances), 0)?;
        gl.cache().draw_calls += 1;
        let start = std::ptr::without_provenance(run.first_command * size_of::<Command>());
        let (count, stride) = (run.draws.len() as i32, size_of::<Command>() as i32);
        // SAFETY: the list's buffer is bound and holds the run, so `start` is no pointer. Each
        // command is a whole mesh whose indices were checked, in a store that never changes.
        unsafe {
            gl.bind_buffer(glow::DRAW_INDIRECT_BUFFER, self.buffer.name());
            match run.index_type {
                Some(ty) => (multi_draw.elements)(mode, ty, start, count, stride),
                None => (multi_draw.arrays)(mode, start, count, stride),
            }
        }
        Ok(run.draws.len())
    }
}
