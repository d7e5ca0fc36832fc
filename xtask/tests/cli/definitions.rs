//! The sample definitions, and what each part of the format means.

use serde_json::{Value, json};

use crate::support::{Project, RECTANGLE, definitions, tree};

pub fn valid_names() -> Vec<String> {
    let files = tree(&definitions().join("valid")).into_keys().filter(|path| !path.contains('/'));
    files.filter_map(|path| Some(path.strip_suffix(".toml")?.to_owned())).collect()
}

#[test]
fn valid_definitions_compile_and_link() {
    assert!(valid_names().len() >= 4);
    for name in valid_names() {
        for (path, text) in Project::valid(&name).generate_and_link() {
            let Some(target) = path.strip_prefix("glsl/").and_then(|rest| rest.split('/').next())
            else {
                continue;
            };
            assert!(
                text.starts_with(&format!("#version {}", target.replace("es", " es"))),
                "{name}: {path}"
            );
        }
    }
}

#[test]
fn invalid_definitions_give_one_error_at_the_marked_line() {
    let files = tree(&definitions().join("invalid"));
    assert!(files.len() >= 15);
    for (name, text) in files {
        let (line, word) = (1..)
            .zip(text.lines())
            .find_map(|(n, line)| Some((n, line.split_once("error: ")?.1)))
            .unwrap();
        let errors: Vec<_> =
            Project::new(&text).messages("check").into_iter().filter(|m| m.is_error).collect();
        assert!(
            matches!(&errors[..], [only] if only.line == line && only.text.contains(word)),
            "{name}: {errors:#?}"
        );
    }
}

fn shader(reflection: &Value, name: &str) -> Value {
    reflection["shaders"]
        .as_array()
        .unwrap()
        .iter()
        .find(|shader| shader["name"] == name)
        .unwrap()
        .clone()
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn blocks_follow_std140_and_buffers_std430() {
    let touch = shader(&Project::valid("padding").reflection(), "touch");
    let (block, buffer) = (&touch["blocks"][0]["members"], &touch["buffers"][0]["members"]);
    assert_eq!(column(block, "offset"), json!([0, 16, 28, 32, 80, 112, 160, 176, 240, 368]));
    assert_eq!(column(buffer, "offset"), json!([0, 48, 80, 112]));
    assert_eq!([&block[3]["array_stride"], &buffer[1]["array_stride"]], [16, 8], "vec2[3]");
    assert_eq!([&block[5]["size"], &buffer[0]["size"]], [48, 48], "mat3");
    assert_eq!(block[6]["size"], 12, "bvec3");
    assert_eq!(column(&block[8]["members"], "offset"), json!([0, 48, 56]), "a struct in a block");
    assert_eq!(column(&buffer[3]["members"], "offset"), json!([0, 16, 24]), "the same in a buffer");
}

#[test]
fn vertices_are_packed_and_a_matrix_takes_a_location_for_each_column() {
    let lit = shader(&Project::valid("tour").reflection(), "lit");
    assert_eq!(column(&lit["vertices"]["attributes"], "offset"), json!([0, 12, 16]));
    assert_eq!([&lit["vertices"]["stride"], &lit["instances"]["stride"]], [24, 72]);
    assert_eq!(column(&lit["inputs"], "location"), json!([0, 1, 2, 3, 7, 8]));
    assert_eq!(column(&lit["outputs"], "name"), json!(["color", "object"]));
}

#[test]
fn an_unused_sampler_keeps_its_unit() {
    let textures = &shader(&Project::valid("rust_keywords").reflection(), "loop")["textures"];
    assert_eq!(column(textures, "name"), json!(["unusedMap", "usedMap"]));
    assert_eq!(column(textures, "unit"), json!([0, 1]));
}

#[test]
fn bindings_are_printed_only_where_the_target_has_them() {
    let project = Project::valid("rust_keywords");
    project.edit(
        "shaders.toml",
        "[vertex.box]",
        "targets = [410, 420, \"300 es\", \"310es\"]\n[vertex.box]",
    );
    let files = project.generate_and_link();
    let bound = ["410", "420", "300es", "310es"]
        .map(|target| files[&format!("glsl/{target}/loop.frag")].contains("binding = 1"));
    assert_eq!(bound, [false, true, false, true]);
}

#[test]
fn a_class_that_is_reached_twice_counts_once() {
    let project = Project::new(&format!(
        r#"{}
        [vertex.left]
        extends = ["xy"]
        attributes = {{ z = "unorm8x2", a = "float" }}
        [vertex.right]
        extends = ["xy"]
        attributes = {{ b = "uint" }}"#,
        RECTANGLE.replace("[\"xy\"]", "[\"left\", \"right\", \"xy\"]")
    ));
    let attributes = &project.reflection()["shaders"][0]["vertices"]["attributes"];
    assert_eq!(column(attributes, "name"), json!(["xy", "z", "a", "b"]));
    assert_eq!(column(attributes, "offset"), json!([0, 8, 12, 16]));
}

#[test]
fn extends_adds_to_tables_and_replaces_values() {
    let project = Project::new(
        r#"
        [shader.child]
        extends = "parent"
        uniforms = { extra = "float" }
        state = { cull = "front" }
        fragment.main = "color = tint * extra;"

        # With no fragment `main`, it only serves as a base.
        [shader.parent]
        uniforms = { tint = "vec4" }
        state = { cull = "back", depth_write = false }
        vertex.uniforms = { depth = "float" }
        vertex.main = "gl_Position = vec4(0, 0, depth, 1);"
        fragment.out = { color = "vec4" }

        [shader.borrower]
        vertex.from = "child"
        fragment.main = ""
        "#,
    );
    project.generate_and_link();
    let reflection = project.reflection();
    assert_eq!(column(&reflection["shaders"], "name"), json!(["child", "borrower"]));
    let child = shader(&reflection, "child");
    assert_eq!(column(&child["uniforms"], "name"), json!(["tint", "extra", "depth"]));
    assert_eq!(
        (&child["state"]["cull"], &child["state"]["depth_write"]),
        (&json!("front"), &json!(false))
    );
    assert_eq!(column(&shader(&reflection, "borrower")["uniforms"], "name"), json!(["depth"]));
}

#[test]
fn an_heir_can_clear_what_it_inherits_and_need_not_use_it() {
    let project = Project::new(
        r#"
        [block.lights]
        fields = { lights = "vec4[2]" }
        [shader.lit]
        blocks = ["lights"]
        uniforms = { map = "sampler2D" }
        options = { A = [false, true], B = [false, true] }
        exclude = [{ A = true, B = true }]
        state.stencil = { compare = "equal", reference = 1 }
        vertex.main = "gl_Position = vec4(1);"
        fragment.out = { color = "vec4" }
        fragment.main = "color = texture(map, lights[1].xy);"

        [shader.depth]
        extends = "lit"
        blocks = []
        options = { A = [false] }
        state.stencil.reference = 2
        fragment.out = {}
        fragment.main = ""

        [shader.old]
        extends = "lit"
        options = {}
        state = {}
        fragment.file = "old.frag"
        "#,
    );
    let old = "#version 330\n#ifdef A\nout vec4 a;\n#else\nout vec4 b;\n#endif\nvoid main() { b = vec4(1); }";
    project.write("old.frag", old);
    project.run("check --deny-warnings").exits(0);
    project.generate_and_link();
    let [lit, depth, old] = ["lit", "depth", "old"].map(|name| shader(&project.reflection(), name));
    assert_eq!(
        lit["blocks"][0]["name"], "lights_block",
        "GLSL allows no block the name of its field"
    );
    assert_eq!([&depth["blocks"], &depth["outputs"]], [&json!([]); 2]);
    let stencil = &depth["state"]["stencil"];
    assert_eq!((&stencil["front"]["compare"], &stencil["reference"]), (&json!("equal"), &json!(2)));
    assert_eq!(
        (column(&old["programs"], "variant"), &old["state"]["stencil"]),
        (json!([""]), &Value::Null)
    );
}

#[test]
fn a_struct_is_declared_only_where_it_is_missed() {
    let code = "fragment.functions = 'float light(ray r) { return r.ray; }'";
    let structs = "[struct.light]\nfields.a = 'float'\n[struct.ray]\nfields.ray = 'float'";
    let manifest = RECTANGLE.replace("vec4(1.0, 1.0, 1.0, 1.0)", "vec4(light(ray(1)))");
    assert!(Project::new(&format!("{manifest}{code}\n{structs}")).generate_and_link()["glsl/330/hello_rectangle.frag"].contains("struct ray"));
}

#[test]
fn each_variant_has_its_own_code() {
    let options = "options = { FOG = [false, true], N = [-1, 2] }\nexclude = [{ FOG = true, N = 2 }]\nvertices";
    let body =
        "\"\"\"\n#ifdef FOG\noutColor = vec4(0.25);\n#else\noutColor = vec4(0.75);\n#endif\n\"\"\"";
    let manifest = RECTANGLE
        .replace("vertices", options)
        .replace("\"outColor = vec4(1.0, 1.0, 1.0, 1.0);\"", body);
    let files = Project::new(&manifest).generate_and_link();
    let fragments = files
        .iter()
        .filter_map(|(path, text)| Some((path.strip_suffix(".frag")?, text.contains("0.25"))));
    let fragments: Vec<_> =
        fragments.map(|(path, fog)| (path.rsplit('.').next().unwrap(), fog)).collect();
    assert_eq!(fragments, [("fog0-n2", false), ("fog0-n_minus1", false), ("fog1-n_minus1", true)]);
}

#[test]
fn an_option_counts_however_the_text_reaches_it() {
    let options = "options = { A = [false, true], BC = [1, 2] }\nfragment.functions = '#include \"first.glsl\"'";
    let project =
        Project::new(&(RECTANGLE.replace("vec4(1.0, 1.0, 1.0, 1.0)", "vec4(VALUE)") + options));
    project.write("second.glsl", "#define VALUE BC");
    for first in [
        "#if A\n#include \"second.glsl\"\n#else\n#define VALUE 0\n#endif",
        "#define JOIN(x, y) x ## y\n#define VALUE JOIN(B, C)",
        "#define VALUE B\\\nC",
    ] {
        project.write("first.glsl", first);
        let files = project.generate();
        let body = |n| {
            files[&format!("glsl/330/hello_rectangle.a1-bc{n}.frag")].split_once("edit.").unwrap().1
        };
        assert_ne!(body(1), body(2), "{first}");
    }
}

#[test]
fn an_include_serves_two_stages_and_may_name_any_struct() {
    let shared = "functions = '#include \"shared.glsl\"'";
    let project = Project::new(&format!(
        "include_dirs = [\"library\"]\n{}vertex.{shared}\nfragment.{shared}\n[struct.ray]\nfields = {{ from = \"vec4\" }}",
        RECTANGLE.replace("vec4(1.0, 1.0, 1.0, 1.0)", "origin()")
    ));
    project.write("library/shared.glsl", "vec4 origin() { ray r = ray(vec4(1)); return r.from; }");
    let files = project.generate_and_link();
    assert!(files["glsl/330/hello_rectangle.frag"].contains("struct ray"));
    assert!(!files["glsl/330/hello_rectangle.vert"].contains("origin"), "only what the stage uses");
}

#[test]
fn complete_files_keep_their_version_and_match_classes_by_name() {
    let project = Project::new(
        r#"
        [vertex.model]
        attributes = { uv = "vec2", paint = "unorm8x4", position = "vec3" }
        [shader.old]
        vertices = ["model"]
        inputs = { aPos = "position", aColor = "paint" }
        vertex.file = "old.vs"
        fragment.out = { color = "vec4" }
        fragment.main = "color = vec4(side * shade, id);"
        "#,
    );
    project.write(
        "old.vs",
        "#version 410
        layout(location = 0) in vec3 aPos;
        layout(location = 1) in vec3 aColor;
        uniform float scale = 2.5;
        flat out vec3 side;
        flat out int id;
        out Data { float shade; } data;
        void main() { side = aColor; id = 1; data.shade = 0.5; gl_Position = vec4(aPos * scale, 1); }",
    );
    assert!(project.generate_and_link()["glsl/410/old.frag"].contains("flat in vec3 side"));
    let old = shader(&project.reflection(), "old");
    assert_eq!(column(&old["inputs"], "attribute"), json!(["paint", "position"]));
    assert_eq!(old["uniforms"][0]["initial"], json!([2.5]));
}
