//! Members of groups in, their instances one after another in a buffer out.

use std::ops::Range;

use super::job::Job;
use crate::gpu::buffer::Buffer;
use crate::scene::group::{Group, Selection};
use crate::scene::sort::Bands;
use crate::{Result, Scene};

/// Holds nothing between uploads but memory.
#[derive(Debug, Default)]
pub(super) struct Gatherer {
    /// The start of the buffer: instances that were picked out of their groups.
    picked: Vec<u8>,
    /// The groups that follow as they are stored, each with the byte that it starts at.
    whole: Vec<(u32, usize)>,
    /// Where the last of those ends.
    end: usize,
    bands: Bands,
    order: Vec<u32>,
    selected: Vec<u64>,
}

/// The place of the first instance after `len` bytes. Buffers are at most 1 GiB.
#[inline]
fn next_instance(len: usize, group: &Group) -> u32 {
    (len as u32).div_ceil(group.look.layout.stride as u32)
}

impl Gatherer {
    pub(super) fn clear(&mut self) {
        self.picked.clear();
        self.whole.clear();
        self.end = 0;
    }

    /// Adds these members in this order, and gives their places.
    #[inline]
    pub(super) fn pick(&mut self, group: &Group, members: impl Iterator<Item = u32>) -> Range<u32> {
        self.order.clear();
        self.order.extend(members);
        self.pick_ordered(group)
    }

    #[inline]
    fn pick_ordered(&mut self, group: &Group) -> Range<u32> {
        let first = next_instance(self.picked.len(), group);
        self.picked.resize(first as usize * group.look.layout.stride, 0);
        group.gather(&self.order, &mut self.picked);
        first..first + self.order.len() as u32
    }

    /// Adds those of the members in `bits` that are in the job's layers, roughly from front to
    /// back. Gives the places of those that are not mirrored, and of those that are.
    #[inline]
    pub(super) fn by_depth(
        &mut self,
        job: &Job<'_>,
        group: &Group,
        bits: &[u64],
    ) -> [Range<u32>; 2] {
        let placed = group.placed();
        let mut side = |mirrored| {
            let selection = Selection { layers: job.layers(), mirrored };
            let bits = group.select(bits, selection, &mut self.selected);
            self.bands.sort(bits, &placed.spheres, job.view.frustum.depth, &mut self.order);
            self.pick_ordered(group)
        };
        if placed.any_mirrored { [side(Some(false)), side(Some(true))] } else { [side(None), 0..0] }
    }

    /// Adds all of a group without copying it, and gives its places. Nothing is picked after this.
    pub(super) fn whole(&mut self, index: u32, group: &Group) -> Range<u32> {
        let first = next_instance(self.end.max(self.picked.len()), group);
        let start = first as usize * group.look.layout.stride;
        self.whole.push((index, start));
        self.end = start + group.instances.len();
        first..first + group.members.len() as u32
    }

    pub(super) fn upload(&self, buffer: &Buffer, scene: &Scene) -> Result {
        let len = self.end.max(self.picked.len());
        if len > 0 {
            buffer.renew(len)?;
            buffer.update(0, &self.picked)?;
        }
        let mut whole = self.whole.iter();
        whole.try_for_each(|&(group, start)| buffer.update(start, &scene.groups[group].instances))
    }
}
