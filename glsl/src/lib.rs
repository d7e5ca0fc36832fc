//! An OpenGL GLSL front end for naga: GLSL 330 to 460 and 300 to 320 es, all six stages.
//!
//! [`check`] takes one stage from text to a [`Checked`] stage or to [`Diagnostic`]s. [`link`]
//! fits stages together into a [`Program`], which gives its [`Interface`] and prints strict core
//! GLSL for its target.
//!
//! ```
//! use std::sync::Arc;
//! use defshader_glsl::{Input, SourceId, Stage, check};
//!
//! let text: Arc<str> = "#version 330\nout vec4 c; void main() { c = vec3(1); }".into();
//! let input = Input { stage: Stage::Fragment, pieces: &[SourceId(0)], target: None, constants: &[] };
//! let outcome = check(&input, &text);
//! assert_eq!(outcome.diagnostics[0].message, "the assigned value must be `vec4`, but this is `vec3`");
//! ```
#![forbid(unsafe_code)]

mod arena;
mod builtins;
mod check;
mod constant;
mod diagnostic;
mod interface;
mod language;
mod limits;
mod link;
mod lower;
mod names;
mod parse;
mod preprocess;
mod print;
mod source;
mod stage;
mod tree;
mod version;

pub use diagnostic::{Code, Diagnostic, closest, glsl_name_for};
pub use interface::{
    Block, Dimension, ImageFormat, Interface, Member, Numeric, Opaque, OpaqueKind, Packing, Scalar,
    StageLayout, Struct, Type, Value, Variable,
};
pub use limits::STACK_SIZE;
pub use link::{Program, link};
pub use lower::BEYOND_NAGA;
/// The version whose IR [`Checked::to_naga`] gives.
pub use naga;
pub use names::{emitted_field_name, emitted_name, name_fault};
pub use preprocess::declared_version;
pub use print::{Placement, Printed};
pub use source::{SourceId, Sources, Span};
pub use stage::{Checked, Input, Outcome, check};
pub use version::{Stage, Version};
