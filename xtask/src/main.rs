//! The `defshader` binary.

fn main() -> std::process::ExitCode {
    defshader_xtask::main()
}
