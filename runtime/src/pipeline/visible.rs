//! A scene and a camera in, the renderers and lights that it may see out.

use std::cell::RefCell;
use std::ops::Range;

use glam::{Mat4, Vec3};

use crate::scene::bounds::sphere_at;
use crate::scene::cull::{Frustum, count_ones, is_one};
use crate::scene::placement::{PlacedShelf, Placement};

use crate::{Bounds, Light, RendererId, Scene};

/// What [`RenderContext::cull`](crate::RenderContext::cull) found.
#[derive(Debug)]
pub struct Visible<'a> {
    pub(super) scene: &'a Scene,
    pub(super) placement: &'a Placement,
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
    /// A bit for each renderer, in the placement's order.
    bits: Vec<u64>,
    /// How many are visible on each of the placement's shelves.
    counts: Vec<usize>,
    /// How many renderers are visible.
    len: usize,
    /// The importance and index of each light, most important first.
    lights: Vec<(f32, u32)>,
}

impl<'a> Visible<'a> {
    pub(super) fn new(
        scene: &'a Scene,
        spare: &'a RefCell<Vec<Found>>,
        view: Option<View>,
    ) -> Self {
        let mut found = spare.borrow_mut().pop().unwrap_or_default();
        let placement = scene.placement();
        found.bits.clear();
        found.bits.resize(placement.words(), 0);
        found.counts.clear();
        found.len = 0;
        found.lights.clear();
        if let Some(view) = &view {
            found.cull_renderers(scene, view);
            found.cull_lights(scene, view);
        }
        Self { scene, placement, found, spare, view }
    }

    /// How many renderers are visible.
    pub fn len(&self) -> usize {
        self.found.len
    }

    /// Whether no renderer is visible.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether this renderer is visible.
    pub fn contains<D>(&self, id: RendererId<D>) -> bool {
        let Some(entry) = self.scene.entry(id) else { return false };
        is_one(self.bits(&self.placement.group(entry.group).words), entry.index as usize)
    }

    /// The bounds in world space of each visible renderer, in no particular order.
    pub fn bounds(&self) -> impl Iterator<Item = Bounds> {
        let groups = self.shelves().flat_map(|(_, shelf, _)| self.placement.groups(shelf));
        groups.flat_map(|group| {
            let (spheres, bits) = (self.placement.spheres(group), self.bits(&group.words));
            let members = (0..4 * spheres.len()).filter(|&index| is_one(bits, index));
            members.map(|index| sphere_at(spheres, index))
        })
    }

    /// The lights that reach into the view. Those that matter most, by their intensity and their
    /// distance from the camera, come first.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = &'a Light> + Clone {
        self.found.lights.iter().map(|&(_, index)| &self.scene.lights[index])
    }

    /// The shelves that have visible renderers: each one's position, itself, and how many it has.
    pub(super) fn shelves(&self) -> impl Iterator<Item = (usize, &'a PlacedShelf, usize)> {
        let all = self.placement.shelves.iter().zip(&self.found.counts).enumerate();
        all.map(|(position, (shelf, &count))| (position, shelf, count)).filter(|shelf| shelf.2 > 0)
    }

    /// A bit for each visible member of a shelf or group.
    #[inline]
    pub(super) fn bits(&self, words: &Range<usize>) -> &[u64] {
        &self.found.bits[words.clone()]
    }
}

impl Found {
    fn cull_renderers(&mut self, scene: &Scene, view: &View) {
        let (placement, layers) = (scene.placement(), u64::from(view.layers));
        for shelf in &placement.shelves {
            if shelf.layers & layers != 0 {
                placement.cull(shelf, &view.frustum, &mut self.bits);
            }
            for group in if shelf.layers & !layers == 0 { &[] } else { placement.groups(shelf) } {
                scene.groups[group.index].keep(&mut self.bits[group.words.clone()], view.layers);
            }
            let count = count_ones(&self.bits[shelf.words.clone()]);
            self.counts.push(count);
            self.len += count;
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
