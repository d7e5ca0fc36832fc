fn main() {
    defshader_codegen::build("shaders.toml");
}
