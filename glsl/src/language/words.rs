//! Keywords, type names and reserved words, with the versions in which each is taken.

use super::Language;
use super::extensions as ext;
use super::features::{self as feature, ALWAYS, Feature, NEVER, since};
use crate::tree::Ty;
use crate::{Dimension, OpaqueKind, Scalar, Type, Version};

macro_rules! keywords {
    ($($name:ident $text:literal $taken:expr;)*) => {
        /// A word of the grammar. Type names are not among them: they parse as names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Keyword { $($name,)* }

        pub(super) const KEYWORDS: &[(Keyword, &str, Feature)] = &[$((Keyword::$name, $text, $taken),)*];
    };
}

const MEMORY: Feature = Feature { es: 300, ..feature::MEMORY_QUALIFIERS };

keywords! {
    Const "const" ALWAYS;
    In "in" ALWAYS;
    Out "out" ALWAYS;
    InOut "inout" ALWAYS;
    Attribute "attribute" ALWAYS;
    Varying "varying" ALWAYS;
    Uniform "uniform" ALWAYS;
    Buffer "buffer" feature::STORAGE_BUFFERS;
    Shared "shared" feature::COMPUTE;
    Centroid "centroid" ALWAYS;
    Sample "sample" since(400, 300).or(ext::GPU_SHADER5);
    Patch "patch" since(400, 300).or(ext::TESSELLATION);
    Flat "flat" ALWAYS;
    Smooth "smooth" ALWAYS;
    NoPerspective "noperspective" ALWAYS;
    Invariant "invariant" ALWAYS;
    Precise "precise" Feature { es: 310, ..feature::GPU_SHADER5 };
    Coherent "coherent" MEMORY;
    Volatile "volatile" ALWAYS;
    Restrict "restrict" MEMORY;
    ReadOnly "readonly" MEMORY;
    WriteOnly "writeonly" MEMORY;
    Lowp "lowp" ALWAYS;
    Mediump "mediump" ALWAYS;
    Highp "highp" ALWAYS;
    Subroutine "subroutine" since(400, 300);
    Layout "layout" ALWAYS;
    Precision "precision" ALWAYS;
    Struct "struct" ALWAYS;
    If "if" ALWAYS;
    Else "else" ALWAYS;
    Switch "switch" ALWAYS;
    Case "case" ALWAYS;
    Default "default" ALWAYS;
    While "while" ALWAYS;
    Do "do" ALWAYS;
    For "for" ALWAYS;
    Break "break" ALWAYS;
    Continue "continue" ALWAYS;
    Discard "discard" ALWAYS;
    Return "return" ALWAYS;
    True "true" ALWAYS;
    False "false" ALWAYS;
}

impl Keyword {
    pub fn nth(index: u32) -> Self {
        KEYWORDS[index as usize].0
    }

    pub fn text(self) -> &'static str {
        KEYWORDS[self as usize].1
    }

    pub fn is_qualifier(self) -> bool {
        self as u8 <= Self::Layout as u8
    }
}

const RESERVED: [(&str, Feature); 3] = [
    (
        "common partition active asm class union enum typedef template this goto inline noinline \
         public static extern external interface long short half fixed unsigned superp input \
         output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 filter sizeof cast namespace using \
         sampler3DRect",
        ALWAYS,
    ),
    ("resource", since(420, 300)),
    // Compilers disagree about these, so they are accepted, and renamed when printed.
    ("packed row_major image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow", NEVER),
];

/// What a word means where it is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Keyword(Keyword),
    Type(Ty),
    Reserved,
}

/// A word that some version keeps for itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub meaning: Meaning,
    /// Where it cannot be a name. That is often earlier than where it can be used.
    taken: Feature,
}

impl Word {
    pub fn is_taken(&self, language: &Language) -> bool {
        // Text for several versions may name things `sample`. The printer renames them.
        let is_recent =
            !matches!(self.meaning, Meaning::Type(_)) && !self.taken.in_core(Version::V330);
        self.has_meaning(language) && !(language.unversioned && is_recent)
    }

    /// Whether the language has given it its meaning, even if it may still be a name.
    pub fn has_meaning(&self, language: &Language) -> bool {
        self.taken.in_core(language.written_in) || self.taken.extensions & language.extensions != 0
    }

    /// Whether some compiler refuses it as a name in versions where the specification allows it.
    pub fn is_disputed(&self) -> bool {
        self.taken == NEVER
            || matches!(self.meaning, Meaning::Type(_) | Meaning::Keyword(Keyword::Shared))
    }
}

/// Every word, with its text.
pub(super) fn all() -> Vec<(String, Word)> {
    let word = |text: &str, meaning, taken| (text.to_owned(), Word { meaning, taken });
    // The keywords come first, for `Symbol::is_keyword`.
    let keywords = KEYWORDS.iter().map(|&(k, text, taken)| word(text, Meaning::Keyword(k), taken));
    let mut words = Vec::from_iter(keywords);
    words.push(word("void", Meaning::Type(Ty::Void), ALWAYS));
    for (texts, taken) in RESERVED {
        words.extend(texts.split(' ').map(|text| word(text, Meaning::Reserved, taken)));
    }
    for name in Type::names() {
        if let Some(ty) = Ty::from_name(&name) {
            words.push((name, Word { meaning: Meaning::Type(ty), taken: type_name_taken(ty) }));
        }
    }
    words
}

fn type_name_taken(ty: Ty) -> Feature {
    match ty {
        Ty::Numeric(n) if n.is_matrix() && n.scalar == Scalar::Double => {
            Feature { es: 300, ..feature::DOUBLES }
        }
        Ty::AtomicCounter => Feature { es: 300, ..feature::COUNTERS },
        Ty::Opaque(opaque) => match (opaque.dimension, opaque.kind) {
            (Dimension::Cube, _) if opaque.arrayed => {
                Feature { es: 310, ..feature::of_opaque(opaque) }
            }
            (Dimension::D2Multisample, OpaqueKind::Image) => feature::IMAGES,

            _ => ALWAYS,
        },
        _ => ALWAYS,
    }
}
