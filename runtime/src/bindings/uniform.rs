//! A struct of uniforms in, a flat record of values and resources out.
//!
//! Materials and command buffers keep the record. A plain draw skips it where it can; see [`Direct`].

use std::ops::Range;
use std::rc::Rc;

use super::{ShaderInfo, Slot, SlotKind};
use crate::Result;
use crate::error::fail;
use crate::gpu::buffer::Buffer;
use crate::gpu::direct::Direct;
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
    #[inline(always)]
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
    #[inline(always)]
    pub(crate) fn fill(&mut self, info: &ShaderInfo, uniforms: &impl Uniforms) -> Result {
        self.clear();
        let mut binder = Binder::new(self, info, None);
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

    /// Gives `uniforms` straight to OpenGL, and says whether that has filled every slot. The record
    /// then only keeps blocks alive.
    #[inline(always)]
    pub(crate) fn bypass<'a>(
        &'a mut self,
        info: &'a ShaderInfo,
        uniforms: &impl Uniforms,
        direct: Direct<'a>,
    ) -> bool {
        let mut binder = Binder::new(self, info, Some(direct));
        uniforms.bind(&mut binder);
        binder.at == info.slots.len()
            && binder.excess.is_none()
            && binder.direct.is_some_and(Direct::finish)
    }

    /// Lets go of the resources.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        // Most direct draws leave nothing, and asking saves them a call.
        if !self.given.is_empty() {
            self.given.clear();
        }
        self.words.clear();
    }
}

/// Collects the fields of a [`Uniforms`] struct.
pub struct Binder<'a> {
    direct: Option<Direct<'a>>,
    record: &'a mut Record,
    slots: &'a [Slot],
    /// The current slot. These numbers are kept apart from the record's lengths so that the
    /// compiler can work them out, and with them all the checks.
    at: usize,
    /// The end of the current field's slots.
    end: usize,
    /// Where the words of the current slot start, and where they end so far.
    start: usize,
    len: usize,
    /// The first slot of a field that held too much.
    excess: Option<usize>,
}

impl<'a> Binder<'a> {
    #[inline(always)]
    fn new(record: &'a mut Record, info: &'a ShaderInfo, direct: Option<Direct<'a>>) -> Self {
        Self { direct, record, slots: info.slots, at: 0, end: 0, start: 0, len: 0, excess: None }
    }

    /// Takes the field whose leaves are these entries of [`ShaderInfo::slots`].
    #[inline(always)]
    pub fn set(&mut self, slots: Range<usize>, field: &impl Uniform) {
        self.skip_to(slots.start);
        self.end = slots.end.min(self.slots.len());
        field.bind(self);
        if self.len > self.start {
            self.end_words();
        }
    }

    #[inline(always)]
    fn give(&mut self, given: Given) {
        if let Some(direct) = &mut self.direct {
            direct.give_up();
        }
        self.record.given.push(given);
        self.at += 1;
    }

    #[inline(always)]
    fn skip_to(&mut self, slot: usize) {
        while self.at < slot.min(self.slots.len()) {
            self.give(Given::Nothing);
        }
    }

    /// The slot that is being filled, unless the field has none left.
    #[inline(always)]
    fn current(&mut self) -> Option<SlotKind> {
        if self.at >= self.end {
            self.excess.get_or_insert(self.end.saturating_sub(1));
            return None;
        }
        Some(self.slots[self.at].kind)
    }

    #[inline(always)]
    fn end_words(&mut self) {
        self.give(Given::Words(self.start..self.len));
        self.start = self.len;
    }

    #[inline(always)]
    pub(crate) fn words(&mut self, words: &[u32]) {
        let Some(SlotKind::Value { ty, count }) = self.current() else { return };
        if let Some(direct) = &mut self.direct {
            direct.value(self.at, ty, words);
            self.at += 1;
            return;
        }
        self.record.words.extend_from_slice(words);
        self.len += words.len();
        if self.len - self.start >= ty.words() * count {
            self.end_words();
        }
    }

    #[inline(always)]
    pub(crate) fn texture(&mut self, view: &View) {
        match (self.current(), &mut self.direct) {
            (None, _) => {}
            (Some(_), None) => self.give(Given::Texture(view.clone())),
            (Some(kind), Some(direct)) => {
                direct.texture(self.at, kind, view);
                self.at += 1;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn buffer(&mut self, buffer: &Rc<Buffer>) {
        let Some(kind) = self.current() else { return };
        if let Some(direct) = &mut self.direct {
            direct.block(self.at, kind, buffer);
        }
        self.record.given.push(Given::Buffer(buffer.clone()));
        self.at += 1;
    }
}
