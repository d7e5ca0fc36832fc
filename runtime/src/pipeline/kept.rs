//! Keeps the instances of the groups that have stopped changing on the GPU, in one buffer.
//!
//! What is kept is culled a little more loosely than the view, so that it still holds all that is
//! visible while the camera moves. A group that it does not serve is streamed, until that has cost
//! about as much as filling the buffer anew.

use std::ops::Range;
use std::rc::Rc;

use glam::Vec3;

use super::gather::Gatherer;
use super::job::Job;
use super::visible::FoundGroup;
use crate::Result;
use crate::gpu::buffer::Buffer;
use crate::gpu::context::Context;

/// How far, in radians, the kept instances reach past each side of the view.
const MARGIN: f32 = 0.15;
/// The cosine of the turn after which the order is no longer roughly front to back.
const LEAST_ALIGNMENT: f32 = 0.7;

#[derive(Debug)]
pub(super) struct Kept {
    pub(super) buffer: Buffer,
    /// By the groups' indices in the scene.
    groups: Vec<KeptGroup>,
    /// A bit for each member that was within the margin. Each group starts a new word.
    bits: Vec<u64>,
    /// The layers that were drawn, where the camera looked, and how many of the kept it saw.
    layers: u32,
    direction: Vec3,
    visible: usize,
    /// How many instances have been streamed since, though they had not changed.
    debt: usize,
}

#[derive(Clone, Debug, Default)]
struct KeptGroup {
    /// That of the group's placement.
    stamp: u64,
    first_word: u32,
    /// Whether it holds all of the group that is visible now.
    serves: bool,
    /// The places in the buffer of those that are not mirrored, and of those that are.
    instances: [Range<u32>; 2],
}

impl Kept {
    pub(super) fn new(context: &Rc<Context>) -> Result<Self> {
        let (groups, bits, layers, direction, visible, debt) = Default::default();
        let buffer = Buffer::new(context, &[])?;
        Ok(Self { buffer, groups, bits, layers, direction, visible, debt })
    }

    /// Finds out which visible groups it serves, and fills itself anew if that pays.
    pub(super) fn update(&mut self, job: &Job<'_>, gatherer: &mut Gatherer) -> Result {
        let (mut resting, mut missed) = (0, 0);
        for shelf in job.visible.shelves().filter(|shelf| job.shading(shelf.index).is_some()) {
            for found in shelf.groups.iter().filter(|found| found.stamp < job.frame) {
                resting += found.count as usize;
                missed += if self.check(job, found) { 0 } else { found.count as usize };
            }
        }
        self.debt += missed;
        let aligned = self.direction.dot(job.view.direction) >= LEAST_ALIGNMENT;
        let suits = aligned && self.layers == job.layers() && 2 * self.debt <= self.visible;
        if (resting > 0 && !suits) || self.visible > resting + resting / 3 + 4 {
            self.refill(job, gatherer)?;
            (self.layers, self.direction) = (job.layers(), job.view.direction);
            (self.visible, self.debt) = (resting, 0);
        }
        Ok(())
    }

    #[inline]
    fn check(&mut self, job: &Job<'_>, found: &FoundGroup) -> bool {
        let Some(kept) = self.groups.get_mut(found.group as usize) else { return false };
        kept.serves = kept.stamp == found.stamp && {
            let both = job.visible.bits(found).iter().zip(&self.bits[kept.first_word as usize..]);
            both.fold(0, |missing, (visible, kept)| missing | visible & !kept) == 0
        };
        kept.serves
    }

    /// Where a group's instances are, if all that are wanted are there. Call `update` first.
    #[inline]
    pub(super) fn instances(&self, found: &FoundGroup) -> Option<&[Range<u32>; 2]> {
        let kept = self.groups.get(found.group as usize)?;
        (kept.serves && kept.stamp == found.stamp).then_some(&kept.instances)
    }

    fn refill(&mut self, job: &Job<'_>, gatherer: &mut Gatherer) -> Result {
        let (scene, widened) = (job.visible.scene(), job.view.frustum.widened(MARGIN));
        self.bits.clear();
        self.groups.clear();
        self.groups.resize(scene.groups.end(), KeptGroup::default());
        gatherer.clear();
        let shelves = scene.shelves.iter().filter(|(index, _)| job.shading(*index).is_some());
        for &index in shelves.flat_map(|(_, shelf)| &shelf.groups) {
            // A group in none of the camera's layers has no bits.
            let Some(visible) = job.visible.bits_of(index) else { continue };
            let (group, first_word) = (&scene.groups[index], self.bits.len() as u32);
            let placed = group.placed();
            if placed.stamp < job.frame {
                widened.cull(&placed.spheres, &mut self.bits);
                let bits = &mut self.bits[first_word as usize..];
                bits.iter_mut().zip(visible).for_each(|(kept, visible)| *kept |= visible);
                let instances = gatherer.by_depth(job, group, bits);
                self.groups[index as usize] =
                    KeptGroup { stamp: placed.stamp, first_word, serves: true, instances };
            }
        }
        let uploaded = gatherer.upload(&self.buffer, scene);
        uploaded.inspect_err(|_| self.groups.clear())
    }
}
