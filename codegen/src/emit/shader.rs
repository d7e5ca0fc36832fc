//! One shader in; its options, its uniforms and the table that the runtime reads out.

use defshader_glsl::{OpaqueKind, Stage, Type, Value};

use super::rust_names::{ShaderNames, block_key};
use super::{Names, View, list, state, types};
use crate::model::{element_count, holds_opaque, literal};
use crate::names::{self, Scope};
use crate::project::{Input, Output, Project, Resource, ResourceKind, Shader, Slot, SlotKind};

pub(super) fn view<'a>(project: &'a Project, names: &Names<'a>, index: usize, hash: u64) -> View {
    let (shader, own) = (&project.shaders[index], &names.shaders[index]);
    let sources = shader.sources.iter().map(|source| {
        let profile = if source.target.is_es() { "Es" } else { "Core" };
        view! { target: format!("{profile}({})", source.target.number()), variant: source.variant, stem: shader.stem(source) }
    });
    let stages = shader
        .stages()
        .map(|stage| view! { name: format!("{stage:?}"), ending: stage.extension() });
    let slots = shader
        .resources
        .iter()
        .flat_map(|resource| resource.slots.iter().map(move |s| slot(names, resource, s)));
    let tables = [
        view! { name: "inputs", rows: shader.inputs.iter().map(input).collect::<Vec<_>>() },
        view! { name: "slots", rows: slots.collect::<Vec<_>>() },
        view! { name: "outputs", rows: shader.outputs.iter().flat_map(outputs).collect::<Vec<_>>() },
    ];
    let labels: Vec<String> =
        shader.variants.iter().map(|variant| format!("\"{}\"", variant.label)).collect();
    let mut view = view! {
        name: &*own.name,
        written: &*shader.name,
        alias: own.alias.as_deref(),
        hash: format!("{hash:#018x}"),
        labels: labels.join(", "),
        sources: list(sources),
        stages: list(stages),
        tables: list(tables),
        primitives: primitives(shader),
        state: state::expression(&shader.state),
        workgroup: shader.layout.workgroup.map(|size| format!("{size:?}")),
        vertex: names.class(shader.vertex),
        instance: names.class(shader.instance),
        own_data: names.class(shader.own_data),
        pass_type: &*names.pass_type,
        pass: shader.pass.as_ref().map(|pass| names.passes.get(pass)),
    };
    view.extend(options(shader, own));
    view.extend(uniforms(shader, names, own));
    view
}

fn primitives(shader: &Shader) -> &'static str {
    match shader.layout.input_vertices {
        _ if shader.stages().any(|stage| stage == Stage::TessEvaluation) => "Patches",
        Some(1) => "Points",
        Some(2) => "Lines",
        Some(3) => "Triangles",
        Some(4) => "LinesAdjacency",
        Some(_) => "TrianglesAdjacency",
        None => "Any",
    }
}

fn element_type(ty: &Type) -> String {
    let Type::Numeric(numeric) = ty.element() else {
        unreachable!("inputs and outputs are numeric")
    };
    types::numeric(*numeric)
}

fn input(input: &Input) -> String {
    let Input { attribute, ty, location, per_instance, default, .. } = input;
    let rate = if *per_instance { "instance" } else { "vertex" };
    let mut row = format!("ds::Input::{rate}::<{}>(\"{attribute}\", {location})", element_type(ty));
    if let Type::Array(..) = ty {
        row += &format!(".array({})", element_count(ty));
    }
    if let Some(values) = default {
        row += &format!(".or(&{values:?})");
    }
    row
}

fn outputs(output: &Output) -> impl Iterator<Item = String> {
    let count = if output.second_source { 0 } else { element_count(&output.ty) };
    (0..count).map(|index| {
        let suffix =
            if let Type::Array(..) = output.ty { format!("[{index}]") } else { String::new() };
        format!(
            "ds::Output::new::<{}>(\"{}{suffix}\", {})",
            element_type(&output.ty),
            output.name,
            output.location + index
        )
    })
}

fn slot<'a>(names: &Names<'a>, resource: &'a Resource, Slot { name, kind }: &Slot) -> String {
    let (block, uniform) = match &resource.kind {
        ResourceKind::Block(block) => (names.blocks.get(block_key(block)), None),
        ResourceKind::Uniform(uniform) => ("", Some(uniform)),
    };
    let call = match *kind {
        SlotKind::Value(ty) => format!("value::<{}>(\"{name}\")", types::numeric(ty)),
        SlotKind::Array(ty, length) => {
            format!("array::<{}>(\"{name}\", {length})", types::numeric(ty))
        }
        SlotKind::Opaque(opaque, unit) if opaque.kind == OpaqueKind::Image => {
            let format = uniform.and_then(|image| image.format).map_or("", |format| format.name());
            let access = match uniform {
                Some(image) if image.read_only => "Read",
                Some(image) if image.write_only => "Write",
                _ => "ReadWrite",
            };
            format!(
                "image::<{}>(\"{name}\", {unit}, \"{format}\", ds::Access::{access})",
                types::texture_parameters(opaque)
            )
        }
        SlotKind::Opaque(opaque, unit) => {
            format!("texture::<{}>(\"{name}\", {unit})", types::texture_parameters(opaque))
        }
        SlotKind::Block(binding) => format!("block::<{block}>(\"{name}\", {binding})"),
        SlotKind::Buffer(binding) => format!("buffer::<{block}>(\"{name}\", {binding})"),
        SlotKind::Counters(binding, bytes) => format!("counters(\"{name}\", {binding}, {bytes})"),
    };
    format!("ds::Slot::{call}{}", if resource.global { ".global()" } else { "" })
}

fn options(shader: &Shader, own: &ShaderNames) -> View {
    let case = |value| format!("V{}", literal(value)).replace("V-", "Minus");
    let expression = |(ty, &(_, value)): (&String, &(String, Value))| match value {
        Value::Bool(on) => on.to_string(),
        number => format!("{ty}::{}", case(number)),
    };
    let values = |variant: usize| {
        own.option_types.iter().zip(&shader.variants[variant].values).map(expression)
    };
    let tuple = |parts: Vec<String>| match &parts[..] {
        [only] => only.clone(),
        _ => format!("({})", parts.join(", ")),
    };
    let fields: Vec<String> = shader.options.iter().map(|(name, _)| names::field(name)).collect();
    let mut combinations = 1_usize;
    let options = shader.options.iter().zip(&own.option_types).zip(&fields).map(
        |(((glsl, values), ty), name)| {
            let numbers = if let Value::Bool(_) = values[0] { &[] } else { &values[..] };
            combinations =
                combinations.saturating_mul(if numbers.is_empty() { 2 } else { numbers.len() });
            let values = list(
                numbers.iter().map(|&value| view! { name: case(value), number: literal(value) }),
            );
            view! { name: &**name, glsl: &**glsl, r#type: &**ty, values }
        },
    );
    let first: Vec<String> =
        fields.iter().zip(values(0)).map(|(field, value)| format!("{field}: {value}")).collect();
    view! {
        options: list(options),
        options_type: &*own.options,
        first_variant: first.join(", "),
        subject: tuple(fields.iter().map(|field| format!("options.{field}")).collect()),
        patterns: (0..shader.variants.len()).map(|variant| tuple(values(variant).collect())).collect::<Vec<_>>(),
        has_gaps: shader.variants.len() < combinations,
    }
}

/// One field of a shader's uniforms.
struct Field {
    name: String,
    ty: String,
    doc: String,
    slots: String,
    global: bool,
    /// Its first value, unless it is a texture or a buffer, which the caller must give.
    initial: Option<String>,
    /// Whether the GLSL gives that value.
    initialised: bool,
}

fn uniforms<'a>(shader: &'a Shader, names: &Names<'a>, own: &ShaderNames) -> View {
    let (mut scope, mut end) = (Scope::default(), 0);
    let field = |resource: &'a Resource| {
        let start = end;
        end += resource.slots.len();
        field(resource, names, scope.field(resource.name()), format!("{start}..{end}"))
    };
    let fields: Vec<Field> = shader.resources.iter().map(field).collect();
    let mut groups = Vec::new();
    let mut add = |name: &str, doc: String, fields: Vec<&Field>| {
        let borrows = fields.iter().any(|field| field.ty.contains("'a"));
        if !fields.is_empty() {
            groups.push(group(name, doc, &fields, borrows));
        }
        format!("{name}{}", if borrows { "<'a>" } else { "" })
    };
    let verb = if shader.layout.workgroup.is_some() { "dispatch of" } else { "draw with" };
    let uniforms_type = add(
        &own.uniforms,
        format!("What a {verb} [`struct@{}`] needs.", own.name),
        fields.iter().collect(),
    );
    let material_type = match fields.iter().any(|field| field.global) {
        true => {
            let doc = format!(
                "What a material gives [`struct@{}`]. The pipeline sets the rest.",
                own.name
            );
            add(&own.material, doc, fields.iter().filter(|field| !field.global).collect())
        }
        false => uniforms_type.clone(),
    };
    view! { groups: list(groups), uniforms_type, material_type }
}

fn field<'a>(resource: &'a Resource, names: &Names<'a>, name: String, slots: String) -> Field {
    let (ty, doc, initial, initialised) = match &resource.kind {
        ResourceKind::Block(block) => {
            let (holder, kind) =
                if block.storage { ("StorageBuffer", "buffer") } else { ("UniformBlock", "block") };
            let one = format!("&'a ds::{holder}<{}>", names.blocks.get(block_key(block)));
            let ty = block.count.map_or(one.clone(), |count| format!("[{one}; {count}]"));
            (ty, format!("The {kind} `{}`", block.name), None, false)
        }
        ResourceKind::Uniform(uniform) => {
            let given = uniform
                .initial
                .as_ref()
                .map(|values| names.rust_value(&uniform.ty, &mut values.iter().copied()));
            let (ty, initial) = match &uniform.ty {
                ty if *ty.element() == Type::AtomicCounter => {
                    (names.rust_type(ty.element()), String::new())
                }
                Type::Array(element, _) => {
                    let initial =
                        given.map_or("&[]".into(), |array| format!("const {{ &{array} }}"));
                    (format!("&'a [{}]", names.rust_type(element)), initial)
                }
                ty => (names.rust_type(ty), given.unwrap_or_else(|| "ds::Data::initial()".into())),
            };
            let doc = format!("`{}`", types::declaration(&uniform.name, &uniform.ty));
            (ty, doc, (!holds_opaque(&uniform.ty)).then_some(initial), uniform.initial.is_some())
        }
    };
    Field { name, ty, doc, slots, global: resource.global, initial, initialised }
}

fn group(name: &str, doc: String, fields: &[&Field], borrows: bool) -> View {
    let required = fields.iter().filter(|field| field.initial.is_none());
    let parameters: Vec<String> =
        required.map(|field| format!("{}: {}", field.name, field.ty)).collect();
    let views = fields.iter().map(|Field { name, ty, doc, slots, initial, .. }| {
        view! { name: &**name, r#type: &**ty, doc: &**doc, slots: &**slots, initial: initial.as_deref() }
    });
    view! {
        name,
        doc,
        lifetime: if borrows { "<'a>" } else { "" },
        elided: if borrows { "<'_>" } else { "" },
        fields: list(views),
        constructor: parameters.is_empty() || fields.iter().any(|field| field.initialised),
        parameters: parameters.join(", "),
    }
}
