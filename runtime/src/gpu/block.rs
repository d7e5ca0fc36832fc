//! Uniform blocks and storage buffers: Rust values in, padded bytes on the GPU, and back.

use std::marker::PhantomData;
use std::rc::Rc;

use super::buffer::Buffer;
use super::context::Context;
use crate::bindings::data::{decode, encode, tail_stride};
use crate::bindings::{Binder, Block, Storage, Uniform};
use crate::error::ensure;
use crate::{Gpu, Result};

/// A uniform block on the GPU. Any number of draws and materials can share it.
///
/// Clones refer to the same block.
#[derive(Debug)]
pub struct UniformBlock<B>(Rc<Buffer>, PhantomData<B>);

/// A storage buffer on the GPU. Clones refer to the same buffer.
#[derive(Debug)]
pub struct StorageBuffer<B>(pub(super) Rc<Buffer>, PhantomData<B>);

impl Gpu {
    /// Uploads a uniform block.
    pub fn block<B: Block>(&self, value: &B) -> Result<UniformBlock<B>> {
        check_block_size(self.context(), B::NAME, B::SIZE)?;
        let buffer = with_bytes(self.context(), block_bytes(value), Buffer::new)?;
        buffer.object.label(B::NAME);
        Ok(UniformBlock(Rc::new(buffer), PhantomData))
    }

    /// Uploads a storage buffer. An array without a length needs at least one element.
    pub fn storage<B: Storage>(&self, value: &B) -> Result<StorageBuffer<B>> {
        let buffer =
            with_bytes(self.context(), storage_bytes(self.context(), value)?, Buffer::new)?;
        buffer.object.label(B::NAME);
        Ok(StorageBuffer(Rc::new(buffer), PhantomData))
    }
}

impl<B: Block> UniformBlock<B> {
    /// Replaces the contents. Draws that were already made keep what they saw.
    pub fn set(&self, value: &B) -> Result {
        with_bytes(&self.0.object.context, block_bytes(value), |_, bytes| self.0.replace(bytes))
    }
}

impl<B: Storage> StorageBuffer<B> {
    /// Replaces the contents. An array without a length may change its length.
    pub fn set(&self, value: &B) -> Result {
        let context = &self.0.object.context;
        with_bytes(context, storage_bytes(context, value)?, |_, bytes| self.0.replace(bytes))
    }

    /// Waits for the dispatches and draws so far, and reads the contents back.
    pub fn read(&self) -> Result<B> {
        let bytes = self.0.read()?;
        ensure!(bytes.len() >= B::SIZE, Driver, "the buffer `{}` has lost its contents", B::NAME);
        Ok(decode(B::LAYOUT, &bytes))
    }
}

pub(crate) fn check_block_size(context: &Context, name: &str, size: usize) -> Result {
    let limit = context.caps.limits.block_size as usize;
    ensure!(
        size <= limit,
        Limit,
        "the block `{name}` has {size} bytes, and the driver takes {limit}"
    );
    Ok(())
}

/// Appends a block's bytes.
pub(crate) fn block_bytes<B: Block>(value: &B) -> impl FnOnce(&mut Vec<u8>) {
    move |bytes| encode(value, B::LAYOUT, B::SIZE.next_multiple_of(16), bytes)
}

fn storage_bytes<'a, B: Storage>(
    context: &Context,
    value: &'a B,
) -> Result<impl FnOnce(&mut Vec<u8>) + use<'a, B>> {
    // Atomic counters are a version older than storage buffers, and have no limit of their own.
    context.caps.require(420, 310, "storage buffers")?;
    let (name, limit) = (B::NAME, context.caps.limits.storage_size.max(1 << 24) as usize);
    ensure!(
        value.tail_len() != Some(0),
        WrongSize,
        "the last array of the buffer `{name}` is empty, and OpenGL needs at least one element"
    );
    let tail = value.tail_len().unwrap_or(0).saturating_mul(tail_stride(B::LAYOUT));
    let size = B::SIZE.saturating_add(tail);
    ensure!(
        size <= limit,
        Limit,
        "the buffer `{name}` has {size} bytes, and the driver takes {limit}"
    );
    Ok(move |bytes: &mut Vec<u8>| encode(value, B::LAYOUT, size, bytes))
}

/// Lets `write` fill the context's spare memory, and `upload` use it.
pub(crate) fn with_bytes<T>(
    context: &Rc<Context>,
    write: impl FnOnce(&mut Vec<u8>),
    upload: impl FnOnce(&Rc<Context>, &[u8]) -> Result<T>,
) -> Result<T> {
    let mut bytes = context.spare_bytes.take();
    bytes.clear();
    write(&mut bytes);
    let result = upload(context, &bytes);
    // One huge upload should not hold its memory for ever.
    if bytes.capacity() <= 1 << 24 {
        context.spare_bytes.set(bytes);
    }
    result
}

macro_rules! handles {
    ($($handle:ident),*) => {$(
        impl<B> $handle<B> {
            /// Names it in debuggers and driver messages, in place of its name in GLSL.
            pub fn labelled(self, label: &str) -> Self {
                self.0.object.label(label);
                self
            }
        }

        impl<B> Clone for $handle<B> {
            fn clone(&self) -> Self {
                Self(self.0.clone(), PhantomData)
            }
        }

        impl<B> Uniform for $handle<B> {
            #[inline(always)]
            fn bind(&self, to: &mut Binder<'_>) {
                to.buffer(&self.0);
            }
        }
    )*};
}
handles!(UniformBlock, StorageBuffer);
