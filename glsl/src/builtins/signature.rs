//! Spells out a row of the function table as overloads.
//!
//! A signature is a result type and then the parameter types; `|` separates signatures. A row runs
//! over scalar types (`f i u b d`) or over texture shapes (`2D`, `CubeShadow`, `image3D`), and these
//! words follow along:
//!
//! | Word | Type |
//! |---|---|
//! | `s` | the scalar |
//! | `G`, `V` | the scalar or any vector of it; any vector of it |
//! | `Gf`, `Gi`, `Gu`, `Gb`, `Vb` | the same size, of float, int, uint or bool |
//! | `v3` | the vector of three |
//! | `M`, `Mt`, `column`, `row`, `Q` | any matrix, its transpose, its vectors; a square matrix |
//! | `S`, `texel`, `v4` | the sampler or image, what sampling gives, four of its scalar |
//! | `at`, `at+ref`, `ati` | coordinates with the layer; with the depth reference too; as integers |
//! | `plain`, `proj`, `offset`, `size` | without the layer; with a divisor; a texel offset; a size |
//!
//! A shape that starts with `f`, `i` or `u` has only that scalar. A parameter may start with
//! `const:`, `out:`, `memory:` or `input:`.

use super::{FunctionRow, Overload, Parameter, Passing};
use crate::tree::Ty;
use crate::{Dimension, Numeric, Opaque, OpaqueKind, Scalar};

/// What the words of a signature stand for in one overload.
#[derive(Clone, Copy)]
struct Choice {
    scalar: Scalar,
    texture: Option<Opaque>,
    columns: u8,
    rows: u8,
}

pub(super) fn expand(spelling: &'static str, row: &'static FunctionRow, all: &mut Vec<Overload>) {
    let name = core_name(spelling);
    for signature in row.signatures.split(" | ") {
        let words: Vec<(Passing, &str)> = signature.split(' ').map(split_passing).collect();
        let uses = |letter: char| words.iter().any(|(_, word)| word.starts_with(letter));
        let shapes: &[(u8, u8)] = match () {
            () if uses('M') => {
                &[(2, 2), (2, 3), (2, 4), (3, 2), (3, 3), (3, 4), (4, 2), (4, 3), (4, 4)]
            }
            () if uses('Q') => &[(2, 2), (3, 3), (4, 4)],
            () if uses('V') => &[(1, 2), (1, 3), (1, 4)],
            () if uses('G') => &[(1, 1), (1, 2), (1, 3), (1, 4)],
            () => &[(1, 1)],
        };
        for (scalar, texture) in row.over.split_whitespace().flat_map(domain) {
            for &(columns, rows) in shapes {
                let choice = Choice { scalar, texture, columns, rows };
                let parameter = |&(passing, word): &(Passing, &str)| {
                    let array = word.strip_suffix("[4]");
                    Parameter {
                        ty: choice.ty(array.unwrap_or(word)),
                        length: array.map(|_| 4),
                        passing,
                    }
                };
                let parameters: Vec<Parameter> = words[1..].iter().map(parameter).collect();
                // `G G G` and `G G s` meet at the scalar.
                let repeats =
                    |old: &Overload| std::ptr::eq(old.row, row) && old.parameters == parameters;
                if texture.is_some() || rows > 1 || !all.iter().any(repeats) {
                    let (result, has_doubles) = (choice.ty(words[0].1), scalar == Scalar::Double);
                    all.push(Overload { name, spelling, result, parameters, row, has_doubles });
                }
            }
        }
    }
}

fn core_name(spelling: &'static str) -> &'static str {
    let old = spelling.strip_prefix("texture").or(spelling.strip_prefix("shadow"));
    let shapes = ["1D", "2DRect", "2D", "3D", "Cube"];
    match old.and_then(|rest| shapes.iter().find_map(|shape| rest.strip_prefix(shape))) {
        Some("") => "texture",
        Some("Proj") => "textureProj",
        Some("Lod") => "textureLod",
        Some(_) => "textureProjLod",
        None if spelling == "textureQueryLOD" => "textureQueryLod",
        None => spelling.strip_suffix("ARB").unwrap_or(spelling),
    }
}

fn split_passing(word: &str) -> (Passing, &str) {
    match word.split_once(':') {
        Some(("const", word)) => (Passing::Constant, word),
        Some(("out", word)) => (Passing::Out, word),
        Some(("memory", word)) => (Passing::Memory, word),
        Some((_, word)) => (Passing::Input, word),
        None => (Passing::Value, word),
    }
}

/// The scalars and textures that one word of a row's domain stands for.
fn domain(word: &str) -> Vec<(Scalar, Option<Opaque>)> {
    let letters = ["b", "i", "u", "f", "d"];
    if let Some(index) = letters.iter().position(|&letter| letter == word) {
        return vec![(Scalar::ALL[index], None)];
    }
    let only =
        letters.iter().position(|letter| word.starts_with(letter) && !word.starts_with("im"));
    let shape = &word[usize::from(only.is_some())..];
    let name =
        if shape.starts_with("image") { shape.to_owned() } else { format!("sampler{shape}") };
    let texture = Opaque::from_name(&name).expect("the function table names real textures");
    let exists = |&scalar: &Scalar| match only {
        Some(index) => scalar == Scalar::ALL[index],
        None => scalar == Scalar::Float || texture.kind != OpaqueKind::Shadow,
    };
    let scalars = [Scalar::Float, Scalar::Int, Scalar::Uint].into_iter().filter(exists);
    scalars.map(|scalar| (scalar, Some(Opaque { scalar, ..texture }))).collect()
}

impl Choice {
    fn ty(self, word: &str) -> Ty {
        let Self { scalar, columns, rows, .. } = self;
        match word {
            "void" => Ty::Void,
            "s" => Ty::vector(scalar, 1),
            "v3" => Ty::vector(scalar, 3),
            "v4" => Ty::vector(scalar, 4),
            "G" | "V" | "column" => Ty::vector(scalar, rows),
            "Gf" => Ty::vector(Scalar::Float, rows),
            "Gi" => Ty::vector(Scalar::Int, rows),
            "Gu" => Ty::vector(Scalar::Uint, rows),
            "Gb" | "Vb" => Ty::vector(Scalar::Bool, rows),
            "row" => Ty::vector(scalar, columns),
            "M" | "Q" => Ty::Numeric(Numeric { scalar, columns, rows }),
            "Mt" => Ty::Numeric(Numeric { scalar, columns: rows, rows: columns }),
            _ => (self.texture.and_then(|texture| texture_word(texture, word)))
                .or_else(|| Ty::from_name(word))
                .expect("the function table names real types"),
        }
    }
}

fn texture_word(texture: Opaque, word: &str) -> Option<Ty> {
    let (axes, layer) = (texture.axes(), u8::from(texture.arrayed));
    let shadow = texture.kind == OpaqueKind::Shadow;
    let cube = texture.dimension == Dimension::Cube;
    Some(match word {
        "S" => Ty::Opaque(texture),
        "texel" => Ty::vector(texture.scalar, if shadow { 1 } else { 4 }),
        "at+ref" if shadow => Ty::vector(Scalar::Float, (axes + layer + 1).max(3)),
        "at" | "at+ref" => Ty::vector(Scalar::Float, axes + layer),
        // A cube image counts its faces as layers.
        "ati" => Ty::vector(Scalar::Int, if cube { 3 } else { axes + layer }),
        "plain" => Ty::vector(Scalar::Float, axes),
        "proj" => Ty::vector(Scalar::Float, axes + 1),
        "offset" => Ty::vector(Scalar::Int, axes),
        "size" => Ty::vector(Scalar::Int, axes + layer - u8::from(cube)),
        _ => return None,
    })
}
