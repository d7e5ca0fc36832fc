//! Vertex classes: how their attributes are stored, and which class can stand in for which.

use bytemuck::Pod;

use super::Scalar;

/// A vertex class, or a list of classes as one interleaved struct. `()` is the empty list.
pub trait Vertex: Pod + Default {
    /// Its attributes, in order.
    const ATTRIBUTES: &'static [Attribute];
}

impl Vertex for () {
    const ATTRIBUTES: &'static [Attribute] = &[];
}

/// Vertices of this type can feed a shader that takes `Class`: they are of that class or extend
/// it, or it has defaults for what they lack.
#[diagnostic::on_unimplemented(
    message = "the shader takes `{Class}`, and `{Self}` does not have that class",
    label = "this gives the shader `{Self}`",
    note = "a mesh fits a shader whose classes it has or extends; instances come from `mesh.instanced(&instances)`"
)]
pub trait Has<Class>: Vertex {}

impl<V: Vertex> Has<()> for V {}

/// A list of classes, which a mesh can also hold as a buffer for each.
pub trait Split: Vertex {
    /// The classes, as a tuple.
    type Classes;
}

/// One field of a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// Its name in the definition.
    pub name: &'static str,
    /// How one column is stored.
    pub format: VertexFormat,
    /// Bytes from the start of the vertex.
    pub offset: usize,
    /// The locations that it takes: more than one for a matrix or an array.
    pub columns: u8,
    /// Whether its class has a default for it.
    pub optional: bool,
}

impl Attribute {
    /// A scalar or a vector.
    pub const fn new(name: &'static str, format: VertexFormat, offset: usize) -> Self {
        Self { name, format, offset, columns: 1, optional: false }
    }

    /// Makes it a matrix or an array.
    pub const fn columns(self, columns: u8) -> Self {
        Self { columns, ..self }
    }

    /// Marks it as having a default.
    pub const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    pub(crate) fn size(&self) -> usize {
        self.format.size() * usize::from(self.columns)
    }
}

macro_rules! vertex_formats {
    ($($stored:ident as $scalar:ident: $($name:ident = $count:literal / $size:literal),*;)*) => {
        /// How an attribute is stored, named as in WebGPU.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, non_camel_case_types)]
        pub enum VertexFormat {
            $($($name,)*)*
        }

        impl VertexFormat {
            pub(crate) const ALL: &[Self] = &[$($(Self::$name,)*)*];

            /// The bytes that it takes.
            pub const fn size(self) -> usize {
                match self { $($(Self::$name => $size,)*)* }
            }

            /// OpenGL's name for the stored type, the number of components, and what GLSL sees.
            pub(crate) const fn parts(self) -> (u32, i32, Scalar) {
                match self { $($(Self::$name => (glow::$stored, $count, Scalar::$scalar),)*)* }
            }
        }
    };
}

// Each is `name = components / bytes`.
vertex_formats! {
    UNSIGNED_BYTE as Uint: Uint8 = 1 / 1, Uint8x2 = 2 / 2, Uint8x3 = 3 / 3, Uint8x4 = 4 / 4;
    BYTE as Int: Sint8 = 1 / 1, Sint8x2 = 2 / 2, Sint8x3 = 3 / 3, Sint8x4 = 4 / 4;
    UNSIGNED_BYTE as Float: Unorm8 = 1 / 1, Unorm8x2 = 2 / 2, Unorm8x3 = 3 / 3, Unorm8x4 = 4 / 4;
    BYTE as Float: Snorm8 = 1 / 1, Snorm8x2 = 2 / 2, Snorm8x3 = 3 / 3, Snorm8x4 = 4 / 4;
    UNSIGNED_SHORT as Uint: Uint16 = 1 / 2, Uint16x2 = 2 / 4, Uint16x3 = 3 / 6, Uint16x4 = 4 / 8;
    SHORT as Int: Sint16 = 1 / 2, Sint16x2 = 2 / 4, Sint16x3 = 3 / 6, Sint16x4 = 4 / 8;
    UNSIGNED_SHORT as Float: Unorm16 = 1 / 2, Unorm16x2 = 2 / 4, Unorm16x3 = 3 / 6, Unorm16x4 = 4 / 8;
    SHORT as Float: Snorm16 = 1 / 2, Snorm16x2 = 2 / 4, Snorm16x3 = 3 / 6, Snorm16x4 = 4 / 8;
    HALF_FLOAT as Float: Float16 = 1 / 2, Float16x2 = 2 / 4, Float16x3 = 3 / 6, Float16x4 = 4 / 8;
    FLOAT as Float: Float32 = 1 / 4, Float32x2 = 2 / 8, Float32x3 = 3 / 12, Float32x4 = 4 / 16;
    UNSIGNED_INT as Uint: Uint32 = 1 / 4, Uint32x2 = 2 / 8, Uint32x3 = 3 / 12, Uint32x4 = 4 / 16;
    INT as Int: Sint32 = 1 / 4, Sint32x2 = 2 / 8, Sint32x3 = 3 / 12, Sint32x4 = 4 / 16;
    DOUBLE as Double: Float64 = 1 / 8, Float64x2 = 2 / 16, Float64x3 = 3 / 24, Float64x4 = 4 / 32;
    UNSIGNED_INT_2_10_10_10_REV as Float: Unorm10_10_10_2 = 4 / 4;
    INT_2_10_10_10_REV as Float: Snorm10_10_10_2 = 4 / 4;
}

impl VertexFormat {
    /// The type of the components that a shader sees.
    pub(crate) const fn scalar(self) -> Scalar {
        self.parts().2
    }
}
