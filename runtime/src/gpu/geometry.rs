//! What one draw is made of: a mesh or a part of it, and its instances.

use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;

use super::buffer::Buffer;
use super::draw::Call;
use super::mesh::RawMesh;
use super::vertex_array::{InstanceLayout, InstanceSource};
use crate::bindings::{Primitives, Vertex};
use crate::{Instances, Mesh};

/// How vertices are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Primitive {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
    LinesAdjacency,
    LineStripAdjacency,
    TrianglesAdjacency,
    TriangleStripAdjacency,
    /// For tessellation, with so many vertices each.
    Patches(u32),
}

impl Primitive {
    /// OpenGL's name for it, and what it is to a shader.
    #[inline]
    pub(crate) fn parts(self) -> (u32, Primitives) {
        match self {
            Self::Points => (glow::POINTS, Primitives::Points),
            Self::Lines => (glow::LINES, Primitives::Lines),
            Self::LineStrip => (glow::LINE_STRIP, Primitives::Lines),
            Self::LineLoop => (glow::LINE_LOOP, Primitives::Lines),
            Self::Triangles => (glow::TRIANGLES, Primitives::Triangles),
            Self::TriangleStrip => (glow::TRIANGLE_STRIP, Primitives::Triangles),
            Self::TriangleFan => (glow::TRIANGLE_FAN, Primitives::Triangles),
            Self::LinesAdjacency => (glow::LINES_ADJACENCY, Primitives::LinesAdjacency),
            Self::LineStripAdjacency => (glow::LINE_STRIP_ADJACENCY, Primitives::LinesAdjacency),
            Self::TrianglesAdjacency => (glow::TRIANGLES_ADJACENCY, Primitives::TrianglesAdjacency),
            Self::TriangleStripAdjacency => {
                (glow::TRIANGLE_STRIP_ADJACENCY, Primitives::TrianglesAdjacency)
            }
            Self::Patches(_) => (glow::PATCHES, Primitives::Patches),
        }
    }
}

/// Vertices of the class `V`, drawn once for each instance of the class `I`.
///
/// A `&Mesh` converts to all of itself, once. Ranges are checked when it is drawn.
#[derive(Clone, Debug)]
#[must_use]
pub struct Geometry<V = (), I = ()>(pub(crate) RawGeometry, PhantomData<(V, I)>);

#[derive(Clone, Debug, Default)]
pub(crate) struct RawGeometry {
    mesh: Option<Rc<RawMesh>>,
    range: Option<Range<usize>>,
    primitive: Option<Primitive>,
    instances: Option<(Rc<Buffer>, InstanceLayout)>,
    instance_range: Option<Range<usize>>,
}

impl RawGeometry {
    #[inline(always)]
    pub(crate) fn call(&self) -> Call<'_> {
        let instances = (self.instances.as_ref()).map(|(buffer, layout)| InstanceSource {
            buffer,
            layout: *layout,
            lane: 0,
        });
        let all = || 0..instances.map_or(1, InstanceSource::len);
        Call {
            mesh: self.mesh.as_deref(),
            range: self.range.clone(),
            primitive: self.primitive,
            instances,
            instance_range: self.instance_range.clone().unwrap_or_else(all),
        }
    }
}

impl<V> From<&Mesh<V>> for Geometry<V> {
    #[inline]
    fn from(mesh: &Mesh<V>) -> Self {
        Self(RawGeometry { mesh: Some(mesh.0.clone()), ..RawGeometry::default() }, PhantomData)
    }
}

impl Geometry {
    /// So many vertices without attributes, for a shader that works from `gl_VertexID`.
    pub fn vertices(count: usize) -> Self {
        Self(RawGeometry { range: Some(0..count), ..RawGeometry::default() }, PhantomData)
    }
}

impl<V, I> Geometry<V, I> {
    /// Only these indices or, if the mesh has none, these vertices.
    pub fn range(self, range: Range<usize>) -> Self {
        Self(RawGeometry { range: Some(range), ..self.0 }, PhantomData)
    }

    /// Joined in another way than the mesh says.
    pub fn primitive(self, primitive: Primitive) -> Self {
        Self(RawGeometry { primitive: Some(primitive), ..self.0 }, PhantomData)
    }

    /// Only these of the instances. `gl_InstanceID` still starts at zero.
    pub fn instance_range(self, range: Range<usize>) -> Self {
        Self(RawGeometry { instance_range: Some(range), ..self.0 }, PhantomData)
    }
}

impl<V> Geometry<V> {
    /// Once for each of `instances`.
    pub fn instanced<I: Vertex>(self, instances: &Instances<I>) -> Geometry<V, I> {
        let instances = Some((instances.0.clone(), InstanceLayout::of::<I>()));
        Geometry(RawGeometry { instances, instance_range: None, ..self.0 }, PhantomData)
    }

    /// So many times, for a shader that works from `gl_InstanceID`.
    pub fn repeated(self, count: usize) -> Self {
        self.instance_range(0..count)
    }
}

impl<V> Mesh<V> {
    /// See [`Geometry::range`].
    pub fn range(&self, range: Range<usize>) -> Geometry<V> {
        Geometry::from(self).range(range)
    }

    /// See [`Geometry::instanced`].
    pub fn instanced<I: Vertex>(&self, instances: &Instances<I>) -> Geometry<V, I> {
        Geometry::from(self).instanced(instances)
    }

    /// See [`Geometry::repeated`].
    pub fn repeated(&self, count: usize) -> Geometry<V> {
        Geometry::from(self).repeated(count)
    }
}
