//! Types in the typed tree. Each has one small value, so they compare with `==`.

use std::fmt::Write;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::{Qualifiers, VariableId};
use crate::arena::{Arena, Id};
use crate::language::names::Symbol;
use crate::{Numeric, Opaque, Scalar, Span, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    /// The type of something faulty. It fits everywhere, so one mistake gives one message.
    Error,
    Void,
    Numeric(Numeric),
    Opaque(Opaque),
    AtomicCounter,
    Array(ArrayId),
    Struct(StructId),
}

impl Ty {
    pub const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub const INT: Self = Self::vector(Scalar::Int, 1);
    pub const UINT: Self = Self::vector(Scalar::Uint, 1);
    pub const FLOAT: Self = Self::vector(Scalar::Float, 1);

    pub const fn vector(scalar: Scalar, size: u8) -> Self {
        Self::Numeric(Numeric::vector(scalar, size))
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Some(match Type::from_name(name)? {
            Type::Numeric(numeric) => Self::Numeric(numeric),
            Type::Opaque(opaque) => Self::Opaque(opaque),
            _ => Self::AtomicCounter,
        })
    }

    pub fn numeric(self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = self { Some(numeric) } else { None }
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::Array(_))
    }
}

pub(crate) type ArrayId = Id<ArrayType>;
pub(crate) type StructId = Id<StructType>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArrayType {
    pub element: Ty,
    pub length: Option<u32>,
    summary: Summary,
}

/// A struct, or the members of a block.
#[derive(Debug)]
pub(crate) struct StructType {
    /// A struct without a name gets one from its first field.
    pub name: Symbol,
    pub span: Span,
    pub fields: Vec<Field>,
    pub is_block: bool,
    /// Whether code that `main` can reach needs it.
    pub used: bool,
    summary: Summary,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: Symbol,
    pub span: Span,
    pub ty: Ty,
    pub qualifiers: Qualifiers,
    /// As in [`Variable`](super::Variable).
    pub length_name: Option<VariableId>,
    pub indexed: u32,
}

/// What a type holds at any depth, worked out once so that no question walks it again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub components: u32,
    pub fields: u32,
    pub depth: u32,
    /// A bit for each [`Scalar`].
    scalars: u8,
    pub opaque: bool,
    /// Samplers, images and counters, with an array of them counted once.
    pub opaque_fields: u32,
    pub array: bool,
    pub unsized_array: bool,
}

impl Summary {
    /// Whether it holds anything but samplers, images and counters.
    pub fn has_data(self) -> bool {
        self.scalars != 0
    }

    pub fn has(self, scalar: Scalar) -> bool {
        self.scalars & (1 << scalar as u8) != 0
    }
}

#[derive(Debug, Default)]
pub(crate) struct Types {
    arrays: Arena<ArrayType>,
    array_ids: FxHashMap<(Ty, Option<u32>), ArrayId>,
    pub structs: Arena<StructType>,
    field_indices: FxHashMap<(StructId, Symbol), u32>,
}

impl Types {
    pub fn array(&mut self, element: Ty, length: Option<u32>) -> Ty {
        if element == Ty::Error {
            return Ty::Error;
        }
        let inner = self.summary(element);
        let summary = Summary {
            components: inner.components.saturating_mul(length.unwrap_or(1)),
            depth: inner.depth + 1,
            array: true,
            unsized_array: inner.unsized_array || length.is_none(),
            ..inner
        };
        let add = || self.arrays.add(ArrayType { element, length, summary });
        Ty::Array(*self.array_ids.entry((element, length)).or_insert_with(add))
    }

    /// The array type, if the stage has met it.
    pub fn find_array(&self, element: Ty, length: u32) -> Option<Ty> {
        self.array_ids.get(&(element, Some(length))).map(|&id| Ty::Array(id))
    }

    pub fn add_struct(
        &mut self,
        name: Symbol,
        span: Span,
        fields: Vec<Field>,
        is_block: bool,
    ) -> StructId {
        let join = |all: Summary, one: Summary| Summary {
            components: all.components.saturating_add(one.components),
            fields: all.fields.saturating_add(one.fields).saturating_add(1),
            depth: all.depth.max(one.depth + 1),
            scalars: all.scalars | one.scalars,
            opaque: all.opaque | one.opaque,
            array: all.array | one.array,
            opaque_fields: all.opaque_fields.saturating_add(one.opaque_fields),
            unsized_array: false,
        };
        let summary =
            fields.iter().map(|field| self.summary(field.ty)).fold(Summary::default(), join);
        let id = Id::new(self.structs.len());
        self.field_indices.extend(fields.iter().map(|field| (id, field.name)).zip(0..));
        self.structs.add(StructType { name, span, fields, is_block, used: false, summary })
    }

    pub fn find_field(&self, id: StructId, name: Symbol) -> Option<u32> {
        self.field_indices.get(&(id, name)).copied()
    }

    pub fn summary(&self, ty: Ty) -> Summary {
        let single = Summary { components: 1, ..Summary::default() };
        match ty {
            Ty::Error | Ty::Void => single,
            Ty::Numeric(n) => {
                Summary { components: n.components(), scalars: 1 << n.scalar as u8, ..single }
            }
            Ty::Opaque(_) | Ty::AtomicCounter => {
                Summary { opaque: true, opaque_fields: 1, ..single }
            }
            Ty::Array(id) => self[id].summary,
            Ty::Struct(id) => self[id].summary,
        }
    }

    pub fn components(&self, ty: Ty) -> u32 {
        if let Ty::Numeric(n) = ty { n.components() } else { self.summary(ty).components }
    }

    /// An array's element type and length.
    pub fn as_array(&self, ty: Ty) -> Option<(Ty, Option<u32>)> {
        if let Ty::Array(id) = ty { Some((self[id].element, self[id].length)) } else { None }
    }

    /// The type with every array dimension removed.
    pub fn innermost(&self, mut ty: Ty) -> Ty {
        while let Ty::Array(id) = ty {
            ty = self[id].element;
        }
        ty
    }

    /// The type of an array's element, a struct's field, a matrix's column or a vector's component.
    pub fn part_type(&self, ty: Ty, index: u32) -> Ty {
        match ty {
            Ty::Array(id) => self[id].element,
            Ty::Numeric(n) if n.is_matrix() => Ty::Numeric(n.column()),
            Ty::Numeric(n) => Ty::vector(n.scalar, 1),
            Ty::Struct(id) => {
                self[id].fields.get(index as usize).map_or(Ty::Error, |field| field.ty)
            }
            _ => Ty::Error,
        }
    }

    /// How many components come before that part.
    pub fn part_start(&self, ty: Ty, index: u32) -> u32 {
        match ty {
            Ty::Struct(_) => (0..index).map(|at| self.components(self.part_type(ty, at))).sum(),
            _ => index.saturating_mul(self.components(self.part_type(ty, 0))),
        }
    }

    /// How many parts a type has. `None` for scalars and unsized arrays.
    pub fn count(&self, ty: Ty) -> Option<u32> {
        match ty {
            Ty::Array(id) => self[id].length,
            Ty::Struct(id) => Some(self[id].fields.len() as u32),
            Ty::Numeric(n) if n.is_matrix() => Some(n.columns.into()),
            Ty::Numeric(n) if n.is_vector() => Some(n.rows.into()),
            _ => None,
        }
    }

    pub fn spell<S: AsRef<str>>(&self, ty: Ty, struct_name: impl Fn(StructId) -> S) -> String {
        let mut text = match self.innermost(ty) {
            Ty::Numeric(numeric) => numeric.to_string(),
            Ty::Opaque(opaque) => opaque.to_string(),
            Ty::Struct(id) => struct_name(id).as_ref().to_owned(),
            Ty::AtomicCounter => "atomic_uint".into(),
            Ty::Void => "void".into(),
            Ty::Error | Ty::Array(_) => "?".into(),
        };
        self.write_sizes(ty, &mut text);
        text
    }

    /// Appends `[2][3]`.
    pub fn write_sizes(&self, mut ty: Ty, text: &mut String) {
        while let Some((element, length)) = self.as_array(ty) {
            match length {
                Some(length) => _ = write!(text, "[{length}]"),
                None => text.push_str("[]"),
            }
            ty = element;
        }
    }
}

impl Index<ArrayId> for Types {
    type Output = ArrayType;

    fn index(&self, id: ArrayId) -> &ArrayType {
        &self.arrays[id]
    }
}

impl Index<StructId> for Types {
    type Output = StructType;

    fn index(&self, id: StructId) -> &StructType {
        &self.structs[id]
    }
}

impl IndexMut<StructId> for Types {
    fn index_mut(&mut self, id: StructId) -> &mut StructType {
        &mut self.structs[id]
    }
}
