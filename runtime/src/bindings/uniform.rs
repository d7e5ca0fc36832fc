//! A struct of uniforms in, a flat record of values and resources out.
//!
//! Draws, materials and command buffers all use the record, so an application's code never runs
//! between the checks of a draw and its OpenGL calls.

use std::ops::Range;
use std::rc::Rc;

use super::{ShaderInfo, Slot, SlotKind};
use crate::Result;
use crate::error::fail;
use crate::gpu::buffer::Buffer;
use crate::gpu::texture::View;

/// The struct that holds what a shader takes.
pub trait Uniforms {
    /// Gives each field to [`Binder::set`], in the order of the shader's slots.
    fn bind(&self, to: &mut Binder<'_>);
}

impl Uniforms for () {
    fn bind(&self, _to: &mut Binder<'_>) {}
}

/// A field of a [`Uniforms`] struct, or a part of one.
pub trait Uniform {
    /// Gives its leaves, in order.
    fn bind(&self, to: &mut Binder<'_>);
}

impl<T: Uniform + ?Sized> Uniform for &T {
    #[inline]
    fn bind(&self, to: &mut Binder<'_>) {
        T::bind(self, to);
    }
}

impl<T: Uniform> Uniform for [T] {
    fn bind(&self, to: &mut Binder<'_>) {
        self.iter().for_each(|element| element.bind(to));
    }
}

impl<T: Uniform, const N: usize> Uniform for [T; N] {
    fn bind(&self, to: &mut Binder<'_>) {
        self.as_slice().bind(to);
    }
}

impl<T: Uniform> Uniform for Vec<T> {
    fn bind(&self, to: &mut Binder<'_>) {
        self.as_slice().bind(to);
    }
}

/// Implements [`Uniform`] for a struct, given its fields in GLSL's order.
#[doc(hidden)]
#[macro_export]
macro_rules! impl_uniform {
    ($name:ty { $($field:ident),* $(,)? }) => {
        impl $crate::bindings::Uniform for $name {
            fn bind(&self, to: &mut $crate::bindings::Binder<'_>) {
                $($crate::bindings::Uniform::bind(&self.$field, to);)*
            }
        }
    };
}

/// What was given for one slot.
#[derive(Clone, Debug)]
pub(crate) enum Given {
    /// A global, or what a short slice left out.
    Nothing,
    /// A range of [`Record::words`].
    Words(Range<usize>),
    /// A texture, and for an image its level.
    Texture(View),
    Buffer(Rc<Buffer>),
}

/// One entry for each slot of a shader.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub(crate) given: Vec<Given>,
    pub(crate) words: Vec<u32>,
}

impl Record {
    /// Replaces the contents, reusing their memory.
    #[inline]
    pub(crate) fn fill(&mut self, info: &ShaderInfo, uniforms: &impl Uniforms) -> Result {
        self.clear();
        let mut binder = Binder { record: self, slots: info.slots, end: 0, start: 0, excess: None };
        uniforms.bind(&mut binder);
        binder.skip_to(info.slots.len());
        match binder.excess {
            None => Ok(()),
            Some(slot) => {
                let name = info.slots.get(slot).map_or("", |slot| slot.name);
                let name = name.split('[').next().unwrap_or(name);
                fail!(
                    WrongSize,
                    "the slice for `{name}` of `{}` is longer than that array",
                    info.name
                )
            }
        }
    }

    /// Lets go of the resources.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.given.clear();
        self.words.clear();
    }
}

/// Collects the fields of a [`Uniforms`] struct.
#[derive(Debug)]
pub struct Binder<'a> {
    record: &'a mut Record,
    slots: &'a [Slot],
    /// The end of the current field's slots.
    end: usize,
    /// Where the words of the current slot start.
    start: usize,
    /// The first slot of a field that held too much.
    excess: Option<usize>,
}

impl Binder<'_> {
    /// Takes the field whose leaves are these entries of [`ShaderInfo::slots`].
    #[inline]
    pub fn set(&mut self, slots: Range<usize>, field: &impl Uniform) {
        self.skip_to(slots.start);
        self.end = slots.end.min(self.slots.len());
        field.bind(self);
        if self.record.words.len() > self.start {
            self.end_words();
        }
    }

    #[inline]
    fn skip_to(&mut self, slot: usize) {
        while self.record.given.len() < slot.min(self.slots.len()) {
            self.record.given.push(Given::Nothing);
        }
    }

    /// The slot that is being filled, unless the field has none left.
    #[inline]
    fn current(&mut self) -> Option<SlotKind> {
        let at = self.record.given.len();
        if at >= self.end {
            self.excess.get_or_insert(self.end.saturating_sub(1));
            return None;
        }
        Some(self.slots[at].kind)
    }

    #[inline]
    fn end_words(&mut self) {
        self.record.given.push(Given::Words(self.start..self.record.words.len()));
        self.start = self.record.words.len();
    }

    #[inline]
    pub(crate) fn words(&mut self, words: &[u32]) {
        if let Some(SlotKind::Value { ty, count }) = self.current() {
            self.record.words.extend_from_slice(words);
            if self.record.words.len() - self.start >= ty.words() * count {
                self.end_words();
            }
        }
    }

    #[inline]
    pub(crate) fn resource(&mut self, given: Given) {
        if self.current().is_some() {
            self.record.given.push(given);
        }
    }
}
