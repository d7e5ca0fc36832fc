//! Keeps the instances of a group that has stopped changing on the GPU.
//!
//! What is kept is culled a little more loosely than the view, so that it still holds all that is
//! visible while the camera moves. Until it no longer does, a frame uploads nothing for the group.

use std::cell::RefCell;

use glam::Vec3;

use super::visible::View;
use crate::Result;
use crate::gpu::buffer::Buffer;
use crate::gpu::vertex_array::VertexArrays;
use crate::scene::group::{Group, Selection};
use crate::scene::sort::Bands;

/// Smaller groups cost less to stream than to give a buffer of their own.
const LEAST_MEMBERS: usize = 4;
/// How far, in radians, the kept instances reach past each side of the view.
pub(super) const MARGIN: f32 = 0.1;
/// The cosine of the turn after which the order is no longer roughly front to back.
const LEAST_ALIGNMENT: f32 = 0.7;
/// A group keeps so many copies at most; further views stream it.
const MOST_COPIES: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Residents {
    /// The group's version when it was last drawn, and the first frame that drew that version.
    seen: (u64, u64),
    pub(super) copies: Vec<Resident>,
}

/// The instances of one group for one view and selection.
#[derive(Debug)]
pub(super) struct Resident {
    purpose: (usize, Selection),
    version: u64,
    /// A bit for each member that is kept.
    bits: Vec<u64>,
    /// How many were visible, and where the camera looked, when they were chosen.
    visible: usize,
    direction: Vec3,
    /// How many are kept.
    pub(super) len: u32,
    pub(super) buffer: Buffer,
    pub(super) vertex_arrays: RefCell<VertexArrays>,
}

/// Memory for ordering and gathering instances.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub(super) bands: Bands,
    order: Vec<u32>,
    bytes: Vec<u8>,
}

/// The members of a group that are to be drawn.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) view: &'a View,
    pub(super) selection: Selection,
    pub(super) bits: &'a [u64],
    pub(super) count: usize,
}

impl Residents {
    /// The index of a copy that holds all that is wanted, unless the group is better streamed.
    #[inline]
    pub(super) fn find(
        &mut self,
        group: &Group,
        frame: u64,
        wanted: Wanted<'_>,
        scratch: &mut Scratch,
    ) -> Result<Option<usize>> {
        if self.seen.0 != group.version {
            self.seen = (group.version, frame);
        }
        if self.seen.1 == frame || group.members.len() < LEAST_MEMBERS {
            return Ok(None);
        }
        let purpose = (wanted.view.index, wanted.selection);
        let index = match self.copies.iter().position(|copy| copy.purpose == purpose) {
            Some(index) if self.copies[index].serves(group, wanted) => return Ok(Some(index)),
            Some(index) => index,
            None if self.copies.len() == MOST_COPIES => return Ok(None),
            None => {
                let buffer = Buffer::new(&group.look.mesh.context, &[])?;
                let (version, bits, visible, direction, len, vertex_arrays) = Default::default();
                self.copies.push(Resident {
                    purpose,
                    version,
                    bits,
                    visible,
                    direction,
                    len,
                    buffer,
                    vertex_arrays,
                });
                self.copies.len() - 1
            }
        };
        self.copies[index].refill(group, wanted, scratch)?;
        Ok(Some(index))
    }
}

impl Resident {
    #[inline]
    fn serves(&self, group: &Group, wanted: Wanted<'_>) -> bool {
        self.version == group.version
            && self
                .bits
                .iter()
                .zip(wanted.bits)
                .fold(0, |missing, (kept, wanted)| missing | wanted & !kept)
                == 0
            && self.visible <= wanted.count + wanted.count / 3 + 4
            && self.direction.dot(wanted.view.direction) >= LEAST_ALIGNMENT
    }

    fn refill(&mut self, group: &Group, wanted: Wanted<'_>, scratch: &mut Scratch) -> Result {
        let (Scratch { bands, order, bytes }, placed) = (scratch, group.placed());
        self.bits.clear();
        wanted.view.widened.cull(&placed.spheres, &mut self.bits);
        group.keep(&mut self.bits, wanted.selection);
        self.bits.iter_mut().zip(wanted.bits).for_each(|(kept, wanted)| *kept |= wanted);
        order.clear();
        bands.sort(
            &self.bits,
            |index| wanted.view.frustum.depth_of(placed.spheres.get(index)),
            order,
        );
        bytes.clear();
        group.gather(order, bytes);

        // No group has the version zero, so a failed upload is never used.
        self.version = 0;
        self.buffer.replace(bytes)?;
        self.len = order.len() as u32;
        (self.version, self.visible, self.direction) =
            (group.version, wanted.count, wanted.view.direction);
        Ok(())
    }
}
