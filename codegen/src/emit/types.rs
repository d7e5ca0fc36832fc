//! GLSL types and values in, their spelling in Rust out.

use defshader_glsl::{Dimension, Numeric, Opaque, OpaqueKind, Scalar, Type, Value};

use super::Names;
use crate::check::dimensions;
use crate::model::{holds_opaque, literal};
use crate::names::Scope;

/// `vec3 lights[4]`, for documentation.
pub(super) fn declaration(name: &str, ty: &Type) -> String {
    format!("{} {name}{}", ty.element(), dimensions(ty, false))
}

pub(super) fn numeric(numeric: Numeric) -> String {
    let Numeric { scalar, columns, rows } = numeric;
    let prefix = ["B", "I", "U", "", "D"][scalar as usize];
    match (columns, rows) {
        (_, 1) => ["bool", "i32", "u32", "f32", "f64"][scalar as usize].to_owned(),
        (1, _) => format!("ds::{prefix}Vec{rows}"),
        _ if columns == rows => format!("ds::{prefix}Mat{rows}"),
        _ => format!("[ds::{prefix}Vec{rows}; {columns}]"),
    }
}

/// The shape and kind of a texture: `ds::D2, ds::Float`.
pub(super) fn texture_parameters(opaque: Opaque) -> String {
    let shape = match opaque.dimension {
        Dimension::D1 => "D1",
        Dimension::D2 => "D2",
        Dimension::D3 => "D3",
        Dimension::Cube => "Cube",
        Dimension::Rect => "Rectangle",
        Dimension::Buffer => "Buffer",
        Dimension::D2Multisample => "D2Multisample",
    };
    let kind = match (opaque.kind, opaque.scalar) {
        (OpaqueKind::Shadow, _) => "Depth",
        (_, Scalar::Int) => "Int",
        (_, Scalar::Uint) => "Uint",
        _ => "Float",
    };
    format!("ds::{shape}{}, ds::{kind}", if opaque.arrayed { "Array" } else { "" })
}

impl<'a> Names<'a> {
    /// The type of a field. Textures are borrowed for `'a`.
    pub fn rust_type(&self, ty: &'a Type) -> String {
        match ty {
            Type::Numeric(n) => numeric(*n),
            Type::Opaque(o) if o.kind == OpaqueKind::Image => {
                format!("ds::Image<'a, {}>", texture_parameters(*o))
            }
            Type::Opaque(o) => format!("&'a ds::Texture<{}>", texture_parameters(*o)),
            Type::AtomicCounter => "&'a ds::StorageBuffer<ds::Counters>".into(),
            Type::Array(element, Some(length)) => {
                format!("[{}; {length}]", self.rust_type(element))
            }
            Type::Array(element, None) => format!("ds::Vec<{}>", self.rust_type(element)),
            Type::Struct(declared) => {
                format!(
                    "{}{}",
                    self.structs.get(declared),
                    if holds_opaque(ty) { "<'a>" } else { "" }
                )
            }
        }
    }

    /// A constant expression for a value of type `ty`, whose components `values` yields.
    pub fn rust_value(&self, ty: &'a Type, values: &mut dyn Iterator<Item = Value>) -> String {
        let mut scalars =
            |count: u32| values.take(count as usize).map(scalar).collect::<Vec<_>>().join(", ");
        match ty {
            Type::Numeric(n) if n.rows == 1 => scalars(1),
            Type::Numeric(n) if n.columns == 1 => {
                format!("{}::new({})", numeric(*n), scalars(n.components()))
            }
            Type::Numeric(n) if n.columns == n.rows => {
                format!("{}::from_cols_array(&[{}])", numeric(*n), scalars(n.components()))
            }
            Type::Numeric(n) => {
                let column = Numeric { columns: 1, ..*n };
                let columns = (0..n.columns)
                    .map(|_| format!("{}::new({})", numeric(column), scalars(n.rows.into())));
                format!("[{}]", columns.collect::<Vec<_>>().join(", "))
            }
            Type::Array(element, length) => {
                let elements = (0..length.unwrap_or(0)).map(|_| self.rust_value(element, values));
                format!("[{}]", elements.collect::<Vec<_>>().join(", "))
            }
            Type::Struct(declared) => {
                let mut scope = Scope::default();
                let field = |(name, ty): &'a (String, Type)| {
                    format!("{}: {}", scope.field(name), self.rust_value(ty, values))
                };
                let fields: Vec<String> = declared.fields.iter().map(field).collect();
                format!("{} {{ {} }}", self.structs.get(declared), fields.join(", "))
            }
            Type::Opaque(_) | Type::AtomicCounter => {
                unreachable!("GLSL gives these no initialiser")
            }
        }
    }
}

pub(super) fn scalar(value: Value) -> String {
    let ty = if matches!(value, Value::Double(_)) { "f64" } else { "f32" };
    match literal(value).as_str() {
        "inf" => format!("{ty}::INFINITY"),
        "-inf" => format!("{ty}::NEG_INFINITY"),
        "NaN" => format!("{ty}::NAN"),
        finite => finite.to_owned(),
    }
}
