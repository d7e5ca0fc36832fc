//! The generator's own limits, far above real use. `docs/format.md` states them.

/// The bytes in one file.
pub const FILE_BYTES: u64 = 16 << 20;
