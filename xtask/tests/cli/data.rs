//! A seeded property test: whatever is written through the generated Rust, a shader reads back.
//!
//! Each case is a shader that compares every component that it is given with a number in its own
//! text, and outputs the first that differs. `check --driver` also compares all offsets.

use std::fmt::Write;

use defshader_codegen::project::StorageFormat;
use defshader_glsl::{Numeric, Scalar, Type};
use fastrand::Rng;

use crate::support::Project;

/// A type, which unlike the front end's has its Rust name too.
#[derive(Clone)]
enum Shape {
    Numeric(Numeric),
    Array(Box<Shape>, u32),
    Struct(usize, Vec<Shape>),
}

impl Shape {
    fn glsl(&self) -> String {
        match self {
            Self::Numeric(numeric) => numeric.to_string(),
            Self::Struct(id, _) => format!("part{id}"),
            Self::Array(element, length) => {
                let inner = element.glsl();
                let (base, rest) = inner.split_at(inner.find('[').unwrap_or(inner.len()));
                format!("{base}[{length}]{rest}")
            }
        }
    }
}

struct Cases {
    rng: Rng,
    manifest: String,
    program: String,
    count: usize,
    /// Whether the case may use what only 430 has: doubles, arrays of arrays and buffers.
    modern: bool,
    doubles: bool,
    /// Structs that both kinds of case may use.
    structs: Vec<Shape>,
    struct_count: usize,
    /// The comparisons of the case under way.
    tests: Vec<String>,
}

fn numerics() -> Vec<Numeric> {
    let types = Type::names().into_iter().filter_map(|name| Type::from_name(&name));
    let mut all: Vec<_> =
        types.filter_map(|ty| if let Type::Numeric(n) = ty { Some(n) } else { None }).collect();
    all.sort();
    all.dedup();
    all
}

impl Cases {
    fn shape(&mut self, depth: u32) -> Shape {
        match self.rng.u8(..10) {
            0 | 1 if depth > 0 => match self.shape(depth - 1) {
                array @ Shape::Array(..) if !self.modern => array,
                element => Shape::Array(Box::new(element), self.rng.u32(1..4)),
            },
            2 if depth > 0 && !self.structs.is_empty() => {
                self.rng.choice(&self.structs).unwrap().clone()
            }
            3 | 4 if depth > 0 => {
                let fields: Vec<Shape> =
                    (0..self.rng.u8(1..4)).map(|_| self.shape(depth - 1)).collect();
                self.struct_count += 1;
                let _ = writeln!(
                    self.manifest,
                    "[struct.part{}]\nfields = {}",
                    self.struct_count,
                    table("f", &fields, "")
                );
                let declared = Shape::Struct(self.struct_count, fields);
                if !self.modern && depth == 1 {
                    self.structs.push(declared.clone());
                }
                declared
            }
            _ => {
                let allowed =
                    numerics().into_iter().filter(|n| self.doubles || n.scalar != Scalar::Double);
                Shape::Numeric(self.rng.choice(allowed.collect::<Vec<_>>()).unwrap())
            }
        }
    }

    /// A Rust value of this shape. The shader is to find the same at `path`.
    fn value(&mut self, shape: &Shape, path: &str) -> String {
        match shape {
            Shape::Array(element, length) => format!(
                "[{}]",
                self.each(*length, |cases, i| cases.value(element, &format!("{path}[{i}]")))
            ),
            Shape::Struct(id, fields) => {
                format!("Part{id} {{ {} }}", self.fields("f", fields, &format!("{path}.")))
            }
            &Shape::Numeric(n @ Numeric { scalar, columns, rows }) => {
                let prefix = ["B", "I", "U", "", "D"][scalar as usize];
                if columns > 1 {
                    let column = Shape::Numeric(Numeric { columns: 1, ..n });
                    let list = self.each(columns.into(), |cases, i| {
                        cases.value(&column, &format!("{path}[{i}]"))
                    });
                    return if columns == rows {
                        format!("{prefix}Mat{rows}::from_cols({list})")
                    } else {
                        format!("[{list}]")
                    };
                }
                let list = self
                    .each(rows.into(), |cases, i| cases.scalar(scalar, &component(path, i, rows)));
                if rows > 1 { format!("{prefix}Vec{rows}::new({list})") } else { list }
            }
        }
    }

    fn scalar(&mut self, scalar: Scalar, path: &str) -> String {
        let (literal, suffix) = match scalar {
            Scalar::Bool => (self.rng.bool().to_string(), ""),
            Scalar::Int => (self.rng.i32(-i32::MAX..).to_string(), ""),
            Scalar::Uint => (self.rng.u32(..).to_string(), "u"),
            Scalar::Float => (format!("{}.25", self.rng.i16(..)), ""),
            Scalar::Double => (format!("{}.125", self.rng.i32(..)), "lf"),
        };
        self.tests.push(format!("{path} == {literal}{suffix}"));
        literal
    }

    fn each(&mut self, count: u32, mut item: impl FnMut(&mut Self, u32) -> String) -> String {
        (0..count).map(|index| item(self, index)).collect::<Vec<_>>().join(", ")
    }

    fn fields(&mut self, stem: &str, fields: &[Shape], prefix: &str) -> String {
        self.each(fields.len() as u32, |cases, i| {
            format!(
                "{stem}{i}: {}",
                cases.value(&fields[i as usize], &format!("{prefix}{stem}{i}"))
            )
        })
    }

    /// Ends a case whose comparisons stand in `stage`. `draw` gives a mesh and the uniforms.
    fn finish(&mut self, keys: &str, stage: &str, setup: &str, mesh: &str, uniforms: &str) {
        let n = self.count;
        self.count += 1;
        let tests: String = (1..)
            .zip(self.tests.drain(..))
            .map(|(k, test)| format!("if (first == 0u && !({test})) first = {k}u;\n"))
            .collect();
        let [in_vertex, in_fragment] =
            ["vertex", "fragment"].map(|own| if own == stage { &*tests } else { "" });
        let targets = if self.modern { "430" } else { "330, '300es'" };
        let _ = writeln!(
            self.manifest,
            "[shader.case{n}]\ntargets = [{targets}]\n{keys}
            vertex.out = {{ so_far = 'uint' }}
            vertex.main = '''uint first = 0u;\n{in_vertex}so_far = first; gl_PointSize = 1.0; gl_Position = vec4(0, 0, 0, 1);'''
            fragment.out = {{ verdict = 'uint' }}
            fragment.main = '''uint first = so_far;\n{in_fragment}verdict = first;'''"
        );
        let _ = writeln!(
            self.program,
            "if !es || {} {{\n{setup}\ntarget.clear_attachment(0, [999_999; 4])?;
            target.draw(&gpu.program::<Case{n}>()?, {mesh}, &{uniforms})?;
            assert_eq!(texture.read::<u32>()?, [0], \"case {n} differs at this comparison; ES: {{es}}\");\n}}",
            !self.modern
        );
    }

    fn record(&mut self, is_buffer: bool) {
        let n = self.count;
        let mut fields: Vec<Shape> = (0..self.rng.u8(1..7)).map(|_| self.shape(3)).collect();
        let row_major = self.rng.u8(..4) == 0;
        let tail = is_buffer && self.rng.bool();
        if tail {
            let element = self.shape(2);
            fields.push(Shape::Array(Box::new(element), 5));
        }
        let written =
            table("m", &fields, if row_major { "row_major " } else { "" }).replace("[5]", "[]");
        let kind = if is_buffer { "buffer" } else { "block" };
        let _ = writeln!(self.manifest, "[{kind}.data{n}]\nfields = {written}");
        let mut value = self.fields("m", &fields, "");
        if tail {
            value += ".to_vec()";
            self.tests.push(format!("m{}.length() == 5", fields.len() - 1));
        }
        let upload = if is_buffer {
            "gpu.storage(&value)?; assert_eq!(data.read()?, value)"
        } else {
            "gpu.block(&value)?"
        };
        let setup = format!("let value = Data{n} {{ {value} }};\nlet data = {upload};");
        self.finish(
            &format!("{kind}s = ['data{n}']"),
            "fragment",
            &setup,
            "&point",
            &format!("Case{n}Uniforms {{ data{n}: &data }}"),
        );
    }

    fn uniforms(&mut self, shapes: &[Shape]) {
        let field = |cases: &mut Self, i: u32| {
            let shape = &shapes[i as usize];
            format!(
                "u{i}: {}{}",
                if let Shape::Array(..) = shape { "&" } else { "" },
                cases.value(shape, &format!("u{i}"))
            )
        };
        let fields = self.each(shapes.len() as u32, field);
        let value = format!("Case{}Uniforms {{ {fields} }}", self.count);
        self.finish(
            &format!("uniforms = {}", table("u", shapes, "")),
            "fragment",
            "",
            "&point",
            &value,
        );
    }

    /// A class of the second of two vertices or instances, so that the stride counts too.
    fn attributes(&mut self, attributes: &[(String, String)], per_instance: bool) {
        let n = self.count;
        let (types, values): (Vec<_>, Vec<_>) = (attributes.iter().enumerate())
            .map(|(i, (ty, value))| (format!("a{i} = '{ty}'"), format!("a{i}: {value}")))
            .unzip();
        let _ =
            writeln!(self.manifest, "[vertex.class{n}]\nattributes = {{ {} }}", types.join(", "));
        let data = format!("&[Class{n}::default(), Class{n} {{ {} }}]", values.join(", "));
        let (key, setup, mesh) = match per_instance {
            true => (
                "instances",
                format!("let instances = gpu.instances({data})?;"),
                "point.instanced(&instances)",
            ),
            false => (
                "vertices",
                format!("let mesh = gpu.mesh({data})?.with_primitive(Primitive::Points);"),
                "&mesh",
            ),
        };
        self.finish(
            &format!("state.depth_test = 'none'\n{key} = ['class{n}']"),
            "vertex",
            &setup,
            mesh,
            "()",
        );
    }

    /// The attribute's type and a Rust value for it.
    fn packed(&mut self, format: StorageFormat, path: &str) -> (String, String) {
        let (name, seen) = (format.to_string(), format.seen_as());
        let packed = name.ends_with("10_2");
        let bits = if packed { 10 } else { 8 * format.size() / u32::from(seen.rows) };
        let mut parts = Vec::new();
        for index in 0..u32::from(seen.rows) {
            let (path, bits) =
                (component(path, index, seen.rows), if packed && index == 3 { 2 } else { bits });
            let most = (1_i64 << (bits.min(32) - u32::from(name.starts_with('s')))) - 1;
            let raw = self.rng.i64(if name.starts_with('s') { -most } else { 0 }..=most);
            parts.push(match &name[..4] {
                "floa" if bits == 16 => {
                    self.tests.push(format!("{path} == {}.5", raw % 500));
                    format!("defshader::F16::from({}.5)", raw % 500)
                }
                "floa" => self.scalar(seen.scalar, &path),
                "uint" | "sint" => {
                    self.tests.push(format!(
                        "{path} == {raw}{}",
                        if seen.scalar == Scalar::Uint { "u" } else { "" }
                    ));
                    raw.to_string()
                }
                _ => {
                    self.tests.push(format!("abs({path} * {most}.0 - ({raw}.0)) < 0.1"));
                    if packed {
                        ((raw & ((1 << bits) - 1)) << (10 * index)).to_string()
                    } else {
                        raw.to_string()
                    }
                }
            });
        }
        if packed {
            return (name, parts.join(" | "));
        }
        parts.resize((8 * format.padded_size() / bits) as usize, "Default::default()".into());
        (name, if parts.len() == 1 { parts.remove(0) } else { format!("[{}]", parts.join(", ")) })
    }

    fn matrix(&mut self, matrix: Numeric) -> (String, String) {
        let column = |cases: &mut Self, c| {
            format!(
                "[{}]",
                cases.each(matrix.rows.into(), |cases, r| cases
                    .scalar(matrix.scalar, &format!("a0[{c}][{r}]")))
            )
        };
        (matrix.to_string(), format!("[{}]", self.each(matrix.columns.into(), column)))
    }
}

fn component(path: &str, index: u32, rows: u8) -> String {
    if rows == 1 { path.to_owned() } else { format!("{path}[{index}]") }
}

fn table(stem: &str, shapes: &[Shape], qualifier: &str) -> String {
    let entries = shapes
        .iter()
        .enumerate()
        .map(|(i, shape)| format!("{stem}{i} = '{}{}'", qualifier, shape.glsl()));
    format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
}

const PROGRAM: &str = "
mod shaders;
use defshader::{Api, D2, Format, Gpu, Primitive, glam::*};
use shaders::*;

fn main() -> defshader::Result {
    for es in [false, true] {
        let gpu = Gpu::headless_with(if es { Api::Es } else { Api::Desktop })?;
        let texture = gpu.empty_texture(D2(1, 1), Format::R32UI)?;
        let target = gpu.target().color(&texture).build()?;
        let point = gpu.mesh(&[()])?.with_primitive(Primitive::Points);
        CASES
    }
    Ok(())
}";

#[test]
fn what_rust_writes_a_shader_reads() {
    let (manifest, program) = ("out = 'src/shaders'\n".into(), String::new());
    let rng = Rng::with_seed(crate::support::seed());
    let mut cases = Cases {
        rng,
        manifest,
        program,
        count: 0,
        modern: false,
        doubles: false,
        structs: vec![],
        struct_count: 0,
        tests: vec![],
    };
    for round in 0..60 {
        (cases.modern, cases.doubles) = (round % 3 > 0, round % 3 > 0);
        cases.record(round % 3 == 2);
    }
    for modern in [false, true] {
        // Mesa 22 misplaces a double that follows an odd number of words in a uniform struct.
        (cases.modern, cases.doubles) = (modern, false);
        let mut own = numerics();
        own.retain(|numeric| (numeric.scalar == Scalar::Double) == modern);
        for group in own.chunks(6) {
            let plain = group.iter().map(|&numeric| Shape::Numeric(numeric));
            cases.uniforms(
                &plain
                    .flat_map(|one| [Shape::Array(Box::new(one.clone()), 2), one])
                    .collect::<Vec<_>>(),
            );
        }
        for _ in 0..5 {
            let shapes = [cases.shape(2), cases.shape(2)];
            cases.uniforms(&shapes);
        }
        let formats: Vec<_> = StorageFormat::all()
            .filter(|f| (f.seen_as().scalar == Scalar::Double) == modern)
            .collect();
        for (group, per_instance) in
            formats.chunks(7).flat_map(|group| [(group, false), (group, true)])
        {
            let attributes: Vec<_> =
                group.iter().enumerate().map(|(i, &f)| cases.packed(f, &format!("a{i}"))).collect();
            cases.attributes(&attributes, per_instance);
        }
        for matrix in own.into_iter().filter(|numeric| numeric.is_matrix()) {
            let attributes =
                [cases.matrix(matrix), ("uint".into(), cases.scalar(Scalar::Uint, "a1"))];
            cases.attributes(&attributes, true);
        }
    }
    let project = Project::new(&cases.manifest);
    project.run("check --driver --deny-warnings").exits(0);
    project.run("gen").exits(0);
    project.write("src/main.rs", PROGRAM.replace("CASES", &cases.program));
    project.make_crate("data-round-trip", 2024);
    project.cargo("run --offline").exits(0);
}
