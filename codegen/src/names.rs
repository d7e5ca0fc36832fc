//! GLSL and TOML names in, Rust identifiers out. All escaping of identifiers is here.

use std::collections::{HashMap, HashSet};

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

/// Strict and reserved keywords, up to edition 2024, that may be raw identifiers.
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// `lightPos` gives `light_pos`.
pub fn field(name: &str) -> String {
    match name.to_snake_case() {
        snake if KEYWORDS.binary_search(&snake.as_str()).is_ok() => format!("r#{snake}"),
        snake if matches!(snake.as_str(), "self" | "super" | "crate") => snake + "_",
        snake => with_letter(snake, "n"),
    }
}

/// `hello_rectangle` gives `HelloRectangle`.
pub fn type_name(name: &str) -> String {
    match name.to_upper_camel_case() {
        camel if camel == "Self" => camel + "_",
        camel => with_letter(camel, "N"),
    }
}

/// `maxLights` gives `MAX_LIGHTS`.
pub fn constant(name: &str) -> String {
    with_letter(name.to_shouty_snake_case(), "N")
}

/// Changing case drops underscores, which leaves nothing of `_` and a number of `_1`.
fn with_letter(name: String, letter: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("{letter}{name}")
    }
}

/// Hands out each identifier once.
#[derive(Default)]
pub struct Scope {
    taken: HashSet<String>,
    next_number: HashMap<String, usize>,
}

impl Scope {
    /// `wanted` if it is free, else `second` if that is, else `second` with a number.
    pub fn claim(&mut self, wanted: String, second: impl FnOnce(&str) -> String) -> String {
        if self.taken.insert(wanted.clone()) {
            return wanted;
        }
        let stem = second(&wanted);
        let mut name = stem.clone();
        let number = self.next_number.entry(stem.clone()).or_insert(1);
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{}{number}", stem.trim_start_matches("r#"));
        }
        name
    }

    /// A field for a GLSL name. Existing files may hold both `M` and `m`, which give `m` and `m2`.
    pub fn field(&mut self, name: &str) -> String {
        self.claim(field(name), str::to_owned)
    }
}
