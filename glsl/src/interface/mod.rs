//! What a stage or program takes and gives: the part of it that the application sees.

mod opaque;
mod packing;
mod reflect;
mod types;

pub use opaque::{Dimension, ImageFormat, Opaque, OpaqueKind};
pub use packing::Packing;
pub(crate) use packing::round_up;
pub(crate) use reflect::{Reflector, lay_out_block};
pub use types::{Numeric, Scalar, Struct, Type, Value};

use crate::{Code, Diagnostic, Span};

/// The declarations of a stage or program, in written order, used or not. Built-ins are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    /// Inputs. A block is one variable of a struct type that has the block's name.
    /// The dimension that counts a primitive's vertices is left out.
    pub inputs: Vec<Variable>,
    /// Outputs, likewise. `gl_FragColor` appears as `frag_color`, `gl_FragData` as `frag_data`.
    pub outputs: Vec<Variable>,
    /// Uniforms outside blocks, samplers and images among them.
    pub uniforms: Vec<Variable>,
    /// Uniform blocks and storage buffers.
    pub blocks: Vec<Block>,
    /// In a program, the outputs between its stages that are neither written nor read.
    pub idle_varyings: Vec<Variable>,
    /// What the `layout(…) in;` and `layout(…) out;` lines say.
    pub layout: StageLayout,
}

/// An input, output or plain uniform.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// The name as written.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Where the name is declared.
    pub span: Span,
    /// Whether code that `main` can reach mentions it.
    pub used: bool,
    /// The author's `layout(location = …)`.
    pub location: Option<u32>,
    /// The author's `layout(index = …)`, for dual-source blending.
    pub index: Option<u32>,
    /// Whether it is one value for a whole patch.
    pub patch: bool,
    /// `flat` or `noperspective`, if an input or output is either.
    pub interpolation: Option<&'static str>,
    /// Whether an input or output is a block.
    pub block: bool,
    /// An atomic counter's binding and offset, which are printed as the author gave them.
    pub counter: Option<(u32, u32)>,
    /// An image's format.
    pub format: Option<ImageFormat>,
    /// Whether an image is `readonly`.
    pub read_only: bool,
    /// Whether an image is `writeonly`.
    pub write_only: bool,
    /// A uniform's initialiser: every component in order, matrices column by column.
    pub initial: Option<Vec<Value>>,
}

/// A uniform block or storage buffer.
///
/// One declared `shared`, `packed` or with no packing is laid out, and printed, as std140.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// The block's name, not its instance's.
    pub name: String,
    /// Where the name is declared.
    pub span: Span,
    /// Whether it is a `buffer`.
    pub storage: bool,
    /// Whether code that `main` can reach mentions it.
    pub used: bool,
    /// How many there are, if it is an array of blocks.
    pub count: Option<u32>,
    /// Its members, in order.
    pub members: Vec<Member>,
    /// Its bytes, not counting a last array without a length.
    pub size: u32,
}

/// A member of a block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The name as written.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Bytes from the start of the block.
    pub offset: u32,
    /// The rules for what lies inside it.
    pub packing: Packing,
}

/// The settings of geometry, tessellation and compute stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StageLayout {
    /// The size of a compute work group.
    pub workgroup: Option<[u32; 3]>,
    /// The vertices in each primitive that a geometry stage takes: 1, 2, 3, or with adjacency 4, 6.
    pub input_vertices: Option<u32>,
    /// The most vertices that a geometry stage emits.
    pub max_vertices: Option<u32>,
    /// The vertices in each patch that a tessellation control stage gives.
    pub patch_vertices: Option<u32>,
    /// The bytes of the `shared` variables that a compute stage uses, laid out as std430.
    pub shared_bytes: u32,
}

impl Variable {
    pub(crate) fn never_written(&self) -> Diagnostic {
        Diagnostic::never_written(&self.name, self.span)
    }
}

impl Interface {
    /// A warning for each input, uniform, block and varying that is declared and not used.
    pub fn unused(&self) -> Vec<Diagnostic> {
        let inputs = self.inputs.iter().map(|v| ("input", &v.name, v.span, v.used));
        let uniforms = self.uniforms.iter().map(|v| ("uniform", &v.name, v.span, v.used));
        let blocks = self.blocks.iter().map(|b| ("block", &b.name, b.span, b.used));
        (inputs.chain(uniforms).chain(blocks).filter(|&(.., used)| !used))
            .map(|(kind, name, span, _)| {
                Diagnostic::new(Code::Unused, span, format!("the {kind} `{name}` is never used"))
            })
            .chain(self.idle_varyings.iter().map(Variable::never_written))
            .collect()
    }
}
