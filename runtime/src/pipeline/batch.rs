//! Visible renderers and draw settings in; sorted, merged and uploaded, instanced draws out.

use std::ops::Range;
use std::rc::Rc;

use super::gather::Gatherer;
use super::job::Job;
use super::kept::Kept;
use super::visible::FoundGroup;
use crate::gpu::bind::Arguments;
use crate::gpu::buffer::Buffer;
use crate::gpu::context::Context;
use crate::gpu::draw::{Call, Prepared};
use crate::gpu::draw_list::{DrawList, Uploaded};
use crate::gpu::vertex_array::InstanceSource;
use crate::scene::cull::{for_each_one, is_one};
use crate::scene::group::Selection;
use crate::scene::sort::{by_depth, by_state};
use crate::{Result, Sort};

/// From this size on, a changing group of which three quarters are visible is uploaded as it is
/// stored. Picking and ordering its members would cost the CPU more than the rest cost the GPU.
const LEAST_WHOLE: usize = 32;

/// So many calls of `draw_renderers` in a frame have vertex arrays to themselves.
const OWN_LANES: usize = 4;

/// Renderers of one group that follow each other in the order of drawing.
#[derive(Debug)]
struct Batch {
    group: u32,
    shelf: u32,
    mirrored: bool,
    /// Whether they are in the kept buffer, and not in the stream.
    kept: bool,
    /// Their places in that buffer.
    instances: Range<u32>,
}

/// What one call of `draw_renderers` has on the GPU. The same call of the next frame gets it back.
#[derive(Debug)]
pub(super) struct Buffers {
    stream: Buffer,
    kept: Kept,
    list: Option<DrawList>,
    first_lane: u8,
}

impl Buffers {
    /// For the call that has `earlier` calls before it in a frame.
    pub(super) fn new(context: &Rc<Context>, earlier: usize) -> Result<Self> {
        Ok(Self {
            stream: Buffer::new(context, &[])?,
            kept: Kept::new(context)?,
            list: DrawList::new(context)?,
            first_lane: 1 + 2 * earlier.min(OWN_LANES) as u8,
        })
    }
}

/// Holds nothing between calls but memory.
#[derive(Debug, Default)]
pub(super) struct Batcher {
    /// A sort key and an index: of a found shelf, or of a group and then of its member.
    keys: Vec<(u128, u32, u32)>,
    batches: Vec<Batch>,
    /// The batches that are whole groups, and have no places yet.
    whole: Vec<usize>,
    gatherer: Gatherer,
    selected: Vec<u64>,
}

impl Batcher {
    /// Draws, and gives the number of renderers.
    pub(super) fn run(&mut self, job: &Job<'_>, buffers: &mut Buffers) -> Result<usize> {
        if job.loose && job.settings.sort == Sort::State {
            buffers.kept.update(job, &mut self.gatherer)?;
        }
        self.keys.clear();
        self.batches.clear();
        self.gatherer.clear();
        let count = match job.settings.sort {
            Sort::State => self.plan_by_state(job, &buffers.kept),
            Sort::BackToFront => self.plan_one_by_one(job, -1.0),
            Sort::FrontToBack => self.plan_one_by_one(job, 1.0),
            Sort::Added => self.plan_one_by_one(job, 0.0),
        };
        self.gatherer.upload(&buffers.stream, job.visible.scene())?;
        let drawn = self.draw(job, buffers);
        // Its runs keep pools' stores alive.
        buffers.list.iter_mut().for_each(DrawList::clear);
        drawn.map(|()| count)
    }

    fn plan_by_state(&mut self, job: &Job<'_>, kept: &Kept) -> usize {
        let scene = job.visible.scene();
        for (index, shelf) in (0..).zip(job.visible.shelves()) {
            let Some(shading) = job.shading(shelf.index) else { continue };
            let (material, program) = (&scene.shelves[shelf.index].material, &shading.program);
            let program = (program.family.rank, program.variant);
            self.keys.push((by_state(material.queue.get().0, program, material.serial), index, 0));
        }
        self.keys.sort_unstable_by_key(|key| key.0);

        let mut total = 0;
        for key in 0..self.keys.len() {
            let shelf = job.visible.shelf(self.keys[key].1 as usize);
            for found in shelf.groups {
                total += self.plan_group(job, kept, shelf.index, found);
            }
        }
        for index in self.whole.drain(..) {
            let batch = &mut self.batches[index];
            batch.instances = self.gatherer.whole(batch.group, &scene.groups[batch.group]);
        }
        total
    }

    /// Makes the batches of a group's visible members, and gives their number.
    #[inline]
    fn plan_group(&mut self, job: &Job<'_>, kept: &Kept, shelf: u32, found: &FoundGroup) -> usize {
        let group = &job.visible.scene().groups[found.group];
        let (bits, count) = job.wanted(found, group, &mut self.selected);
        let batch = |kept, mirrored, instances| Batch {
            group: found.group,
            shelf,
            mirrored,
            kept,
            instances,
        };
        let is_whole = || {
            let members = group.members.len();
            let all = Selection { layers: job.layers(), mirrored: None };
            members >= LEAST_WHOLE
                && 4 * count >= 3 * members
                && group.is_all(all)
                && !group.placed().any_mirrored
        };
        let (kept, [plain, mirrored]) = match kept.instances(found) {
            _ if count == 0 => return 0,
            Some(instances) if job.loose => (true, instances.clone()),
            _ if job.loose && is_whole() => {
                self.whole.push(self.batches.len());
                self.batches.push(batch(false, false, 0..0));
                return count;
            }
            _ => (false, self.gatherer.by_depth(job, group, bits)),
        };
        if !plain.is_empty() {
            self.batches.push(batch(kept, false, plain));
        }
        if !mirrored.is_empty() {
            self.batches.push(batch(kept, true, mirrored));
        }
        count
    }

    /// Sorts single renderers by their depth times `sign`, and joins neighbours of one group.
    fn plan_one_by_one(&mut self, job: &Job<'_>, sign: f32) -> usize {
        let scene = job.visible.scene();
        for shelf in job.visible.shelves().filter(|shelf| job.shading(shelf.index).is_some()) {
            let queue = scene.shelves[shelf.index].material.queue.get().0;
            for found in shelf.groups {
                let group = &scene.groups[found.group];
                let placed = group.placed();
                for_each_one(job.wanted(found, group, &mut self.selected).0, |member| {
                    let depth = job.view.frustum.depth_of(placed.spheres.get(member)) * sign;
                    let key = by_depth(queue, depth, group.members[member].key.serial);
                    // The lowest bit tells mirrored members apart, so that no run has both.
                    let run = found.group << 1 | u32::from(is_one(&placed.mirrored, member));
                    self.keys.push((key, run, member as u32));
                });
            }
        }
        self.keys.sort_unstable_by_key(|key| key.0);

        for run in self.keys.chunk_by(|a, b| a.1 == b.1) {
            let (index, mirrored) = (run[0].1 >> 1, run[0].1 & 1 == 1);
            let group = &scene.groups[index];
            let instances = self.gatherer.pick(group, run.iter().map(|key| key.2));
            let shelf = group.shelf;
            self.batches.push(Batch { group: index, shelf, mirrored, kept: false, instances });
        }
        self.keys.len()
    }

    /// Puts neighbours that differ only in their meshes and instances on the list.
    fn list<'a>(&self, job: &Job<'_>, list: &'a mut DrawList) -> Result<Uploaded<'a>> {
        let state = |batch: &Batch| (batch.shelf, batch.mirrored, batch.kept);
        let (groups, mut number) = (&job.visible.scene().groups, 0);
        for alike in self.batches.chunk_by(|a, b| state(a) == state(b)) {
            for (index, batch) in alike.iter().enumerate().filter(|_| alike.len() > 1) {
                let mesh = &groups[batch.group].look.mesh;
                list.push((number + index, index > 0), mesh, batch.instances.clone());
            }
            number += alike.len();
        }
        list.upload()
    }

    fn draw(&self, job: &Job<'_>, buffers: &mut Buffers) -> Result {
        let Buffers { stream, kept, list, first_lane } = buffers;
        let list = list.as_mut().filter(|_| job.batching);
        let mut list = list.map(|list| self.list(job, list)).transpose()?;
        let mut number = 0;
        while let Some(&Batch { shelf, .. }) = self.batches.get(number) {
            let Some(shading) = job.shading(shelf) else { break };
            let arguments = Arguments { record: &shading.record, globals: job.globals };
            let prepared = Prepared::new(job.target, &shading.program, arguments)?;
            // A shader that reads `gl_InstanceID` would see that it has been batched.
            let together = job.batching && !prepared.linked.reads_instance_id;
            let mut mirrored = false;
            while let Some(batch) = self.batches.get(number).filter(|batch| batch.shelf == shelf) {
                if std::mem::replace(&mut mirrored, batch.mirrored) != batch.mirrored {
                    prepared.mirror();
                }
                let look = &job.visible.scene().groups[batch.group].look;
                let instances = InstanceSource {
                    buffer: if batch.kept { &kept.buffer } else { stream },
                    layout: look.layout,
                    lane: *first_lane + u8::from(batch.kept),
                };
                let listed =
                    list.as_mut().map_or(Ok(0), |it| it.draw(number, &prepared, instances))?;
                number += listed.max(1);
                let (mut first, end) =
                    (batch.instances.start as usize, batch.instances.end as usize);
                while listed == 0 && first < end {
                    let instance_range = first..if together { end } else { first + 1 };
                    first = instance_range.end;
                    prepared.draw(Call {
                        mesh: Some(&look.mesh),
                        range: None,
                        primitive: None,
                        instances: Some(instances),
                        instance_range,
                    })?;
                }
            }
        }
        Ok(())
    }
}
