//! The renderers that can be one instanced draw, stored as that draw wants them.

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
    pub(super) version: u64,
    pub(super) serial: u64,
}

pub(super) const TRANSFORM: usize = size_of::<Mat4>();

impl Group {
    pub(super) fn new(look: Look, shelf: u32, place: u32) -> Self {
        let (instances, bounds, members) = Default::default();
        Self {
            look,
            shelf,
            place,
            instances,
            bounds,
            members,
            layers: 0,
            version: 0,
            serial: serial(),
        }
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

    /// Whether every member is sure to be in these layers.
    #[inline]
    pub(crate) fn is_within(&self, layers: u32) -> bool {
        self.layers & !u64::from(layers) == 0
    }

    /// The bits of those members that are in `layers`. They may be put in `memory`.
    #[inline]
    pub(crate) fn select<'a>(
        &self,
        bits: &'a [u64],
        layers: u32,
        memory: &'a mut Vec<u64>,
    ) -> &'a [u64] {
        if self.is_within(layers) {
            return bits;
        }
        bits.clone_into(memory);
        self.keep(memory, layers);
        memory
    }

    /// Clears the bits of the members that are not in `layers`.
    pub(crate) fn keep(&self, bits: &mut [u64], layers: u32) {
        if self.is_within(layers) {
            return;
        }
        for (word, members) in bits.iter_mut().zip(self.members.chunks(64)) {
            for_each_one(&[*word], |bit| {
                *word &= !(u64::from(members[bit].layer & u64::from(layers) == 0) << bit)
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
