//! Turns shader definitions into checked GLSL and typed Rust bindings.
//!
//! A crate's `build.rs` is one call:
//!
//! ```no_run
//! defshader_codegen::build("shaders.toml");
//! ```
//!
//! and its code includes the result with `mod shaders { defshader::include_shaders!(); }`.
//! [`Generator`] has the settings.
#![forbid(unsafe_code)]

mod cache;
mod cargo;
mod check;
mod diagnostic;
mod emit;
mod generator;
mod limits;
mod model;
mod names;
mod output;
mod parallel;
#[doc(hidden)]
pub mod project;
mod stage_file;
mod state;
mod syntax;
mod texts;

pub use cargo::build;
pub use defshader_glsl::Version;
pub use diagnostic::{Code, Diagnostic, Format, Place, Severity};
pub use generator::{Generator, Outcome};
pub use stage_file::{Tally, check_stage_files};
pub use texts::Inputs;
