//! One call of `draw_renderers`: what it was given, and which renderers that lets through.

use std::cell::Ref;

use super::visible::{View, Visible};
use crate::gpu::bind::Globals;
use crate::scene::cull::count_ones;
use crate::scene::material::Shading;
use crate::scene::placement::{PlacedGroup, PlacedShelf};
use crate::{DrawSettings, Target};

pub(super) struct Job<'a> {
    pub(super) visible: &'a Visible<'a>,
    pub(super) view: &'a View,
    pub(super) settings: DrawSettings<&'static str>,
    pub(super) target: &'a Target,
    pub(super) globals: &'a Globals,
    pub(super) batching: bool,
    /// Whether a batch may hold culled renderers too: it is drawn by the camera that culled them.
    pub(super) loose: bool,
    /// A serial from the start of the frame. What was placed before that has not changed in it.
    pub(super) frame: u64,
}

impl<'a> Job<'a> {
    /// How a shelf's material looks in this pass, unless the settings leave it out.
    #[inline(always)]
    pub(super) fn shading(&self, shelf: u32) -> Option<Ref<'a, Shading>> {
        let (material, wanted) = (&self.visible.scene.shelves[shelf].material, self.settings.pass);
        if !self.settings.queues.contains(&material.queue.get()) {
            return None;
        }
        let shading = Ref::filter_map(material.passes.borrow(), |passes| {
            let pass = passes.iter().find(|pass| std::ptr::eq(pass.0, wanted) || pass.0 == wanted);
            pass.map(|pass| &pass.1)
        });
        shading.ok()
    }

    #[inline]
    pub(super) fn layers(&self) -> u32 {
        self.view.layers & self.settings.layers
    }

    /// A bit for each visible member that is in the layers. They may be put in `memory`.
    #[inline]
    pub(super) fn wanted<'b>(
        &'b self,
        placed: &PlacedGroup,
        memory: &'b mut Vec<u64>,
    ) -> &'b [u64] {
        let group = &self.visible.scene.groups[placed.index];
        group.select(self.visible.bits(&placed.words), self.layers(), memory)
    }

    /// How many of a shelf's `visible` renderers are wanted.
    #[inline]
    pub(super) fn count(
        &self,
        shelf: &PlacedShelf,
        visible: usize,
        memory: &mut Vec<u64>,
    ) -> usize {
        let groups = self.visible.placement.groups(shelf).iter();
        match self.layers() == self.view.layers {
            true => visible,
            false => groups.map(|group| count_ones(self.wanted(group, memory))).sum(),
        }
    }
}
