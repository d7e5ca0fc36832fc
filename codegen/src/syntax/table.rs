//! The macros that declare the format's tables and words, and what their readers share.

use super::read::{Item, Name, Reader};
use super::{File, Shader, StageTable};
use crate::diagnostic::{Code, quoted_list};

impl Reader<'_> {
    pub(super) fn unknown_key(&mut self, key: &Name, known: &[&str]) {
        let fault = self.faults.unknown(Code::UnknownKey, key.at(), "key", known.iter().copied());
        let word = key.value.as_str();
        if known == Shader::KEYS && StageTable::KEYS.contains(&word) {
            fault.help(format!("`{word}` belongs to a stage, as in `fragment.{word}`"));
        } else if known == StageTable::KEYS && Shader::KEYS.contains(&word) {
            fault.help(format!("`{word}` belongs to the shader; put it above the stage's table"));
        } else if File::KEYS.contains(&word) {
            fault.help(format!("`{word}` is a top-level key; put it above the file's first table"));
        }
    }
}

/// Declares a table with fixed keys: the struct, its reader, its schema and its overlay.
/// A key's doc comment is what editors show for it. An error in a table that is marked `(apart)`
/// does not spoil the one around it.
macro_rules! table {
    ($(#[doc = $about:literal])* $name:ident $(($apart:ident))? {
        $($(#[doc = $doc:literal])+ $field:ident: $ty:ty,)*
    }) => {
        $(#[doc = $about])*
        #[derive(Clone, Debug, Default)]
        pub(crate) struct $name {
            $($(#[doc = $doc])+ pub $field: $ty,)*
            /// Where the table is written.
            pub span: Span,
            /// Whether part of it could not be read, so that using it would give false errors.
            pub broken: bool,
            /// Whether it is written empty, which clears what is inherited.
            pub clears: bool,
        }

        impl $name {
            pub const KEYS: &[&str] = &[$(key(stringify!($field))),*];
        }

        impl Read for $name {
            fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
                let errors = reader.open_errors();
                let (span, clears) = (reader.span(item.span()), is_empty(item));
                let mut table = Self { span, clears, ..Self::default() };
                for (name, item) in reader.entries(item).unwrap_or_default() {
                    $(if name.value == key(stringify!($field)) {
                        table.$field = Read::read(item, reader).unwrap_or_default();
                        continue;
                    })*
                    reader.unknown_key(&name, Self::KEYS);
                }
                table.broken = reader.open_errors() > errors;
                $(let $apart = reader.open_errors() - errors;
                reader.contained += $apart;)?
                Some(table)
            }

            fn shape() -> Shape {
                let keys = vec![$((key(stringify!($field)), concat!($($doc),+), <$ty>::shape())),*];
                Shape::Table(keys)
            }
        }

        impl Overlay for $name {
            fn overlay(&mut self, top: &Self) {
                if top.clears {
                    *self = Self::default();
                    return;
                }
                $(self.$field.overlay(&top.$field);)*
                if top.span != Span::default() {
                    self.span = top.span;
                }
                self.broken |= top.broken;
            }
        }
    };
}

/// A field's name without the `r#`.
pub(super) const fn key(field: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = field.as_bytes() { field.split_at(2).1 } else { field }
}

/// Declares a string that must be one of a few words.
macro_rules! words {
    ($($name:ident $what:literal: $($word:literal)|+;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $name(pub &'static str);

        impl Read for $name {
            fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
                one_of(item, reader, $what, &[$($word),+]).map(Self)
            }

            fn shape() -> Shape {
                Shape::Word(vec![$($word.to_owned()),+])
            }
        }
    )*};
}

pub(super) fn one_of(
    item: &Item<'_>,
    reader: &mut Reader<'_>,
    what: &str,
    words: &[&'static str],
) -> Option<&'static str> {
    let Some(value) = item.get_ref().as_str() else {
        return reader.mismatch(item, &format!("a string: {}", quoted_list(words, "or")));
    };
    let written = Name { value: value.to_owned(), span: reader.span(item.span()) };
    let word = words.iter().copied().find(|&word| word == written.value);
    if word.is_none() {
        reader.faults.unknown(Code::Value, written.at(), what, words.iter().copied());
    }
    word
}

pub(super) use {table, words};
