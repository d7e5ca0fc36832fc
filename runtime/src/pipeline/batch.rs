//! Visible renderers and draw settings in; sorted, merged and uploaded, instanced draws out.

use std::cell::Ref;
use std::ops::Range;

use super::resident::{Scratch, Wanted};
use super::visible::{FoundGroup, View, Visible};
use crate::gpu::bind::{Arguments, Globals};
use crate::gpu::buffer::Buffer;
use crate::gpu::draw::{Call, Prepared};
use crate::gpu::vertex_array::InstanceSource;
use crate::scene::cull::{count_ones, for_each_one, is_one};
use crate::scene::group::{Group, Selection};
use crate::scene::material::Shading;
use crate::scene::sort::{by_depth, by_state};
use crate::{DrawSettings, Result, Sort, Target};

/// From this size on, a changing group of which three quarters are visible is uploaded as it is
/// stored. Picking and ordering its members would cost the CPU more than the rest cost the GPU.
const LEAST_WHOLE: usize = 32;

/// Renderers of one group that follow each other in the order of drawing.
#[derive(Debug)]
struct Batch {
    group: u32,
    material: u64,
    mirrored: bool,
    /// Which of the group's copies on the GPU holds them, if they are not in the stream.
    resident: Option<u8>,
    /// Their places in that buffer.
    instances: Range<u32>,
}

/// Holds nothing between calls but memory.
#[derive(Debug, Default)]
pub(super) struct Batcher {
    /// A sort key, an index into the found groups, and for a single renderer its index there.
    keys: Vec<(u128, u32, u32)>,
    batches: Vec<Batch>,
    /// The start of the stream: instances that were picked out of their groups.
    gathered: Vec<u8>,
    /// The batches that are whole groups, which go after those.
    whole: Vec<usize>,
    order: Vec<u32>,
    selected: Vec<u64>,
    scratch: Scratch,
}

/// One call of `draw_renderers`.
pub(super) struct Job<'a> {
    pub(super) visible: &'a Visible<'a>,
    pub(super) view: &'a View,
    pub(super) settings: DrawSettings<&'static str>,
    pub(super) target: &'a Target,
    pub(super) globals: &'a Globals,
    pub(super) stream: &'a Buffer,
    pub(super) batching: bool,
    /// Whether a batch may hold culled renderers too: it is drawn by the camera that culled them.
    pub(super) loose: bool,
    pub(super) frame: u64,
}

impl Job<'_> {
    /// How a group looks in this pass, unless the settings leave it out.
    #[inline]
    fn shading<'g>(&self, group: &'g Group) -> Option<Ref<'g, Shading>> {
        let (material, wanted) = (&group.look.material, self.settings.pass);
        let passes = self
            .settings
            .queues
            .contains(&material.queue.get())
            .then(|| material.passes.borrow())?;
        let shading = Ref::filter_map(passes, |passes| {
            let pass = passes.iter().find(|pass| std::ptr::eq(pass.0, wanted) || pass.0 == wanted);
            pass.map(|pass| &pass.1)
        });
        shading.ok()
    }

    /// The members of a found group that the settings let through. They may be put in `memory`.
    #[inline]
    fn wanted<'b>(
        &'b self,
        found: &FoundGroup,
        mirrored: Option<bool>,
        memory: &'b mut Vec<u64>,
    ) -> Wanted<'b> {
        let (view, (group, bits)) = (self.view, self.visible.marks(found));
        let selection = Selection { layers: view.layers & self.settings.layers, mirrored };
        if group.is_all(selection) || (selection.layers, mirrored) == (view.layers, None) {
            return Wanted { view, selection, bits, count: found.count as usize };
        }
        bits.clone_into(memory);
        group.keep(memory, selection);
        Wanted { view, selection, bits: memory, count: count_ones(memory) }
    }
}

impl Batch {
    #[inline]
    fn new(index: u32, group: &Group, mirrored: bool, instances: Range<u32>) -> Self {
        Self {
            group: index,
            material: group.look.material.serial,
            mirrored,
            resident: None,
            instances,
        }
    }
}

/// Appends some members' instances to a stream, and gives their places in it.
#[inline]
fn gather(group: &Group, members: &[u32], stream: &mut Vec<u8>) -> Range<u32> {
    let stride = group.look.layout.stride;
    let first = (stream.len() as u32).div_ceil(stride as u32);
    stream.resize(first as usize * stride, 0);
    group.gather(members, stream);
    first..first + members.len() as u32
}

impl Batcher {
    /// Draws, and gives the number of renderers.
    pub(super) fn run(&mut self, job: &Job<'_>) -> Result<usize> {
        self.keys.clear();
        self.batches.clear();
        self.gathered.clear();
        self.whole.clear();
        let count = match job.settings.sort {
            Sort::State => self.plan_by_state(job)?,
            Sort::BackToFront => self.plan_one_by_one(job, -1.0),
            Sort::FrontToBack => self.plan_one_by_one(job, 1.0),
            Sort::Added => self.plan_one_by_one(job, 0.0),
        };
        self.upload(job)?;
        for batches in self.batches.chunk_by(|a, b| a.material == b.material) {
            draw(job, batches)?;
        }
        Ok(count)
    }

    fn plan_by_state(&mut self, job: &Job<'_>) -> Result<usize> {
        let (found, groups) = (&job.visible.found.groups, &job.visible.scene().groups);
        for (index, found) in (0..).zip(found) {
            let group = &groups[found.group];
            let Some(shading) = job.shading(group) else { continue };
            let (material, program) = (&group.look.material, &shading.program);
            let program = (program.family.rank, program.variant);
            let key = by_state(material.queue.get().0, program, material.serial, found.nearest);
            self.keys.push((key | u128::from(index), index, 0));
        }
        self.keys.sort_unstable_by_key(|key| key.0);

        let mut total = 0;
        for key in 0..self.keys.len() {
            let found = &found[self.keys[key].1 as usize];
            total += match groups[found.group].placed().any_mirrored {
                false => self.plan_group(job, found, None)?,
                true => {
                    self.plan_group(job, found, Some(false))?
                        + self.plan_group(job, found, Some(true))?
                }
            };
        }
        Ok(total)
    }

    /// Makes one batch of a group's visible members, and gives their number.
    #[inline]
    fn plan_group(
        &mut self,
        job: &Job<'_>,
        found: &FoundGroup,
        mirrored: Option<bool>,
    ) -> Result<usize> {
        let group = &job.visible.scene().groups[found.group];
        let wanted @ Wanted { count, bits, .. } = job.wanted(found, mirrored, &mut self.selected);
        if count == 0 {
            return Ok(0);
        }
        let (mut residents, members) = (group.residents.borrow_mut(), group.members.len());
        let resident = match job.loose {
            true => residents.find(group, job.frame, wanted, &mut self.scratch)?,
            false => None,
        };
        let mostly = members >= LEAST_WHOLE && 4 * count >= 3 * members;
        let instances = match resident {
            Some(copy) => 0..residents.copies[copy].len,
            None if job.loose && mostly && group.is_all(wanted.selection) => {
                self.whole.push(self.batches.len());
                0..members as u32
            }
            None => {
                let placed = group.placed();
                let depth = |index| job.view.frustum.depth_of(placed.spheres.get(index));
                self.order.clear();
                self.scratch.bands.sort(bits, depth, &mut self.order);
                gather(group, &self.order, &mut self.gathered)
            }
        };
        let batch = Batch::new(found.group, group, mirrored == Some(true), instances);
        self.batches.push(Batch { resident: resident.map(|copy| copy as u8), ..batch });
        Ok(count)
    }

    /// Sorts single renderers by their depth times `sign`, and joins neighbours of one group.
    fn plan_one_by_one(&mut self, job: &Job<'_>, sign: f32) -> usize {
        let groups = &job.visible.scene().groups;
        for found in &job.visible.found.groups {
            let group = &groups[found.group];
            if job.shading(group).is_some() {
                let (queue, placed) = (group.look.material.queue.get().0, group.placed());
                for_each_one(job.wanted(found, None, &mut self.selected).bits, |member| {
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
            self.order.clear();
            self.order.extend(run.iter().map(|key| key.2));
            let instances = gather(&groups[index], &self.order, &mut self.gathered);
            self.batches.push(Batch::new(index, &groups[index], mirrored, instances));
        }
        self.keys.len()
    }

    /// Fills the stream, and gives whole groups their places in it.
    fn upload(&mut self, job: &Job<'_>) -> Result {
        let (groups, mut len) = (&job.visible.scene().groups, self.gathered.len());
        for &index in &self.whole {
            let (batch, stride) =
                (&mut self.batches[index], |group| groups[group].look.layout.stride);
            let first = len.div_ceil(stride(batch.group));
            len = (first + batch.instances.len()) * stride(batch.group);
            batch.instances = first as u32..(first + batch.instances.len()) as u32;
        }
        if len > 0 {
            job.stream.renew(len)?;
            job.stream.update(0, &self.gathered)?;
        }
        self.whole.iter().map(|&index| &self.batches[index]).try_for_each(|batch| {
            let group = &groups[batch.group];
            job.stream
                .update(batch.instances.start as usize * group.look.layout.stride, &group.instances)
        })
    }
}

/// Draws batches that have one material.
fn draw(job: &Job<'_>, batches: &[Batch]) -> Result {
    let groups = &job.visible.scene().groups;
    let Some(shading) = job.shading(&groups[batches[0].group]) else { return Ok(()) };
    let arguments = Arguments { record: &shading.record, globals: job.globals };
    let prepared = Prepared::new(job.target, &shading.program, arguments)?;
    // A shader that reads `gl_InstanceID` would see that it has been batched.
    let together = job.batching && !prepared.linked.reads_instance_id;
    let mut mirrored = false;
    for batch in batches {
        if std::mem::replace(&mut mirrored, batch.mirrored) != batch.mirrored {
            prepared.mirror();
        }
        let group = &groups[batch.group];
        let residents = group.residents.borrow();
        let copy = batch.resident.map(|index| &residents.copies[usize::from(index)]);
        let buffer = copy.map_or(job.stream, |copy| &copy.buffer);
        let (mut first, end) = (batch.instances.start as usize, batch.instances.end as usize);
        while first < end {
            let instance_range = first..if together { end } else { first + 1 };
            first = instance_range.end;
            prepared.draw(Call {
                mesh: Some(&group.look.mesh),
                range: None,
                primitive: None,
                instances: Some(InstanceSource { buffer, layout: group.look.layout }),
                instance_range,
                vertex_arrays: copy.map(|copy| &copy.vertex_arrays),
            })?;
        }
    }
    Ok(())
}
