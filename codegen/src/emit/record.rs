//! Structs, blocks and buffers in, their Rust structs and layouts out.

use std::collections::HashMap;
use std::fmt::Write;

use defshader_glsl::{Member, Packing, Type};

use super::rust_names::block_key;
use super::{Names, View, list, nested, types};
use crate::model::{Declaration, holds_opaque};
use crate::names::{self, Scope};
use crate::project::Project;

pub(super) fn views<'a>(project: &'a Project, names: &'a Names<'a>) -> impl Iterator<Item = View> {
    let written: HashMap<_, _> = project.structs.iter().map(|s| (&*s.ty, &s.fields[..])).collect();
    let structs = names.structs.list.iter().map(move |(declared, name)| {
        let fields = declared.fields.iter().map(|(name, ty)| (name.as_str(), ty)).collect();
        let mut view = record(names, fields, written.get(declared).copied()).0;
        view.extend(
            view! { name: &**name, doc: format!("The struct `{}`.", declared.name), block: false },
        );
        view
    });
    let written: HashMap<_, _> =
        project.blocks.iter().map(|b| (block_key(&b.block), &b.fields[..])).collect();
    let standard = project.standard_block.map(|index| block_key(&project.blocks[index].block));
    let blocks = names.blocks.list.iter().filter(move |(key, _)| Some(*key) != standard);
    structs.chain(blocks.map(move |(key @ (glsl, storage, members), name)| {
        let fields = members.iter().map(|member| (member.name.as_str(), &member.ty)).collect();
        let (mut view, tail) = record(names, fields, written.get(key).copied());
        let mut layout = String::new();
        struct_layout(
            &mut layout,
            members.iter().map(|m| (&*m.name, &m.ty, m.offset, m.packing)),
            1,
        );
        let block = view! {
            r#trait: if *storage { "Storage" } else { "Block" },
            name: *glsl,
            size: block_size(*storage, members),
            layout,
            tail,
        };
        let kind = if *storage { "storage buffer" } else { "uniform block" };
        view.extend(
            view! { name: &**name, doc: format!("The {kind} `{glsl}`."), block: nested(block) },
        );
        view
    }))
}

/// The bytes to allocate, not counting a last array without a length.
pub fn block_size(storage: bool, members: &[Member]) -> u32 {
    let end =
        members.iter().map(|m| m.offset.saturating_add(m.packing.size(&m.ty))).max().unwrap_or(0);
    match members.last() {
        Some(Member { ty: Type::Array(_, None), offset, .. }) if storage => *offset,
        // Drivers round a block's size up to that of a `vec4`, and want no smaller a buffer.
        _ => end.saturating_add(15) & !15,
    }
}

/// The view, and the name of a last field that has no length.
fn record<'a>(
    names: &Names<'a>,
    fields: Vec<(&str, &'a Type)>,
    written: Option<&[Declaration]>,
) -> (View, Option<String>) {
    let mut scope = Scope::default();
    let rust: Vec<String> = fields.iter().map(|(name, _)| scope.field(name)).collect();
    let views = fields.iter().zip(&rust).enumerate().map(|(index, (&(glsl, ty), name))| {
        let rust_type = match (ty, written.and_then(|written| written[index].length_name.as_ref()))
        {
            (Type::Array(element, _), Some(length)) => {
                format!("[{}; {}]", names.rust_type(element), names::constant(length))
            }
            _ => names.rust_type(ty),
        };
        view! { name: &**name, doc: types::declaration(glsl, ty), r#type: rust_type }
    });
    let borrows = fields.iter().any(|(_, ty)| holds_opaque(ty));
    let grows = matches!(fields.last(), Some((_, Type::Array(_, None))));
    let derives = match (borrows, grows) {
        (true, _) => "Clone, Copy, Debug",
        (_, true) => "Clone, Debug, PartialEq",
        _ => "Clone, Copy, Debug, PartialEq",
    };
    let named = fields.iter().zip(&rust).map(|((glsl, _), rust)| match borrows || glsl == rust {
        true => rust.clone(),
        false => format!("{rust} = {glsl:?}"),
    });
    let view = view! { fields: list(views), names: named.collect::<Vec<_>>().join(", "), borrows, derives };
    (view, rust.last().filter(|_| grows).cloned())
}

fn struct_layout<'a>(
    out: &mut String,
    fields: impl Iterator<Item = (&'a str, &'a Type, u32, Packing)>,
    depth: usize,
) {
    let indent = "    ".repeat(depth);
    out.push_str("ds::Layout::Struct(&[\n");
    for (name, ty, offset, packing) in fields {
        let _ = write!(out, "{indent}    ({offset}, ");
        layout(out, ty, packing, depth + 1);
        let _ = writeln!(out, "), // {name}");
    }
    let _ = write!(out, "{indent}])");
}

fn layout(out: &mut String, ty: &Type, packing: Packing, depth: usize) {
    match ty {
        Type::Numeric(matrix) if matrix.is_matrix() => {
            let mut strides = [packing.matrix_stride(*matrix), matrix.scalar.size()];
            strides.rotate_left(packing.row_major.into());
            let [columns, rows] = strides;
            let _ = write!(
                out,
                "ds::Layout::Matrix {{ column_stride: {columns}, row_stride: {rows} }}"
            );
        }
        Type::Array(element, _) => {
            let _ = write!(
                out,
                "ds::Layout::Array {{ stride: {}, element: &",
                packing.array_stride(element)
            );
            layout(out, element, packing, depth);
            out.push_str(" }");
        }
        Type::Struct(declared) => {
            let fields = declared.fields.iter().zip(packing.offsets(declared));
            struct_layout(
                out,
                fields.map(|((name, ty), offset)| (&**name, ty, offset, packing)),
                depth,
            );
        }
        _ => out.push_str("ds::Layout::Plain"),
    }
}
