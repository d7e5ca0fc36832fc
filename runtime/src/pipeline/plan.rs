//! Batches in the order of drawing and a buffer with their instances in, draw calls out.

use std::ops::Range;
use std::rc::Rc;

use super::job::Job;
use crate::Result;
use crate::gpu::buffer::Buffer;
use crate::gpu::context::Context;
use crate::gpu::draw::{Call, Prepared};
use crate::gpu::draw_list::{DrawList, Listed};
use crate::gpu::vertex_array::InstanceSource;
use crate::scene::group::Group;

/// Renderers of one group that follow each other in the order of drawing.
#[derive(Debug)]
pub(super) struct Batch {
    pub(super) group: u32,
    pub(super) shelf: u32,
    pub(super) mirrored: bool,
    /// The band of depth of the nearest.
    pub(super) band: i32,
    /// Their places in the buffer.
    pub(super) instances: Range<u32>,
}

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) batches: Vec<Batch>,
    pub(super) buffer: Buffer,
    pub(super) list: DrawList,
    lane: u8,
}

impl Plan {
    pub(super) fn new(context: &Rc<Context>, lane: u8) -> Result<Self> {
        let (buffer, list) = (Buffer::new(context, &[])?, DrawList::new(context)?);
        Ok(Self { batches: Vec::new(), buffer, list, lane })
    }

    /// Orders the batches from this one on roughly from front to back, and gives their places.
    pub(super) fn sort_from(&mut self, start: usize) -> Range<usize> {
        self.batches[start..]
            .sort_unstable_by_key(|batch| (batch.mirrored, batch.band, batch.group));
        start..self.batches.len()
    }

    /// Lists the neighbours that differ only in their meshes and instances, so that they are drawn
    /// together. `group` leaves out what is no longer there.
    pub(super) fn list<'a>(&mut self, group: impl Fn(u32) -> Option<&'a Group>) -> Result {
        let batches = &self.batches;
        let alike = |a: Option<&Batch>, b: &Batch| {
            a.is_some_and(|a| (a.shelf, a.mirrored) == (b.shelf, b.mirrored))
        };
        self.list.fill(batches.iter().enumerate().filter_map(|(number, batch)| {
            let follows = alike(batches.get(number.wrapping_sub(1)), batch);
            let mesh =
                (follows || alike(batches.get(number + 1), batch)).then(|| group(batch.group));
            Some(Listed {
                number,
                follows,
                mesh: &mesh??.look.mesh,
                instances: batch.instances.clone(),
            })
        }))
    }

    /// Draws some batches of the material that is prepared.
    #[inline]
    pub(super) fn draw(
        &self,
        job: &Job<'_>,
        prepared: &mut Prepared<'_>,
        batches: Range<usize>,
    ) -> Result {
        // A shader that reads `gl_InstanceID` would see that it has been batched.
        let together = job.batching && !prepared.linked.reads_instance_id;
        let mut number = batches.start;
        while let Some(batch) = self.batches[..batches.end].get(number) {
            prepared.set_mirrored(batch.mirrored);
            let look = &job.visible.scene.groups[batch.group].look;
            let source =
                InstanceSource { buffer: &self.buffer, layout: look.layout, lane: self.lane };
            let listed = if together { self.list.draw(number, prepared, source)? } else { 0 };
            number += listed.max(1);
            let (mut first, end) = (batch.instances.start as usize, batch.instances.end as usize);
            while listed == 0 && first < end {
                let instance_range = first..if together { end } else { first + 1 };
                first = instance_range.end;
                prepared.draw(Call {
                    mesh: Some(&look.mesh),
                    range: None,
                    primitive: None,
                    instances: Some(source),
                    instance_range,
                })?;
            }
        }
        Ok(())
    }
}
