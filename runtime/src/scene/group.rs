//! The renderers that can be one instanced draw, stored as that draw wants them.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use glam::Mat4;

use super::bounds::{Bounds, Spheres};
use super::cull::for_each_one;
use super::material::RawMaterial;
use super::slots::Key;
use crate::gpu::context::serial;
use crate::gpu::mesh::RawMesh;
use crate::gpu::vertex_array::InstanceLayout;

/// What the members of a group have in common.
#[derive(Debug)]
pub(crate) struct Look {
    pub(crate) mesh: Rc<RawMesh>,
    pub(crate) material: Rc<RawMaterial>,
    pub(crate) layout: InstanceLayout,
}

impl Look {
    /// The layout follows from the material's type.
    pub(super) fn id(&self) -> (u64, u64) {
        (self.mesh.serial, self.material.serial)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) key: Key,
    /// The bit of its layer. Those past 31 share one that no mask has.
    pub(crate) layer: u64,
}

/// The groups that have one material.
#[derive(Debug)]
pub(crate) struct Shelf {
    pub(crate) material: Rc<RawMaterial>,
    pub(crate) groups: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct Group {
    pub(crate) look: Look,
    /// The index of its material's shelf, and its own place on that.
    pub(crate) shelf: u32,
    pub(super) place: u32,
    /// Each member's transform and own data.
    pub(crate) instances: Vec<u8>,
    /// In the mesh's space.
    pub(super) bounds: Spheres,
    pub(crate) members: Vec<Member>,
    /// At least the layers of all members.
    pub(crate) layers: u64,
    /// Rises with each change.
    pub(crate) version: u64,
    placed: RefCell<Placed>,
}

/// What follows from the transforms. It is worked out for all members at once, when it is needed,
/// which is several times cheaper than for each as it moves.
#[derive(Debug, Default)]
pub(crate) struct Placed {
    version: u64,
    /// A serial from when it was worked out.
    pub(crate) stamp: u64,
    /// In world space.
    pub(crate) spheres: Spheres,
    /// A bit for each member whose transform swaps front and back faces.
    pub(crate) mirrored: Vec<u64>,
    pub(crate) any_mirrored: bool,
}

/// Some of a group's members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Selection {
    pub(crate) layers: u32,
    /// Only those that are mirrored, or only those that are not.
    pub(crate) mirrored: Option<bool>,
}

pub(super) const TRANSFORM: usize = size_of::<Mat4>();

impl Group {
    pub(super) fn new(look: Look, shelf: u32, place: u32) -> Self {
        let (instances, bounds, members, placed) = Default::default();
        Self { look, shelf, place, instances, bounds, members, layers: 0, version: 0, placed }
    }

    #[inline]
    pub(super) fn instance(&self, index: usize) -> &[u8] {
        &self.instances[index * self.look.layout.stride..][..self.look.layout.stride]
    }

    /// The instances from this one on.
    #[inline]
    pub(super) fn instance_mut(&mut self, index: u32) -> &mut [u8] {
        self.version += 1;
        &mut self.instances[index as usize * self.look.layout.stride..]
    }

    #[inline(always)]
    pub(super) fn transform(&self, index: usize) -> Mat4 {
        let start = index * self.look.layout.stride;
        bytemuck::pod_read_unaligned(&self.instances[start..start + TRANSFORM])
    }

    #[inline]
    pub(crate) fn placed(&self) -> Ref<'_, Placed> {
        if self.placed.borrow().version != self.version {
            self.place();
        }
        self.placed.borrow()
    }

    fn place(&self) {
        let Placed { version, stamp, spheres, mirrored, any_mirrored } =
            &mut *self.placed.borrow_mut();
        spheres.place(&self.bounds, |index| self.transform(index), mirrored);
        (*version, *stamp) = (self.version, serial());
        *any_mirrored = mirrored.iter().any(|&word| word != 0);
    }

    /// Adds a member, whose instance is these parts, and gives its index.
    pub(super) fn push(&mut self, member: Member, bounds: Bounds, instance: &[&[u8]]) -> u32 {
        instance.iter().for_each(|part| self.instances.extend_from_slice(part));
        self.members.push(member);
        self.instances.resize(self.members.len() * self.look.layout.stride, 0);
        self.bounds.push(bounds);
        self.layers |= member.layer;
        self.version += 1;
        self.members.len() as u32 - 1
    }

    /// Removes a member, and gives the one that has taken its index.
    pub(super) fn swap_remove(&mut self, index: u32) -> Option<Key> {
        let (index, stride) = (index as usize, self.look.layout.stride);
        let last = self.instances.len() - stride;
        self.instances.copy_within(last.., index * stride);
        self.instances.truncate(last);
        self.bounds.swap_remove(index);
        self.members.swap_remove(index);
        self.version += 1;
        self.members.get(index).map(|member| member.key)
    }

    /// Whether a selection is sure to hold every member.
    #[inline]
    pub(crate) fn is_all(&self, selection: Selection) -> bool {
        self.layers & !u64::from(selection.layers) == 0 && selection.mirrored.is_none()
    }

    /// The bits of those members that are selected. They may be put in `memory`.
    #[inline]
    pub(crate) fn select<'a>(
        &self,
        bits: &'a [u64],
        selection: Selection,
        memory: &'a mut Vec<u64>,
    ) -> &'a [u64] {
        if self.is_all(selection) {
            return bits;
        }
        bits.clone_into(memory);
        self.keep(memory, selection);
        memory
    }

    /// Clears the bits of the members that are not selected.
    #[inline]
    pub(crate) fn keep(&self, bits: &mut [u64], selection: Selection) {
        if self.is_all(selection) {
            return;
        }
        let (placed, layers) = (self.placed(), u64::from(selection.layers));
        for ((word, members), mirrored) in
            bits.iter_mut().zip(self.members.chunks(64)).zip(&placed.mirrored)
        {
            *word &=
                selection.mirrored.map_or(!0, |wanted| if wanted { *mirrored } else { !mirrored });
            for_each_one(&[*word], |bit| {
                *word &= !(u64::from(members[bit].layer & layers == 0) << bit)
            });
        }
    }

    /// Appends these members' instances.
    #[inline]
    pub(crate) fn gather(&self, members: &[u32], bytes: &mut Vec<u8>) {
        #[inline(always)]
        fn copy(from: &[u8], stride: usize, members: &[u32], bytes: &mut Vec<u8>) {
            for &member in members {
                bytes.extend_from_slice(&from[member as usize * stride..][..stride]);
            }
        }

        // With the size known, a copy is a few instructions and not a call.
        match self.look.layout.stride {
            64 => copy(&self.instances, 64, members, bytes),
            68 => copy(&self.instances, 68, members, bytes),
            80 => copy(&self.instances, 80, members, bytes),
            stride => copy(&self.instances, stride, members, bytes),
        }
    }
}
