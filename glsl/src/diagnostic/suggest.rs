//! What the author may have meant by an unknown name.

/// The candidate that `word` is most likely a slip for, if one is close enough.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Distances cost the product of the lengths, and nobody mistypes a name this long.
    if word.len() > 100 {
        return None;
    }
    let lower = word.to_lowercase();
    let allowed = (word.len() + 1) / 3;
    candidates
        .into_iter()
        .filter(|&candidate| candidate != word && candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, name)| (distance, strsim::osa_distance(word, name), name))
        .map(|(_, candidate)| candidate)
}

/// GLSL's spelling of a type or function from HLSL, Metal, WGSL or C.
pub fn glsl_name_for(word: &str) -> Option<String> {
    let renamed = match word {
        "lerp" => "mix",
        "frac" => "fract",
        "fmod" => "mod",
        "rsqrt" | "inverseSqrt" => "inversesqrt",
        "atan2" => "atan",
        "ddx" | "dpdx" => "dFdx",
        "ddy" | "dpdy" => "dFdy",
        "saturate" => "clamp(x, 0.0, 1.0)",
        "mul" => "a * b",
        "mad" => "a * b + c",
        "rcp" => "1.0 / x",
        "log10" => "log(x) / log(10.0)",
        "fabs" => "abs",
        "fmin" => "min",
        "fmax" => "max",
        "tex2D" | "tex3D" | "texCUBE" | "textureSample" => "texture",
        "tex2Dlod" | "textureSampleLevel" => "textureLod",
        "asfloat" => "intBitsToFloat",
        "asint" => "floatBitsToInt",
        "asuint" => "floatBitsToUint",
        "Texture2D" => "sampler2D",
        "Texture3D" => "sampler3D",
        "TextureCube" | "samplerCUBE" => "samplerCube",
        "half" | "fixed" | "f32" => "float",
        "i32" => "int",
        "u32" | "unsigned" => "uint",
        "f64" => "double",
        _ => return shaped_type(word),
    };
    Some(renamed.to_owned())
}

fn shaped_type(word: &str) -> Option<String> {
    let (scalar, shape) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
    let prefix = match scalar {
        "float" | "half" | "fixed" => "",
        "double" => "d",
        "int" => "i",
        "uint" => "u",
        "bool" => "b",
        _ => return None,
    };
    match shape.as_bytes() {
        [b'2'..=b'4'] => Some(format!("{prefix}vec{shape}")),
        [a @ b'2'..=b'4', b'x', b @ b'2'..=b'4'] if matches!(prefix, "" | "d") => {
            Some(format!("{prefix}mat{}", if a == b { &shape[..1] } else { shape }))
        }
        _ => None,
    }
}
