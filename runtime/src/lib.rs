//! The runtime for shaders that are declared in `shaders.toml`: a typed layer over OpenGL 3.3 and
//! ES 3.0, and a render loop that you script.
//!
//! - A [`Gpu`] makes [`Program`]s, [`Mesh`]es, [`Texture`]s, [`UniformBlock`]s and [`Target`]s, and
//!   [`Target::draw`] puts them together. What does not fit does not compile, or is an [`Error`].
//! - A [`RenderLoop`] runs your [`RenderPipeline`] over a [`Scene`], and culls, sorts and batches
//!   for it.
//! - [`bindings`] is what generated code implements.
//!
//! | Feature | Adds |
//! |---|---|
//! | `window` | `Window`: a window, its context and its event loop |
//! | `headless` | `Gpu::headless`: an EGL context with no display |
//! | `hot-reload` | Programs swap in the shaders that `defshader gen --watch` publishes |

pub mod bindings;
mod color;
mod error;
mod gpu;
mod pipeline;
#[cfg(any(feature = "window", all(feature = "headless", not(target_vendor = "apple"))))]
mod platform;
mod scene;
mod state;

pub use {bytemuck, glam, glow};

pub use bindings::{CameraBlock, Counters, Glsl, Transform, VertexFormat};
pub use color::{Color, F16};
pub use error::{Error, ErrorKind, Result};
pub use gpu::attachment::{Attachment, TargetBuilder};
pub use gpu::blit::Blit;
pub use gpu::block::{StorageBuffer, UniformBlock};
pub use gpu::caps::Limits;
pub use gpu::format::{ColorKind, Depth, Float, Format, Int, Kind, Uint};
pub use gpu::geometry::{Geometry, Primitive};
pub use gpu::mesh::{Index, Instances, Mesh};
pub use gpu::program::Program;
pub use gpu::sampling::{Filter, Sampling, Wrap};
pub use gpu::shape::{self, Cube, D2, D2Array, D2Multisample, D3};
pub use gpu::streams::{ClassSlices, Stream};
pub use gpu::target::{Clear, Rect, Target};
pub use gpu::texture::{Image, Region, Texture};
pub use gpu::{Functions, Gpu};
pub use pipeline::commands::CommandBuffer;
pub use pipeline::context::RenderContext;
pub use pipeline::settings::{DrawSettings, Sort};
pub use pipeline::visible::Visible;
pub use pipeline::{RenderLoop, RenderPipeline, Stats};
#[cfg(any(feature = "window", all(feature = "headless", not(target_vendor = "apple"))))]
pub use platform::Api;
pub use scene::bounds::Bounds;
pub use scene::camera::{Camera, Projection};
pub use scene::light::{Light, LightKind, PackedLight};
pub use scene::material::{Material, Queue, Skybox};
pub use scene::probe::Probe;
pub use scene::{LightId, Renderer, RendererId, Scene};
pub use state::*;
#[cfg(feature = "window")]
pub use {
    platform::{frame::Frame, window::Window},
    winit,
};
