//! A record of uniforms in, checked and given to the program in use.

use std::any::TypeId;
use std::rc::Rc;

use glow::HasContext;

use super::attachment::Surface;
use super::buffer::Buffer;
use super::cache::Indexed;
use super::context::{Gl, ObjectKind};
use super::extras::Extras;
use super::link::{Linked, Place};
use super::program::Family;
use super::texture::{View, placeholder};
use crate::Result;
use crate::bindings::uniform::{Given, Record};
use crate::bindings::{Numeric, Scalar, Slot, SlotKind};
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
    #[inline]
    fn texture(self, slot: &Slot, given: &'a Given) -> Option<&'a View> {
        match given {
            Given::Texture(view) => Some(view),
            _ if slot.global => self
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
        gl.cache().use_program(gl, &linked.object);
        let slots = family.info.slots.iter().zip(&self.record.given);
        let mut narrowed = false;
        for ((slot, given), place) in slots.clone().zip(&mut linked.places) {
            let site = Site { gl, family, slot, drawn };
            match slot.kind {
                SlotKind::Value { ty, count } => {
                    let words = match given {
                        Given::Words(range) => &self.record.words[range.clone()],
                        _ => &[],
                    };
                    if let Place::Value { location, start, set } = place {
                        let known = &mut linked.values[*start..][..ty.words() * count];
                        set_value(gl, location, ty, words, known, set)?;
                    }
                }
                SlotKind::Texture { shape, class, .. } => match self.texture(slot, given) {
                    Some(view) => {
                        narrowed |= view.levels != (0, view.storage.levels - 1);
                        site.texture(view, place)?;
                    }
                    None if slot.global => return site.unset(),
                    None => {
                        // Making a placeholder binds it to the first unit, so start again.
                        let known = family.context.kept.borrow().placeholders.len();
                        let view = placeholder(&family.context, shape, class)?;
                        if family.context.kept.borrow().placeholders.len() > known {
                            return self.apply(gl, family, linked, drawn);
                        }
                        site.texture(&view, place)?;
                    }
                },
                SlotKind::Image { .. } => match given {
                    Given::Texture(view) => site.image(view, place)?,
                    _ => return site.unset(),
                },
                _ => match self.buffer(slot, given) {
                    Some(buffer) => site.buffer(buffer, place)?,
                    None => return site.unset(),
                },
            }
        }
        if narrowed {
            self.check_levels(family, &linked.places)?;
        }
        Ok(())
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
        let storage = &view.storage;
        self.family
            .context
            .check_owns(storage.context(), format_args!("the texture for {self}"))?;
        ensure!(
            storage.shape == shape && storage.object.kind == ObjectKind::Texture,
            Mismatch,
            "the texture for {self} has another shape"
        );
        let is_drawn = |surface: &Surface| {
            Rc::ptr_eq(&surface.storage, storage)
                && (view.levels.0..=view.levels.1).contains(&surface.level)
        };
        ensure!(
            !self.drawn.iter().any(is_drawn),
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
            view.storage.show_levels(self.gl, unit, view.levels);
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
            // An image outside the range that samplers see reads as zero. Programs have no use
            // for the last unit, so changing the range there disturbs none of their textures.
            let (first, last) = storage.shown_levels();
            if !(first..=last).contains(&level) {
                let spare = self.gl.caps().texture_units as u32 - 1;
                storage.show_levels(self.gl, spare, (0, storage.levels - 1));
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

/// Gives a uniform `words` and zeros after them, unless it has that already.
#[inline]
fn set_value(
    gl: Gl<'_>,
    location: &glow::UniformLocation,
    ty: Numeric,
    words: &[u32],
    known: &mut [u32],
    set: &mut Option<usize>,
) -> Result {
    let words = &words[..words.len().min(known.len())];
    if *set == Some(words.len()) && words.iter().zip(&*known).all(|(new, old)| new == old) {
        return Ok(());
    }
    let mut len = words.len();
    known[..len].copy_from_slice(words);
    if len < known.len() {
        let stale = set.unwrap_or(known.len()).max(len).next_multiple_of(ty.words());
        known[len..stale].fill(0);
        len = stale;
    }
    upload(gl, location, ty, &known[..len])?;
    *set = Some(words.len());
    Ok(())
}

#[inline]
fn upload(gl: Gl<'_>, location: &glow::UniformLocation, ty: Numeric, words: &[u32]) -> Result {
    let (at, floats, ints) =
        (Some(location), bytemuck::cast_slice(words), bytemuck::cast_slice(words));
    // SAFETY: glow works out each count from the length of the slice.
    unsafe {
        match (ty.scalar, ty.columns, ty.rows) {
            (Scalar::Float, 1, 1) => gl.uniform_1_f32_slice(at, floats),
            (Scalar::Float, 1, 2) => gl.uniform_2_f32_slice(at, floats),
            (Scalar::Float, 1, 3) => gl.uniform_3_f32_slice(at, floats),
            (Scalar::Float, 1, 4) => gl.uniform_4_f32_slice(at, floats),
            (Scalar::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, floats),
            (Scalar::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, floats),
            (Scalar::Float, 2, 4) => gl.uniform_matrix_2x4_f32_slice(at, false, floats),
            (Scalar::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, floats),
            (Scalar::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, floats),
            (Scalar::Float, 3, 4) => gl.uniform_matrix_3x4_f32_slice(at, false, floats),
            (Scalar::Float, 4, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, floats),
            (Scalar::Float, 4, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, floats),
            (Scalar::Float, 4, 4) => gl.uniform_matrix_4_f32_slice(at, false, floats),
            (Scalar::Int, 1, 1) => gl.uniform_1_i32_slice(at, ints),
            (Scalar::Int, 1, 2) => gl.uniform_2_i32_slice(at, ints),
            (Scalar::Int, 1, 3) => gl.uniform_3_i32_slice(at, ints),
            (Scalar::Int, 1, 4) => gl.uniform_4_i32_slice(at, ints),
            (Scalar::Uint | Scalar::Bool, 1, 1) => gl.uniform_1_u32_slice(at, words),
            (Scalar::Uint | Scalar::Bool, 1, 2) => gl.uniform_2_u32_slice(at, words),
            (Scalar::Uint | Scalar::Bool, 1, 3) => gl.uniform_3_u32_slice(at, words),
            (Scalar::Uint | Scalar::Bool, 1, 4) => gl.uniform_4_u32_slice(at, words),
            (Scalar::Double, 1, 1..=4) | (Scalar::Double, 2..=4, 2..=4) => {
                return Extras::set_doubles(gl, location.0 as i32, ty, words);
            }
            _ => fail!(Unsupported, "GLSL has no uniforms of the type {ty:?}"),
        }
    }
    Ok(())
}
