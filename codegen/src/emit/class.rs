//! Vertex classes in; their structs, and which of them can stand in for which, out.

use super::{Names, View, list, stored, types};
use crate::diagnostic::quoted_list;
use crate::model::StandIns;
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
            zeros: class.attributes.iter().flat_map(stored::initial).all(|value| value == 0.0),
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
        r#type: stored::field_type(attribute),
        initial: stored::field_value(attribute),
        format: spelt[..1].to_uppercase() + &spelt[1..],
        offset: *offset,
        columns: attribute.columns(),
        optional: default.is_some(),
    }
}
