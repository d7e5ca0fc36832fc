//! Vertex classes in; their structs, and which of them can stand in for which, out.

use defshader_glsl::Type;

use super::{Names, View, list, types};
use crate::diagnostic::quoted_list;
use crate::model::{StandIns, lengths};
use crate::names::Scope;
use crate::project::{Attribute, Class, ClassKind, Project, StorageFormat};

/// The most classes that the runtime splits a mesh into.
const MOST_BUFFERS: usize = 16;

pub(super) fn views<'a>(project: &'a Project, names: &'a Names<'_>) -> impl Iterator<Item = View> {
    let classes = &project.classes;
    let stand_ins = StandIns::new(classes);
    let has = move |giver: &Class| {
        let mut found = stand_ins.served_by(giver);
        let both_standard =
            |wanted: &Class| giver.kind == ClassKind::Standard && wanted.kind == giver.kind;
        found.retain(|&wanted| !both_standard(&classes[wanted]));
        found.into_iter().map(|wanted| names.classes[wanted].as_str()).collect::<Vec<_>>()
    };
    let nothing = Class::new(String::new(), ClassKind::Inputs, Default::default());
    let nothing = view! { standard: true, name: "()", has: has(&nothing) };
    let views = classes.iter().zip(&names.classes).map(move |(class, name)| {
        let mut scope = Scope::default();
        let doubles = class.attributes.iter().any(|attribute| attribute.format.bits == 64);
        let parts = match &class.kind {
            ClassKind::List(parts) if parts.len() <= MOST_BUFFERS => &parts[..],
            _ => &[],
        };
        view! {
            name: &**name,
            standard: class.kind == ClassKind::Standard,
            doc: doc(class, classes),
            repr: if doubles { "C, packed(4)" } else { "C" },
            stride: class.stride(),
            fields: list(class.attributes.iter().map(|attribute| field(attribute, &mut scope))),
            parts: parts.iter().map(|&part| names.classes[part].as_str()).collect::<Vec<_>>().join(", "),
            has: has(class),
        }
    });
    views.chain([nothing])
}

fn doc(class: &Class, classes: &[Class]) -> String {
    let named = |ids: &[usize]| {
        quoted_list(&ids.iter().map(|&id| &classes[id].name).collect::<Vec<_>>(), "and")
    };
    match (&class.kind, &class.lineage[..]) {
        (ClassKind::List(parts), _) => format!("The vertex classes {}, interleaved.", named(parts)),
        (ClassKind::Inputs, _) => format!("The inputs of the shader `{}`.", class.name),
        (_, [bases @ .., _]) if !bases.is_empty() => {
            format!("The vertex class `{}`, which extends {}.", class.name, named(bases))
        }
        _ => format!("The vertex class `{}`.", class.name),
    }
}

fn field(attribute: &Attribute, scope: &mut Scope) -> View {
    let Attribute { name, ty, format, offset, default, .. } = attribute;
    let mut doc = format!("`{}`", types::declaration(name, ty));
    if *format != StorageFormat::plain(attribute.numeric()) {
        doc += &format!(", stored as `{format}`");
    }
    if format.padded_size() > format.size() {
        doc += " and then padding";
    }
    let spelt = format.to_string();
    view! {
        name: scope.field(name),
        glsl: &**name,
        doc,
        r#type: field_type(*format, ty, attribute.numeric().columns),
        format: spelt[..1].to_uppercase() + &spelt[1..],
        offset: *offset,
        columns: attribute.columns(),
        optional: default.is_some(),
    }
}

/// Plain arrays, whose alignment leaves no hidden padding.
fn field_type(format: StorageFormat, ty: &Type, columns: u8) -> String {
    let (scalar, bytes) = match (format.kind, format.bits) {
        (_, 10) => ("u32".to_owned(), 4),
        ("float", 16) => ("ds::F16".to_owned(), 2),
        ("float", bits) => (format!("f{bits}"), bits / 8),
        (kind, bits) => {
            (format!("{}{bits}", if kind.starts_with('s') { 'i' } else { 'u' }), bits / 8)
        }
    };
    let counts = [format.padded_size() / u32::from(bytes), columns.into()];
    let arrays: Vec<u32> = lengths(ty).flatten().collect();
    let counts = counts.into_iter().filter(|&count| count > 1).chain(arrays.into_iter().rev());
    counts.fold(scalar, |inner, count| format!("[{inner}; {count}]"))
}
