//! What there is to draw, and the arithmetic of culling, sorting and lighting it. No OpenGL.

pub(crate) mod bounds;
pub(crate) mod camera;
pub(crate) mod cull;
pub(crate) mod group;
pub(crate) mod light;
pub(crate) mod material;
pub(crate) mod placement;
pub(crate) mod probe;
mod slots;
pub(crate) mod sort;

use std::cell::{Cell, OnceCell, RefCell};
use std::marker::PhantomData;

use glam::Mat4;
use rustc_hash::FxHashMap;

use self::group::{Group, Look, Member, Shelf, TRANSFORM};
use self::placement::Placement;
use self::slots::{Key, Slots};
use crate::bindings::{Has, Vertex};
use crate::gpu::vertex_array::InstanceLayout;
use crate::{Bounds, Light, Material, Mesh, Probe, Skybox};

/// One thing to draw, as [`Scene::add`] takes it.
#[derive(Debug)]
pub struct Renderer<'a, M, V, D> {
    /// Its shape.
    pub mesh: &'a Mesh<M>,
    /// Its look.
    pub material: &'a Material<V, D>,
    /// From the mesh's space to world space; affine. One that mirrors also swaps the front face.
    pub transform: Mat4,
    /// Its own values for the instance classes of the material's shaders.
    pub data: D,
    /// What it is culled by. The centre is what it is sorted by.
    pub bounds: Bounds,
    /// From 0 to 31. Nothing sees a higher one.
    pub layer: u8,
}

impl<'a, M, V, D: Vertex> Renderer<'a, M, V, D> {
    /// A renderer in layer 0, with default data.
    pub fn new(
        mesh: &'a Mesh<M>,
        material: &'a Material<V, D>,
        bounds: Bounds,
        transform: Mat4,
    ) -> Self {
        Self { mesh, material, transform, data: D::default(), bounds, layer: 0 }
    }
}

/// Names a renderer whose own data is `D`. Once that is removed, calls with this do nothing.
#[derive(Debug)]
pub struct RendererId<D = ()>(Key, PhantomData<*const D>);

/// Names a light. Once that is removed, calls with this do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LightId(Key, PhantomData<*const ()>);

/// Where a renderer is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) group: u32,
    pub(crate) index: u32,
}

/// Renderers, lights, a skybox and ambient light.
///
/// Methods that take an id return `false` or `None` if it is stale.
#[derive(Debug, Default)]
pub struct Scene {
    /// What [`RenderContext::draw_skybox`](crate::RenderContext::draw_skybox) draws.
    pub skybox: Option<Skybox>,
    /// The light that comes from all around.
    pub ambient: Probe,
    renderers: Slots<Entry>,
    pub(crate) groups: Slots<Group>,
    group_of: FxHashMap<(u64, u64), u32>,
    pub(crate) shelves: Slots<Shelf>,
    /// By the material's serial.
    shelf_of: FxHashMap<u64, u32>,
    pub(crate) lights: Slots<Light>,
    /// Set from when a frame needs it until the next change.
    placement: OnceCell<Placement>,
    /// The last placement while there is none, and memory for the next.
    spare: RefCell<[Placement; 2]>,
    /// Whether a renderer has joined or left a group since the last placement.
    regrouped: Cell<bool>,
}

fn layer_bit(layer: u8) -> u64 {
    1 << layer.min(32)
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many renderers it has.
    pub fn len(&self) -> usize {
        self.renderers.len()
    }

    /// Whether it has no renderers.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a renderer, which keeps its mesh and material alive.
    pub fn add<M: Has<V>, V, D: Vertex>(
        &mut self,
        renderer: Renderer<'_, M, V, D>,
    ) -> RendererId<D> {
        let Renderer { mesh, material, transform, data, bounds, layer } = renderer;
        let (mesh, material) = (mesh.0.clone(), material.0.clone());
        let look = Look { mesh, material, layout: InstanceLayout::with_transform::<D>() };
        let key = self.renderers.insert(Entry { group: 0, index: 0 });
        let instance = [bytemuck::bytes_of(&transform), bytemuck::bytes_of(&data)];
        self.join(look, Member { key, layer: layer_bit(layer) }, bounds, &instance);
        RendererId(key, PhantomData)
    }

    /// Removes a renderer.
    pub fn remove<D>(&mut self, id: RendererId<D>) -> bool {
        self.renderers.remove(id.0).map(|entry| self.leave(entry)).is_some()
    }

    /// Where a renderer is.
    pub fn transform<D>(&self, id: RendererId<D>) -> Option<Mat4> {
        self.entry(id).map(|entry| self.groups[entry.group].transform(entry.index as usize))
    }

    /// Moves a renderer. With a NaN in its transform it is not drawn.
    #[inline]
    pub fn set_transform<D>(&mut self, id: RendererId<D>, transform: Mat4) -> bool {
        let Some(entry) = self.entry(id) else { return false };
        let instance = self.group_mut(entry.group).instance_mut(entry.index);
        instance[..TRANSFORM].copy_from_slice(bytemuck::bytes_of(&transform));
        true
    }

    /// Changes a renderer's own instance data.
    #[inline]
    pub fn set_data<D: Vertex>(&mut self, id: RendererId<D>, data: D) -> bool {
        let Some(entry) = self.entry(id) else { return false };
        let instance = self.group_mut(entry.group).instance_mut(entry.index);
        instance[TRANSFORM..][..size_of::<D>()].copy_from_slice(bytemuck::bytes_of(&data));
        true
    }

    /// Changes what a renderer is culled by.
    pub fn set_bounds<D>(&mut self, id: RendererId<D>, bounds: Bounds) -> bool {
        let Some(entry) = self.entry(id) else { return false };
        let group = self.group_mut(entry.group);
        group.bounds.set(entry.index as usize, bounds);
        group.version += 1;
        true
    }

    /// Moves a renderer to another layer.
    pub fn set_layer<D>(&mut self, id: RendererId<D>, layer: u8) -> bool {
        let Some(entry) = self.entry(id) else { return false };
        let group = self.group_mut(entry.group);
        group.members[entry.index as usize].layer = layer_bit(layer);
        group.layers |= layer_bit(layer);
        group.version += 1;
        true
    }

    /// Gives a renderer another mesh and material.
    pub fn set_look<M: Has<V>, V, D>(
        &mut self,
        id: RendererId<D>,
        mesh: &Mesh<M>,
        material: &Material<V, D>,
    ) -> bool {
        let Some(entry) = self.entry(id) else { return false };
        let (group, index) = (&self.groups[entry.group], entry.index as usize);
        let look = Look { mesh: mesh.0.clone(), material: material.0.clone(), ..group.look };
        if look.id() != group.look.id() {
            let (member, bounds) = (group.members[index], group.bounds.get(index));
            let instance = group.instance(index).to_vec();
            self.leave(entry);
            self.join(look, member, bounds, &[&instance]);
        }
        true
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) -> LightId {
        LightId(self.lights.insert(light), PhantomData)
    }

    /// A light.
    pub fn light(&self, id: LightId) -> Option<&Light> {
        self.lights.get(id.0)
    }

    /// A light, to change.
    pub fn light_mut(&mut self, id: LightId) -> Option<&mut Light> {
        self.lights.get_mut(id.0)
    }

    /// Removes a light.
    pub fn remove_light(&mut self, id: LightId) -> bool {
        self.lights.remove(id.0).is_some()
    }

    #[inline]
    pub(crate) fn entry<D>(&self, id: RendererId<D>) -> Option<Entry> {
        self.renderers.get(id.0).copied()
    }

    pub(crate) fn placement(&self) -> &Placement {
        self.placement.get_or_init(|| {
            let [last, other] = &mut *self.spare.borrow_mut();
            if self.regrouped.take() {
                std::mem::swap(last, other);
                last.arrange(other, &self.shelves, &self.groups);
            }
            last.place(&self.groups);
            std::mem::take(last)
        })
    }

    #[inline]
    fn group_mut(&mut self, index: u32) -> &mut Group {
        if self.placement.get().is_some() {
            self.retire_placement();
        }
        &mut self.groups[index]
    }

    #[cold]
    fn retire_placement(&mut self) {
        self.spare.get_mut()[0] = self.placement.take().unwrap_or_default();
    }

    fn join(&mut self, look: Look, member: Member, bounds: Bounds, instance: &[&[u8]]) {
        let group = self.group_of.get(&look.id()).copied();
        let group = group.unwrap_or_else(|| self.add_group(look));
        self.regrouped.set(true);
        let index = self.group_mut(group).push(member, bounds, instance);
        let entry = &mut self.renderers[member.key.index];
        (entry.group, entry.index) = (group, index);
    }

    fn leave(&mut self, entry: Entry) {
        self.regrouped.set(true);
        let group = self.group_mut(entry.group);
        if let Some(moved) = group.swap_remove(entry.index) {
            self.renderers[moved.index].index = entry.index;
        } else if group.members.is_empty() {
            self.remove_group(entry.group);
        }
    }

    fn add_group(&mut self, look: Look) -> u32 {
        let shelf = *self.shelf_of.entry(look.material.serial).or_insert_with(|| {
            self.shelves.insert(Shelf { material: look.material.clone(), groups: Vec::new() }).index
        });
        let (id, on_shelf) = (look.id(), &mut self.shelves[shelf].groups);
        let group = self.groups.insert(Group::new(look, shelf, on_shelf.len() as u32)).index;
        on_shelf.push(group);
        self.group_of.insert(id, group);
        group
    }

    fn remove_group(&mut self, index: u32) {
        let Some(Group { look, shelf, place, .. }) = self.groups.remove_at(index) else { return };
        self.group_of.remove(&look.id());
        let on_shelf = &mut self.shelves[shelf].groups;
        on_shelf.swap_remove(place as usize);
        if let Some(&moved) = on_shelf.get(place as usize) {
            self.groups[moved].place = place;
        } else if on_shelf.is_empty() {
            self.shelf_of.remove(&look.material.serial);
            self.shelves.remove_at(shelf);
        }
    }
}

impl<M, V, D: Copy> Clone for Renderer<'_, M, V, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M, V, D: Copy> Copy for Renderer<'_, M, V, D> {}

impl<D> Clone for RendererId<D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for RendererId<D> {}

impl<D> PartialEq for RendererId<D> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<D> Eq for RendererId<D> {}

impl<D> std::hash::Hash for RendererId<D> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}
