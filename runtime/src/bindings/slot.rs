//! The leaves of a shader's uniforms: each has one name in OpenGL and takes one value.

use std::any::TypeId;
use std::marker::PhantomData;

use super::{Block, Numeric, Storage, Value};
use crate::Kind;
use crate::gpu::format::Class;
use crate::shape::Shape;

/// A value, an array of values, a sampler, an image, a block or a buffer.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub(crate) name: &'static str,
    pub(crate) kind: SlotKind,
    pub(crate) global: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum SlotKind {
    Value { ty: Numeric, count: usize },
    Texture { unit: u32, shape: u32, class: Class },
    Image { unit: u32, shape: u32, format: &'static str, access: Access },
    Block { binding: u32, id: fn() -> TypeId },
    Buffer { binding: u32, size: usize },
    Counters { binding: u32, size: usize },
}

/// What a shader does with an image.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Access {
    Read = glow::READ_ONLY,
    Write = glow::WRITE_ONLY,
    ReadWrite = glow::READ_WRITE,
}

impl Slot {
    const fn new(name: &'static str, kind: SlotKind) -> Self {
        Self { name, kind, global: false }
    }

    /// A scalar, vector or matrix.
    pub const fn value<T: Value>(name: &'static str) -> Self {
        Self::array::<T>(name, 1)
    }

    /// An array of scalars, vectors or matrices.
    pub const fn array<T: Value>(name: &'static str, count: usize) -> Self {
        Self::new(name, SlotKind::Value { ty: T::TYPE, count })
    }

    /// A sampler.
    pub const fn texture<S: Shape, K: Kind>(name: &'static str, unit: u32) -> Self {
        Self::new(name, SlotKind::Texture { unit, shape: S::TARGET, class: K::CLASS })
    }

    /// An image. `format` is its layout qualifier, or empty if it has none.
    pub const fn image<S: Shape, K: Kind>(
        name: &'static str,
        unit: u32,
        format: &'static str,
        access: Access,
    ) -> Self {
        Self::new(name, SlotKind::Image { unit, shape: S::TARGET, format, access })
    }

    /// A uniform block.
    pub const fn block<B: Block>(name: &'static str, binding: u32) -> Self {
        Self::new(name, SlotKind::Block { binding, id: TypeId::of::<B> })
    }

    /// A storage buffer.
    pub const fn buffer<B: Storage>(name: &'static str, binding: u32) -> Self {
        Self::new(name, SlotKind::Buffer { binding, size: B::SIZE })
    }

    /// The atomic counters of one binding, which take `size` bytes.
    pub const fn counters(name: &'static str, binding: u32, size: usize) -> Self {
        Self::new(name, SlotKind::Counters { binding, size })
    }

    /// Marks a block or sampler as one that the pipeline sets.
    pub const fn global(self) -> Self {
        Self { global: true, ..self }
    }
}

/// Names a sampler that shaders list in `globals`. Generated code has one for each, in `globals`.
#[derive(Clone, Copy, Debug)]
pub struct GlobalTexture<S, K> {
    pub(crate) name: &'static str,
    texture: PhantomData<(S, K)>,
}

impl<S: Shape, K: Kind> GlobalTexture<S, K> {
    /// The sampler that its slots call `name`.
    pub const fn new(name: &'static str) -> Self {
        Self { name, texture: PhantomData }
    }
}
