//! Interned names. Those that GLSL defines are interned once for the process, with their meanings.

use std::hash::Hasher;
use std::sync::LazyLock;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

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
        Symbol(TABLE.texts.find(hash(text), text)?).predefined()
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    // The table takes its buckets from the low bits, which this hash mixes least.
    hasher.finish().rotate_left(26)
}

/// Numbered texts in one buffer, so that a new one needs no allocation of its own.
#[derive(Debug)]
struct Texts {
    buffer: String,
    /// Where each text starts, and then where the last one ends.
    bounds: Vec<u32>,
    numbers: HashTable<(u32, u64)>,
}

impl Texts {
    fn with_capacity(count: usize) -> Self {
        let mut bounds = Vec::with_capacity(count);
        bounds.push(0);
        Self {
            buffer: String::with_capacity(count * 12),
            bounds,
            numbers: HashTable::with_capacity(count),
        }
    }

    fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    fn get(&self, number: usize) -> &str {
        &self.buffer[self.bounds[number] as usize..self.bounds[number + 1] as usize]
    }

    fn find(&self, hash: u64, text: &str) -> Option<u32> {
        let same =
            |&(number, known): &(u32, u64)| known == hash && self.get(number as usize) == text;
        self.numbers.find(hash, same).map(|found| found.0)
    }

    fn intern(&mut self, hash: u64, text: &str) -> u32 {
        self.find(hash, text).unwrap_or_else(|| {
            let number = self.len() as u32;
            self.buffer.push_str(text);
            self.bounds.push(self.buffer.len() as u32);
            self.numbers.insert_unique(hash, (number, hash), |entry| entry.1);
            number
        })
    }
}

struct Table {
    texts: Texts,
    entries: Vec<Predefined>,
}

impl Table {
    fn entry(&mut self, text: &str) -> &mut Predefined {
        let index = self.texts.intern(hash(text), text) as usize;
        if index == self.entries.len() {
            self.entries.push(Predefined { text: text.into(), ..Predefined::default() });
        }
        &mut self.entries[index]
    }
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table { texts: Texts::with_capacity(800), entries: Vec::with_capacity(800) };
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

/// The names of one stage. Its own are numbered after the predefined ones.
#[derive(Debug)]
pub(crate) struct Names {
    predefined: &'static Texts,
    own: Texts,
}

impl Names {
    pub fn new() -> Self {
        Self { predefined: &TABLE.texts, own: Texts::with_capacity(200) }
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        let (hash, first) = (hash(text), self.predefined.len() as u32);
        Symbol(
            self.predefined.find(hash, text).unwrap_or_else(|| first + self.own.intern(hash, text)),
        )
    }

    /// Whether the stage's text has this name of its own.
    pub fn contains(&self, text: &str) -> bool {
        self.own.find(hash(text), text).is_some()
    }

    /// A new name: `wanted`, with an ending if the text has that name already.
    pub fn fresh(&mut self, wanted: &str) -> Symbol {
        let mut text = wanted.to_owned();
        while self.contains(&text) {
            text += "_ds";
        }
        self.intern(&text)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &str)> {
        (0..self.len() as u32).map(|index| (Symbol(index), &self[Symbol(index)]))
    }

    /// One more than the highest symbol's index.
    pub fn len(&self) -> usize {
        self.predefined.len() + self.own.len()
    }
}

impl std::ops::Index<Symbol> for Names {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        match symbol.index().checked_sub(self.predefined.len()) {
            Some(own) => self.own.get(own),
            None => self.predefined.get(symbol.index()),
        }
    }
}
