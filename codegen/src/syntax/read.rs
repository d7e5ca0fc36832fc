//! How Rust types are read from TOML values, and how they describe themselves for the schema.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use defshader_glsl::{SourceId, Span, Value, Version};
use toml::de::DeValue;

use crate::diagnostic::{Code, Faults};
use crate::texts::{Texts, span};

pub(super) type Item<'i> = toml::Spanned<DeValue<'i>>;

/// What a part of the format may hold. The JSON Schema is made from this.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Shape {
    Boolean,
    Integer,
    Number,
    String,
    /// One of these strings.
    Word(Vec<String>),
    List(Box<Shape>),
    /// A table whose keys the author chooses.
    Map(Box<Shape>),
    /// A table with fixed keys: each one's name, meaning and shape.
    Table(Vec<(&'static str, &'static str, Shape)>),
    AnyOf(Vec<Shape>),
}

pub(crate) struct Reader<'a> {
    pub texts: &'a Texts,
    pub source: SourceId,
    pub text: &'a str,
    pub faults: &'a mut Faults,
    /// The errors so far that lie in tables which stand apart.
    pub contained: usize,
}

impl Reader<'_> {
    pub fn span(&self, bytes: Range<usize>) -> Span {
        span(self.source, bytes)
    }

    /// The errors that spoil the tables under way.
    pub(super) fn open_errors(&self) -> usize {
        self.faults.errors - self.contained
    }

    pub(super) fn mismatch<T>(&mut self, item: &Item<'_>, expected: &str) -> Option<T> {
        let found = item.get_ref().type_str();
        let article = if found.starts_with(['a', 'i']) { "an" } else { "a" };
        let message = format!("expected {expected}, found {article} {found}");
        let fault = self.faults.add(Code::Value, self.span(item.span()), message);
        if expected == "a table" && item.get_ref().as_str().is_some_and(super::is_glsl_path) {
            fault.help("a stage names its file as in `vertex.file = \"a.vert\"`");
        }
        None
    }

    /// A table's keys and values in written order.
    pub(super) fn entries<'v, 'i>(
        &mut self,
        item: &'v Item<'i>,
    ) -> Option<Vec<(Name, &'v Item<'i>)>> {
        let DeValue::Table(table) = item.get_ref() else { return self.mismatch(item, "a table") };
        let name = |key: &toml::Spanned<Cow<'_, str>>| Spanned {
            value: key.get_ref().to_string(),
            span: self.span(key.span()),
        };
        let mut entries: Vec<_> = table.iter().map(|(key, value)| (name(key), value)).collect();
        entries.sort_by_key(|(key, _)| key.span.start);
        Some(entries)
    }
}

pub(crate) trait Read: Sized {
    /// `None` after reporting why.
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self>;
    fn shape() -> Shape;
}

/// Puts what a shader says on top of what it inherits.
pub(crate) trait Overlay {
    fn overlay(&mut self, top: &Self);
}

/// A value and where it is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

pub(crate) type Name = Spanned<String>;

impl Name {
    pub fn at(&self) -> (Span, &str) {
        (self.span, &self.value)
    }
}

impl<T: Read> Read for Spanned<T> {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        Some(Self { value: T::read(item, reader)?, span: reader.span(item.span()) })
    }

    fn shape() -> Shape {
        T::shape()
    }
}

impl<T: Read> Read for Option<T> {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        T::read(item, reader).map(Some)
    }

    fn shape() -> Shape {
        T::shape()
    }
}

impl<T: Clone> Overlay for Option<T> {
    fn overlay(&mut self, top: &Self) {
        if top.is_some() {
            self.clone_from(top);
        }
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let DeValue::Array(items) = item.get_ref() else {
            return reader.mismatch(item, "a list (an array in `[…]`)");
        };
        Some(items.iter().filter_map(|item| T::read(item, reader)).collect())
    }

    fn shape() -> Shape {
        Shape::List(Box::new(T::shape()))
    }
}

/// A list that adds to an inherited one or, if it is written empty, clears that.
#[derive(Clone, Debug)]
pub(crate) struct Additions<T>(pub Vec<T>, bool);

impl<T> Default for Additions<T> {
    fn default() -> Self {
        Self(Vec::new(), false)
    }
}

impl<T: Read> Read for Additions<T> {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        Vec::read(item, reader).map(|items| Self(items, is_empty(item)))
    }

    fn shape() -> Shape {
        Vec::<T>::shape()
    }
}

impl<T: Clone> Overlay for Additions<T> {
    fn overlay(&mut self, Self(items, clears): &Self) {
        if *clears {
            self.0.clear();
        }
        self.0.extend_from_slice(items);
    }
}

pub(super) fn is_empty(item: &Item<'_>) -> bool {
    let value = item.get_ref();
    value.as_array().is_some_and(|list| list.is_empty())
        || value.as_table().is_some_and(|table| table.is_empty())
}

/// A table whose keys the author chooses, in written order. One that is written empty clears what
/// is inherited.
#[derive(Clone, Debug)]
pub(crate) struct Entries<T>(pub Vec<(Name, T)>, bool);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new(), false)
    }
}

impl<T: Read> Read for Entries<T> {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let entries = reader.entries(item)?.into_iter();
        let entries = entries.filter_map(|(key, item)| Some((key, T::read(item, reader)?)));
        Some(Self(entries.collect(), is_empty(item)))
    }

    fn shape() -> Shape {
        Shape::Map(Box::new(T::shape()))
    }
}

impl<T: Clone> Overlay for Entries<T> {
    fn overlay(&mut self, top: &Self) {
        if top.1 {
            self.0.clear();
        }
        let places: HashMap<String, usize> =
            self.0.iter().enumerate().map(|(place, (key, _))| (key.value.clone(), place)).collect();
        for entry in &top.0 {
            match places.get(&entry.0.value) {
                Some(&place) => self.0[place] = entry.clone(),
                None => self.0.push(entry.clone()),
            }
        }
    }
}

/// A list, or its only item without the brackets.
#[derive(Clone, Debug)]
pub(crate) struct OneOrMany<T>(pub Vec<T>);

impl<T: Read> Read for OneOrMany<T> {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        Some(Self(match item.get_ref() {
            DeValue::Array(_) => Vec::read(item, reader)?,
            _ => vec![T::read(item, reader)?],
        }))
    }

    fn shape() -> Shape {
        Shape::AnyOf(vec![T::shape(), Vec::<T>::shape()])
    }
}

impl Read for String {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        item.get_ref().as_str().map(str::to_owned).or_else(|| reader.mismatch(item, "a string"))
    }

    fn shape() -> Shape {
        Shape::String
    }
}

impl Read for bool {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        item.get_ref().as_bool().or_else(|| reader.mismatch(item, "a boolean, `true` or `false`"))
    }

    fn shape() -> Shape {
        Shape::Boolean
    }
}

fn integer<T: TryFrom<i64>>(item: &Item<'_>, reader: &mut Reader<'_>, range: &str) -> Option<T> {
    let DeValue::Integer(digits) = item.get_ref() else {
        return reader.mismatch(item, "an integer");
    };
    let value = i64::from_str_radix(digits.as_str(), digits.radix()).ok();
    let value = value.and_then(|value| T::try_from(value).ok());
    if value.is_none() {
        let message = format!("this integer is out of range: it must {range}");
        reader.faults.add(Code::Value, reader.span(item.span()), message);
    }
    value
}

macro_rules! integers {
    ($($ty:ty: $range:literal)*) => {$(
        impl Read for $ty {
            fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
                integer(item, reader, $range)
            }

            fn shape() -> Shape {
                Shape::Integer
            }
        }
    )*};
}

integers!(u8: "lie between 0 and 255" u32: "fit in 32 bits and not be negative");

impl Read for f64 {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let value: f64 = match item.get_ref() {
            DeValue::Float(digits) => digits.as_str().parse().unwrap_or(f64::NAN),
            DeValue::Integer(_) => integer::<i64>(item, reader, "fit in 64 bits")? as f64,
            _ => return reader.mismatch(item, "a number"),
        };
        if !(value as f32).is_finite() {
            let message = "this number is not finite as a 32-bit float";
            reader.faults.add(Code::Value, reader.span(item.span()), message);
            return None;
        }
        Some(value)
    }

    fn shape() -> Shape {
        Shape::Number
    }
}

impl Read for Value {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        match item.get_ref() {
            DeValue::Boolean(value) => Some(Self::Bool(*value)),
            DeValue::Float(_) => f64::read(item, reader).map(|value| Self::Float(value as f32)),
            DeValue::Integer(digits) => {
                match i32::from_str_radix(digits.as_str(), digits.radix()) {
                    Ok(value) => Some(Self::Int(value)),
                    Err(_) => integer(item, reader, "fit in 32 bits").map(Self::Uint),
                }
            }
            _ => reader.mismatch(item, "a number or a boolean"),
        }
    }

    fn shape() -> Shape {
        Shape::AnyOf(vec![Shape::Number, Shape::Boolean])
    }
}

impl Read for Version {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let text = match item.get_ref() {
            DeValue::Integer(_) => u32::read(item, reader)?.to_string(),
            DeValue::String(text) => text.to_string(),
            _ => return reader.mismatch(item, "a GLSL version such as \"330\" or \"300es\""),
        };
        let refuse =
            |message| _ = reader.faults.add(Code::Value, span(reader.source, item.span()), message);
        text.parse().map_err::<(), _>(refuse).ok()
    }

    fn shape() -> Shape {
        let spellings = |version: Self| {
            let profile = if version.is_es() { "es" } else { "core" };
            [version.to_string(), format!("{} {profile}", version.number())]
        };
        let words = Self::ALL.into_iter().flat_map(spellings).collect();
        Shape::AnyOf(vec![Shape::Word(words), Shape::Integer])
    }
}
