//! Interned names. Those that GLSL defines are interned once for the process, with their meanings.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::words::{self, Word};
use crate::builtins;

/// A name or the text of a number, as an index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);

/// The names that the front end asks for itself, in the order of the constants below.
const KNOWN: [&str; 8] =
    ["", "main", "length", "defined", "gl_PerVertex", "__LINE__", "__FILE__", "__VERSION__"];

impl Symbol {
    /// The name of something that has none.
    pub const EMPTY: Self = Self(0);
    pub const MAIN: Self = Self(1);
    pub const LENGTH: Self = Self(2);
    pub const DEFINED: Self = Self(3);
    pub const PER_VERTEX: Self = Self(4);
    pub const LINE: Self = Self(5);
    pub const FILE: Self = Self(6);
    pub const VERSION: Self = Self(7);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// What GLSL means by this name, if it knows it.
    pub fn predefined(self) -> Option<&'static Predefined> {
        TABLE.entries.get(self.index())
    }

    pub fn word(self) -> Option<&'static Word> {
        self.predefined()?.word.as_ref()
    }
}

/// A name that GLSL defines in some version.
#[derive(Default)]
pub(crate) struct Predefined {
    pub text: Box<str>,
    pub word: Option<Word>,
    pub function: builtins::Function,
    pub variables: Vec<&'static builtins::VariableRow>,
}

impl Predefined {
    pub fn all() -> &'static [Self] {
        &TABLE.entries
    }

    pub fn find(text: &str) -> Option<&'static Self> {
        TABLE.symbols.get(text)?.predefined()
    }
}

#[derive(Default)]
struct Table {
    symbols: FxHashMap<Box<str>, Symbol>,
    entries: Vec<Predefined>,
}

impl Table {
    fn entry(&mut self, text: &str) -> &mut Predefined {
        let symbol = self.symbols.get(text).copied().unwrap_or_else(|| {
            let symbol = Symbol(self.entries.len() as u32);
            self.entries.push(Predefined { text: text.into(), ..Predefined::default() });
            self.symbols.insert(text.into(), symbol);
            symbol
        });
        &mut self.entries[symbol.index()]
    }
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    table.symbols.reserve(800);
    table.entries.reserve(800);
    for text in KNOWN {
        table.entry(text);
    }
    for (text, word) in words::all() {
        table.entry(&text).word = Some(word);
    }
    for row in builtins::FUNCTIONS {
        row.names().for_each(|name| table.entry(name).function.add(name, row));
    }
    for row in builtins::VARIABLES {
        row.names().for_each(|name| table.entry(name).variables.push(row));
    }
    table
});

/// The names of one stage.
#[derive(Debug)]
pub(crate) struct Names {
    symbols: FxHashMap<Arc<str>, Symbol>,
    texts: Vec<Arc<str>>,
}

impl Names {
    pub fn new() -> Self {
        let symbols = FxHashMap::with_capacity_and_hasher(200, Default::default());
        Self { symbols, texts: Vec::with_capacity(200) }
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        if let Some(&symbol) = TABLE.symbols.get(text).or_else(|| self.symbols.get(text)) {
            return symbol;
        }
        let symbol = Symbol(self.len() as u32);
        let text = Arc::<str>::from(text);
        self.texts.push(text.clone());
        self.symbols.insert(text, symbol);
        symbol
    }

    /// A new name: `wanted`, with an ending if the text has that name already.
    pub fn fresh(&mut self, wanted: &str) -> Symbol {
        let mut text = wanted.to_owned();
        while self.symbols.contains_key(&*text) {
            text += "_ds";
        }
        self.intern(&text)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &str)> {
        (0..self.len() as u32).map(|index| (Symbol(index), &self[Symbol(index)]))
    }

    /// One more than the highest symbol's index.
    pub fn len(&self) -> usize {
        TABLE.entries.len() + self.texts.len()
    }
}

impl std::ops::Index<Symbol> for Names {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        match symbol.predefined() {
            Some(predefined) => &predefined.text,
            None => &self.texts[symbol.index() - TABLE.entries.len()],
        }
    }
}
