//! Meshes and instances: slices of vertices in, buffers whose every index is in range out.

use std::borrow::Cow;
use std::cell::{Ref, RefCell, RefMut};
use std::marker::PhantomData;
use std::rc::Rc;

use bytemuck::Pod;

use super::buffer::Buffer;
use super::context::{Context, Gl, serial};
use super::pool::Pooling;
use super::program::Family;
use super::vertex_array::{InstanceSource, VertexArrays};
use crate::bindings::{Attribute, DrawShader, Vertex};
use crate::error::{ensure, fail};
use crate::{Gpu, Primitive, Program, Result};

/// Vertices of the class `V` on the GPU, with or without indices. Clones refer to the same mesh.
#[derive(Debug)]
pub struct Mesh<V>(pub(crate) Rc<RawMesh>, pub(super) PhantomData<V>);

/// Values of the instance class `I` on the GPU. Clones refer to the same buffer.
#[derive(Debug)]
pub struct Instances<I>(pub(crate) Rc<Buffer>, PhantomData<I>);

/// The types of index: `u8`, `u16` and `u32`.
pub trait Index: Pod + Ord + Into<u32> + sealed::Index {}

mod sealed {
    pub trait Index {
        const TYPE: u32;
        const MAX: u32;
    }
}

macro_rules! indices {
    ($($rust:ty => $ty:ident),*) => {$(
        impl Index for $rust {}
        impl sealed::Index for $rust {
            const TYPE: u32 = glow::$ty;
            const MAX: u32 = <$rust>::MAX as u32;
        }
    )*};
}
indices!(u8 => UNSIGNED_BYTE, u16 => UNSIGNED_SHORT, u32 => UNSIGNED_INT);

#[derive(Debug)]
pub(crate) struct RawMesh {
    pub(crate) context: Rc<Context>,
    /// Rising in the order that meshes were made.
    pub(crate) serial: u64,
    contents: RefCell<Contents>,
    vertex_arrays: RefCell<VertexArrays>,
}

impl RawMesh {
    pub(super) fn new(context: &Rc<Context>, contents: Contents) -> Rc<Self> {
        let (context, contents) = (context.clone(), contents.into());
        Rc::new(Self { context, serial: serial(), contents, vertex_arrays: RefCell::default() })
    }

    #[inline]
    pub(super) fn contents(&self) -> Ref<'_, Contents> {
        self.contents.borrow()
    }

    /// A draw changes nothing but whether the mesh is pooled.
    #[inline]
    pub(super) fn contents_for_draw(&self) -> RefMut<'_, Contents> {
        self.contents.borrow_mut()
    }

    #[inline]
    pub(super) fn edit(&self) -> RefMut<'_, Contents> {
        let mut contents = self.contents.borrow_mut();
        contents.pooling.restart();
        contents
    }

    /// Binds a vertex array that feeds the shader from these, its own, contents, and from
    /// `instances` starting at `first`.
    #[inline(always)]
    pub(super) fn bind(
        &self,
        gl: Gl<'_>,
        family: &Family,
        contents: &Contents,
        instances: Option<InstanceSource<'_>>,
        first: usize,
    ) -> Result {
        self.vertex_arrays.borrow_mut().bind(gl, family, Some(contents), instances, first)
    }
}

#[derive(Debug)]
pub(crate) struct Contents {
    /// Changes whenever vertex arrays that were made for the mesh no longer describe it.
    pub(crate) layout: u64,
    pub(crate) buffers: Vec<VertexBuffer>,
    /// Every buffer of the mesh's own has at least this many vertices.
    pub(super) vertices: usize,
    pub(crate) indices: Option<Indices>,
    pub(crate) primitive: Primitive,
    pub(super) pooling: Pooling,
}

#[derive(Debug)]
pub(crate) struct VertexBuffer {
    pub(crate) buffer: Rc<Buffer>,
    pub(crate) attributes: Cow<'static, [Attribute]>,
    /// For a storage buffer, where its last array starts. Its length can change at any time.
    pub(crate) shared_from: Option<usize>,
    pub(crate) stride: usize,
}

#[derive(Debug)]
pub(crate) struct Indices {
    pub(crate) buffer: Buffer,
    pub(crate) ty: u32,
    pub(crate) size: usize,
    count: usize,
    /// One more than the largest index.
    pub(crate) reach: usize,
}

impl Indices {
    /// For a pool, whose draws bring their own types and counts.
    pub(super) fn unused(buffer: Buffer) -> Self {
        Self { buffer, ty: glow::UNSIGNED_BYTE, size: 1, count: 0, reach: 0 }
    }
}

impl VertexBuffer {
    pub(super) fn new<V: Vertex>(context: &Rc<Context>, vertices: &[V]) -> Result<Self> {
        let buffer = Rc::new(Buffer::new(context, bytes_of(vertices))?);
        Ok(Self {
            buffer,
            attributes: V::ATTRIBUTES.into(),
            shared_from: None,
            stride: size_of::<V>(),
        })
    }

    pub(super) fn layout(&self) -> (usize, &[Attribute]) {
        (self.stride, &self.attributes)
    }

    pub(super) fn holds<V: Vertex>(&self) -> bool {
        let same = |own: &[Attribute]| std::ptr::eq(own, V::ATTRIBUTES) || own == V::ATTRIBUTES;
        self.shared_from.is_none() && self.stride == size_of::<V>() && same(&self.attributes)
    }
}

pub(super) fn bytes_of<V: Vertex>(vertices: &[V]) -> &[u8] {
    bytemuck::cast_slice(vertices)
}

/// One more than the largest index, which must be one of `vertices`.
#[inline]
fn reach<I: Index>(indices: &[I], vertices: usize) -> Result<usize> {
    let reach = match indices {
        [] => 0,
        // Unlike `max`, this compiles to vector instructions.
        _ => indices.iter().fold(I::zeroed(), |a, &b| a.max(b)).into() as usize + 1,
    };
    check_reach(reach, vertices)?;
    Ok(reach)
}

#[inline]
pub(crate) fn check_reach(reach: usize, vertices: usize) -> Result {
    ensure!(
        reach <= vertices,
        OutOfRange,
        "the index {} is past the mesh's {vertices} vertices",
        reach - 1
    );
    Ok(())
}

impl Gpu {
    /// A mesh of triangles, three vertices each.
    pub fn mesh<V: Vertex>(&self, vertices: &[V]) -> Result<Mesh<V>> {
        let buffer = VertexBuffer::new(self.context(), vertices)?;
        Ok(Mesh::new(self.context(), vec![buffer], vertices.len()))
    }

    /// A mesh of triangles, three indices each.
    pub fn indexed_mesh<V: Vertex>(
        &self,
        vertices: &[V],
        indices: &[impl Index],
    ) -> Result<Mesh<V>> {
        self.mesh(vertices)?.with_indices(indices)
    }

    /// A shader's program, and a mesh of its vertices. With no indices, the mesh is not indexed.
    pub fn program_and_mesh<S: DrawShader>(
        &self,
        _shader: S,
        vertices: &[S::Vertex],
        indices: &[impl Index],
    ) -> Result<(Program<S>, Mesh<S::Vertex>)> {
        let mesh = match indices {
            [] => self.mesh(vertices)?,
            _ => self.indexed_mesh(vertices, indices)?,
        };
        Ok((self.program()?, mesh))
    }

    /// A buffer of instances, for [`Mesh::instanced`].
    pub fn instances<I: Vertex>(&self, instances: &[I]) -> Result<Instances<I>> {
        ensure!(
            size_of::<I>() > 0,
            WrongSize,
            "instances without attributes need no buffer; use `repeated`"
        );
        Ok(Instances(Rc::new(Buffer::new(self.context(), bytes_of(instances))?), PhantomData))
    }
}

impl<V: Vertex> Mesh<V> {
    pub(super) fn new(context: &Rc<Context>, buffers: Vec<VertexBuffer>, vertices: usize) -> Self {
        Self(RawMesh::new(context, Contents::new(buffers, vertices)), PhantomData)
    }

    /// Makes it, and its clones, a mesh of another kind of primitive.
    pub fn with_primitive(self, primitive: Primitive) -> Self {
        self.0.edit().primitive = primitive;
        self
    }

    /// Gives it, and its clones, indices.
    pub fn with_indices(self, indices: &[impl Index]) -> Result<Self> {
        self.set_indices(indices)?;
        Ok(self)
    }

    /// Names its buffers in debuggers and driver messages.
    pub fn labelled(self, label: &str) -> Self {
        let contents = self.0.contents();
        let buffers = contents.buffers.iter().map(|vertices| &*vertices.buffer);
        for buffer in buffers.chain(contents.indices.iter().map(|indices| &indices.buffer)) {
            buffer.object.label(label);
        }
        drop(contents);
        self
    }

    /// How many indices it has or, without any, vertices. A [`range`](Self::range) counts these.
    pub fn len(&self) -> usize {
        self.0.contents().len()
    }

    /// Whether it draws nothing.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Replaces the vertices and the indices, with any number of each. With no indices, it draws
    /// nothing; a mesh that is not indexed takes [`Self::set_vertices`].
    ///
    /// Draws that were already made keep what they saw, and nothing waits for them.
    pub fn set(&self, vertices: &[V], indices: &[impl Index]) -> Result {
        let reach = reach(indices, vertices.len())?;
        let mut contents = self.0.edit();
        contents.set_vertices(&self.0.context, vertices)?;
        contents.set_indices(&self.0.context, indices, reach)
    }

    /// Replaces the vertices. The mesh's indices, if it has any, must lie within them.
    ///
    /// Like [`Self::set`], this makes any mesh an interleaved one with a buffer of its own.
    pub fn set_vertices(&self, vertices: &[V]) -> Result {
        let mut contents = self.0.edit();
        check_reach(contents.indices.as_ref().map_or(0, |indices| indices.reach), vertices.len())?;
        contents.set_vertices(&self.0.context, vertices)
    }

    /// Replaces the indices.
    pub fn set_indices(&self, indices: &[impl Index]) -> Result {
        let mut contents = self.0.edit();
        let reach = reach(indices, contents.vertices())?;
        contents.set_indices(&self.0.context, indices, reach)
    }

    /// Overwrites some vertices of an interleaved mesh. This may wait for draws that use it.
    pub fn update_vertices(&self, first: usize, vertices: &[V]) -> Result {
        match &self.0.edit().buffers[..] {
            [only] if only.holds::<V>() => {
                only.buffer.update(first.saturating_mul(only.stride), bytes_of(vertices))
            }
            _ => fail!(Mismatch, "this mesh does not hold its vertices in one buffer of its class"),
        }
    }
}

impl Contents {
    pub(super) fn new(buffers: Vec<VertexBuffer>, vertices: usize) -> Self {
        let (primitive, pooling) = (Primitive::Triangles, Pooling::NEW);
        Self { layout: serial(), buffers, vertices, indices: None, primitive, pooling }
    }

    #[inline]
    pub(crate) fn vertices(&self) -> usize {
        // Only a mesh with no vertices of its own can share them.
        match self.buffers[..] {
            _ if self.vertices > 0 => self.vertices,
            [VertexBuffer { ref buffer, shared_from: Some(start), stride, .. }] => {
                buffer.len().saturating_sub(start) / stride
            }
            _ => 0,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.indices.as_ref().map_or(self.vertices(), |indices| indices.count)
    }

    fn set_vertices<V: Vertex>(&mut self, context: &Rc<Context>, vertices: &[V]) -> Result {
        // If an upload fails, nothing may be drawn from what is left.
        self.vertices = 0;
        match &self.buffers[..] {
            [only] if only.holds::<V>() => only.buffer.replace(bytes_of(vertices))?,
            _ => {
                (self.buffers, self.layout) =
                    (vec![VertexBuffer::new(context, vertices)?], serial())
            }
        }
        self.vertices = vertices.len();
        Ok(())
    }

    fn set_indices<I: Index>(
        &mut self,
        context: &Rc<Context>,
        indices: &[I],
        reach: usize,
    ) -> Result {
        // ES takes a type's largest value for a restart of the strip, where desktop GL draws it.
        if reach > I::MAX as usize && size_of::<I>() < 4 {
            let wide: Vec<u32> = indices.iter().map(|&index| index.into()).collect();
            return self.set_indices(context, &wide, reach);
        }
        let (bytes, count) = (bytemuck::cast_slice(indices), indices.len());
        let (ty, size) = (I::TYPE, size_of::<I>());
        match &mut self.indices {
            Some(old) => {
                old.count = 0;
                old.buffer.replace(bytes)?;
                (old.ty, old.size, old.count, old.reach) = (ty, size, count, reach);
            }
            None => {
                self.indices =
                    Some(Indices { buffer: Buffer::new(context, bytes)?, ty, size, count, reach });
                self.layout = serial();
            }
        }
        Ok(())
    }
}

impl<I: Vertex> Instances<I> {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len() / size_of::<I>()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Replaces them, with any number. Draws that were already made keep what they saw.
    pub fn set(&self, instances: &[I]) -> Result {
        self.0.replace(bytes_of(instances))
    }

    /// Overwrites some of them. This may wait for draws that use them.
    pub fn update(&self, first: usize, instances: &[I]) -> Result {
        self.0.update(first.saturating_mul(size_of::<I>()), bytes_of(instances))
    }

    /// Names the buffer in debuggers and driver messages.
    pub fn labelled(self, label: &str) -> Self {
        self.0.object.label(label);
        self
    }
}

impl<V> Clone for Mesh<V> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<I> Clone for Instances<I> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}
