//! Keeps the instances and the draws of the groups that have stopped changing on the GPU.
//!
//! What is kept is culled a little more loosely than the view, so that it still holds all that is
//! visible while the camera moves. A material that it no longer serves is streamed, until that has
//! cost about as much as making everything anew.

use std::ops::Range;

use glam::Vec3;

use super::gather::Gatherer;
use super::job::Job;
use super::plan::Plan;
use crate::Result;
use crate::scene::cull::count_ones;
use crate::scene::placement::{PlacedGroup, PlacedShelf};

/// How far, in radians, the kept instances reach past each side of the view.
const MARGIN: f32 = 0.15;
/// The cosine of the turn after which the order is no longer roughly front to back.
const LEAST_ALIGNMENT: f32 = 0.7;

#[derive(Debug)]
pub(super) struct Kept {
    pub(super) plan: Plan,
    /// Both by their indices in the scene.
    shelves: Vec<KeptShelf>,
    groups: Vec<Mark>,
    /// A bit for each member that was within the margin.
    bits: Vec<u64>,
    /// The layers that were drawn, where the camera looked, and how many of the kept it saw.
    layers: u32,
    direction: Vec3,
    visible: usize,
    /// How many instances have been streamed since, though they had not changed.
    debt: usize,
}

/// The stamp that something had when it was kept, and where its bits start.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    stamp: u64,
    first_word: usize,
}

#[derive(Clone, Debug, Default)]
struct KeptShelf {
    /// Set if all its groups are kept.
    mark: Mark,
    /// How many of its groups are kept.
    groups: usize,
    batches: Range<usize>,
    /// Whether those are as they were, and all that is visible of them is kept.
    serves: bool,
    /// Whether nothing else on the shelf is visible.
    suffices: bool,
}

impl Kept {
    pub(super) fn new(plan: Plan) -> Self {
        let (shelves, groups, bits, layers, direction, visible, debt) = Default::default();
        Self { plan, shelves, groups, bits, layers, direction, visible, debt }
    }

    /// Finds out which of `shelves` it serves, and fills itself anew if that pays. Each comes with
    /// the number of its visible renderers.
    pub(super) fn update<'a>(
        &mut self,
        job: &Job<'_>,
        shelves: impl Iterator<Item = (&'a PlacedShelf, usize)> + Clone,
        gatherer: &mut Gatherer,
    ) -> Result {
        let (mut resting, mut missed) = (0, 0);
        for (shelf, count) in shelves.clone() {
            let counts = self.check(job, shelf, count);
            (resting, missed) = (resting + counts.0, missed + counts.1);
        }
        self.debt += missed;
        let aligned = self.direction.dot(job.view.direction) >= LEAST_ALIGNMENT;
        let suits = aligned && self.layers == job.layers() && 4 * self.debt <= self.visible;
        let refills = (resting > 0 && !suits) || self.visible > resting + resting / 3 + 4;
        if refills {
            self.refill(job, gatherer).inspect_err(|_| self.shelves.clear())?;
            (self.layers, self.direction) = (job.layers(), job.view.direction);
            (self.visible, self.debt) = (resting, 0);
            shelves.for_each(|(shelf, count)| _ = self.check(job, shelf, count));
        }
        if refills || self.plan.list.is_stale() {
            let (groups, placement) = (&job.visible.scene.groups, job.visible.placement);
            let stamp = |index: u32| self.groups[index as usize].stamp;
            let is_same = |index| placement.group(index).stamp == stamp(index);
            self.plan.list(|index| groups.at(index).filter(|_| is_same(index)))?;
        }
        Ok(())
    }

    /// Gives how many of a shelf's visible renderers rest, and how many of those it cannot serve.
    #[inline]
    fn check(&mut self, job: &Job<'_>, shelf: &PlacedShelf, count: usize) -> (usize, usize) {
        let holds = |mark: Mark, visible: &[u64]| {
            let both = visible.iter().zip(&self.bits[mark.first_word..]);
            both.fold(0, |missing, (visible, kept)| missing | visible & !kept) == 0
        };
        let (index, groups) = (shelf.index as usize, job.visible.placement.groups(shelf));
        let (mut unchanged, mut covered, mut resting, mut held) = (0, true, 0, 0);
        match self.shelves.get(index) {
            // Adding or changing a group gives the shelf a new stamp, but removing one need not.
            Some(kept) if (kept.mark.stamp, kept.groups) == (shelf.stamp, groups.len()) => {
                covered = holds(kept.mark, job.visible.bits(&shelf.words));
                (unchanged, resting, held) = (groups.len(), count, count);
            }
            _ => {
                for group in groups.iter().filter(|group| group.stamp < job.frame) {
                    let visible = job.visible.bits(&group.words);
                    let count = count_ones(visible);
                    resting += count;
                    if let Some(mark) = self.mark(group) {
                        covered &= holds(mark, visible);
                        (unchanged, held) = (unchanged + 1, held + count);
                    }
                }
            }
        }
        let Some(kept) = self.shelves.get_mut(index) else { return (resting, resting) };
        kept.serves = unchanged == kept.groups && covered && self.layers == job.layers();
        kept.suffices = kept.serves && held == count;
        (resting, if kept.serves { resting - held } else { resting })
    }

    #[inline]
    fn mark(&self, group: &PlacedGroup) -> Option<Mark> {
        self.groups.get(group.index as usize).copied().filter(|mark| mark.stamp == group.stamp)
    }

    /// Splits what is visible of a shelf into batches of the plan, and groups that are not in them.
    /// If the job is loose, the shelf must have been in its `update`.
    #[inline]
    pub(super) fn split<'a>(
        &'a self,
        job: &Job<'a>,
        shelf: &PlacedShelf,
    ) -> (Range<usize>, impl Iterator<Item = &'a PlacedGroup> + use<'a>) {
        let kept = self.shelves.get(shelf.index as usize).filter(|kept| kept.serves && job.loose);
        let suffices = kept.is_some_and(|kept| kept.suffices);
        let rest = if suffices { &[] } else { job.visible.placement.groups(shelf) };
        let is_left = move |group: &&PlacedGroup| kept.is_none() || self.mark(group).is_none();
        (kept.map_or(0..0, |kept| kept.batches.clone()), rest.iter().filter(is_left))
    }

    #[inline(never)]
    fn refill(&mut self, job: &Job<'_>, gatherer: &mut Gatherer) -> Result {
        let (scene, placement) = (job.visible.scene, job.visible.placement);
        let widened = job.view.frustum.widened(MARGIN);
        self.bits.resize(placement.words(), 0);
        self.groups.clear();
        self.groups.resize(scene.groups.end(), Mark::default());
        self.shelves.clear();
        self.shelves.resize(scene.shelves.end(), KeptShelf::default());
        self.plan.batches.clear();
        gatherer.clear();
        for shelf in placement.shelves.iter().filter(|shelf| job.shading(shelf.index).is_some()) {
            placement.cull(shelf, &widened, &mut self.bits);
            let both =
                self.bits[shelf.words.clone()].iter_mut().zip(job.visible.bits(&shelf.words));
            both.for_each(|(kept, visible)| *kept |= visible);
            let (kept, start) = (&mut self.shelves[shelf.index as usize], self.plan.batches.len());
            for group in placement.groups(shelf).iter().filter(|group| group.stamp < job.frame) {
                let bits = &self.bits[group.words.clone()];
                gatherer.by_depth(job, group, bits, &mut self.plan.batches);
                let mark = Mark { stamp: group.stamp, first_word: group.words.start };
                self.groups[group.index as usize] = mark;
                kept.groups += 1;
            }
            if shelf.stamp < job.frame {
                kept.mark = Mark { stamp: shelf.stamp, first_word: shelf.words.start };
            }
            kept.batches = self.plan.sort_from(start);
        }
        gatherer.upload(&mut self.plan, scene)
    }
}
