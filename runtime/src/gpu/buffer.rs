//! A buffer of bytes on the GPU that knows its length. Every typed buffer is one of these.

use std::cell::Cell;
use std::rc::Rc;

use glow::HasContext;

use super::context::{Context, Gl, Object, ObjectKind};
use crate::Result;
use crate::error::{ensure, fail};

/// Transfers go through this binding, because no draw depends on it.
const TRANSFER: u32 = glow::COPY_WRITE_BUFFER;

/// OpenGL's sizes are 32-bit here, and capacities are rounded up.
const MAX_BYTES: usize = 1 << 30;

#[derive(Debug)]
pub(crate) struct Buffer {
    pub(crate) object: Object,
    len: Cell<usize>,
    capacity: Cell<usize>,
}

impl Buffer {
    pub(crate) fn new(context: &Rc<Context>, bytes: &[u8]) -> Result<Self> {
        let object = Object::new(context, ObjectKind::Buffer)?;
        let buffer = Self { object, len: Cell::new(0), capacity: Cell::new(0) };
        buffer.replace(bytes)?;
        Ok(buffer)
    }

    /// The bytes that draws may read. It is zero after a failed allocation.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len.get()
    }

    #[inline]
    pub(crate) fn name(&self) -> Option<glow::Buffer> {
        Some(glow::NativeBuffer(self.object.name))
    }

    #[inline]
    fn bind(&self) -> Result<Gl<'_>> {
        let gl = self.object.context.enter()?;
        // SAFETY: a live buffer of this context.
        unsafe { gl.bind_buffer(TRANSFER, self.name()) };
        Ok(gl)
    }

    /// Takes fresh storage for `len` bytes, and leaves the buffer bound. Draws in flight keep the
    /// old storage, so nothing waits for them.
    fn renew(&self, len: usize) -> Result<Gl<'_>> {
        ensure!(len <= MAX_BYTES, Limit, "a buffer of {len} bytes is past the limit of 1 GiB");
        let gl = self.bind()?;
        // Keeping the capacity lets the driver recycle storage.
        let old = self.capacity.get();
        let (capacity, usage) = match old {
            0 => (len.max(1).next_multiple_of(16), glow::STATIC_DRAW),
            _ if len <= old => (old, glow::DYNAMIC_DRAW),
            _ => (len.max(old + old / 2).next_multiple_of(16).min(MAX_BYTES), glow::DYNAMIC_DRAW),
        };
        // SAFETY: passes no data.
        unsafe { gl.buffer_data_size(TRANSFER, capacity as i32, usage) };
        if capacity != old {
            self.len.set(0);
            self.capacity.set(0);
            gl.check(format_args!("make a buffer of {len} bytes"))?;
            self.capacity.set(capacity);
        }
        self.len.set(len);
        Ok(gl)
    }

    /// Replaces the contents, whatever their length.
    pub(crate) fn replace(&self, bytes: &[u8]) -> Result {
        let gl = self.renew(bytes.len())?;
        // SAFETY: glow passes the slice's own length, which the storage has room for.
        unsafe { gl.buffer_sub_data_u8_slice(TRANSFER, 0, bytes) };
        Ok(())
    }

    /// Replaces the contents with `len` bytes that `write` puts straight into the driver's memory.
    /// `write` must not call OpenGL.
    pub(crate) fn replace_with(&self, len: usize, write: impl FnOnce(&mut Mapped<'_>)) -> Result {
        let gl = self.renew(len)?;
        if len == 0 {
            return Ok(());
        }
        let access =
            glow::MAP_WRITE_BIT | glow::MAP_INVALIDATE_RANGE_BIT | glow::MAP_UNSYNCHRONIZED_BIT;
        // SAFETY: the range lies in storage that is new, so no draw reads it.
        let start = unsafe { gl.map_buffer_range(TRANSFER, 0, len as i32, access) };
        ensure!(!start.is_null(), Driver, "the driver could not map a buffer of {len} bytes");
        // SAFETY: the mapping is `len` writable bytes, and lasts until the call below.
        write(&mut Mapped(unsafe { std::slice::from_raw_parts_mut(start.cast(), len) }));
        // SAFETY: the buffer is mapped and still bound.
        unsafe { gl.unmap_buffer(TRANSFER) };
        Ok(())
    }

    /// Overwrites a part of the contents.
    pub(crate) fn update(&self, offset: usize, bytes: &[u8]) -> Result {
        let (count, len) = (bytes.len(), self.len());
        if offset.checked_add(count).is_none_or(|end| end > len) {
            fail!(OutOfRange, "{count} bytes at offset {offset} do not fit in a buffer of {len}");
        }
        let gl = self.bind()?;
        // SAFETY: glow passes the slice's own length, and the range is within the buffer.
        unsafe { gl.buffer_sub_data_u8_slice(TRANSFER, offset as i32, bytes) };
        Ok(())
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        let (gl, len) = (self.bind()?, self.len());
        if len == 0 {
            return Ok(Vec::new());
        }
        // SAFETY: the range is the buffer's contents. It is copied before it is unmapped.
        unsafe {
            let start = gl.map_buffer_range(TRANSFER, 0, len as i32, glow::MAP_READ_BIT);
            ensure!(!start.is_null(), Driver, "the driver could not map a buffer of {len} bytes");
            let bytes = std::slice::from_raw_parts(start, len).to_vec();
            gl.unmap_buffer(TRANSFER);
            Ok(bytes)
        }
    }
}

/// Mapped memory, which may only be written.
pub(crate) struct Mapped<'a>(&'a mut [std::mem::MaybeUninit<u8>]);

impl Mapped<'_> {
    #[inline]
    pub(crate) fn write(&mut self, offset: usize, bytes: &[u8]) {
        let into = &mut self.0[offset..][..bytes.len()];
        // SAFETY: both are `bytes.len()` long, and a mutable borrow overlaps nothing.
        unsafe {
            std::ptr::copy_nonoverlapping(bytes.as_ptr(), into.as_mut_ptr().cast(), into.len())
        };
    }
}
