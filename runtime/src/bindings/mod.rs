//! The contract with generated code: every trait that it implements and every name that it uses.
//!
//! Generated code imports this module as `ds` and names nothing else, so none of the author's
//! names can shadow what it needs. Applications meet the traits only as bounds.
//!
//! All the traits are safe to implement: attributes and slots are checked against their buffers and
//! the linked program. How GLSL indexes its arrays is its author's business.

pub(crate) mod data;
pub(crate) mod shader;
mod slot;
mod standard;
pub(crate) mod uniform;
mod value;
mod vertex;

pub use data::{Block, Counters, Data, Field, Layout, Place, Storage};
pub use shader::{
    ComputeShader, DrawShader, Glsl, Input, Output, Pass, PassShader, Primitives, Shader,
    ShaderInfo, Source, Stage,
};
pub(crate) use slot::SlotKind;
pub use slot::{Access, GlobalTexture, Slot};
pub use standard::{CameraBlock, Transform};
pub use uniform::{Binder, Uniform, Uniforms};
pub use value::{Numeric, Scalar, Value};
pub use vertex::{Attribute, Has, Split, Vertex, VertexFormat};

#[doc(no_inline)]
pub use {
    crate::shape::*,
    crate::state::*,
    crate::{
        Depth, F16, Float, Image, Int, StorageBuffer, Texture, Uint, UniformBlock, impl_data,
        impl_uniform,
    },
    bytemuck::{self, Pod, Zeroable},
    glam::{
        BVec2, BVec3, BVec4, DMat2, DMat3, DMat4, DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, Mat2,
        Mat3, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4,
    },
    std::{default::Default, option::Option, vec::Vec},
};

/// Includes the bindings that `defshader_codegen::build` wrote for this crate.
#[macro_export]
macro_rules! include_shaders {
    () => {
        include!(concat!(env!("OUT_DIR"), "/defshader/mod.rs"));
    };
}
