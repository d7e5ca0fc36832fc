//! The one table of the front end's error and warning codes.

/// Makes an enum of codes from a table. The generator's own table uses it too.
#[doc(hidden)]
#[macro_export]
macro_rules! codes {
    ($(#[$about:meta])* enum Code; $($name:ident $id:literal $summary:literal)*) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $summary] $name,)*
        }

        impl Code {
            /// Every code, in the order of their ids.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The stable id: a letter and four digits.
            pub const fn id(self) -> &'static str {
                match self { $(Self::$name => $id,)* }
            }

            /// One sentence on what the code means.
            pub const fn summary(self) -> &'static str {
                match self { $(Self::$name => $summary,)* }
            }
        }
    };
}

codes! {
    /// A kind of fault. Its [`id`](Self::id) never changes meaning.
    enum Code;
    Character "G0101" "A character that GLSL does not allow outside comments, or an unclosed comment."
    Number "G0102" "A number is malformed or too large."
    Directive "G0103" "A preprocessor directive is malformed, unknown or unbalanced."
    Macro "G0104" "A macro is defined or used wrongly."
    Include "G0105" "An included file cannot be read, or includes itself."
    ErrorDirective "G0106" "An `#error` line was reached."
    Version "G0107" "The `#version` line is missing, misplaced or names an unsupported version."
    Unsupported "G0108" "An extension or feature that defshader does not support."
    Limit "G0109" "The text passes one of the front end's limits."
    Syntax "G0201" "The text does not follow GLSL's grammar."
    Reserved "G0202" "A reserved word or prefix is used as a name."
    Undeclared "G0301" "A name, field or type is not declared."
    Redeclared "G0302" "A name is declared twice."
    Type "G0303" "A value has the wrong type for its place or its operator."
    Overload "G0304" "No function, or more than one, takes these arguments."
    Constructor "G0305" "A constructor or initialiser has the wrong number or kind of values."
    Access "G0306" "Something read-only is written, or something write-only is read."
    NotConstant "G0307" "A constant expression is needed."
    Array "G0308" "An array's size or an index is wrong."
    Qualifier "G0309" "A qualifier is not allowed here, or is missing."
    Layout "G0310" "A layout qualifier is wrong, misplaced or missing."
    Precision "G0311" "A precision is missing or not allowed."
    Unavailable "G0312" "This version or stage lacks the feature."
    Function "G0313" "A function is declared wrongly, lacks a body or is recursive."
    Flow "G0314" "A statement cannot stand here."
    Interface "G0315" "An input, output, uniform or block has a type or form that is not allowed."
    Link "G0401" "The stages of a program do not fit together."
    Naga "G0501" "naga's validator refused the stage."
    NeverWritten "G0901" "An output is never written."
    Unused "G0902" "No stage uses an input or uniform."
    MissingReturn "G0903" "A path through a function returns no value."
    IgnoredExtension "G0904" "An unsupported extension is enabled, and is ignored."
    Constant "G0905" "An option or constant is hidden by another definition, or seems to be misspelt."
    WebGl "G0906" "Valid `300es` code that WebGL2 refuses."
}

impl Code {
    /// Whether the stage is still accepted.
    pub fn is_warning(self) -> bool {
        self >= Self::NeverWritten
    }
}
