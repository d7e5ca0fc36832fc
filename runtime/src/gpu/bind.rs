//! A record of uniforms in, checked and given to the program in use.

use std::any::TypeId;
use std::rc::Rc;

use glow::HasContext;

use super::attachment::Surface;
use super::buffer::Buffer;
use super::cache::Indexed;
use super::context::Gl;
use super::link::{Linked, Place};
use super::program::Family;
use super::texture::{View, placeholder};
use crate::Result;
use crate::bindings::uniform::{Given, Record};
use crate::bindings::{Slot, SlotKind};
use crate::error::{ensure, fail};

/// The blocks and textures that a pipeline has set for all shaders that list them.
#[derive(Debug, Default)]
pub(crate) struct Globals {
    pub(crate) blocks: Vec<(TypeId, Rc<Buffer>)>,
    pub(crate) textures: Vec<(&'static str, View)>,
}

/// What a draw or dispatch takes its slots from.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a> {
    pub(crate) record: &'a Record,
    pub(crate) globals: &'a Globals,
}

impl<'a> Arguments<'a> {
    pub(crate) fn without_globals(record: &'a Record) -> Self {
        const NONE: &Globals = &Globals { blocks: Vec::new(), textures: Vec::new() };
        Self { record, globals: NONE }
    }

    #[inline]
    fn texture(self, slot: &Slot, given: &'a Given) -> Option<&'a View> {
        match given {
            Given::Texture(view) => Some(view),
            Given::Nothing if slot.global => self
                .globals
                .textures
                .iter()
                .find(|global| global.0 == slot.name)
                .map(|global| &global.1),
            _ => None,
        }
    }

    #[inline]
    fn buffer(self, slot: &Slot, given: &'a Given) -> Option<&'a Buffer> {
        match (given, slot.kind) {
            (_, SlotKind::Texture { .. } | SlotKind::Image { .. }) => None,
            (Given::Buffer(buffer), _) => Some(buffer),
            (_, SlotKind::Block { id, .. }) if slot.global => {
                let id = id();
                self.globals.blocks.iter().find(|global| global.0 == id).map(|global| &*global.1)
            }
            _ => None,
        }
    }

    /// Uses the program and fills its slots. `drawn` is what must not be read.
    #[inline]
    pub(crate) fn apply(
        self,
        gl: Gl<'_>,
        family: &Family,
        linked: &mut Linked,
        drawn: &[Surface],
    ) -> Result {
        gl.cache().use_program(gl, &linked.object, linked.switches);
        let mut narrowed = false;
        for (index, (given, place)) in self.record.given.iter().zip(&mut linked.places).enumerate()
        {
            match (given, place) {
                (Given::Words(range), Place::Value(value)) => {
                    value.set(gl, &self.record.words[range.clone()])?
                }
                (_, Place::Value(value)) => value.set(gl, &[])?,
                (given, place) => {
                    let site = Site { gl, family, slot: &family.info.slots[index], drawn };
                    narrowed |= self.resource(site, given, place)?;
                }
            }
        }
        if narrowed {
            self.check_levels(family, &linked.places)?;
        }
        Ok(())
    }

    /// Fills a slot that is no plain value, and says whether it sees only some of a texture's levels.
    #[inline]
    fn resource(self, site: Site<'_>, given: &'a Given, place: &Place) -> Result<bool> {
        let slot = site.slot;
        match (slot.kind, self.texture(slot, given)) {
            (SlotKind::Value { .. }, _) => {}
            (SlotKind::Texture { .. }, Some(view)) => {
                site.texture(view, place)?;
                return Ok(view.levels != (0, view.storage.levels - 1));
            }
            (SlotKind::Texture { shape, class, .. }, None) if !slot.global => {
                site.texture(&placeholder(&site.family.context, shape, class)?, place)?;
            }
            (SlotKind::Image { .. }, Some(view)) => site.image(view, place)?,
            _ => match self.buffer(slot, given) {
                Some(buffer) => site.buffer(buffer, place)?,
                None => site.unset()?,
            },
        }
        Ok(false)
    }

    /// A texture has one range of levels at a time, however many slots it is in.
    #[cold]
    fn check_levels(self, family: &Family, places: &[Place]) -> Result {
        for ((slot, given), place) in family.info.slots.iter().zip(&self.record.given).zip(places) {
            let (Some(view), Place::Resource { .. }) = (self.texture(slot, given), place) else {
                continue;
            };
            let shown @ (first, last) = view.storage.shown_levels();
            let fits = match slot.kind {
                SlotKind::Image { .. } => (first..=last).contains(&view.levels.0),
                _ => view.levels == shown,
            };
            let name = slot.name;
            ensure!(
                fits,
                Mismatch,
                "the texture in `{name}` is also given with another range of levels"
            );
        }
        Ok(())
    }
}

/// One slot of the program in use.
#[derive(Clone, Copy)]
struct Site<'a> {
    gl: Gl<'a>,
    family: &'a Family,
    slot: &'a Slot,
    drawn: &'a [Surface],
}

impl std::fmt::Display for Site<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}` of the shader `{}`", self.slot.name, self.family.info.name)
    }
}

impl Site<'_> {
    #[cold]
    fn unset(&self) -> Result {
        match self.slot.global {
            true => fail!(Unset, "the global {self} is not set; set it in the pipeline each frame"),
            false => fail!(Unset, "nothing was given for {self}"),
        }
    }

    #[inline]
    fn check_view(&self, view: &View, shape: u32) -> Result {
        self.gl.context.check_owns(view.storage.context(), self)?;
        ensure!(view.has_shape(shape), Mismatch, "the texture for {self} has another shape");
        ensure!(
            !view.shows_any(self.drawn),
            Feedback,
            "the texture for {self} is an attachment of the target that is drawn to"
        );
        Ok(())
    }

    #[inline]
    fn texture(&self, view: &View, place: &Place) -> Result {
        let SlotKind::Texture { unit, shape, class } = self.slot.kind else { return Ok(()) };
        self.check_view(view, shape)?;
        ensure!(view.class == class, Mismatch, "the texture for {self} is of another kind");
        if let Place::Resource { .. } = place {
            view.storage.show_levels(self.gl, view.levels);
            let mut cache = self.gl.cache();
            cache.bind_texture(self.gl, unit, shape, &view.storage.object);
            cache.bind_sampler(self.gl, unit, &view.sampler);
        }
        Ok(())
    }

    fn image(&self, view: &View, place: &Place) -> Result {
        let SlotKind::Image { unit, shape, format, access } = self.slot.kind else { return Ok(()) };
        self.check_view(view, shape)?;
        let (storage, level, stored) = (&view.storage, view.levels.0, view.storage.format);
        storage.level(level)?;
        let fits = match format {
            // These are all the formats that no image can have.
            "" => {
                (stored.channels() != 3 || stored.internal == glow::R11F_G11F_B10F)
                    && !stored.is_srgb()
                    && stored.class == view.class
            }
            format => format.eq_ignore_ascii_case(stored.name),
        };
        ensure!(
            fits,
            Mismatch,
            "the image {self} is `{format}`, and the texture is {}",
            stored.name
        );
        if let Place::Resource { .. } = place {
            // An image outside the range that samplers see reads as zero.
            let (first, last) = storage.shown_levels();
            if !(first..=last).contains(&level) {
                storage.show_levels(self.gl, (0, storage.levels - 1));
            }
            let name = Some(glow::NativeTexture(storage.object.name));
            let (level, layered) = (level as i32, storage.has_layers());
            // SAFETY: a live texture of this context, with a level that it has and its own format.
            unsafe {
                self.gl.bind_image_texture(
                    unit,
                    name,
                    level,
                    layered,
                    0,
                    access as u32,
                    stored.internal,
                );
            }
        }
        Ok(())
    }

    #[inline]
    fn buffer(&self, buffer: &Buffer, place: &Place) -> Result {
        self.family.context.check_owns(&buffer.object.context, self)?;
        let Place::Resource { size } = *place else { return Ok(()) };
        let len = buffer.len();
        ensure!(len >= size.max(1), WrongSize, "{self} needs {size} bytes, and was given {len}");
        let binding = match self.slot.kind {
            SlotKind::Block { binding, .. } => (Indexed::Block, binding),
            SlotKind::Buffer { binding, .. } => (Indexed::Storage, binding),
            SlotKind::Counters { binding, .. } => (Indexed::Counters, binding),
            _ => return Ok(()),
        };
        self.gl.cache().bind_buffer(self.gl, binding, &buffer.object, len);
        Ok(())
    }
}
