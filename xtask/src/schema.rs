//! The shapes that the parser reads in, a JSON Schema out.

use defshader_codegen::project::{Shape, schema};
use serde_json::{Map, Value, json};

/// Draft 4 is the newest that every TOML editor reads, and nothing here needs more.
pub fn json() -> String {
    let mut root = json!({
        "$schema": "http://json-schema.org/draft-04/schema#",
        "title": "defshader definitions",
    });
    extend(&mut root, convert(schema()));
    format!("{root:#}\n")
}

fn convert(shape: Shape) -> Value {
    match shape {
        Shape::Boolean => json!({ "type": "boolean" }),
        Shape::Integer => json!({ "type": "integer" }),
        Shape::Number => json!({ "type": "number" }),
        Shape::String => json!({ "type": "string" }),
        Shape::Word(words) => json!({ "type": "string", "enum": words }),
        Shape::List(item) => json!({ "type": "array", "items": convert(*item) }),
        Shape::Map(value) => json!({ "type": "object", "additionalProperties": convert(*value) }),
        Shape::AnyOf(shapes) => {
            json!({ "anyOf": shapes.into_iter().map(convert).collect::<Vec<_>>() })
        }
        Shape::Table(keys) => {
            let property = |(key, meaning, shape): (&str, &str, Shape)| {
                let mut property = json!({ "description": meaning.trim() });
                extend(&mut property, convert(shape));
                (key.to_owned(), property)
            };
            let properties: Map<_, _> = keys.into_iter().map(property).collect();
            json!({ "type": "object", "properties": properties, "additionalProperties": false })
        }
    }
}

pub fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}
