//! Members of groups in; batches, and their instances one after another in a buffer, out.

use super::job::Job;
use super::plan::{Batch, Plan};
use crate::scene::group::Group;
use crate::scene::placement::PlacedGroup;
use crate::scene::sort::Bands;
use crate::{Result, Scene};

/// Holds nothing between uploads but memory.
#[derive(Debug, Default)]
pub(super) struct Gatherer {
    /// The start of the buffer: instances that were picked out of their groups.
    picked: Vec<u8>,
    /// The batches that are whole groups, which go after those.
    whole: Vec<usize>,
    bands: Bands,
    order: Vec<u32>,
    selected: Vec<u64>,
    one_side: Vec<u64>,
}

/// The place of a group's first instance after `len` bytes. Buffers are at most 1 GiB.
#[inline]
fn next_instance(len: usize, group: &Group) -> u32 {
    (len as u32).div_ceil(group.look.layout.stride as u32)
}

impl Gatherer {
    pub(super) fn clear(&mut self) {
        self.picked.clear();
    }

    /// A batch of all of a group, as it is stored. It gets its places in `upload`.
    pub(super) fn whole(index: u32, group: &Group) -> Batch {
        Batch { group: index, shelf: group.shelf, mirrored: false, band: i32::MAX, instances: 0..0 }
    }

    /// A batch of these members, in this order.
    #[inline]
    pub(super) fn pick(
        &mut self,
        index: u32,
        group: &Group,
        members: impl Iterator<Item = u32>,
    ) -> Batch {
        self.order.clear();
        self.order.extend(members);
        self.pick_ordered(index, group)
    }

    #[inline(always)]
    fn pick_ordered(&mut self, index: u32, group: &Group) -> Batch {
        let first = next_instance(self.picked.len(), group);
        self.picked.resize(first as usize * group.look.layout.stride, 0);
        group.gather(&self.order, &mut self.picked);
        Batch { instances: first..first + self.order.len() as u32, ..Self::whole(index, group) }
    }

    /// Adds batches of those of the members in `bits` that are in the job's layers, each roughly
    /// from front to back: one of those that are mirrored, and one of the others.
    #[inline]
    pub(super) fn by_depth(
        &mut self,
        job: &Job<'_>,
        placed: &PlacedGroup,
        bits: &[u64],
        batches: &mut Vec<Batch>,
    ) {
        let (group, placement) = (&job.visible.scene.groups[placed.index], job.visible.placement);
        let (spheres, depth) = (placement.spheres(placed), job.view.frustum.depth);
        for mirrored in [false, true].into_iter().take(1 + usize::from(placed.any_mirrored)) {
            let mut bits = group.select(bits, job.layers(), &mut self.selected);
            if placed.any_mirrored {
                let both = bits.iter().zip(placement.mirrored(placed));
                self.one_side.clear();
                self.one_side
                    .extend(both.map(|(bits, all)| bits & if mirrored { *all } else { !all }));
                bits = &self.one_side;
            }
            if let Some(band) = self.bands.sort(bits, spheres, depth, &mut self.order) {
                batches.push(Batch { band, mirrored, ..self.pick_ordered(placed.index, group) });
            }
        }
    }

    pub(super) fn upload(&mut self, plan: &mut Plan, scene: &Scene) -> Result {
        let mut len = self.picked.len();
        self.whole.clear();
        for (number, batch) in plan.batches.iter_mut().enumerate() {
            if batch.instances.is_empty() {
                let group = &scene.groups[batch.group];
                let first = next_instance(len, group);
                batch.instances = first..first + group.members.len() as u32;
                len = batch.instances.end as usize * group.look.layout.stride;
                self.whole.push(number);
            }
        }
        if len > 0 {
            plan.buffer.renew(len)?;
            plan.buffer.update(0, &self.picked)?;
        }
        self.whole.iter().map(|&number| &plan.batches[number]).try_for_each(|batch| {
            let group = &scene.groups[batch.group];
            let start = batch.instances.start as usize * group.look.layout.stride;
            plan.buffer.update(start, &group.instances)
        })
    }
}
