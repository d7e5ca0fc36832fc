//! A buffer of bytes on the GPU that knows its length. Every typed buffer is one of these.

use std::cell::Cell;
use std::rc::Rc;

use glow::HasContext;

use super::context::{Context, Gl, Object, ObjectKind};
use crate::Result;
use crate::error::{ensure, fail};

/// OpenGL's sizes are 32-bit here, and capacities are rounded up.
const MAX_BYTES: usize = 1 << 30;

#[derive(Debug)]
pub(crate) struct Buffer {
    pub(crate) object: Object,
    len: Cell<usize>,
    capacity: Cell<usize>,
    /// The largest capacity that the driver has granted. Asking whether it did can stall.
    granted: Cell<usize>,
}

impl Buffer {
    pub(crate) fn new(context: &Rc<Context>, bytes: &[u8]) -> Result<Self> {
        let buffer = Self::with_len(context, bytes.len())?;
        buffer.update(0, bytes)?;
        Ok(buffer)
    }

    /// Its contents are undefined.
    pub(crate) fn with_len(context: &Rc<Context>, len: usize) -> Result<Self> {
        let object = Object::new(context, ObjectKind::Buffer)?;
        let buffer =
            Self { object, len: Cell::new(0), capacity: Cell::new(0), granted: Cell::new(0) };
        buffer.renew(len)?;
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

    /// Gives the point that it is bound to for transfers.
    #[inline]
    fn bind(&self) -> Result<(Gl<'_>, u32)> {
        let gl = self.object.context.enter()?;
        Ok((gl, gl.cache().bind_for_transfer(gl, &self.object)))
    }

    /// Takes fresh storage for `len` bytes, and leaves the buffer bound. Draws in flight keep the
    /// old storage, so nothing waits for them.
    #[inline]
    pub(crate) fn renew(&self, len: usize) -> Result<(Gl<'_>, u32)> {
        ensure!(len <= MAX_BYTES, Limit, "a buffer of {len} bytes is past the limit of 1 GiB");
        let (gl, point) = self.bind()?;
        // Few different capacities let the driver recycle storage. The first is exact, since most
        // buffers are never replaced, and a buffer texture shows all of its.
        let (capacity, usage) = match self.capacity.get() {
            0 => (len.max(1), glow::STATIC_DRAW),
            old if len <= old && old <= (4 * len).max(1 << 14) => (old, glow::DYNAMIC_DRAW),
            _ => (len.next_power_of_two(), glow::DYNAMIC_DRAW),
        };
        let grows = capacity > self.granted.get();
        if grows {
            gl.forget_errors();
        }
        // SAFETY: passes no data.
        unsafe { gl.buffer_data_size(point, capacity as i32, usage) };
        if grows {
            self.len.set(0);
            gl.check(format_args!("make a buffer of {len} bytes"))?;
            self.granted.set(capacity);
        }
        self.capacity.set(capacity);
        self.len.set(len);
        Ok((gl, point))
    }

    /// Replaces the contents, whatever their length.
    pub(crate) fn replace(&self, bytes: &[u8]) -> Result {
        let (gl, point) = self.renew(bytes.len())?;
        // SAFETY: glow passes the slice's own length, which the storage has room for.
        unsafe { gl.buffer_sub_data_u8_slice(point, 0, bytes) };
        Ok(())
    }

    #[inline]
    fn check_fits(&self, offset: usize, count: usize) -> Result {
        let len = self.len();
        if offset.checked_add(count).is_none_or(|end| end > len) {
            fail!(OutOfRange, "{count} bytes at offset {offset} do not fit in a buffer of {len}");
        }
        Ok(())
    }

    /// Overwrites a part of the contents.
    pub(crate) fn update(&self, offset: usize, bytes: &[u8]) -> Result {
        self.check_fits(offset, bytes.len())?;
        let (gl, point) = self.bind()?;
        // SAFETY: glow passes the slice's own length, and the range is within the buffer.
        unsafe { gl.buffer_sub_data_u8_slice(point, offset as i32, bytes) };
        Ok(())
    }

    /// Overwrites a part of the contents with all of another buffer of the same context.
    pub(crate) fn copy(&self, offset: usize, from: &Self) -> Result {
        self.check_fits(offset, from.len())?;
        // Entering a second time could forget the first binding.
        let (gl, source) = from.bind()?;
        let point = gl.cache().bind_for_transfer(gl, &self.object);
        // SAFETY: takes no pointer. The two buffers used last stay bound, and hold the ranges.
        unsafe { gl.copy_buffer_sub_data(source, point, 0, offset as i32, from.len() as i32) };
        Ok(())
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        let ((gl, point), len) = (self.bind()?, self.len());
        if len == 0 {
            return Ok(Vec::new());
        }
        // SAFETY: the range is the buffer's contents. It is copied before it is unmapped.
        unsafe {
            let start = gl.map_buffer_range(point, 0, len as i32, glow::MAP_READ_BIT);
            ensure!(!start.is_null(), Driver, "the driver could not map a buffer of {len} bytes");
            let bytes = std::slice::from_raw_parts(start, len).to_vec();
            gl.unmap_buffer(point);
            Ok(bytes)
        }
    }
}
