//! Visible renderers and draw settings in; sorted, merged and uploaded, instanced draws out.

use std::ops::Range;
use std::rc::Rc;

use super::gather::Gatherer;
use super::job::Job;
use super::kept::Kept;
use super::plan::{Batch, Plan};

use crate::gpu::bind::Arguments;
use crate::gpu::context::Context;
use crate::gpu::draw::Prepared;
use crate::scene::bounds::sphere_at;
use crate::scene::cull::{count_ones, for_each_one, is_one};
use crate::scene::placement::PlacedGroup;
use crate::scene::sort::{by_depth, by_state};
use crate::{Result, Sort};

/// From this size on, a changing group of which three quarters are visible is uploaded as it is
/// stored. Picking and ordering its members would cost the CPU more than the rest cost the GPU.
const LEAST_WHOLE: usize = 32;

/// So many calls of `draw_renderers` in a frame have vertex arrays to themselves.
const OWN_LANES: usize = 4;

/// What one call of `draw_renderers` has on the GPU. The same call of the next frame gets it back.
#[derive(Debug)]
pub(super) struct Plans {
    streamed: Plan,
    kept: Kept,
}

impl Plans {
    /// For the call that has `earlier` calls before it in a frame.
    pub(super) fn new(context: &Rc<Context>, earlier: usize) -> Result<Self> {
        let plan = |lane| Plan::new(context, 2 * earlier.min(OWN_LANES) as u8 + lane);
        Ok(Self { streamed: plan(1)?, kept: Kept::new(plan(2)?) })
    }

    /// The call may never come again.
    pub(super) fn end_frame(&mut self) {
        self.streamed.list.release_if_stale();
        self.kept.plan.list.release_if_stale();
    }
}

/// The batches of each plan that are drawn while one material is set.
#[derive(Debug)]
struct Step {
    shelf: u32,
    kept: Range<usize>,
    streamed: Range<usize>,
}

/// Holds nothing between calls but memory.
#[derive(Debug, Default)]
pub(super) struct Batcher {
    /// A sort key, and either a shelf's position and count, or a group's index and a member's.
    keys: Vec<(u128, u32, u32)>,
    steps: Vec<Step>,
    gatherer: Gatherer,
    selected: Vec<u64>,
}

impl Batcher {
    /// Draws, and gives the number of renderers.
    pub(super) fn run(&mut self, job: &Job<'_>, plans: &mut Plans) -> Result<usize> {
        let (Plans { streamed, kept }, scene) = (plans, job.visible.scene);
        self.keys.clear();
        self.steps.clear();
        self.gatherer.clear();
        streamed.batches.clear();
        let count = match job.settings.sort {
            Sort::State => self.plan_by_state(job, streamed, kept)?,
            Sort::BackToFront => self.plan_one_by_one(job, streamed, -1.0),
            Sort::FrontToBack => self.plan_one_by_one(job, streamed, 1.0),
            Sort::Added => self.plan_one_by_one(job, streamed, 0.0),
        };
        self.gatherer.upload(streamed, scene)?;
        streamed.list(|group| job.batching.then(|| &scene.groups[group]))?;
        for step in &self.steps {
            let Some(shading) = job.shading(step.shelf) else { continue };
            let arguments = Arguments { record: &shading.record, globals: job.globals };
            let mut prepared = Prepared::new(job.target, &shading.program, arguments)?;
            for (plan, batches) in [(&kept.plan, &step.kept), (streamed, &step.streamed)] {
                plan.draw(job, &mut prepared, batches.clone())?;
            }
        }
        Ok(count)
    }

    fn plan_by_state(&mut self, job: &Job<'_>, plan: &mut Plan, kept: &mut Kept) -> Result<usize> {
        for (position, shelf, count) in job.visible.shelves() {
            let Some(shading) = job.shading(shelf.index) else { continue };
            let material = &job.visible.scene.shelves[shelf.index].material;
            let program = (shading.program.family.rank, shading.program.variant);
            let key = by_state(material.queue.get().0, program, material.serial);
            self.keys.push((key, position as u32, count as u32));
        }
        self.keys.sort_unstable_by_key(|key| key.0);
        let all = &job.visible.placement.shelves;
        let shelves = self.keys.iter().map(|key| (&all[key.1 as usize], key.2 as usize));
        if job.loose {
            kept.update(job, shelves.clone(), &mut self.gatherer)?;
            self.gatherer.clear();
        }
        let mut total = 0;
        for (shelf, count) in shelves {
            let ((kept, rest), start) = (kept.split(job, shelf), plan.batches.len());
            rest.for_each(|group| stream(job, group, &mut self.gatherer, &mut plan.batches));
            self.steps.push(Step { shelf: shelf.index, kept, streamed: plan.sort_from(start) });
            total += job.count(shelf, count, &mut self.selected);
        }
        Ok(total)
    }

    /// Sorts single renderers by their depth times `sign`, and joins neighbours of one group.
    fn plan_one_by_one(&mut self, job: &Job<'_>, plan: &mut Plan, sign: f32) -> usize {
        let (scene, placement) = (job.visible.scene, job.visible.placement);
        for (_, shelf, _) in
            job.visible.shelves().filter(|shelf| job.shading(shelf.1.index).is_some())
        {
            let queue = scene.shelves[shelf.index].material.queue.get().0;
            for placed in placement.groups(shelf) {
                let (group, spheres) = (&scene.groups[placed.index], placement.spheres(placed));
                for_each_one(job.wanted(placed, &mut self.selected), |member| {
                    let depth = job.view.frustum.depth_of(sphere_at(spheres, member)) * sign;
                    let key = by_depth(queue, depth, group.members[member].key.serial);
                    // The lowest bit tells mirrored members apart, so that no run has both.
                    let run =
                        placed.index << 1 | u32::from(is_one(placement.mirrored(placed), member));
                    self.keys.push((key, run, member as u32));
                });
            }
        }
        self.keys.sort_unstable_by_key(|key| key.0);

        for (number, run) in self.keys.chunk_by(|a, b| a.1 == b.1).enumerate() {
            let (index, mirrored) = (run[0].1 >> 1, run[0].1 & 1 == 1);
            let batch =
                self.gatherer.pick(index, &scene.groups[index], run.iter().map(|key| key.2));
            match self.steps.last_mut() {
                Some(step) if step.shelf == batch.shelf => step.streamed.end += 1,
                _ => self.steps.push(Step {
                    shelf: batch.shelf,
                    kept: 0..0,
                    streamed: number..number + 1,
                }),
            }
            plan.batches.push(Batch { mirrored, ..batch });
        }
        self.keys.len()
    }
}

/// Adds the batches of a group's visible members.
#[inline]
fn stream(job: &Job<'_>, placed: &PlacedGroup, gatherer: &mut Gatherer, batches: &mut Vec<Batch>) {
    let (group, bits) = (&job.visible.scene.groups[placed.index], job.visible.bits(&placed.words));
    let members = group.members.len();
    let mostly = members >= LEAST_WHOLE && 4 * count_ones(bits) >= 3 * members;
    if mostly && job.loose && group.is_within(job.layers()) && !placed.any_mirrored {
        batches.push(Gatherer::whole(placed.index, group));
    } else if bits.iter().any(|&word| word != 0) {
        gatherer.by_depth(job, placed, bits, batches);
    }
}
