//! The qualifiers of a declaration.

use crate::language::words::Keyword;
use crate::{Packing, Span};

#[derive(Clone, Debug, Default)]
pub(crate) struct Qualifiers {
    pub keywords: Keywords,
    pub layout: Layout,
}

/// A set of qualifier keywords.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Keywords(u32);

impl Keywords {
    pub const NONE: Self = Self(0);
    pub const STORAGE: Self = Self::between(Keyword::In, Keyword::Shared);
    pub const AUXILIARY: Self = Self::between(Keyword::Centroid, Keyword::Patch);
    pub const INTERPOLATION: Self = Self::between(Keyword::Flat, Keyword::NoPerspective);
    pub const MEMORY: Self = Self::between(Keyword::Coherent, Keyword::WriteOnly);
    pub const PRECISION: Self = Self::between(Keyword::Lowp, Keyword::Highp);
    /// What says how a varying is sampled.
    pub const SAMPLING: Self = Self::INTERPOLATION.with(Keyword::Centroid).with(Keyword::Sample);

    const fn between(first: Keyword, last: Keyword) -> Self {
        Self((2 << last as u32) - (1 << first as u32))
    }

    pub const fn with(self, keyword: Keyword) -> Self {
        Self(self.0 | 1 << keyword as u32)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn has(self, keyword: Keyword) -> bool {
        self.0 & 1 << keyword as u32 != 0
    }

    pub const fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Keyword> {
        let rests = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.take_while(|&bits| bits != 0).map(|bits| Keyword::nth(bits.trailing_zeros()))
    }
}

/// A setting in `layout(…)`. Words that exclude each other share a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LayoutKey {
    Location,
    Component,
    Index,
    Binding,
    Offset,
    Align,
    Packing,
    MatrixOrder,
    Format,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    Stream,
    Primitive,
    Spacing,
    Winding,
    PointMode,
    Invocations,
    MaxVertices,
    Vertices,
    LocalSize(u8),
    OriginUpperLeft,
    PixelCenterInteger,
    EarlyFragmentTests,
    Depth,
    BlendSupport,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LayoutItem {
    pub key: LayoutKey,
    pub word: &'static str,
    pub value: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout(pub Vec<LayoutItem>);

impl Layout {
    pub fn item(&self, key: LayoutKey) -> Option<&LayoutItem> {
        self.0.iter().find(|item| item.key == key)
    }

    pub fn value(&self, key: LayoutKey) -> Option<u32> {
        self.item(key)?.value
    }

    pub fn word(&self, key: LayoutKey) -> Option<&'static str> {
        self.item(key).map(|item| item.word)
    }

    /// Adds an item in place of any with the same key.
    pub fn set(&mut self, item: LayoutItem) {
        match self.0.iter_mut().find(|old| old.key == item.key) {
            Some(old) => *old = item,
            None => self.0.push(item),
        }
    }

    /// Takes `key` from `outer` unless this layout has its own.
    pub fn inherit(&mut self, outer: &Self, key: LayoutKey) {
        if self.item(key).is_none() {
            self.0.extend(outer.item(key));
        }
    }

    /// The rules for a member of a block with this layout. Any packing but std430 counts as std140.
    pub fn packing_for(&self, member: &Self) -> Packing {
        let order = member.word(LayoutKey::MatrixOrder).or(self.word(LayoutKey::MatrixOrder));
        Packing {
            std430: self.word(LayoutKey::Packing) == Some("std430"),
            row_major: order == Some("row_major"),
        }
    }

    /// The vertices in the primitive that a geometry stage takes.
    pub fn primitive_vertices(&self) -> Option<u32> {
        match self.word(LayoutKey::Primitive)? {
            "points" => Some(1),
            "lines" => Some(2),
            "triangles" => Some(3),
            "lines_adjacency" => Some(4),
            "triangles_adjacency" => Some(6),
            _ => None,
        }
    }

    /// The size of a work group, if any of its dimensions is given.
    pub fn workgroup(&self) -> Option<[u32; 3]> {
        let sizes = [0, 1, 2].map(|axis| self.value(LayoutKey::LocalSize(axis)));
        sizes.iter().any(Option::is_some).then(|| sizes.map(|size| size.unwrap_or(1)))
    }
}
