//! Which names an author may declare, and what printed GLSL calls those that a target would refuse.

use std::borrow::Cow;

use crate::language::Language;
use crate::language::names::Predefined;
use crate::{Stage, Version, limits};

const SUFFIX: &str = "_ds";

/// Functions of vendors' extensions that have everyday names, and that glslang always declares.
const VENDOR_FUNCTIONS: [&str; 20] = [
    "average",
    "averageRounded",
    "absoluteDifference",
    "addSaturate",
    "subtractSaturate",
    "countLeadingZeros",
    "countTrailingZeros",
    "multiply32x16",
    "min3",
    "mid3",
    "max3",
    "pack16",
    "pack32",
    "pack64",
    "unpack8",
    "unpack16",
    "unpack32",
    "atomicLoad",
    "atomicStore",
    "controlBarrier",
];

/// Why `name` cannot be declared in `version`, if it cannot: it is no identifier, a keyword, or
/// reserved. The answer is a whole message for the user.
pub fn name_fault(name: &str, version: Version) -> Option<String> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if !name.starts_with(|c: char| !c.is_ascii_digit()) || !name.chars().all(is_word) {
        let rule = "a name has ASCII letters, digits and `_`, and does not start with a digit";
        return Some(format!("`{}` is not a GLSL name: {rule}", name.escape_debug()));
    }
    if name.starts_with("GL_") || ["__LINE__", "__FILE__", "__VERSION__"].contains(&name) {
        return Some(format!("`{name}` is reserved for GLSL's own macros"));
    }
    fault(name, Predefined::find(name).is_some_and(|known| is_taken(known, version)))
}

/// Why an identifier cannot be declared, given whether the language has taken it.
pub(crate) fn fault(name: &str, taken: bool) -> Option<String> {
    if taken {
        Some(format!("`{name}` is a reserved word, so it cannot be a name"))
    } else if name.starts_with("gl_") {
        Some(format!("`{name}` starts with `gl_`, which is reserved"))
    } else {
        (name.len() > limits::NAME_LENGTH)
            .then(|| format!("a name has at most {} characters", limits::NAME_LENGTH))
    }
}

fn is_taken(known: &Predefined, version: Version) -> bool {
    known.word.is_some_and(|word| word.is_taken(&Language::new(Stage::Vertex, version, true)))
}

/// Where a name is declared, which decides what it can collide with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Field,
    Local,
    Global,
    Function,
}

/// What printed GLSL calls a uniform, a block, or a member of a block without an instance name.
///
/// That is its own name, unless one of the shader's targets reserves it (`sample`) or needs it for a
/// built-in function (`texture`). Then it gets the ending `_ds`. With an ES target, a name that WebGL
/// refuses, such as `a__b`, gets `ds` in front and `_u` for each `_`.
pub fn emitted_name<'a>(name: &'a str, targets: &[Version]) -> Cow<'a, str> {
    emitted(name, Level::Global, targets)
}

/// What printed GLSL calls a struct's field: as [`emitted_name`], but only reserved words change.
pub fn emitted_field_name<'a>(name: &'a str, targets: &[Version]) -> Cow<'a, str> {
    emitted(name, Level::Field, targets)
}

pub(crate) fn emitted<'a>(name: &'a str, level: Level, targets: &[Version]) -> Cow<'a, str> {
    // WebGL refuses these.
    let for_es = targets.iter().any(|target| target.is_es());
    if for_es && (name.contains("__") || name.trim_start_matches('_').starts_with("webgl_")) {
        return format!("ds{}", name.replace('_', "_u")).into();
    }
    // A name that already has the ending gets it again, so that no two names meet.
    let stem = name.trim_end_matches(SUFFIX);
    let known = Predefined::find(stem);
    let is_function = || {
        known.is_some_and(|known| !known.function.rows.is_empty())
            || VENDOR_FUNCTIONS.contains(&stem)
    };
    // The printer brings these in for old spellings such as `texture2D`.
    let is_modern = matches!(stem, "texture" | "textureProj" | "textureLod" | "textureProjLod");
    let is_word = |known: &Predefined| {
        known.word.is_some_and(|word| {
            word.is_disputed() || targets.iter().any(|&target| is_taken(known, target))
        })
    };
    let collides = known.is_some_and(is_word)
        || match level {
            // glslang takes every `.length` for the method.
            Level::Field => stem == "length",
            Level::Local => is_modern,
            Level::Global => is_modern || (for_es && is_function()),
            Level::Function => is_function(),
        };
    if collides { format!("{name}{SUFFIX}").into() } else { name.into() }
}
