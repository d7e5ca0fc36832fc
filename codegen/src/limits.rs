//! The generator's own limits, far above real use. `docs/format.md` states them.

use defshader_glsl::Span;

use crate::diagnostic::{Code, Faults};

/// The bytes in one file.
pub const FILE_BYTES: u64 = 16 << 20;

/// The errors, and the warnings, that one run reports.
pub const MESSAGES: usize = 2000;

/// A limit on a count, and what it counts.
#[derive(Clone, Copy)]
pub struct Limit(pub usize, &'static str);

pub const NAME: Limit = Limit(200, "characters in a name");
pub const FILE_NAME: Limit = Limit(200, "characters in a shader's and a variant's name together");
pub const DEPTH: Limit = Limit(32, "levels of `extends`, `from` or nested structs");
pub const VARIANTS: Limit = Limit(4096, "combinations of options");
pub const ARRAY_LENGTH: Limit = Limit(1 << 20, "elements in an array");
pub const DIMENSIONS: Limit = Limit(8, "array dimensions");
pub const FIELDS: Limit = Limit(4096, "fields, nested ones included");
pub const ATTRIBUTES: Limit = Limit(256, "attributes or classes in a vertex class");
pub const INPUTS: Limit = Limit(2 * ATTRIBUTES.0, "vertex inputs");
pub const STAND_INS: Limit = Limit(
    250_000,
    "pairs of vertex classes of which `extends` or `defaults` may let one stand in for the other",
);
pub const COLUMNS: Limit = Limit(32, "columns and elements in one attribute");
pub const BLOCK_BYTES: Limit = Limit(1 << 27, "bytes in a block or buffer");
pub const SLOTS: Limit = Limit(16384, "uniforms in a shader, with each array of structs spelt out");

impl Limit {
    /// `None`, and an error, if `count` is past the limit.
    pub fn check(self, count: usize, span: Span, faults: &mut Faults) -> Option<()> {
        let Self(most, what) = self;
        if count > most {
            faults.add(Code::TooLarge, span, format!("this passes the limit of {most} {what}"));
        }
        (count <= most).then_some(())
    }
}
