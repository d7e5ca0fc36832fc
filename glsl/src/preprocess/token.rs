//! The tokens that the preprocessor hands to the parser.

use crate::Span;
use crate::language::names::{Names, Symbol};
use crate::language::words::Keyword;

macro_rules! kinds {
    ($($name:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Kind {
            Name,
            Number,
            /// A name that the parser has found to be a keyword.
            Keyword(Keyword),
            /// A character that is no part of GLSL.
            Stray,
            /// The end of a line, which only directives see.
            Newline,
            End,
            /// In a macro's body, the parameter with this position.
            Parameter(u8),
            /// Marks where the tokens of the macro named by the symbol stop.
            MacroEnd,
            $($name,)*
        }

        impl Kind {
            /// The text of a keyword or punctuator, and nothing for other tokens.
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                    Self::Keyword(keyword) => keyword.text(),
                    _ => "",
                }
            }
        }
    };
}

kinds! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Dot "." Comma "," Colon ":" Semicolon ";" Question "?" Hash "#" HashHash "##"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Bang "!" Tilde "~"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
    Amp "&" Bar "|" Caret "^" AmpAmp "&&" BarBar "||" CaretCaret "^^"
    ShiftLeft "<<" ShiftRight ">>" PlusPlus "++" MinusMinus "--"
    Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    ShiftLeftEqual "<<=" ShiftRightEqual ">>=" AmpEqual "&=" BarEqual "|=" CaretEqual "^="
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// The text of a name, a number or a stray character.
    pub symbol: Symbol,
    /// For a token from a macro's body, where the macro is used.
    pub span: Span,
    pub starts_line: bool,
    pub after_space: bool,
    /// A macro's name met inside that macro, which is never expanded again.
    pub frozen: bool,
}

impl Token {
    pub fn new(kind: Kind, symbol: Symbol, span: Span) -> Self {
        Self { kind, symbol, span, starts_line: false, after_space: false, frozen: false }
    }

    pub fn text<'a>(&self, names: &'a Names) -> &'a str {
        match self.kind.text() {
            "" => &names[self.symbol],
            text => text,
        }
    }

    /// What is wrong with a [`Kind::Stray`].
    pub fn stray_message(&self, names: &Names) -> String {
        match self.text(names).chars().next().unwrap_or_default() {
            '\u{fffd}' => "this byte is not valid in UTF-8 text; save the file as UTF-8".into(),
            '\0' => {
                "this is a NUL byte; remove it, or save the file as UTF-8 if it is UTF-16".into()
            }
            quote @ ('"' | '\'') => {
                format!("GLSL has no strings or characters, so `{quote}` cannot stand here")
            }
            stray if stray.is_ascii_graphic() => format!("`{stray}` is only allowed in comments"),
            stray => {
                format!("the character U+{:04X} is only allowed in comments", u32::from(stray))
            }
        }
    }

    /// The token as a message quotes it.
    pub fn quoted(&self, names: &Names) -> String {
        match self.kind {
            Kind::End => "the end of the text".into(),
            Kind::Newline => "the end of the line".into(),
            _ => format!("`{}`", self.text(names)),
        }
    }
}
