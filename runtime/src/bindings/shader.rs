//! Shaders: the traits that give each its types, and the table that describes it.

use std::fmt;

use super::{Numeric, Slot, Uniforms, Value, Vertex};
use crate::RenderState;

/// A generated shader. The type is only a name; [`Gpu::program`](crate::Gpu::program) compiles it.
pub trait Shader: 'static {
    /// Chooses a variant.
    type Options: Copy + fmt::Debug;
    /// All of its uniforms, textures, blocks and buffers.
    type Uniforms<'a>: Uniforms;
    /// Those that are not `globals`: what it takes in the render loop.
    type Material<'a>: Uniforms;
    /// Its sources and interface.
    const INFO: &'static ShaderInfo;

    /// The index in [`ShaderInfo::variants`] for these options, unless they are excluded.
    fn variant(_options: Self::Options) -> Option<usize> {
        Some(0)
    }
}

/// A shader with a vertex stage.
pub trait DrawShader: Shader {
    /// Its `vertices`.
    type Vertex: Vertex;
    /// Its `instances`.
    type Instance: Vertex;
}

/// A shader with a compute stage.
pub trait ComputeShader: Shader {
    /// The size of its work groups.
    const WORKGROUP: [u32; 3];
}

/// A shader that serves a pass of the render loop.
#[diagnostic::on_unimplemented(
    message = "the shader `{Self}` cannot be part of a material",
    note = "give it a `pass` in its definition"
)]
pub trait PassShader: DrawShader {
    /// The generated enum of passes.
    type Pass: Pass;
    /// Its `instances` without `transform`: what each renderer brings.
    type OwnData: Vertex;
    /// The pass that it serves.
    const PASS: Self::Pass;
}

/// The passes that a manifest's shaders name.
pub trait Pass: Copy {
    /// Its name in the definition.
    fn name(self) -> &'static str;
}

/// All that the runtime knows of a shader.
#[derive(Debug)]
pub struct ShaderInfo {
    /// Its name in the definition.
    pub name: &'static str,
    /// Changes whenever the generated Rust would, and not when only a body does.
    pub interface_hash: u64,
    /// A label for each variant. The first is the default.
    pub variants: &'static [&'static str],
    /// The GLSL for each target and variant.
    pub sources: &'static [Source],
    /// The inputs of the vertex stage.
    pub inputs: &'static [Input],
    /// Each leaf of its uniforms, in the order that [`Uniforms::bind`] gives them.
    pub slots: &'static [Slot],
    /// The outputs of the fragment stage.
    pub outputs: &'static [Output],
    /// What its stages can be fed.
    pub primitives: Primitives,
    /// Its default render state.
    pub state: RenderState,
}

/// The GLSL of one variant for one target.
#[derive(Debug)]
pub struct Source {
    /// The version that it is written in.
    pub target: Glsl,
    /// An index into [`ShaderInfo::variants`].
    pub variant: usize,
    /// The text of each stage.
    pub stages: &'static [(Stage, &'static str)],
}

/// A GLSL version, by the number in its `#version` line. It prints as `330` or `300es`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Glsl {
    /// GLSL ES. It sorts first, so a desktop driver that reads both is given its own kind.
    Es(u16),
    /// Desktop GLSL, core profile.
    Core(u16),
}

impl fmt::Display for Glsl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Es(number) => write!(f, "{number}es"),
            Self::Core(number) => write!(f, "{number}"),
        }
    }
}

/// A programmable stage.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Stage {
    Vertex = glow::VERTEX_SHADER,
    TessControl = glow::TESS_CONTROL_SHADER,
    TessEvaluation = glow::TESS_EVALUATION_SHADER,
    Geometry = glow::GEOMETRY_SHADER,
    Fragment = glow::FRAGMENT_SHADER,
    Compute = glow::COMPUTE_SHADER,
}

/// The primitives that a shader accepts: patches with tessellation, a geometry stage's input,
/// and otherwise any but patches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Primitives {
    Any,
    Patches,
    Points,
    Lines,
    LinesAdjacency,
    Triangles,
    TrianglesAdjacency,
}

/// An input of the vertex stage. It is fed by the attribute of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    pub(crate) name: &'static str,
    pub(crate) location: u32,
    /// For an array, the columns of all elements together.
    pub(crate) ty: Numeric,
    pub(crate) per_instance: bool,
    pub(crate) default: Option<&'static [f64]>,
}

impl Input {
    /// An input that advances with each vertex.
    pub const fn vertex<T: Value>(name: &'static str, location: u32) -> Self {
        Self { name, location, ty: T::TYPE, per_instance: false, default: None }
    }

    /// An input that advances with each instance.
    pub const fn instance<T: Value>(name: &'static str, location: u32) -> Self {
        Self { per_instance: true, ..Self::vertex::<T>(name, location) }
    }

    /// Makes it an array.
    pub const fn array(self, length: u8) -> Self {
        Self { ty: Numeric { columns: self.ty.columns * length, ..self.ty }, ..self }
    }

    /// Gives the components, column by column, that it has where a mesh lacks the attribute.
    pub const fn or(self, default: &'static [f64]) -> Self {
        Self { default: Some(default), ..self }
    }
}

/// An output of the fragment stage.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub(crate) name: &'static str,
    pub(crate) location: u32,
    pub(crate) ty: Numeric,
}

impl Output {
    /// The output that goes to the colour attachment `location`.
    pub const fn new<T: Value>(name: &'static str, location: u32) -> Self {
        Self { name, location, ty: T::TYPE }
    }
}
