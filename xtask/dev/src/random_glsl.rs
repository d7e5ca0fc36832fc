//! A seed and some variables in, varied and well-typed GLSL that uses them out.
//! The benchmarks and the property tests share it.

use std::fmt::Write;

use fastrand::Rng;

pub const TYPES: [&str; 9] =
    ["float", "vec2", "vec3", "vec4", "int", "uint", "bool", "ivec2", "mat3"];

/// Expressions, each with the types that it can have. `{T}` is that type, `{float}` any float
/// expression, and `{n}` a small integer. Some lean on desktop GLSL's conversions.
const FORMS: &[(&str, &str)] = &[
    ("float vec2 vec3 vec4 int uint ivec2 mat3", "({T} + {T})"),
    ("float vec2 vec3 vec4 int uint ivec2 mat3", "{T} * {T}"),
    ("float vec2 vec3 vec4 int ivec2", "({T} - {T})"),
    ("float vec2 vec3 vec4 int ivec2", "abs({T})"),
    ("float vec2 vec3 vec4 int uint ivec2", "max({T}, {T})"),
    ("float vec2 vec3 vec4 int uint bool ivec2", "({bool} ? {T} : {T})"),
    ("float vec2 vec3 vec4 mat3", "{T} * {float}"),
    ("float vec2 vec3 vec4", "{T} * {n}"),
    ("float vec2 vec3 vec4", "{T} / (1.5 + abs({float}))"),
    ("float vec2 vec3 vec4", "mix({T}, {T}, {float})"),
    ("float vec2 vec3 vec4", "clamp({T}, 0.0, 1.0)"),
    ("float vec2 vec3 vec4", "smoothstep(0.1, 0.9, {T})"),
    ("float vec2 vec3 vec4", "fract({T})"),
    ("float vec2 vec3 vec4", "sin({T})"),
    ("float vec2 vec3 vec4", "pow(abs({T}), {T})"),
    ("float vec2 vec3 vec4", "mod({T}, {n}.5)"),
    ("vec2 vec3 vec4", "normalize({T})"),
    ("float", "dot({vec3}, {vec3})"),
    ("float", "length({vec2})"),
    ("float", "({vec4}).w"),
    ("float", "({float} + {int})"),
    ("float", "float({uint})"),
    ("float", "determinant({mat3})"),
    ("vec2", "({vec4}).zx"),
    ("vec2", "vec2({float}, {float})"),
    ("vec2", "({vec2} + {ivec2})"),
    ("vec3", "cross({vec3}, {vec3})"),
    ("vec3", "reflect({vec3}, {vec3})"),
    ("vec3", "({mat3} * {vec3})"),
    ("vec3", "({mat3})[1]"),
    ("vec3", "({vec4}).rgb"),
    ("vec3", "vec3({vec2}, {n})"),
    ("vec4", "vec4({vec3}, {float})"),
    ("vec4", "vec4({vec2}, {vec2})"),
    ("vec4", "texture({sampler2D}, {vec2})"),
    ("vec4", "texelFetch({sampler2D}, abs({ivec2}), 0)"),
    ("int", "int({float})"),
    ("int", "({int} & 0xff)"),
    ("int", "(abs({int}) % {n})"),
    ("int", "({ivec2}).y"),
    ("uint", "({uint} >> {n}u)"),
    ("uint", "({uint} ^ {uint})"),
    ("uint", "floatBitsToUint({float})"),
    ("ivec2", "ivec2({vec2})"),
    ("ivec2", "textureSize({sampler2D}, 0)"),
    ("bool", "({float} < {float})"),
    ("bool", "({int} != {int})"),
    ("bool", "({bool} && !{bool})"),
    ("bool", "any(lessThan({vec3}, {vec3}))"),
    ("mat3", "transpose({mat3})"),
    ("mat3", "mat3({vec3}, {vec3}, {vec3})"),
];

pub struct RandomGlsl {
    pub rng: Rng,
    /// The type and name of each value in scope, and whether it can be assigned.
    values: Vec<(&'static str, String, bool)>,
    /// Each function's result and a form that calls it.
    functions: Vec<(&'static str, String)>,
    names: usize,
}

impl RandomGlsl {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), values: Vec::new(), functions: Vec::new(), names: 0 }
    }

    /// Lets code read `expression`, which the caller has declared.
    pub fn offer(&mut self, ty: &'static str, expression: &str) {
        self.values.push((ty, expression.to_owned(), false));
    }

    pub fn any_type(&mut self) -> &'static str {
        // Real shaders are mostly floats.
        let bound = if self.rng.bool() { 4 } else { TYPES.len() };
        TYPES[self.rng.usize(..bound)]
    }

    pub fn expression(&mut self, ty: &'static str, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..4) == 0 {
            return self.leaf(ty);
        }
        let has_sampler = self.values.iter().any(|value| value.0 == "sampler2D");
        let forms = FORMS.iter().filter(|(types, form)| {
            types.split(' ').any(|t| t == ty) && (has_sampler || !form.contains("{sampler2D}"))
        });
        let calls = self.functions.iter().rev().take(8).filter(|(result, _)| *result == ty);
        let forms: Vec<&str> =
            forms.map(|(_, form)| *form).chain(calls.map(|(_, call)| call.as_str())).collect();
        let form = forms[self.rng.usize(..forms.len())].to_owned();
        self.fill(&form, ty, depth - 1)
    }

    fn fill(&mut self, form: &str, ty: &'static str, depth: u32) -> String {
        let part = |(index, part): (usize, &str)| match part {
            text if index % 2 == 0 => text.to_owned(),
            "T" => self.expression(ty, depth),
            "n" => self.rng.u8(2..9).to_string(),
            "sampler2D" => self.leaf("sampler2D"),
            name => self.expression(TYPES.into_iter().find(|&known| known == name).unwrap(), depth),
        };
        form.split(['{', '}']).enumerate().map(part).collect()
    }

    fn leaf(&mut self, ty: &'static str) -> String {
        let known: Vec<_> = self.values.iter().filter(|value| value.0 == ty).collect();
        if !known.is_empty() && (ty == "sampler2D" || self.rng.u8(..5) > 0) {
            return known[self.rng.usize(..known.len())].1.clone();
        }
        let number = self.rng.u8(1..20);
        match ty {
            "float" => format!("{}.{number}", number % 3),
            "int" => number.to_string(),
            "uint" => format!("{number}u"),
            "bool" => self.rng.bool().to_string(),
            "ivec2" => format!("ivec2({number}, 1)"),
            _ => format!("{ty}(0.{number})"),
        }
    }

    fn name(&mut self) -> String {
        const WORDS: [&str; 8] = ["glow", "edge", "ray", "depth", "shade", "blur", "wave", "mask"];
        self.names += 1;
        format!("{}{}", WORDS[self.rng.usize(..WORDS.len())], self.names)
    }

    /// About `count` lines. What they declare stays in scope.
    pub fn statements(&mut self, count: usize, indent: usize) -> String {
        let (mut text, pad, mut lines) = (String::new(), "    ".repeat(indent), 0);
        while lines < count {
            let ty = self.any_type();
            let assignable =
                self.values.iter().rev().take(12).find(|value| value.2 && value.0 == ty);
            let statement = match (self.rng.u8(..12), assignable.map(|value| value.1.clone())) {
                (0, _) if indent < 3 => format!(
                    "if ({}) {} else {}",
                    self.expression("bool", 1),
                    self.block(indent),
                    self.block(indent)
                ),
                (1, _) if indent < 3 => {
                    let (counter, scope) = (self.name(), self.values.len());
                    self.offer("int", &counter);
                    let body = self.block(indent);
                    self.values.truncate(scope);
                    format!("for (int {counter} = 0; {counter} < 4; {counter}++) {body}")
                }
                (2, _) => format!("// Weigh the {} against what lies behind it.", self.name()),
                (3..=5, Some(name)) if ty != "bool" => {
                    format!("{name} += {};", self.expression(ty, 2))
                }
                (6, Some(name)) => format!("{name} = {};", self.expression(ty, 2)),
                _ => {
                    let (name, value) = (self.name(), self.expression(ty, 2));
                    self.values.push((ty, name.clone(), true));
                    format!("{ty} {name} = {value};")
                }
            };
            lines += statement.lines().count();
            let _ = writeln!(text, "{pad}{statement}");
        }
        text
    }

    fn block(&mut self, indent: usize) -> String {
        let (scope, count) = (self.values.len(), self.rng.usize(1..4));
        let body = self.statements(count, indent + 1);
        self.values.truncate(scope);
        format!("{{\n{body}{}}}", "    ".repeat(indent))
    }

    /// Functions of about `lines` lines in all, which later code may call.
    pub fn functions(&mut self, lines: usize) -> String {
        let (mut text, mut written) = (String::new(), 0);
        while written < lines {
            let (name, result, scope) = (self.name(), self.any_type(), self.values.len());
            let parameters: Vec<_> =
                (0..self.rng.u8(1..4)).map(|_| (self.any_type(), self.name(), true)).collect();
            let declared: Vec<_> =
                parameters.iter().map(|(ty, name, _)| format!("{ty} {name}")).collect();
            let passed: Vec<_> = parameters.iter().map(|(ty, ..)| format!("{{{ty}}}")).collect();
            self.values.extend(parameters);
            let count = self.rng.usize(2..14);
            let (body, value) = (self.statements(count, 1), self.expression(result, 2));
            self.values.truncate(scope);
            self.functions.push((result, format!("{name}({})", passed.join(", "))));
            written += body.lines().count() + 4;
            let _ = writeln!(
                text,
                "{result} {name}({}) {{\n{body}    return {value};\n}}\n",
                declared.join(", ")
            );
        }
        text
    }

    /// A `vec4` that depends on each value offered and each function, so that none is unused.
    pub fn sum_of_all(&mut self) -> String {
        let mut text = String::from("vec4 total = vec4(0.0);\n");
        let offered: Vec<_> = self.values.iter().map(|(ty, name, _)| (*ty, name.clone())).collect();
        for (ty, form) in offered.into_iter().chain(self.functions.clone()) {
            let value = self.fill(&form, ty, 0);
            let _ = match ty {
                "sampler2D" => writeln!(text, "total += texture({value}, total.xy);"),
                "vec4" => writeln!(text, "total += {value};"),
                _ => writeln!(text, "total.x += float({value});"),
            };
        }
        text
    }
}
