//! Generates the examples' bindings.

fn main() {
    defshader_codegen::build("../shaders.toml");
}
