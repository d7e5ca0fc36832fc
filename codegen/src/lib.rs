//! Turns shader definitions into checked GLSL and typed Rust bindings.
#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports)]

mod diagnostic;
mod limits;
mod parallel;
mod stage_file;
mod texts;

pub use defshader_glsl::{Stage, Version};
pub use diagnostic::{Code, Diagnostic, Format, Place, Severity};
pub use stage_file::{Tally, check_stage_files};
pub use texts::Inputs;
