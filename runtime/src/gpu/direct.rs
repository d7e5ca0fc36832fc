//! The short way from a struct of uniforms to OpenGL, for draws that have nothing unusual.
//!
//! Inlined into a draw, the shader's slots are constants, and little is left but the calls. It
//! reports no errors: on anything else it gives up, and the draw starts again through a record.

use std::cell::RefMut;

use super::attachment::Surface;
use super::buffer::Buffer;
use super::cache::{Cache, Indexed};
use super::context::Gl;
use super::link::{Linked, Place};
use super::texture::View;
use crate::bindings::{Numeric, ShaderInfo, SlotKind};

pub(crate) struct Direct<'a> {
    gl: Gl<'a>,
    /// Held, so that a hand-written `Uniforms::bind` cannot change what is bound.
    cache: RefMut<'a, Cache>,
    places: &'a mut [Place],
    drawn: &'a [Surface],
    going: bool,
}

impl<'a> Direct<'a> {
    /// Whether the shader has only single values, samplers and blocks.
    pub(super) const fn suits(info: &ShaderInfo) -> bool {
        let mut slots = info.slots;
        while let [slot, rest @ ..] = slots {
            match slot.kind {
                SlotKind::Value { count: 1, .. }
                | SlotKind::Texture { .. }
                | SlotKind::Block { .. } => slots = rest,
                _ => return false,
            }
        }
        true
    }

    #[inline(always)]
    pub(super) fn new(gl: Gl<'a>, linked: &'a mut Linked, drawn: &'a [Surface]) -> Self {
        let mut cache = gl.cache();
        cache.use_program(gl, &linked.object, linked.switches);
        Self { gl, cache, places: &mut linked.places, drawn, going: true }
    }

    #[inline(always)]
    pub(crate) fn give_up(&mut self) {
        self.going = false;
    }

    /// Goes on only if `usual` holds.
    #[inline(always)]
    fn expect(&mut self, usual: bool) -> bool {
        self.going &= usual && self.gl.is_current();
        self.going
    }

    /// Whether it has not given up.
    #[inline(always)]
    pub(crate) fn finish(mut self) -> bool {
        self.expect(true)
    }

    #[inline(always)]
    pub(crate) fn value(&mut self, slot: usize, ty: Numeric, words: &[u32]) {
        if self.expect(words.len() == ty.words())
            && let Place::Value(value) = &mut self.places[slot]
        {
            self.going = value.set_as(self.gl, ty, words).is_ok();
        }
    }

    #[inline(always)]
    pub(crate) fn texture(&mut self, slot: usize, kind: SlotKind, view: &View) {
        let SlotKind::Texture { unit, shape, class } = kind else { return self.give_up() };
        let usual = std::ptr::eq(&**view.storage.context(), self.gl.context)
            && view.has_shape(shape)
            && view.class == class
            && view.levels == view.storage.shown_levels()
            && !view.shows_any(self.drawn);
        if self.expect(usual) && matches!(self.places[slot], Place::Resource { .. }) {
            self.cache.bind_texture(self.gl, unit, shape, &view.storage.object);
            self.cache.bind_sampler(self.gl, unit, &view.sampler);
        }
    }

    #[inline(always)]
    pub(crate) fn block(&mut self, slot: usize, kind: SlotKind, buffer: &Buffer) {
        let SlotKind::Block { binding, .. } = kind else { return self.give_up() };
        if self.expect(std::ptr::eq(&*buffer.object.context, self.gl.context))
            && let Place::Resource { size } = self.places[slot]
            && self.expect(buffer.len() >= size.max(1))
        {
            self.cache.bind_buffer(
                self.gl,
                (Indexed::Block, binding),
                &buffer.object,
                buffer.len(),
            );
        }
    }
}
