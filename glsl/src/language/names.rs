//! Interned names. Those that GLSL defines are interned once for the process, with their meanings.

use std::hash::Hasher;
use std::ops::Range;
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

    /// Whether it is a keyword in some version. Quicker than asking [`Self::word`].
    pub fn is_keyword(self) -> bool {
        (KNOWN.len()..KNOWN.len() + words::KEYWORDS.len()).contains(&self.index())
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
        TABLE.find(Key::of(text), text)?.predefined()
    }
}

/// Stands for a text in a table: a short one itself, with its length, or a long one's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key(u64, u64);

impl Key {
    const LONG: u64 = u64::MAX;

    fn of(text: &str) -> Self {
        Self::within(text.as_bytes(), text.len())
    }

    /// For the first `len` bytes. Reading past them saves a loop.
    #[inline(always)]
    fn within(bytes: &[u8], len: usize) -> Self {
        match bytes.first_chunk() {
            Some(&chunk) if len < 16 => {
                let word = u128::from_le_bytes(chunk) & ((1 << (8 * len)) - 1);
                Self(word as u64, (word >> 64) as u64 | (len as u64) << 56)
            }
            _ => Self::exactly(&bytes[..len]),
        }
    }

    #[inline(never)]
    fn exactly(bytes: &[u8]) -> Self {
        if bytes.len() < 16 {
            let mut padded = [0; 16];
            padded[..bytes.len()].copy_from_slice(bytes);
            return Self::within(&padded, bytes.len());
        }
        let mut hasher = FxHasher::default();
        hasher.write(bytes);
        Self(hasher.finish(), Self::LONG)
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let product =
            u128::from(self.0 ^ 0x9e37_79b9_7f4a_7c15) * u128::from(self.1 ^ 0xd6e8_feb8_6659_fd93);
        product as u64 ^ (product >> 64) as u64
    }
}

/// Numbered texts in one buffer, so that a new one needs no allocation of its own.
#[derive(Debug)]
struct Texts {
    buffer: String,
    /// Where each text starts, and then where the last one ends.
    bounds: Vec<u32>,
}

impl Texts {
    fn with_capacity(count: usize) -> Self {
        let mut bounds = Vec::with_capacity(count);
        bounds.push(0);
        Self { buffer: String::with_capacity(count * 12), bounds }
    }

    fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    fn get(&self, number: usize) -> &str {
        &self.buffer[self.bounds[number] as usize..self.bounds[number + 1] as usize]
    }

    fn push(&mut self, text: &str) {
        self.buffer.push_str(text);
        self.bounds.push(self.buffer.len() as u32);
    }
}

struct Index(HashTable<(Key, Symbol)>);

impl Index {
    /// `is_text` decides between long texts.
    #[inline(always)]
    fn find(&self, key: Key, is_text: impl Fn(Symbol) -> bool) -> Option<Symbol> {
        let same = |&(known, symbol): &(Key, Symbol)| {
            known == key && (key.1 != Key::LONG || is_text(symbol))
        };
        self.0.find(key.hash(), same).map(|found| found.1)
    }

    fn insert(&mut self, key: Key, symbol: Symbol) -> Symbol {
        self.0.insert_unique(key.hash(), (key, symbol), |entry| entry.0.hash());
        symbol
    }
}

struct Table {
    index: Index,
    entries: Vec<Predefined>,
}

impl Table {
    fn find(&self, key: Key, text: &str) -> Option<Symbol> {
        self.index.find(key, |symbol| *self.entries[symbol.index()].text == *text)
    }

    fn entry(&mut self, text: &str) -> &mut Predefined {
        let key = Key::of(text);
        let symbol = self.find(key, text).unwrap_or_else(|| {
            self.entries.push(Predefined { text: text.into(), ..Predefined::default() });
            self.index.insert(key, Symbol(self.entries.len() as u32 - 1))
        });
        &mut self.entries[symbol.index()]
    }
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table =
        Table { index: Index(HashTable::with_capacity(800)), entries: Vec::with_capacity(800) };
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
pub(crate) struct Names {
    predefined: &'static [Predefined],
    own: Texts,
    /// Its own names, and the predefined ones that it has used, so that one search finds either.
    index: Index,
}

impl Names {
    pub fn new() -> Self {
        Self {
            predefined: &TABLE.entries,
            own: Texts::with_capacity(200),
            index: Index(HashTable::with_capacity(400)),
        }
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        self.intern_part(text, 0..text.len())
    }

    #[inline(always)]
    pub fn intern_part(&mut self, whole: &str, part: Range<usize>) -> Symbol {
        let key = Key::within(&whole.as_bytes()[part.start..], part.end - part.start);
        let found = self.index.find(key, |symbol| self[symbol] == whole[part.clone()]);
        found.unwrap_or_else(|| self.add(key, &whole[part]))
    }

    #[inline(never)]
    fn add(&mut self, key: Key, text: &str) -> Symbol {
        let symbol = TABLE.find(key, text).unwrap_or_else(|| {
            self.own.push(text);
            Symbol(self.len() as u32 - 1)
        });
        self.index.insert(key, symbol)
    }

    /// Whether the stage's text has this name of its own.
    pub fn contains(&self, text: &str) -> bool {
        let found = self.index.find(Key::of(text), |symbol| self[symbol] == *text);
        found.is_some_and(|symbol| symbol.predefined().is_none())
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

impl std::fmt::Debug for Names {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.own.fmt(f)
    }
}

impl std::ops::Index<Symbol> for Names {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        match symbol.index().checked_sub(self.predefined.len()) {
            Some(own) => self.own.get(own),
            None => &self.predefined[symbol.index()].text,
        }
    }
}
