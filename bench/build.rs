//! Generates the benchmark's bindings. The raw and glium sides use the same GLSL.

fn main() {
    defshader_codegen::build("shaders.toml");
}
