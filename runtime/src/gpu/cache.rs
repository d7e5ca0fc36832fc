//! The state that OpenGL was last given, so that setting it again costs nothing.
//!
//! Objects are remembered by serial, and zero or `None` means "not known".

use glow::HasContext;

use super::caps::Caps;
use super::context::{Gl, Object};
use super::switches::Switches;
use crate::{Blend, Cull, PolygonOffset, Rect, RenderState, Result, Stencil, Winding};

/// The indexed binding points for buffers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Indexed {
    Block,
    Storage,
    Counters,
}

/// The serial that stands for the screen's framebuffer.
const SCREEN: u64 = u64::MAX;

/// No draw depends on these. Two let a mesh's vertices and indices both stay bound.
const TRANSFER_POINTS: [u32; 2] = [glow::COPY_READ_BUFFER, glow::COPY_WRITE_BUFFER];

/// The serials of a program's state and of a framebuffer, and the outputs that its variant lacks.
pub(crate) type StateKey = (u64, u64, u64);

#[derive(Debug, Default)]
struct Known {
    program: u64,
    switches: Option<Switches>,
    vertex_array: u64,
    framebuffer: u64,
    /// The target that the framebuffer, the viewport and the scissor are all those of.
    target: u64,
    active_unit: Option<u32>,
    viewport: Option<Rect>,
    scissor: Option<Option<Rect>>,
    state: Option<RenderState>,
    /// What `state` was made from, if from a draw.
    state_key: Option<StateKey>,
    patch_vertices: u32,
    commands: u64,
    /// The buffer at each of [`TRANSFER_POINTS`], and which was used last.
    transfers: ([u64; 2], usize),
}

#[derive(Debug)]
pub(crate) struct Cache {
    known: Known,
    /// The texture and the sampler of each unit.
    units: Vec<(u64, u64)>,
    /// No unit from this one on has a sampler of ours. Unlike `units`, it is never forgotten.
    sampled_units: u32,
    /// The buffer and its size at each binding, for each kind of [`Indexed`].
    buffers: [Vec<(u64, usize)>; 3],
    pub(crate) state_changes: u64,
    pub(crate) draw_calls: u64,
}

/// Stores `new`, and says whether that changed anything.
#[inline]
fn update<T: PartialEq>(known: &mut T, new: T, changes: &mut u64) -> bool {
    let changed = *known != new;
    if changed {
        *known = new;
        *changes += 1;
    }
    changed
}

pub(super) fn switch(gl: Gl<'_>, capability: u32, on: bool) {
    // SAFETY: callers name capabilities that the context has.
    unsafe { if on { gl.enable(capability) } else { gl.disable(capability) } }
}

impl Cache {
    pub(super) fn new(caps: &Caps) -> Self {
        Self {
            known: Known::default(),
            units: vec![(0, 0); caps.texture_units],
            sampled_units: 0,
            buffers: Default::default(),
            state_changes: 0,
            draw_calls: 0,
        }
    }

    /// Forgets what is bound for drawing.
    pub(super) fn forget(&mut self) {
        self.known = Known::default();
    }

    /// Forgets everything, and sets the state that the runtime relies on but never changes.
    pub(super) fn take_over(&mut self, gl: Gl<'_>) {
        self.forget();
        self.units.fill((0, 0));
        self.buffers.iter_mut().for_each(Vec::clear);
        let desktop = !gl.caps().is_es();
        // SAFETY: these take no pointers, and those that ES lacks are left out there.
        unsafe {
            // With these, a transfer touches exactly the bytes of its slice.
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            let everywhere = [
                glow::PACK_ROW_LENGTH,
                glow::PACK_SKIP_ROWS,
                glow::PACK_SKIP_PIXELS,
                glow::UNPACK_ROW_LENGTH,
                glow::UNPACK_IMAGE_HEIGHT,
                glow::UNPACK_SKIP_ROWS,
                glow::UNPACK_SKIP_PIXELS,
                glow::UNPACK_SKIP_IMAGES,
            ];
            everywhere.into_iter().for_each(|name| gl.pixel_store_i32(name, 0));
            // Dithering would make a cleared colour differ from a drawn one.
            for capability in [
                glow::DITHER,
                glow::RASTERIZER_DISCARD,
                glow::SAMPLE_ALPHA_TO_COVERAGE,
                glow::SAMPLE_COVERAGE,
            ] {
                gl.disable(capability);
            }
            gl.depth_range(0.0, 1.0);
            if gl.caps().has(430, 0) {
                gl.disable(glow::PRIMITIVE_RESTART_FIXED_INDEX);
            }
            gl.line_width(1.0);
            for (desktop, es, capability) in
                [(330, 310, glow::SAMPLE_MASK), (400, 320, glow::SAMPLE_SHADING)]
            {
                if gl.caps().has(desktop, es) {
                    gl.disable(capability);
                }
            }
            if desktop {
                gl.pixel_store_i32(glow::PACK_SWAP_BYTES, 0);
                gl.pixel_store_i32(glow::UNPACK_SWAP_BYTES, 0);
                gl.disable(glow::LINE_SMOOTH);
                gl.disable(glow::POLYGON_SMOOTH);
                gl.pixel_store_i32(glow::PACK_IMAGE_HEIGHT, 0);
                gl.pixel_store_i32(glow::PACK_SKIP_IMAGES, 0);
                gl.disable(glow::PRIMITIVE_RESTART);
                gl.disable(glow::DEPTH_CLAMP);
                gl.disable(glow::COLOR_LOGIC_OP);
                gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
                // ES always has these two.
                gl.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS);
                gl.enable(glow::MULTISAMPLE);
            }
        }
        gl.forget_errors();
    }

    /// Puts back OpenGL's defaults, which other code may expect. The framebuffer stays bound.
    pub(super) fn hand_over(&mut self, gl: Gl<'_>) {
        let srgb_write = gl.caps().is_es();
        self.set_state(gl, &RenderState { depth_test: None, srgb_write, ..RenderState::DEFAULT });
        self.set_scissor(gl, None);
        self.set_switches(gl, Switches::default());
        // SAFETY: these take no pointers, and the units exist.
        unsafe {
            for unit in 0..std::mem::take(&mut self.sampled_units) {
                gl.bind_sampler(unit, None);
            }
            gl.active_texture(glow::TEXTURE0);
            gl.use_program(None);
            gl.bind_vertex_array(None);
            gl.bind_buffer(glow::ARRAY_BUFFER, None);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 4);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 4);
        }
    }

    #[inline(always)]
    pub(crate) fn use_program(&mut self, gl: Gl<'_>, program: &Object, switches: Switches) {
        if update(&mut self.known.program, program.serial, &mut self.state_changes) {
            // SAFETY: a live program of this context.
            unsafe { gl.use_program(Some(glow::NativeProgram(program.name))) };
            self.set_switches(gl, switches);
        }
    }

    #[inline(always)]
    fn set_switches(&mut self, gl: Gl<'_>, switches: Switches) {
        if self.known.switches.replace(switches) != Some(switches) {
            switches.apply(gl);
        }
    }

    #[inline(always)]
    pub(crate) fn bind_vertex_array(&mut self, gl: Gl<'_>, array: &Object) {
        if update(&mut self.known.vertex_array, array.serial, &mut self.state_changes) {
            // SAFETY: a live vertex array of this context.
            unsafe { gl.bind_vertex_array(Some(glow::NativeVertexArray(array.name))) };
        }
    }

    /// Binds a framebuffer, or the screen, for drawing and reading.
    #[inline(always)]
    pub(crate) fn bind_framebuffer(&mut self, gl: Gl<'_>, framebuffer: Option<&Object>) {
        self.known.target = 0;
        let serial = framebuffer.map_or(SCREEN, |object| object.serial);
        if update(&mut self.known.framebuffer, serial, &mut self.state_changes) {
            let name = framebuffer.map(|object| glow::NativeFramebuffer(object.name));
            // SAFETY: a live framebuffer of this context, or none.
            unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, name) };
        }
    }

    pub(crate) fn forget_framebuffer(&mut self) {
        (self.known.framebuffer, self.known.target) = (0, 0);
    }

    #[inline(always)]
    pub(crate) fn target(&self) -> u64 {
        self.known.target
    }

    /// Notes whose framebuffer, viewport and scissor have just been set.
    pub(crate) fn set_target(&mut self, serial: u64) {
        self.known.target = serial;
    }

    #[inline(always)]
    fn activate(&mut self, gl: Gl<'_>, unit: u32) {
        if self.known.active_unit.replace(unit) != Some(unit) {
            // SAFETY: takes no pointer, and programs' units are checked when they are linked.
            unsafe { gl.active_texture(glow::TEXTURE0 + unit) };
        }
    }

    #[inline(always)]
    pub(crate) fn bind_texture(&mut self, gl: Gl<'_>, unit: u32, shape: u32, texture: &Object) {
        if update(&mut self.units[unit as usize].0, texture.serial, &mut self.state_changes) {
            self.activate(gl, unit);
            // SAFETY: a live texture of this context, with the shape that it was made with.
            unsafe { gl.bind_texture(shape, Some(glow::NativeTexture(texture.name))) };
        }
    }

    /// Binds a texture for calls that change or read it. That is to the last unit, which a draw
    /// fills last if at all, so it can happen while a draw's textures are being bound.
    pub(crate) fn edit_texture(&mut self, gl: Gl<'_>, shape: u32, texture: &Object) {
        let unit = self.units.len() as u32 - 1;
        self.bind_texture(gl, unit, shape, texture);
        self.activate(gl, unit);
    }

    #[inline(always)]
    pub(crate) fn bind_sampler(&mut self, gl: Gl<'_>, unit: u32, sampler: &Object) {
        if update(&mut self.units[unit as usize].1, sampler.serial, &mut self.state_changes) {
            self.sampled_units = self.sampled_units.max(unit + 1);
            // SAFETY: a live sampler of this context.
            unsafe { gl.bind_sampler(unit, Some(glow::NativeSampler(sampler.name))) };
        }
    }

    #[inline]
    pub(crate) fn bind_commands(&mut self, gl: Gl<'_>, buffer: &Object) {
        if std::mem::replace(&mut self.known.commands, buffer.serial) != buffer.serial {
            // SAFETY: a live buffer of this context, which only lists draws if it has this point.
            unsafe {
                gl.bind_buffer(glow::DRAW_INDIRECT_BUFFER, Some(glow::NativeBuffer(buffer.name)))
            };
        }
    }

    /// Binds a buffer for calls that change or read it, and gives the point.
    #[inline]
    pub(crate) fn bind_for_transfer(&mut self, gl: Gl<'_>, buffer: &Object) -> u32 {
        let (bound, last) = &mut self.known.transfers;
        *last = (*last ^ usize::from(bound[*last & 1] != buffer.serial)) & 1;
        if std::mem::replace(&mut bound[*last], buffer.serial) != buffer.serial {
            // SAFETY: a live buffer of this context.
            unsafe {
                gl.bind_buffer(TRANSFER_POINTS[*last], Some(glow::NativeBuffer(buffer.name)))
            };
        }
        TRANSFER_POINTS[*last]
    }

    /// Binds the first `size` bytes of a buffer that has at least so many.
    #[inline(always)]
    pub(crate) fn bind_buffer(
        &mut self,
        gl: Gl<'_>,
        (kind, binding): (Indexed, u32),
        buffer: &Object,
        size: usize,
    ) {
        let bound = &mut self.buffers[kind as usize];
        if bound.len() <= binding as usize {
            bound.resize(binding as usize + 1, (0, 0));
        }
        if update(&mut bound[binding as usize], (buffer.serial, size), &mut self.state_changes) {
            let target = match kind {
                Indexed::Block => glow::UNIFORM_BUFFER,
                Indexed::Storage => glow::SHADER_STORAGE_BUFFER,
                Indexed::Counters => glow::ATOMIC_COUNTER_BUFFER,
            };
            let name = Some(glow::NativeBuffer(buffer.name));
            // SAFETY: a live buffer of this context, and a range within it.
            unsafe { gl.bind_buffer_range(target, binding, name, 0, size as i32) };
        }
    }

    #[inline(always)]
    pub(crate) fn set_viewport(&mut self, gl: Gl<'_>, rect: Rect) {
        if update(&mut self.known.viewport, Some(rect), &mut self.state_changes) {
            // SAFETY: takes no pointer.
            unsafe { gl.viewport(rect.x, rect.y, rect.width as i32, rect.height as i32) };
        }
    }

    #[inline(always)]
    pub(crate) fn set_scissor(&mut self, gl: Gl<'_>, scissor: Option<Rect>) {
        self.known.target = 0;
        if update(&mut self.known.scissor, Some(scissor), &mut self.state_changes) {
            switch(gl, glow::SCISSOR_TEST, scissor.is_some());
            if let Some(rect) = scissor {
                // SAFETY: takes no pointer.
                unsafe { gl.scissor(rect.x, rect.y, rect.width as i32, rect.height as i32) };
            }
        }
    }

    pub(crate) fn set_patch_vertices(&mut self, gl: Gl<'_>, count: u32) {
        if update(&mut self.known.patch_vertices, count, &mut self.state_changes) {
            // SAFETY: only a program with tessellation, which this context linked, draws patches.
            unsafe { gl.patch_parameter_i32(glow::PATCH_VERTICES, count as i32) };
        }
    }

    /// Lets clears, blits and reads write everything, leaving the rest of the state as it is.
    pub(crate) fn open_masks(&mut self, gl: Gl<'_>, srgb_write: bool) {
        let state = self.known.state.unwrap_or(RenderState::DEFAULT);
        let open = RenderState {
            color_mask: [true; 4],
            depth_write: true,
            stencil: None,
            srgb_write,
            ..state
        };
        self.set_state(gl, &open);
    }

    /// Sets the state that `make` gives, unless it was last set from the same `key`.
    #[inline(always)]
    pub(crate) fn set_keyed_state(
        &mut self,
        gl: Gl<'_>,
        key: StateKey,
        make: impl FnOnce() -> Result<RenderState>,
    ) -> Result {
        if self.known.state_key != Some(key) {
            self.set_state(gl, &make()?);
            self.known.state_key = Some(key);
        }
        Ok(())
    }

    /// Changes that alone, even if the rest of the state has been forgotten.
    pub(crate) fn set_front_face(&mut self, gl: Gl<'_>, front_face: Winding) {
        match self.known.state {
            Some(state) => self.set_state(gl, &RenderState { front_face, ..state }),
            // SAFETY: takes no pointer, and the value is a valid one by its type.
            None => unsafe { gl.front_face(front_face as u32) },
        }
    }

    fn set_state(&mut self, gl: Gl<'_>, state: &RenderState) {
        self.known.state_key = None;
        if self.known.state.as_ref() != Some(state) {
            self.change_state(gl, state);
        }
    }

    fn change_state(&mut self, gl: Gl<'_>, new: &RenderState) {
        let old = self.known.state.replace(*new);
        macro_rules! changed {
            ($field:ident) => {{
                let changed = old.is_none_or(|old| old.$field != new.$field);
                self.state_changes += u64::from(changed);
                changed
            }};
        }
        // SAFETY: these take no pointers, and every value is a valid one by its type.
        unsafe {
            if changed!(blend) {
                let Blend { color, alpha } = new.blend;
                switch(gl, glow::BLEND, new.blend != Blend::NONE);
                gl.blend_equation_separate(color.equation as u32, alpha.equation as u32);
                let [a, b, c, d] =
                    [color.source, color.destination, alpha.source, alpha.destination];
                gl.blend_func_separate(a as u32, b as u32, c as u32, d as u32);
            }
            if changed!(depth_test) {
                switch(gl, glow::DEPTH_TEST, new.depth_test.is_some());
                gl.depth_func(new.depth_test.map_or(glow::LESS, |compare| compare as u32));
            }
            if changed!(depth_write) {
                gl.depth_mask(new.depth_write);
            }
            if changed!(cull) {
                switch(gl, glow::CULL_FACE, new.cull != Cull::None);
                gl.cull_face(if new.cull == Cull::Front { glow::FRONT } else { glow::BACK });
            }
            if changed!(front_face) {
                gl.front_face(new.front_face as u32);
            }
            if changed!(stencil) {
                set_stencil(gl, new.stencil);
            }
            if changed!(polygon_offset) {
                switch(gl, glow::POLYGON_OFFSET_FILL, new.polygon_offset != PolygonOffset::NONE);
                gl.polygon_offset(new.polygon_offset.factor, new.polygon_offset.units);
            }
            if changed!(color_mask) {
                let [red, green, blue, alpha] = new.color_mask;
                gl.color_mask(red, green, blue, alpha);
            }
            if gl.caps().srgb_control && changed!(srgb_write) {
                switch(gl, glow::FRAMEBUFFER_SRGB, new.srgb_write);
            }
        }
    }
}

fn set_stencil(gl: Gl<'_>, stencil: Option<Stencil>) {
    switch(gl, glow::STENCIL_TEST, stencil.is_some());
    // SAFETY: these take no pointers, and every value is a valid one by its type.
    unsafe {
        gl.stencil_mask(stencil.map_or(0xff, |stencil| stencil.write_mask.into()));
        let Some(Stencil { front, back, reference, read_mask, .. }) = stencil else { return };
        for (side, face) in [(glow::FRONT, front), (glow::BACK, back)] {
            gl.stencil_func_separate(side, face.compare as u32, reference.into(), read_mask.into());
            let [fail, depth_fail, pass] = [face.fail, face.depth_fail, face.pass];
            gl.stencil_op_separate(side, fail as u32, depth_fail as u32, pass as u32);
        }
    }
}
