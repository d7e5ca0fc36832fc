//! Draws: where types have been checked by the compiler, and sizes are checked here.

use std::cell::RefMut;
use std::ops::Range;

use glow::HasContext;

use super::bind::Arguments;
use super::context::{Context, Gl};
use super::direct::Direct;
use super::fit::{fit_outputs, fit_state};
use super::geometry::RawGeometry;
use super::link::Linked;
use super::mesh::{RawMesh, check_reach};
use super::program::{Family, RawProgram};
use super::vertex_array::InstanceSource;
use crate::bindings::uniform::Record;
use crate::bindings::{DrawShader, Has, Primitives, ShaderInfo, Uniforms};
use crate::error::ensure;
use crate::{Geometry, Primitive, Program, Result, Target, Winding};

impl Target {
    /// Draws a `&Mesh` or a [`Geometry`]. `uniforms` holds the shader's values, textures and blocks.
    ///
    /// Each colour attachment needs an output of its kind, with a component for each of its
    /// channels but alpha. Further outputs are dropped, and a shader with none writes only depth
    /// and stencil.
    #[inline]
    pub fn draw<S: DrawShader, V: Has<S::Vertex>, I: Has<S::Instance>>(
        &self,
        program: &Program<S>,
        geometry: impl Into<Geometry<V, I>>,
        uniforms: &S::Uniforms<'_>,
    ) -> Result {
        let (geometry, drawn) = (geometry.into().0, &self.framebuffer.surfaces);
        if const { Direct::suits(S::INFO) } {
            let mut prepared = Prepared::unfilled(self, &program.raw)?;
            let mut blocks = self.context().blocks_in_use.borrow_mut();
            let direct = Direct::new(prepared.gl, &mut prepared.linked, drawn);
            let filled = blocks.bypass(S::INFO, uniforms, direct);
            let result = if filled { Some(prepared.draw(geometry.call())) } else { None };
            blocks.clear();
            if let Some(result) = result {
                return result;
            }
        }
        draw_recording::<S>(self, &program.raw, geometry, uniforms)
    }
}

/// Records `uniforms` in the context's spare memory, for `run`.
#[inline]
pub(crate) fn record(
    context: &Context,
    info: &ShaderInfo,
    uniforms: &impl Uniforms,
    run: impl FnOnce(&Record) -> Result,
) -> Result {
    let mut record = context.spare_record.take();
    let result = record.fill(info, uniforms).and_then(|()| run(&record));
    record.clear();
    context.spare_record.set(record);
    result
}

#[inline(never)]
fn draw_recording<S: DrawShader>(
    target: &Target,
    program: &RawProgram,
    geometry: RawGeometry,
    uniforms: &impl Uniforms,
) -> Result {
    record(target.context(), S::INFO, uniforms, |record| {
        draw(target, program, &geometry, Arguments::without_globals(record))
    })
}

pub(crate) fn draw(
    target: &Target,
    program: &RawProgram,
    geometry: &RawGeometry,
    arguments: Arguments<'_>,
) -> Result {
    Prepared::new(target, program, arguments)?.draw(geometry.call())
}

/// The vertices and instances of one draw call.
pub(crate) struct Call<'a> {
    pub(crate) mesh: Option<&'a RawMesh>,
    /// By default, the whole mesh.
    pub(crate) range: Option<Range<usize>>,
    /// By default, the mesh's.
    pub(crate) primitive: Option<Primitive>,
    pub(crate) instances: Option<InstanceSource<'a>>,
    pub(crate) instance_range: Range<usize>,
}

/// A target, a program, its state and its uniforms, all set. It holds while nothing else draws.
pub(crate) struct Prepared<'a> {
    pub(super) gl: Gl<'a>,
    pub(super) family: &'a Family,
    pub(crate) linked: RefMut<'a, Linked>,
    /// The program's own.
    front_face: Winding,
    mirrored: bool,
}

impl<'a> Prepared<'a> {
    pub(crate) fn new(
        target: &'a Target,
        program: &'a RawProgram,
        arguments: Arguments<'_>,
    ) -> Result<Self> {
        let mut prepared = Self::unfilled(target, program)?;
        arguments.apply(
            prepared.gl,
            prepared.family,
            &mut prepared.linked,
            &target.framebuffer.surfaces,
        )?;
        Ok(prepared)
    }

    /// All but the uniforms.
    #[inline(always)]
    fn unfilled(target: &'a Target, program: &'a RawProgram) -> Result<Self> {
        let (family, framebuffer) = (&*program.family, &*target.framebuffer);
        target.context().check_owns(&family.context, "the program")?;
        let mut linked = program.linked()?;
        if linked.fits.0 != framebuffer.serial {
            linked.fits = (framebuffer.serial, fit_outputs(linked.outputs, framebuffer)?);
        }
        let gl = target.bind()?;
        let (channels, outputs) = (linked.fits.1, linked.outputs);
        let state = || fit_state(gl, outputs, program.state, framebuffer, channels);
        gl.cache().set_keyed_state(
            gl,
            (program.state_serial, framebuffer.serial, outputs.lacking),
            state,
        )?;
        Ok(Self { gl, family, linked, front_face: program.state.front_face, mirrored: false })
    }

    /// Whether front and back faces are swapped. At first they are not.
    #[inline]
    pub(crate) fn set_mirrored(&mut self, mirrored: bool) {
        if std::mem::replace(&mut self.mirrored, mirrored) != mirrored {
            let is_ccw = (self.front_face == Winding::Ccw) != mirrored;
            let front_face = if is_ccw { Winding::Ccw } else { Winding::Cw };
            self.gl.cache().set_front_face(self.gl, front_face);
        }
    }

    #[inline(always)]
    pub(crate) fn draw(&self, call: Call<'_>) -> Result {
        let (gl, family) = (self.gl, self.family);
        let mut held = call.mesh.map(RawMesh::contents_for_draw);
        let contents = held.as_deref();
        let indices = contents.and_then(|mesh| mesh.indices.as_ref());
        if let (Some(mesh), Some(contents)) = (call.mesh, contents) {
            gl.context.check_owns(&mesh.context, "the mesh")?;
            check_reach(indices.map_or(0, |indices| indices.reach), contents.vertices())?;
        }
        if let Some(instances) = call.instances {
            gl.context.check_owns(&instances.buffer.object.context, "the instance buffer")?;
        }
        let len = contents.map_or(usize::MAX, |mesh| mesh.len());
        let what = if indices.is_some() { "indices" } else { "vertices" };
        let (first, count) = within(call.range.unwrap_or(0..len), len, what)?;
        let instance_len = call.instances.map_or(usize::MAX, InstanceSource::len);
        let (first_instance, instances) = within(call.instance_range, instance_len, "instances")?;
        let primitive = call.primitive.or(contents.map(|mesh| mesh.primitive));
        let mode = self.mode(primitive.unwrap_or(Primitive::Triangles))?;
        if count == 0 || instances == 0 {
            return Ok(());
        }

        // With a base instance, the vertex array need not be pointed anew for each range.
        let base =
            if call.instances.is_some() && gl.caps().has(420, 0) { first_instance } else { 0 };
        let pointed = call.instances.map_or(0, |_| (first_instance - base) as usize);
        let indices = indices.map(|indices| (indices.ty, indices.size as i32));
        // Many meshes with instances of their own would take turns at the pool's vertex array.
        let may_pool = call.instances.is_none_or(|instances| instances.lane != 0)
            && !self.linked.reads_vertex_id
            && gl.caps().has(330, 320);
        let (first_vertex, first_byte) = match call.mesh.zip(held.as_deref_mut()) {
            Some((mesh, contents)) => 'bound: {
                if may_pool && let Some(pooled) = contents.pooled(&mesh.context) {
                    let store = &pooled.store;
                    store.bind(gl, family, &store.contents(), call.instances, pointed)?;
                    break 'bound (pooled.first_vertex, pooled.first_index_byte);
                }
                mesh.bind(gl, family, contents, call.instances, pointed)?;
                (0, 0)
            }
            None => {
                let arrays = &mut gl.context.kept.borrow_mut().vertex_arrays;
                arrays.bind(gl, family, None, call.instances, pointed)?;
                (0, 0)
            }
        };
        gl.cache().draw_calls += 1;

        let base = base as u32;
        // SAFETY: the indices lie in their buffer, each names a vertex that every buffer has, and
        // the instances lie in theirs. A pool has a copy of the whole mesh. The first vertex and
        // the base instance are above zero only where the context has those calls.
        unsafe {
            match indices.map(|(ty, size)| (ty, first_byte + first * size)) {
                None if base > 0 => gl.draw_arrays_instanced_base_instance(
                    mode,
                    first_vertex + first,
                    count,
                    instances,
                    base,
                ),
                None if instances > 1 => {
                    gl.draw_arrays_instanced(mode, first_vertex + first, count, instances)
                }
                None => gl.draw_arrays(mode, first_vertex + first, count),
                Some((ty, offset)) if base > 0 => gl
                    .draw_elements_instanced_base_vertex_base_instance(
                        mode,
                        count,
                        ty,
                        offset,
                        instances,
                        first_vertex,
                        base,
                    ),
                Some((ty, offset)) => match (instances > 1, first_vertex > 0) {
                    (true, true) => gl.draw_elements_instanced_base_vertex(
                        mode,
                        count,
                        ty,
                        offset,
                        instances,
                        first_vertex,
                    ),
                    (true, false) => gl.draw_elements_instanced(mode, count, ty, offset, instances),
                    (false, true) => {
                        gl.draw_elements_base_vertex(mode, count, ty, offset, first_vertex)
                    }
                    (false, false) => gl.draw_elements(mode, count, ty, offset),
                },
            }
            if self.linked.writes {
                gl.memory_barrier(glow::ALL_BARRIER_BITS);
            }
        }
        Ok(())
    }

    /// OpenGL's name for a primitive that the shader can take.
    #[inline(always)]
    pub(super) fn mode(&self, primitive: Primitive) -> Result<u32> {
        let (mode, given) = primitive.parts();
        let ShaderInfo { name, primitives: taken, .. } = *self.family.info;
        let fits = given == taken || (taken == Primitives::Any && given != Primitives::Patches);
        ensure!(
            fits,
            Mismatch,
            "the shader `{name}` takes {taken:?} as primitives, not {primitive:?}"
        );
        match (primitive, given) {
            (Primitive::Patches(count), _) => {
                let most = self.gl.caps().limits.patch_vertices;
                ensure!(
                    (1..=most).contains(&count),
                    Limit,
                    "a patch takes 1 to {most} vertices, not {count}"
                );
                self.gl.cache().set_patch_vertices(self.gl, count);
            }
            (Primitive::Points, _) if taken == Primitives::Any && self.gl.caps().is_es() => {
                ensure!(
                    self.linked.switches.point_size,
                    Mismatch,
                    "on ES, `{name}` must set `gl_PointSize` to draw points"
                );
            }
            (_, Primitives::LinesAdjacency | Primitives::TrianglesAdjacency) => {
                self.gl.caps().require(330, 320, "primitives with adjacency")?;
            }
            _ => {}
        }
        Ok(mode)
    }
}

/// The start and length of a range that lies within `len` things.
#[inline(always)]
fn within(range: Range<usize>, len: usize, what: &str) -> Result<(i32, i32)> {
    let len = len.min(i32::MAX as usize);
    ensure!(
        range.start <= range.end && range.end <= len,
        OutOfRange,
        "{range:?} is no range of the {len} {what} that can be drawn"
    );
    Ok((range.start as i32, range.len() as i32))
}
