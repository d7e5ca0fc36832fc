//! The value of a number token.

use crate::Value;

/// The value that `text` spells, or why it spells none.
pub(crate) fn read_number(text: &str) -> Result<Value, String> {
    let malformed = || format!("`{text}` is not a number");
    let hex = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    if hex.is_none() && text.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E')) {
        let value = match text.strip_suffix("lf").or_else(|| text.strip_suffix("LF")) {
            Some(digits) => digits.parse().map(Value::Double),
            None => text.strip_suffix(['f', 'F']).unwrap_or(text).parse().map(Value::Float),
        };
        return value.map_err(|_| malformed());
    }
    let body = hex.unwrap_or(text);
    let unsigned = body.strip_suffix(['u', 'U']);
    let digits = unsigned.unwrap_or(body);
    let radix = match hex {
        Some(_) => 16,
        None if digits.starts_with('0') => 8,
        None => 10,
    };
    match u32::from_str_radix(digits, radix) {
        Ok(bits) if unsigned.is_some() => Ok(Value::Uint(bits)),
        Ok(bits) => Ok(Value::Int(bits as i32)),
        Err(_) if !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix)) => {
            Err(format!("`{text}` does not fit in 32 bits"))
        }
        Err(_) => Err(match text.strip_suffix(['f', 'F']) {
            Some(whole) if whole.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("`{text}` is not a number: a float needs a point, as in `{whole}.0`")
            }
            _ if radix == 8 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("`{text}` is not a number: the leading zero makes it octal")
            }
            _ => malformed(),
        }),
    }
}
