//! A scene and a camera in, the renderers and lights that it may see out.

use std::cell::RefCell;
use std::ops::Range;

use glam::{Mat4, Vec3};

use crate::scene::cull::{Frustum, count_ones, is_one};
use crate::scene::group::Selection;
use crate::scene::sort::band_of;
use crate::{Bounds, Light, RendererId, Scene};

/// What [`RenderContext::cull`](crate::RenderContext::cull) found.
#[derive(Debug)]
pub struct Visible<'a> {
    scene: &'a Scene,
    found: Found,
    /// Where `found` goes back to, so that the next frame does not allocate.
    spare: &'a RefCell<Vec<Found>>,
    /// `None` for a camera that cannot be culled for.
    pub(super) view: Option<View>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub(super) frustum: Frustum,
    pub(super) view_projection: Mat4,
    pub(super) layers: u32,
    pub(super) position: Vec3,
    pub(super) direction: Vec3,
}

#[derive(Debug, Default)]
pub(super) struct Found {
    /// A bit for each member of each group. Each group starts a new word.
    bits: Vec<u64>,
    /// Where each group's bits start, by its index. One in none of the camera's layers has none.
    first_words: Vec<Option<u32>>,
    /// The groups with visible members: shelf after shelf, and on each roughly from front to back.
    groups: Vec<FoundGroup>,
    /// The index of each shelf that has such groups, and where they are in that list.
    shelves: Vec<(u32, Range<usize>)>,
    /// How many renderers are visible.
    len: usize,
    /// The importance and index of each light, most important first.
    lights: Vec<(f32, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FoundGroup {
    pub(super) group: u32,
    first_word: u32,
    words: u32,
    pub(super) count: u32,
    /// That of the group's placement.
    pub(super) stamp: u64,
    /// The band of depth of the nearest visible member.
    band: i32,
}

/// The visible groups of one material.
pub(super) struct FoundShelf<'a> {
    pub(super) index: u32,
    pub(super) groups: &'a [FoundGroup],
}

impl<'a> Visible<'a> {
    pub(super) fn new(
        scene: &'a Scene,
        spare: &'a RefCell<Vec<Found>>,
        view: Option<View>,
    ) -> Self {
        let mut found = spare.borrow_mut().pop().unwrap_or_default();
        found.bits.clear();
        found.first_words.clear();
        found.groups.clear();
        found.shelves.clear();
        found.len = 0;
        found.lights.clear();
        if let Some(view) = &view {
            found.cull_renderers(scene, view);
            found.cull_lights(scene, view);
        }
        Self { scene, found, spare, view }
    }

    /// The scene that was culled, for its ambient light.
    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    /// How many renderers are visible.
    pub fn len(&self) -> usize {
        self.found.len
    }

    /// Whether no renderer is visible.
    pub fn is_empty(&self) -> bool {
        self.found.groups.is_empty()
    }

    /// Whether this renderer is visible.
    pub fn contains<D>(&self, id: RendererId<D>) -> bool {
        let Some(entry) = self.scene.entry(id) else { return false };
        self.bits_of(entry.group).is_some_and(|bits| is_one(bits, entry.index as usize))
    }

    /// The bounds in world space of each visible renderer, in no particular order.
    pub fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.found.groups.iter().flat_map(|found| {
            let (group, bits) = (&self.scene.groups[found.group], self.bits(found));
            let members = (0..group.members.len()).filter(|&index| is_one(bits, index));
            members.map(|index| group.placed().spheres.get(index))
        })
    }

    /// The lights that reach into the view. Those that matter most, by their intensity and their
    /// distance from the camera, come first.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = &'a Light> + Clone {
        self.found.lights.iter().map(|&(_, index)| &self.scene.lights[index])
    }

    pub(super) fn shelves(&self) -> impl Iterator<Item = FoundShelf<'_>> {
        (0..self.found.shelves.len()).map(|position| self.shelf(position))
    }

    #[inline]
    pub(super) fn shelf(&self, position: usize) -> FoundShelf<'_> {
        let (index, groups) = self.found.shelves[position].clone();
        FoundShelf { index, groups: &self.found.groups[groups] }
    }

    /// A bit for each member that is visible.
    #[inline]
    pub(super) fn bits(&self, found: &FoundGroup) -> &[u64] {
        &self.found.bits[found.first_word as usize..][..found.words as usize]
    }

    /// Likewise for any group, unless it is in none of the camera's layers.
    #[inline]
    pub(super) fn bits_of(&self, group: u32) -> Option<&[u64]> {
        let first_word = (*self.found.first_words.get(group as usize)?)? as usize;
        Some(&self.found.bits[first_word..][..self.scene.groups[group].members.len().div_ceil(64)])
    }
}

impl Found {
    fn cull_renderers(&mut self, scene: &Scene, view: &View) {
        self.first_words.resize(scene.groups.end(), None);
        for (index, shelf) in scene.shelves.iter() {
            let start = self.groups.len();
            shelf.groups.iter().for_each(|&group| self.cull_group(scene, group, view));
            if self.groups.len() > start {
                self.groups[start..].sort_unstable_by_key(|found| (found.band, found.group));
                self.shelves.push((index, start..self.groups.len()));
            }
        }
    }

    #[inline]
    fn cull_group(&mut self, scene: &Scene, index: u32, view: &View) {
        let group = &scene.groups[index];
        if group.layers as u32 & view.layers == 0 {
            return;
        }
        let (placed, first_word) = (group.placed(), self.bits.len() as u32);
        self.first_words[index as usize] = Some(first_word);
        let nearest = view.frustum.cull(&placed.spheres, &mut self.bits);
        let bits = &mut self.bits[first_word as usize..];
        group.keep(bits, Selection { layers: view.layers, mirrored: None });
        let (words, count) = (bits.len() as u32, count_ones(bits) as u32);
        if count > 0 {
            let (stamp, band) = (placed.stamp, band_of(nearest));
            self.groups.push(FoundGroup { group: index, first_word, words, count, stamp, band });
            self.len += count as usize;
        }
    }

    fn cull_lights(&mut self, scene: &Scene, view: &View) {
        let reaching = scene.lights.iter().filter(|(_, light)| view.frustum.holds(light.reach()));
        let rated = reaching.map(|(index, light)| (light.importance(view.position), index));
        self.lights.extend(rated.filter(|&(importance, _)| importance > 0.0));
        self.lights.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    }
}

impl Drop for Visible<'_> {
    fn drop(&mut self) {
        self.spare.borrow_mut().push(std::mem::take(&mut self.found));
    }
}
