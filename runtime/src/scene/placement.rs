//! A scene's groups in, where their members are in world space out, as flat lists for culling.
//!
//! This is worked out for all members of a group at once, when a frame needs it, which is several
//! times cheaper than for each as it moves.

use std::ops::Range;

use super::bounds::{Block, NOWHERE};
use super::cull::Frustum;
use super::group::{Group, Shelf};
use super::slots::Slots;
use crate::gpu::context::serial;

/// Every list runs shelf after shelf, and on each group after group. In a list of bits, there is
/// one for each member, and each group starts a new word.
#[derive(Debug, Default)]
pub(crate) struct Placement {
    /// Those that have groups.
    pub(crate) shelves: Vec<PlacedShelf>,
    groups: Vec<PlacedGroup>,
    /// Where each group is in that list, by its index in the scene.
    positions: Vec<u32>,
    spheres: Vec<Block>,
    /// For each block of spheres, where its bits start.
    first_bits: Vec<u32>,
    /// The members whose transforms swap front and back faces.
    mirrored: Vec<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct PlacedShelf {
    /// Its index in the scene.
    pub(crate) index: u32,
    groups: Range<usize>,
    blocks: Range<usize>,
    pub(crate) words: Range<usize>,
    /// At least the layers of all members.
    pub(crate) layers: u64,
    /// The latest of its groups' stamps.
    pub(crate) stamp: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct PlacedGroup {
    /// Its index in the scene.
    pub(crate) index: u32,
    /// The group's serial and version.
    of: (u64, u64),
    blocks: Range<usize>,
    pub(crate) words: Range<usize>,
    /// A serial from when it was last placed.
    pub(crate) stamp: u64,
    pub(crate) any_mirrored: bool,
}

impl Placement {
    /// Becomes `old` with room for the groups as they are now. What has changed is left to `place`.
    pub(super) fn arrange(&mut self, old: &Self, shelves: &Slots<Shelf>, groups: &Slots<Group>) {
        self.shelves.clear();
        self.groups.clear();
        self.spheres.clear();
        self.first_bits.clear();
        self.mirrored.clear();
        self.positions.resize(groups.end(), 0);
        for (index, shelf) in shelves.iter() {
            let starts = (self.groups.len(), self.spheres.len(), self.mirrored.len());
            for &index in &shelf.groups {
                self.add(index, &groups[index], old);
            }
            self.shelves.push(PlacedShelf {
                index,
                groups: starts.0..self.groups.len(),
                blocks: starts.1..self.spheres.len(),
                words: starts.2..self.mirrored.len(),
                layers: 0,
                stamp: 0,
            });
        }
    }

    fn add(&mut self, index: u32, group: &Group, old: &Self) {
        let (block, word, len) = (self.spheres.len(), self.mirrored.len(), group.members.len());
        let (blocks, words) = (block..block + len.div_ceil(4), word..word + len.div_ceil(64));
        self.first_bits.extend((0..blocks.len()).map(|block| (64 * word + 4 * block) as u32));
        self.positions[index as usize] = self.groups.len() as u32;
        let before = old.positions.get(index as usize).and_then(|&at| old.groups.get(at as usize));
        let placed = match before.filter(|before| before.of == (group.serial, group.version)) {
            Some(before) => {
                self.spheres.extend_from_slice(old.spheres(before));
                self.mirrored.extend_from_slice(old.mirrored(before));
                PlacedGroup { blocks, words, ..*before }
            }
            None => {
                self.spheres.resize(blocks.end, NOWHERE);
                self.mirrored.resize(words.end, 0);
                PlacedGroup { index, of: (0, 0), blocks, words, stamp: 0, any_mirrored: false }
            }
        };
        self.groups.push(placed);
    }

    /// Catches up with the groups that have changed. It must be arranged for them.
    pub(super) fn place(&mut self, groups: &Slots<Group>) {
        for shelf in &mut self.shelves {
            for placed in &mut self.groups[shelf.groups.clone()] {
                let group = &groups[placed.index];
                if placed.of != (group.serial, group.version) {
                    let mirrored = &mut self.mirrored[placed.words.clone()];
                    let spheres = &mut self.spheres[placed.blocks.clone()];
                    let transform = |member| group.transform(member);
                    placed.any_mirrored = group.bounds.place(transform, spheres, mirrored);
                    (placed.of, placed.stamp) = ((group.serial, group.version), serial());
                }
                shelf.layers |= group.layers;
                shelf.stamp = shelf.stamp.max(placed.stamp);
            }
        }
    }

    /// The length of a list of bits.
    pub(crate) fn words(&self) -> usize {
        self.mirrored.len()
    }

    /// Overwrites a shelf's part of a list of bits with the members that may be seen.
    #[inline]
    pub(crate) fn cull(&self, shelf: &PlacedShelf, frustum: &Frustum, bits: &mut [u64]) {
        let blocks = shelf.blocks.clone();
        frustum.cull(&self.spheres[blocks.clone()], &self.first_bits[blocks], bits);
    }

    #[inline]
    pub(crate) fn groups(&self, shelf: &PlacedShelf) -> &[PlacedGroup] {
        &self.groups[shelf.groups.clone()]
    }

    /// By its index in the scene.
    #[inline]
    pub(crate) fn group(&self, index: u32) -> &PlacedGroup {
        &self.groups[self.positions[index as usize] as usize]
    }

    #[inline]
    pub(crate) fn spheres(&self, group: &PlacedGroup) -> &[Block] {
        &self.spheres[group.blocks.clone()]
    }

    #[inline]
    pub(crate) fn mirrored(&self, group: &PlacedGroup) -> &[u64] {
        &self.mirrored[group.words.clone()]
    }
}
