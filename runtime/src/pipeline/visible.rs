//! A scene and a camera in, the renderers and lights that it may see out.

use std::cell::RefCell;

use glam::{Mat4, Vec3};

use crate::scene::cull::{Frustum, count_ones, is_one};
use crate::scene::group::{Group, Selection};
use crate::{Bounds, Light, RendererId, Scene};

/// What [`RenderContext::cull`](crate::RenderContext::cull) found.
#[derive(Debug)]
pub struct Visible<'a> {
    scene: &'a Scene,
    pub(super) found: Found,
    /// Where `found` goes back to, so that the next frame does not allocate.
    spare: &'a RefCell<Vec<Found>>,
    /// `None` for a camera that cannot be culled for.
    pub(super) view: Option<View>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    /// How many culls came before in this frame: the same camera's, most likely, in the next.
    pub(super) index: usize,
    pub(super) frustum: Frustum,
    /// What instances that stay on the GPU are culled by.
    pub(super) widened: Frustum,
    pub(super) view_projection: Mat4,
    pub(super) layers: u32,
    pub(super) position: Vec3,
    pub(super) direction: Vec3,
}

#[derive(Debug, Default)]
pub(super) struct Found {
    /// A bit for each member of each group. Each group starts a new word.
    bits: Vec<u64>,
    /// The groups with visible members, by rising index.
    pub(super) groups: Vec<FoundGroup>,
    /// The importance and index of each light, most important first.
    lights: Vec<(f32, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FoundGroup {
    pub(super) group: u32,
    first_word: u32,
    pub(super) count: u32,
    pub(super) nearest: f32,
}

impl<'a> Visible<'a> {
    pub(super) fn new(
        scene: &'a Scene,
        spare: &'a RefCell<Vec<Found>>,
        view: Option<View>,
    ) -> Self {
        let mut found = spare.borrow_mut().pop().unwrap_or_default();
        found.bits.clear();
        found.groups.clear();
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
        self.found.groups.iter().map(|group| group.count as usize).sum()
    }

    /// Whether no renderer is visible.
    pub fn is_empty(&self) -> bool {
        self.found.groups.is_empty()
    }

    /// Whether this renderer is visible.
    pub fn contains<D>(&self, id: RendererId<D>) -> bool {
        let Some(entry) = self.scene.entry(id) else { return false };
        let found = self.found.groups.binary_search_by_key(&entry.group, |found| found.group);
        found.is_ok_and(|found| {
            is_one(self.marks(&self.found.groups[found]).1, entry.index as usize)
        })
    }

    /// The bounds in world space of each visible renderer, in no particular order.
    pub fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.found.groups.iter().flat_map(|found| {
            let (group, bits) = self.marks(found);
            let members = (0..group.members.len()).filter(|&index| is_one(bits, index));
            members.map(|index| group.placed().spheres.get(index))
        })
    }

    /// The lights that reach into the view. Those that matter most, by their intensity and their
    /// distance from the camera, come first.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = &'a Light> + Clone {
        self.found.lights.iter().map(|&(_, index)| &self.scene.lights[index])
    }

    /// A group, and a bit for each member that is visible.
    #[inline]
    pub(super) fn marks(&self, found: &FoundGroup) -> (&'a Group, &[u64]) {
        let group = &self.scene.groups[found.group];
        (group, &self.found.bits[found.first_word as usize..][..group.members.len().div_ceil(64)])
    }
}

impl Found {
    fn cull_renderers(&mut self, scene: &Scene, view: &View) {
        for (index, group) in
            scene.groups.iter().filter(|(_, group)| group.layers as u32 & view.layers != 0)
        {
            let first_word = self.bits.len() as u32;
            let nearest = view.frustum.cull(&group.placed().spheres, &mut self.bits);
            let bits = &mut self.bits[first_word as usize..];
            group.keep(bits, Selection { layers: view.layers, mirrored: None });
            let count = count_ones(bits) as u32;
            if count > 0 {
                self.groups.push(FoundGroup { group: index, first_word, count, nearest });
            }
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
