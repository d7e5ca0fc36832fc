//! A vertex attribute in; the Rust type that stores it, and its default as that type, out.

use defshader_glsl::Value;

use super::types::scalar;
use crate::model::lengths;
use crate::project::{Attribute, StorageFormat};

/// Plain arrays, whose alignment leaves no hidden padding.
pub(super) fn field_type(attribute: &Attribute) -> String {
    let scalar = match (attribute.format.kind, attribute.format.bits) {
        (_, 10) => "u32".to_owned(),
        ("float", 16) => "ds::F16".to_owned(),
        ("float", bits) => format!("f{bits}"),
        (kind, bits) => format!("{}{bits}", if kind.starts_with('s') { 'i' } else { 'u' }),
    };
    counts(attribute).fold(scalar, |inner, count| format!("[{inner}; {count}]"))
}

/// What GLSL sees of a default vertex: the class's `defaults`, or else as in a block.
pub(super) fn initial(attribute: &Attribute) -> Vec<f64> {
    let (numeric, rows) = (attribute.numeric(), u32::from(attribute.numeric().rows));
    let is_square = numeric.is_matrix() && numeric.columns == numeric.rows;
    let plain = |at| f64::from(is_square && at % (rows * rows) % (rows + 1) == 0);
    let plain = || (0..attribute.columns() * rows).map(plain).collect();
    attribute.default.clone().unwrap_or_else(plain)
}

/// [`initial`] as an expression of [`field_type`].
pub(super) fn field_value(attribute: &Attribute) -> String {
    let (format, values) = (attribute.format, initial(attribute));
    let columns = values.chunks(format.components.into());
    let mut parts: Vec<String> = columns.flat_map(|column| spell_column(format, column)).collect();
    for count in counts(attribute) {
        parts = parts.chunks(count as usize).map(|part| format!("[{}]", part.join(", "))).collect();
    }
    parts.concat()
}

/// The lengths of the field's arrays, the innermost first.
fn counts(attribute: &Attribute) -> impl Iterator<Item = u32> {
    let counts = [padded_count(attribute.format), attribute.numeric().columns.into()];
    let arrays: Vec<u32> = lengths(&attribute.ty).flatten().collect();
    counts.into_iter().filter(|&count| count > 1).chain(arrays.into_iter().rev())
}

/// How many of Rust's numbers hold a column and its padding.
fn padded_count(format: StorageFormat) -> u32 {
    if format.bits == 10 { 1 } else { format.padded_size() / u32::from(format.bits / 8) }
}

fn spell_column(format: StorageFormat, column: &[f64]) -> Vec<String> {
    let integer = |value: f64, bits: u8| match format.kind {
        "unorm" => (value * f64::from((1 << bits) - 1)).round() as i64,
        "snorm" => (value * f64::from((1 << (bits - 1)) - 1)).round() as i64,
        _ => value as i64,
    };
    if format.bits == 10 {
        let fields = column.iter().zip([(0, 10), (10, 10), (20, 10), (30, 2)]);
        let field = |(&value, (shift, bits))| (integer(value, bits) & ((1 << bits) - 1)) << shift;
        return vec![format!("{:#010x}", fields.map(field).sum::<i64>())];
    }
    let spell = |value: f64| match (format.kind, format.bits) {
        ("float", 16) => format!("ds::F16::from({})", scalar(Value::Float(value as f32))),
        ("float", 32) => scalar(Value::Float(value as f32)),
        ("float", _) => scalar(Value::Double(value)),
        (_, bits) => integer(value, bits).to_string(),
    };
    let padded = column.iter().copied().chain(std::iter::repeat(0.0));
    padded.take(padded_count(format) as usize).map(spell).collect()
}
