//! Copies of small meshes that have stopped changing, side by side in shared buffers.
//!
//! Going from one such mesh to another changes no state, which costs a driver more than the draw.
//! A mesh keeps its own buffers, so its copy can be dropped at any time.

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use super::buffer::Buffer;
use super::context::Context;
use super::mesh::{Contents, Indices, RawMesh, VertexBuffer};
use crate::Result;

/// The draws that a new mesh waits for, and those that one waits for that has been changed.
const FIRST_WAIT: u16 = 2;
const LATER_WAIT: u16 = 1000;
/// Larger meshes keep the GPU busy for longer than it takes to change to them.
const MOST_MESH_BYTES: usize = 128 << 10;
/// What the copies in one pool may take. Its buffers are at most twice as large.
const MOST_POOL_BYTES: usize = 16 << 20;
const LEAST_ROOM: Size = Size { vertices: 1 << 10, index_bytes: 1 << 14 };

#[derive(Clone, Copy, Debug, Default)]
struct Size {
    vertices: usize,
    /// A multiple of four, so that indices of any type can follow.
    index_bytes: usize,
}

impl Size {
    fn with(self, other: Self, join: fn(usize, usize) -> usize) -> Self {
        Self {
            vertices: join(self.vertices, other.vertices),
            index_bytes: join(self.index_bytes, other.index_bytes),
        }
    }
}

/// The copies of the meshes that have one layout.
#[derive(Debug)]
pub(crate) struct Pool {
    /// Only ever added to. When it is full, an empty one takes its place and the meshes that are
    /// still drawn copy themselves again, so there are no holes to keep track of.
    store: RefCell<Rc<RawMesh>>,
    room: Cell<Size>,
    used: Cell<Size>,
    /// What its meshes would take if all had a copy.
    leased: Cell<Size>,
}

/// A mesh's part in a pool.
#[derive(Debug)]
struct Lease {
    pool: Rc<Pool>,
    size: Size,
    /// The serial of the store that it was last copied to, and where to.
    store: u64,
    start: Size,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.leased.update(|leased| leased.with(self.size, |all, own| all - own));
        self.pool.store.borrow().context.pool_changes.update(|count| count + 1);
    }
}

/// Where a mesh is on its way into a pool.
#[derive(Debug)]
pub(crate) struct Pooling {
    wait: u16,
    lease: Option<Lease>,
}

impl Pooling {
    pub(super) const NEW: Self = Self { wait: FIRST_WAIT, lease: None };

    /// Drops the copy, since the mesh is about to change.
    #[inline]
    pub(super) fn restart(&mut self) {
        if self.wait != FIRST_WAIT {
            *self = Self { wait: LATER_WAIT, lease: None };
        }
    }
}

/// A mesh's copy: all of its vertices and indices, from these places in `store` on.
pub(super) struct Pooled<'a> {
    pub(super) store: Ref<'a, Rc<RawMesh>>,
    pub(super) first_vertex: i32,
    pub(super) first_index_byte: i32,
}

impl Contents {
    /// Counts a draw, and gives the copy if there is one by now.
    #[inline(always)]
    pub(super) fn pooled(&mut self, context: &Rc<Context>) -> Option<Pooled<'_>> {
        let is_current = |lease: &Lease| lease.pool.store.borrow().serial == lease.store;
        if !self.pooling.lease.as_ref().is_some_and(is_current) {
            match self.pooling.wait {
                0 => self.join_pool(context),
                _ => self.pooling.wait -= 1,
            }
        }
        let Lease { pool, start, .. } = self.pooling.lease.as_ref()?;
        Some(Pooled {
            store: pool.store.borrow(),
            first_vertex: start.vertices as i32,
            first_index_byte: start.index_bytes as i32,
        })
    }

    /// Without memory for a copy, the mesh is drawn from its own buffers.
    #[cold]
    fn join_pool(&mut self, context: &Rc<Context>) {
        // The old lease keeps the pool alive until there is a new one.
        let pool = self.pooling.lease.take().map(|lease| lease.pool.clone());
        self.pooling.lease = self.lease(context, pool).ok().flatten();
        if self.pooling.lease.is_none() {
            self.pooling.wait = LATER_WAIT;
        }
    }

    fn lease(&self, context: &Rc<Context>, pool: Option<Rc<Pool>>) -> Result<Option<Lease>> {
        let index_bytes = self.indices.as_ref().map_or(0, |indices| indices.buffer.len());
        let size = Size { vertices: self.vertices, index_bytes: index_bytes.next_multiple_of(4) };
        let stride: usize = self.buffers.iter().map(|buffer| buffer.stride).sum();
        let bytes = |size: Size| size.vertices.saturating_mul(stride.max(1)) + size.index_bytes;
        // A mesh over a storage buffer has no vertices of its own.
        if size.vertices == 0 || bytes(size) > MOST_MESH_BYTES {
            return Ok(None);
        }
        let pool = pool.map_or_else(|| self.find_pool(context), Ok)?;
        let add = |a, b| a + b;
        let leased = pool.leased.get().with(size, add);
        if bytes(leased) > MOST_POOL_BYTES {
            return Ok(None);
        }
        let (end, room) = (pool.used.get().with(size, add), pool.room.get());
        if end.vertices > room.vertices || end.index_bytes > room.index_bytes {
            let room = leased.with(LEAST_ROOM, |leased, least| (2 * leased).max(least));
            pool.store.replace(self.empty_store(context, room)?);
            pool.room.set(room);
            pool.used.take();
        }
        let (store, start) = (pool.store.borrow().clone(), pool.used.get());
        let into = store.contents();
        for (from, into) in self.buffers.iter().zip(&into.buffers) {
            into.buffer.copy(start.vertices * from.stride, &from.buffer)?;
        }
        if let (Some(from), Some(into)) = (&self.indices, &into.indices) {
            into.buffer.copy(start.index_bytes, &from.buffer)?;
        }
        pool.used.set(start.with(size, add));
        pool.leased.set(leased);
        context.pool_changes.update(|count| count + 1);
        Ok(Some(Lease { pool, size, store: store.serial, start }))
    }

    fn find_pool(&self, context: &Rc<Context>) -> Result<Rc<Pool>> {
        let mut pools = context.pools.borrow_mut();
        pools.retain(|pool| pool.strong_count() > 0);
        let fits = |pool: &Rc<Pool>| {
            let store = pool.store.borrow();
            let (own, theirs) = (&self.buffers, &store.contents().buffers);
            own.iter().map(VertexBuffer::layout).eq(theirs.iter().map(VertexBuffer::layout))
        };
        if let Some(pool) = pools.iter().filter_map(Weak::upgrade).find(fits) {
            return Ok(pool);
        }
        let (store, room) = (self.empty_store(context, LEAST_ROOM)?.into(), LEAST_ROOM.into());
        let pool = Rc::new(Pool { store, room, used: Cell::default(), leased: Cell::default() });
        pools.push(Rc::downgrade(&pool));
        Ok(pool)
    }

    fn empty_store(&self, context: &Rc<Context>, room: Size) -> Result<Rc<RawMesh>> {
        let buffer = |len| {
            Buffer::with_len(context, len).inspect(|buffer| buffer.object.label("pooled meshes"))
        };
        let like = |own: &VertexBuffer| {
            let buffer = Rc::new(buffer(room.vertices * own.stride)?);
            Ok(VertexBuffer { buffer, attributes: own.attributes.clone(), ..*own })
        };
        let mut contents = Self::new(self.buffers.iter().map(like).collect::<Result<_>>()?, 0);
        contents.indices = Some(Indices::unused(buffer(room.index_bytes)?));
        Ok(RawMesh::new(context, contents))
    }
}
