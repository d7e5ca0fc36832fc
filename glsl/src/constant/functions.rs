//! The built-in functions, applied to constants.

use half::f16;

use super::{Operand, matrix};
use crate::{Numeric, Scalar, Value};

/// The result of a built-in function, unless a call of it is never a constant expression.
pub(crate) fn call(name: &str, arguments: &[Operand], result: Numeric) -> Option<Vec<Value>> {
    let from_float = |x| Value::Double(x).to(result.scalar);
    if let Some(values) = packing(name, arguments.first()?, result) {
        return Some(values);
    }

    let component = |at| {
        let pick = |index: usize| arguments.get(index).map_or(Value::Int(0), |a| a.at(at));
        let [x, y, z, w] = [0, 1, 2, 3].map(pick);
        match (name, z) {
            ("mix", Value::Bool(second)) => Some(if second { y } else { x }),
            ("atan", _) if arguments.len() == 2 => Some(from_float(x.as_f64().atan2(y.as_f64()))),
            _ => bitwise(name, [x, y, z, w], result.scalar)
                .or_else(|| arithmetic(name, x.as_f64(), y.as_f64(), z.as_f64()).map(from_float)),
        }
    };
    let by_component: Option<_> = (0..result.components() as usize).map(component).collect();
    by_component.or_else(|| Some(geometric(name, arguments)?.into_iter().map(from_float).collect()))
}

fn arithmetic(name: &str, x: f64, y: f64, z: f64) -> Option<f64> {
    let truth = |holds: bool| f64::from(u8::from(holds));
    Some(match name {
        "radians" => x.to_radians(),
        "degrees" => x.to_degrees(),
        "sin" => x.sin(),
        "cos" => x.cos(),
        "tan" => x.tan(),
        "asin" => x.asin(),
        "acos" => x.acos(),
        "atan" => x.atan(),
        "sinh" => x.sinh(),
        "cosh" => x.cosh(),
        "tanh" => x.tanh(),
        "asinh" => x.asinh(),
        "acosh" => x.acosh(),
        "atanh" => x.atanh(),
        "pow" => x.powf(y),
        "exp" => x.exp(),
        "log" => x.ln(),
        "exp2" => x.exp2(),
        "log2" => x.log2(),
        "sqrt" => x.sqrt(),
        "inversesqrt" => x.sqrt().recip(),
        "abs" => x.abs(),
        "sign" => truth(x > 0.0) - truth(x < 0.0),
        "floor" => x.floor(),
        "trunc" => x.trunc(),
        "round" | "roundEven" => x.round_ties_even(),
        "ceil" => x.ceil(),
        "fract" => x - x.floor(),
        "mod" => x - y * (x / y).floor(),
        "min" => x.min(y),
        "max" => x.max(y),
        "clamp" => x.max(y).min(z),
        "mix" => x * (1.0 - z) + y * z,
        "step" => truth(y >= x),
        "smoothstep" => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        "fma" => x * y + z,
        "ldexp" => x * y.exp2(),
        "matrixCompMult" => x * y,
        "isnan" => truth(x.is_nan()),
        "isinf" => truth(x.is_infinite()),
        "lessThan" => truth(x < y),
        "lessThanEqual" => truth(x <= y),
        "greaterThan" => truth(x > y),
        "greaterThanEqual" => truth(x >= y),
        "equal" => truth(x == y),
        "notEqual" => truth(x != y),
        "not" => truth(x == 0.0),
        "dFdx" | "dFdy" | "fwidth" => 0.0,
        _ => return None,
    })
}

fn bitwise(name: &str, [x, y, z, w]: [Value; 4], result: Scalar) -> Option<Value> {
    let bits = match x {
        Value::Float(float) => float.to_bits(),
        _ => x.integer()? as u32,
    };
    let count = |value: Value| value.integer().map(|count| count.clamp(0, 32));
    let integer = match name {
        "intBitsToFloat" | "uintBitsToFloat" => return Some(Value::Float(f32::from_bits(bits))),
        "floatBitsToInt" | "floatBitsToUint" => bits.into(),
        "bitfieldReverse" => bits.reverse_bits().into(),
        "bitCount" => bits.count_ones().into(),
        "findLSB" if bits == 0 => -1,
        "findLSB" => bits.trailing_zeros().into(),
        "findMSB" => {
            let magnitude = if x.as_f64() < 0.0 { !bits } else { bits };
            31 - i64::from(magnitude.leading_zeros())
        }
        "bitfieldExtract" => {
            let width = count(z)?;
            let field = (i64::from(bits) >> count(y)?) & ((1 << width) - 1);
            let negative = result == Scalar::Int && field << 1 >> width == 1;
            field - (i64::from(negative) << width)
        }
        "bitfieldInsert" => {
            let mask = ((1 << count(w)?) - 1) << count(z)?;
            (i64::from(bits) & !mask) | ((y.integer()? << count(z)?) & mask)
        }
        _ => return None,
    };
    Some(Value::wrapping(integer, result))
}

/// The functions that mix components.
fn geometric(name: &str, arguments: &[Operand]) -> Option<Vec<f64>> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    // a·p + b·q
    let blend = |a: f64, p: &[f64], b: f64, q: &[f64]| -> Vec<f64> {
        p.iter().zip(q).map(|(p, q)| a * p + b * q).collect()
    };
    let [x, y, z] = [0, 1, 2].map(|at| arguments.get(at).map_or(Vec::new(), Operand::floats));
    let rows = usize::from(arguments[0].ty.rows);
    Some(match name {
        "length" => vec![dot(&x, &x).sqrt()],
        "dot" => vec![dot(&x, &y)],
        "distance" => {
            let between = blend(1.0, &x, -1.0, &y);
            vec![dot(&between, &between).sqrt()]
        }
        "normalize" => blend(dot(&x, &x).sqrt().recip(), &x, 0.0, &x),
        "cross" => [(1, 2), (2, 0), (0, 1)].map(|(a, b)| x[a] * y[b] - y[a] * x[b]).to_vec(),
        "faceforward" => blend(if dot(&z, &y) < 0.0 { 1.0 } else { -1.0 }, &x, 0.0, &x),
        "reflect" => blend(1.0, &x, -2.0 * dot(&y, &x), &y),
        "refract" => {
            let (eta, cosine) = (z[0], dot(&y, &x));
            match 1.0 - eta * eta * (1.0 - cosine * cosine) {
                k if k < 0.0 => vec![0.0; rows],
                k => blend(eta, &x, -(eta * cosine + k.sqrt()), &y),
            }
        }
        "any" => vec![x.iter().sum()],
        "all" => vec![x.iter().product()],
        "outerProduct" => matrix::multiply(&x, &y, 1),
        "transpose" => matrix::transpose(&x, rows),
        "determinant" => vec![matrix::determinant(&x, rows)],
        "inverse" => matrix::inverse(&x, rows),
        _ => return None,
    })
}

fn packing(name: &str, argument: &Operand, result: Numeric) -> Option<Vec<Value>> {
    let format = name.strip_prefix("pack").or(name.strip_prefix("unpack"))?;
    let lanes = argument.ty.rows.max(result.rows);
    let width = if format.starts_with("Double") { 32 } else { 32 / u32::from(lanes) };
    let mask = (1_u64 << width) - 1;
    let (unsigned_top, signed_top) = (mask as f64, (mask / 2) as f64);
    if name.starts_with("pack") {
        let lane = |x: f64| match &format[..4] {
            "Unor" => (x.clamp(0.0, 1.0) * unsigned_top).round() as u64,
            "Snor" => (x.clamp(-1.0, 1.0) * signed_top).round() as i64 as u64 & mask,
            "Half" => f16::from_f64(x).to_bits().into(),
            _ => x as u64,
        };
        let bits = argument.floats().into_iter().rev().fold(0, |bits, x| bits << width | lane(x));
        let double = Value::Double(f64::from_bits(bits));
        return Some(vec![if width == 32 { double } else { Value::Uint(bits as u32) }]);
    }
    let packed = argument.values[0];
    let bits = packed.integer().map_or(packed.as_f64().to_bits(), |bits| bits as u64);
    let lane = |index: u8| {
        let lane = bits >> (u32::from(index) * width) & mask;
        let signed = (lane as i64) << (64 - width) >> (64 - width);
        Value::Double(match &format[..4] {
            "Unor" => lane as f64 / unsigned_top,
            "Snor" => (signed as f64 / signed_top).max(-1.0),
            "Half" => f16::from_bits(lane as u16).into(),
            _ => lane as f64,
        })
    };
    Some((0..lanes).map(|index| lane(index).to(result.scalar)).collect())
}
