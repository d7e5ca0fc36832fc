//! The generator as users meet it: through the `defshader` binary, Cargo, glslang and the driver.

mod bindings;
mod build_script;
mod cache;
mod commands;
mod data;
mod definitions;
mod docs;
mod faults;
mod files;
mod install;
mod limits;
mod live;
mod output;
mod promise;
#[path = "../../dev/src/random_glsl.rs"]
mod random_glsl;
mod support;
