//! The runtime, on a real driver. `old_contexts` runs `layer` and `render_loop` again on each of
//! the oldest contexts that they must work on.
#![cfg(target_os = "linux")]

mod compile_fail;
mod contexts;
mod layer {
    mod meshes;
    mod pools;
    mod safety;
    mod targets;
    mod textures;
    mod uniforms;
}
mod leaks;
mod manual;
mod modern;
mod old_contexts;
mod programs;
mod render_loop {
    mod batching;
    mod commands;
    mod lighting;
    mod order;
    mod resting;
    pub mod stage;
}
mod support;

#[path = "../../examples/basic_pipeline/pipeline.rs"]
mod basic;
#[path = "../../examples/shadow_pipeline/pipeline.rs"]
mod shadows;

mod shaders {
    defshader::include_shaders!();
}
