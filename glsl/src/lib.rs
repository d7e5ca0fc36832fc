//! An OpenGL GLSL front end for naga: GLSL 330 to 460 and 300 to 320 es, all six stages.
//!
//! [`check`] takes one stage from text to a [`Checked`] stage or to [`Diagnostic`]s. [`link`]
//! fits stages together into a [`Program`], which gives its [`Interface`] and prints strict core
//! GLSL for its target.
#![forbid(unsafe_code)]
#![allow(dead_code)]

mod api;
mod diagnostic;
mod interface;
mod source;
mod version;

pub use api::*;
pub use diagnostic::{Code, Diagnostic, closest, glsl_name_for};
pub use interface::{
    Block, Dimension, ImageFormat, Interface, Member, Numeric, Opaque, OpaqueKind, Packing, Scalar,
    StageLayout, Struct, Type, Value, Variable,
};
pub use source::{SourceId, Sources, Span};
pub use version::{Stage, Version};
