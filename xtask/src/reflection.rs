//! A checked project in, `reflection.json` out. `docs/reflection.md` describes each key.

use defshader_codegen::project::{
    Artifact, BlendPart, Class, MARK, Project, RenderState, Resource, ResourceKind, Shader,
    SlotKind, StencilFace, block_size,
};
use defshader_glsl::{Block, OpaqueKind, Packing, Type, Value as Scalar};
use serde_json::{Map, Value, json};

use crate::schema::extend;

pub fn artifact(project: &Project) -> Artifact {
    let path = "reflection.json".to_owned();
    let hashes = project.interface_hashes();
    let shaders = project.shaders.iter().zip(hashes).map(|(one, hash)| shader(project, one, hash));
    let root = object([
        ("comment", format!("{MARK} {path}. Do not edit.").into()),
        ("format", 1.into()),
        ("constants", values(&project.constants)),
        ("shaders", shaders.collect()),
    ]);
    Artifact { path, text: format!("{root:#}\n") }
}

/// Unlike `json!`, this does not copy its values.
fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    entries.into_iter().collect()
}

fn scalar(value: Scalar) -> Value {
    match value {
        Scalar::Bool(value) => value.into(),
        Scalar::Int(value) => value.into(),
        Scalar::Uint(value) => value.into(),
        Scalar::Float(value) => float(value),
        Scalar::Double(value) => value.into(),
    }
}

/// Widening 0.1 directly would give 0.10000000149011612.
fn float(value: f32) -> Value {
    value.to_string().parse::<f64>().ok().into()
}

fn values(list: &[(String, Scalar)]) -> Value {
    list.iter().map(|(name, value)| (name.as_str(), scalar(*value))).collect()
}

fn shader(project: &Project, shader: &Shader, hash: u64) -> Value {
    let programs = shader.sources.iter().map(|source| {
        let files =
            source.stages.iter().map(|stage| (stage.stage.extension(), shader.path(source, stage)));
        let variant = &shader.variants[source.variant];
        object([
            ("target", source.target.to_string().into()),
            ("variant", variant.label.as_str().into()),
            ("options", values(&variant.values)),
            ("files", files.collect()),
        ])
    });
    let inputs = shader.inputs.iter().map(|input| {
        json!({
            "name": input.name,
            "type": input.ty.to_string(),
            "location": input.location,
            "attribute": input.attribute,
            "per_instance": input.per_instance,
            "default": input.default,
        })
    });
    let outputs = shader.outputs.iter().map(|output| {
        let index = u8::from(output.second_source);
        json!({ "name": output.name, "type": output.ty.to_string(), "location": output.location, "index": index })
    });
    let mut lists = Map::from_iter(
        ["uniforms", "textures", "images", "blocks", "buffers", "counters"]
            .map(|key| (key.to_owned(), json!([]))),
    );
    for (key, entry) in shader.resources.iter().flat_map(slots) {
        if let Value::Array(list) = &mut lists[key] {
            list.push(entry);
        }
    }
    let class = |class: Option<usize>| class.map(|class| vertices(&project.classes[class])).into();
    let mut entry = object([
        ("name", shader.name.as_str().into()),
        ("interface_hash", format!("{hash:016x}").into()),
        ("pass", shader.pass.as_deref().into()),
        ("workgroup", json!(shader.layout.workgroup)),
        ("programs", programs.collect()),
        ("vertices", class(shader.vertex)),
        ("instances", class(shader.instance)),
        ("inputs", inputs.collect()),
        ("outputs", outputs.collect()),
    ]);
    extend(&mut entry, lists.into());
    entry["state"] = shader.layout.workgroup.is_none().then(|| state(&shader.state)).into();
    entry
}

fn vertices(class: &Class) -> Value {
    let attributes = class.attributes.iter().map(|a| {
        json!({ "name": a.name, "format": a.format.to_string(), "columns": a.columns(), "offset": a.offset })
    });
    object([
        ("class", class.name.as_str().into()),
        ("stride", class.stride().into()),
        ("attributes", attributes.collect()),
    ])
}

/// Each slot, and the list that it belongs in.
fn slots(resource: &Resource) -> impl Iterator<Item = (&'static str, Value)> {
    let (block, uniform) = match &resource.kind {
        ResourceKind::Block(block) => (Some(block), None),
        ResourceKind::Uniform(uniform) => (None, Some(uniform)),
    };
    let mut initial =
        uniform.and_then(|uniform| uniform.initial.as_ref()).map(|values| values.iter());
    resource.slots.iter().map(move |slot| {
        let (name, global) = (&slot.name, resource.global);
        let mut value = |ty: defshader_glsl::Numeric, length: Option<u32>| {
            let count = (ty.components() * length.unwrap_or(1)) as usize;
            let initial: Option<Value> = initial.as_mut().map(|values| values.take(count).copied().map(scalar).collect());
            ("uniforms", json!({ "name": name, "type": ty.to_string(), "length": length, "initial": initial }))
        };
        match slot.kind {
            SlotKind::Value(ty) => value(ty, None),
            SlotKind::Array(ty, length) => value(ty, Some(length)),
            SlotKind::Opaque(ty, unit) if ty.kind == OpaqueKind::Image => {
                let format = uniform.and_then(|image| image.format).map(|format| format.name());
                let [read, write] = uniform.map_or([true; 2], |image| [!image.write_only, !image.read_only]);
                let ty = ty.to_string();
                ("images", json!({ "name": name, "type": ty, "unit": unit, "format": format, "read": read, "write": write }))
            }
            SlotKind::Opaque(ty, unit) => {
                ("textures", json!({ "name": name, "type": ty.to_string(), "unit": unit, "global": global }))
            }
            SlotKind::Block(binding) | SlotKind::Buffer(binding) => {
                let mut entry = json!({ "name": name, "binding": binding, "global": global });
                extend(&mut entry, block.map(members).into());
                (if let SlotKind::Block(_) = slot.kind { "blocks" } else { "buffers" }, entry)
            }
            SlotKind::Counters(binding, size) => ("counters", json!({ "name": name, "binding": binding, "size": size })),
        }
    })
}

fn members(block: &Block) -> Value {
    let members = block.members.iter().map(|m| member(&m.name, &m.ty, m.offset, m.packing));
    object([
        ("size", block_size(block.storage, &block.members).into()),
        ("members", members.collect()),
    ])
}

fn member(name: &str, ty: &Type, offset: u32, packing: Packing) -> Value {
    let mut entry =
        json!({ "name": name, "type": ty.to_string(), "offset": offset, "size": packing.size(ty) });
    if let Type::Array(element, _) = ty {
        entry["array_stride"] = packing.array_stride(element).into();
    }
    match ty.element() {
        Type::Numeric(matrix) if matrix.is_matrix() => {
            entry["matrix_stride"] = packing.matrix_stride(*matrix).into();
            entry["row_major"] = packing.row_major.into();
        }
        Type::Struct(declared) => {
            let fields = declared.fields.iter().zip(packing.offsets(declared));
            entry["members"] =
                fields.map(|((name, ty), offset)| member(name, ty, offset, packing)).collect();
        }
        _ => {}
    }
    entry
}

fn state(state: &RenderState) -> Value {
    let [color, alpha] = state.blend.map(|BlendPart { source, destination, equation }| {
        json!({ "source": source, "destination": destination, "equation": equation })
    });
    let face = |StencilFace { compare, fail, depth_fail, pass }| json!({ "compare": compare, "fail": fail, "depth_fail": depth_fail, "pass": pass });
    let stencil = state.stencil.map(|stencil| {
        json!({
            "front": face(stencil.front),
            "back": face(stencil.back),
            "reference": stencil.reference,
            "read_mask": stencil.read_mask,
            "write_mask": stencil.write_mask,
        })
    });
    let [factor, units] = state.polygon_offset.map(float);
    json!({
        "blend": { "color": color, "alpha": alpha },
        "depth_test": state.depth_test,
        "depth_write": state.depth_write,
        "cull": state.cull,
        "front_face": state.front_face,
        "stencil": stencil,
        "polygon_offset": { "factor": factor, "units": units },
        "color_mask": state.color_mask,
        "srgb_write": state.srgb_write,
    })
}
