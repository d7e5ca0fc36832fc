//! The front end's limits. Each lies far above real use, and bounds time, memory or stack.

/// The stack, in bytes, that a thread needs to check any input within the limits, unoptimised.
pub const STACK_SIZE: usize = 256 << 20;

/// Bytes in one stage, counting each file as often as it is included.
pub(crate) const STAGE_BYTES: usize = 16 << 20;
/// Tokens in one stage, after preprocessing.
pub(crate) const TOKENS: usize = 2_000_000;
/// Tokens that macros may copy in one stage.
pub(crate) const MACRO_TOKENS: usize = 2_000_000;
/// Files that include each other in a chain.
pub(crate) const INCLUDE_DEPTH: usize = 64;
/// `#include` lines that one stage may reach.
pub(crate) const INCLUDES: usize = 20_000;
/// Levels of statements, parentheses, chained operators, or macro calls in macro arguments.
pub(crate) const NESTING: u32 = 2_000;
/// Levels of structs and array dimensions in one type.
pub(crate) const TYPE_DEPTH: u32 = 64;
/// Fields in one struct, counting those of the structs inside it.
pub(crate) const FIELDS: u32 = 16_384;
/// Components in one array or struct.
pub(crate) const COMPONENTS: u32 = 1 << 26;
/// Components of all the constant expressions in one stage.
pub(crate) const CONSTANT_COMPONENTS: usize = 1 << 23;
/// Expressions in one stage's naga IR.
pub(crate) const IR_EXPRESSIONS: usize = 2_000_000;
/// The functions that a stage reaches, times its globals. naga keeps a table of that size.
pub(crate) const FUNCTIONS_TIMES_GLOBALS: usize = 25_000_000;
/// Samplers in one function's parameters.
pub(crate) const TEXTURE_ARGUMENTS: u32 = 1_024;
/// Overloads of one function.
pub(crate) const OVERLOADS: usize = 1_024;
/// Characters in a name, as GLSL itself has it.
pub(crate) const NAME_LENGTH: usize = 1_024;
/// Errors in one stage that get a search for a similar name.
pub(crate) const SUGGESTIONS: usize = 25;
/// Errors and warnings reported for one stage.
pub(crate) const DIAGNOSTICS: usize = 200;

/// The message for passing [`NESTING`].
pub(crate) fn too_deep() -> String {
    format!("the code is nested or chained over {NESTING} levels deep, which is the limit")
}
