//! Visible renderers and draw settings in; sorted, merged and uploaded, instanced draws out.

use std::cell::Ref;
use std::ops::Range;
use std::rc::Rc;

use super::resident::Wanted;
use super::visible::{View, Visible};
use crate::gpu::bind::{Arguments, Globals};
use crate::gpu::buffer::{Buffer, Mapped};
use crate::gpu::draw::{Call, Prepared};
use crate::gpu::vertex_array::InstanceSource;
use crate::scene::cull::{Marks, count_ones, for_each_one};
use crate::scene::group::Group;
use crate::scene::material::Shading;
use crate::scene::sort::{by_depth, by_state, roughly_front_to_back};
use crate::{DrawSettings, Result, Scene, Sort, Target};

/// Renderers of one group that follow each other in the order of drawing.
#[derive(Debug)]
struct Batch {
    group: u32,
    instances: Source,
}

#[derive(Debug)]
enum Source {
    /// These entries of [`Batcher::order`], at this element of the stream.
    Stream { entries: Range<u32>, first: u32 },
    /// One of the group's copies on the GPU.
    Resident(usize),
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub(super) marks: Marks,
    pub(super) bands: Vec<(u32, u8)>,
    pub(super) order: Vec<u32>,
}

/// Holds nothing between calls but memory.
#[derive(Debug, Default)]
pub(super) struct Batcher {
    /// A sort key, an index into the found groups, and for a single renderer its index there.
    keys: Vec<(u128, u32, u32)>,
    /// The members that are streamed, batch by batch.
    order: Vec<u32>,
    batches: Vec<Batch>,
    stream_len: usize,
    filtered: Vec<u64>,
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
    pub(super) frame: u64,
}

impl Job<'_> {
    /// How a group looks in this pass, unless the settings leave it out.
    #[inline]
    fn shading<'g>(&self, group: &'g Group) -> Option<Ref<'g, Shading>> {
        let material = &group.look.material;
        let passes = self
            .settings
            .queues
            .contains(&material.queue.get())
            .then(|| material.passes.borrow())?;
        let wanted = self.settings.pass;
        Ref::filter_map(passes, |passes| {
            let pass = passes.iter().find(|pass| std::ptr::eq(pass.0, wanted) || pass.0 == wanted);
            pass.map(|pass| &pass.1)
        })
        .ok()
    }
}

/// The visible members that are in `layers`. `memory` is used if that is not all of them.
#[inline]
fn in_layers<'a>(
    group: &Group,
    bits: &'a [u64],
    layers: u32,
    memory: &'a mut Vec<u64>,
) -> &'a [u64] {
    if group.layers as u32 & !layers == 0 {
        return bits;
    }
    bits.clone_into(memory);
    group.keep_layers(memory, layers);
    memory
}

impl Batcher {
    /// Draws, and gives the number of renderers.
    pub(super) fn run(&mut self, job: &Job<'_>) -> Result<usize> {
        self.keys.clear();
        self.order.clear();
        self.batches.clear();
        self.stream_len = 0;
        let count = match job.settings.sort {
            Sort::State => self.plan_by_state(job)?,
            Sort::BackToFront => self.plan_one_by_one(job, -1.0),
            Sort::FrontToBack => self.plan_one_by_one(job, 1.0),
            Sort::Added => self.plan_one_by_one(job, 0.0),
        };
        let scene = job.visible.scene();
        if self.stream_len > 0 {
            job.stream.replace_with(self.stream_len, |mapped| self.fill_stream(scene, mapped))?;
        }
        let material = |batch: &Batch| Rc::as_ptr(&scene.groups[batch.group].look.material);
        for batches in self.batches.chunk_by(|a, b| material(a) == material(b)) {
            draw(job, batches)?;
        }
        Ok(count)
    }

    /// Makes a batch of each group.
    fn plan_by_state(&mut self, job: &Job<'_>) -> Result<usize> {
        let Job { visible, view, ref settings, .. } = *job;
        for (index, found) in (0..).zip(&visible.found.groups) {
            let group = &visible.scene().groups[found.group];
            let Some(shading) = job.shading(group) else { continue };
            let (material, program) = (&group.look.material, &shading.program);
            let program = (program.family.rank, program.variant);
            let key = by_state(material.queue.get().0, program, material.serial, found.nearest);
            self.keys.push((key, index, 0));
        }
        self.keys.sort_unstable();

        let mut total = 0;
        for key in 0..self.keys.len() {
            let found = &visible.found.groups[self.keys[key].1 as usize];
            let (group, visible_bits, depths) = visible.marks(found);
            let bits = in_layers(group, visible_bits, settings.layers, &mut self.filtered);
            let count = if std::ptr::eq(bits, visible_bits) {
                found.count as usize
            } else {
                count_ones(bits)
            };
            if count == 0 {
                continue;
            }
            total += count;
            let wanted = Wanted { view, layers: view.layers & settings.layers, bits, count };
            let resident = match job.batching {
                true => group.residents.borrow_mut().find(
                    group,
                    job.frame,
                    wanted,
                    &mut self.scratch,
                )?,
                false => None,
            };
            if let Some(copy) = resident {
                self.batches.push(Batch { group: found.group, instances: Source::Resident(copy) });
            } else {
                let start = self.order.len();
                match count {
                    1 => for_each_one(bits, |index| self.order.push(index as u32)),
                    _ => roughly_front_to_back(
                        bits,
                        depths,
                        found.nearest,
                        &mut self.scratch.bands,
                        &mut self.order,
                    ),
                }
                self.stream(found.group, group, start);
            }
        }
        Ok(total)
    }

    /// Sorts single renderers by their depth times `sign`, and joins neighbours of one group.
    fn plan_one_by_one(&mut self, job: &Job<'_>, sign: f32) -> usize {
        let visible = job.visible;
        for (index, found) in (0..).zip(&visible.found.groups) {
            let (group, bits, depths) = visible.marks(found);
            if job.shading(group).is_some() {
                let queue = group.look.material.queue.get().0;
                for_each_one(
                    in_layers(group, bits, job.settings.layers, &mut self.filtered),
                    |member| {
                        let key = by_depth(
                            queue,
                            depths[member] * sign,
                            group.members[member].key.serial,
                        );
                        self.keys.push((key, index, member as u32));
                    },
                );
            }
        }
        self.keys.sort_unstable_by_key(|key| key.0);

        let keys = std::mem::take(&mut self.keys);
        for run in keys.chunk_by(|a, b| a.1 == b.1) {
            let (group, start) = (visible.found.groups[run[0].1 as usize].group, self.order.len());
            self.order.extend(run.iter().map(|key| key.2));
            self.stream(group, &visible.scene().groups[group], start);
        }
        self.keys = keys;
        self.keys.len()
    }

    /// Makes a batch of the entries of `order` from `start` on.
    #[inline]
    fn stream(&mut self, index: u32, group: &Group, start: usize) {
        let stride = group.look.layout.stride;
        let first = self.stream_len.div_ceil(stride);
        self.stream_len = (first + self.order.len() - start) * stride;
        let entries = start as u32..self.order.len() as u32;
        self.batches.push(Batch {
            group: index,
            instances: Source::Stream { entries, first: first as u32 },
        });
    }

    fn fill_stream(&self, scene: &Scene, mapped: &mut Mapped<'_>) {
        for batch in &self.batches {
            if let Source::Stream { ref entries, first } = batch.instances {
                let members = &self.order[entries.start as usize..entries.end as usize];
                copy_instances(&scene.groups[batch.group], members, mapped, first as usize);
            }
        }
    }
}

/// Writes these members' instances one after the other, from the element `first` on.
#[inline]
pub(super) fn copy_instances(
    group: &Group,
    members: &[u32],
    mapped: &mut Mapped<'_>,
    first: usize,
) {
    #[inline(always)]
    fn copy(from: &[u8], stride: usize, members: &[u32], mapped: &mut Mapped<'_>, first: usize) {
        for (place, &member) in (first..).zip(members) {
            mapped.write(place * stride, &from[member as usize * stride..][..stride]);
        }
    }

    // With the size known, a copy is a few instructions and not a call.
    match group.look.layout.stride {
        64 => copy(&group.instances, 64, members, mapped, first),
        68 => copy(&group.instances, 68, members, mapped, first),
        80 => copy(&group.instances, 80, members, mapped, first),
        96 => copy(&group.instances, 96, members, mapped, first),
        stride => copy(&group.instances, stride, members, mapped, first),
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
        let group = &groups[batch.group];
        if std::mem::replace(&mut mirrored, group.look.mirrored) != group.look.mirrored {
            prepared.mirror(mirrored);
        }
        let (residents, layout) = (group.residents.borrow(), group.look.layout);
        let (buffer, vertex_arrays, range) = match batch.instances {
            Source::Stream { ref entries, first } => {
                (job.stream, None, first as usize..first as usize + entries.len())
            }
            Source::Resident(index) => {
                let copy = &residents.copies[index];
                (&copy.buffer, Some(&copy.vertex_arrays), 0..copy.buffer.len() / layout.stride)
            }
        };
        let draw = |instance_range| {
            prepared.draw(Call {
                mesh: Some(&group.look.mesh),
                range: None,
                primitive: None,
                instances: Some(InstanceSource { buffer, layout }),
                instance_range,
                vertex_arrays,
            })
        };
        match together {
            true => draw(range)?,
            false => range.into_iter().try_for_each(|index| draw(index..index + 1))?,
        }
    }
    Ok(())
}
