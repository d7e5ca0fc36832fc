//! The `defshader` binary.

/// Checking makes many small, short-lived allocations on several threads.
#[cfg(feature = "native")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    defshader_xtask::main()
}
