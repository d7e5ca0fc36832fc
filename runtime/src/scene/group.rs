//! The renderers that can be one instanced draw, stored as that draw wants them.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Mat4, Vec4};

use super::cull::{Spheres, for_each_one};
use super::material::RawMaterial;
use super::slots::Key;
use crate::gpu::mesh::RawMesh;
use crate::gpu::vertex_array::InstanceLayout;
use crate::pipeline::resident::Residents;

/// What the members of a group have in common.
#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub(crate) mesh: Rc<RawMesh>,
    pub(crate) material: Rc<RawMaterial>,
    pub(crate) layout: InstanceLayout,
    /// Whether the transforms swap front and back faces.
    pub(crate) mirrored: bool,
}

impl Look {
    /// The layout follows from the material's type.
    pub(super) fn id(&self) -> (u64, u64, bool) {
        (self.mesh.serial, self.material.serial, self.mirrored)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) key: Key,
    /// The bit of its layer. Those past 31 share one that no mask has.
    pub(crate) layer: u64,
}

#[derive(Debug)]
pub(crate) struct Group {
    pub(crate) look: Look,
    /// Each member's transform and own data.
    pub(crate) instances: Vec<u8>,
    pub(crate) spheres: Spheres,
    pub(crate) members: Vec<Member>,
    /// At least the layers of all members.
    pub(crate) layers: u64,
    /// Rises with each change.
    pub(crate) version: u64,
    pub(crate) residents: RefCell<Residents>,
}

pub(super) const TRANSFORM: usize = size_of::<Mat4>();

impl Group {
    pub(super) fn new(look: Look) -> Self {
        let (instances, spheres, members, residents) = Default::default();
        Self { look, instances, spheres, members, layers: 0, version: 0, residents }
    }

    #[inline]
    pub(crate) fn instance(&self, index: u32) -> &[u8] {
        &self.instances[index as usize * self.look.layout.stride..][..self.look.layout.stride]
    }

    #[inline]
    pub(super) fn instance_mut(&mut self, index: u32) -> &mut [u8] {
        self.version += 1;
        &mut self.instances[index as usize * self.look.layout.stride..][..self.look.layout.stride]
    }

    pub(super) fn transform(&self, index: u32) -> Mat4 {
        bytemuck::pod_read_unaligned(&self.instance(index)[..TRANSFORM])
    }

    #[inline]
    pub(super) fn place(&mut self, index: u32, transform: &Mat4, sphere: Vec4) {
        self.instance_mut(index)[..TRANSFORM].copy_from_slice(bytemuck::bytes_of(transform));
        self.spheres.set(index as usize, sphere);
    }

    /// Adds a member, and gives its index.
    pub(super) fn push(
        &mut self,
        member: Member,
        transform: &Mat4,
        sphere: Vec4,
        data: &[u8],
    ) -> u32 {
        self.instances.extend_from_slice(bytemuck::bytes_of(transform));
        self.instances.extend_from_slice(data);
        self.members.push(member);
        self.instances.resize(self.members.len() * self.look.layout.stride, 0);
        self.spheres.push(sphere);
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
        self.spheres.swap_remove(index);
        self.members.swap_remove(index);
        self.version += 1;
        self.members.get(index).map(|member| member.key)
    }

    /// Clears the bits of the members that are in none of `layers`.
    #[inline]
    pub(crate) fn keep_layers(&self, bits: &mut [u64], layers: u32) {
        let layers = u64::from(layers);
        if self.layers & !layers != 0 {
            for (word, members) in bits.iter_mut().zip(self.members.chunks(64)) {
                for_each_one(&[*word], |bit| {
                    *word &= !(u64::from(members[bit].layer & layers == 0) << bit)
                });
            }
        }
    }
}
