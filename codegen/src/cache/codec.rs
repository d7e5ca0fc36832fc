//! Values in, bytes out, and back. Only the executable that wrote the bytes ever reads them.

use std::sync::Arc;

use defshader_glsl::{
    Block, ImageFormat, Interface, Member, Packing, Printed, Stage, StageLayout, Struct, Type,
    Value, Variable, Version,
};

use super::{Entry, Include};
use crate::Tally;
use crate::check::Source;

pub(super) trait Codec: Sized {
    fn put(&self, out: &mut Vec<u8>);
    /// `None` if the bytes are cut short.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

impl Codec for u64 {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.to_le_bytes());
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?))
    }
}

pub(super) fn put_bytes(value: &[u8], out: &mut Vec<u8>) {
    value.len().put(out);
    out.extend_from_slice(value);
}

pub(super) fn take_bytes<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::take(bytes)?;
    bytes.split_off(..length)
}

impl Codec for String {
    fn put(&self, out: &mut Vec<u8>) {
        put_bytes(self.as_bytes(), out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        str::from_utf8(take_bytes(bytes)?).ok().map(str::to_owned)
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<T: Codec> Codec for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(self.is_some().into());
        self.iter().for_each(|value| value.put(out));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if *bytes.split_off_first()? == 0 { Some(None) } else { T::take(bytes).map(Some) }
    }
}

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

/// Types that are kept as another type.
macro_rules! converted {
    ($($ty:ty as $kept:ty: $to:expr, $from:expr;)*) => {$(
        impl Codec for $ty {
            fn put(&self, out: &mut Vec<u8>) {
                let convert: fn(&Self) -> $kept = $to;
                convert(self).put(out);
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let convert: fn($kept) -> Option<Self> = $from;
                convert(Codec::take(bytes)?)
            }
        }
    )*};
}

converted! {
    usize as u64: |&n| n as u64, |n| n.try_into().ok();
    u32 as u64: |&n| n.into(), |n| n.try_into().ok();
    bool as u64: |&on| on.into(), |n| Some(n != 0);
    [u32; 3] as Vec<u32>: |sizes| sizes.to_vec(), |sizes| sizes.try_into().ok();
    Stage as usize: |&stage| stage as usize, |n| Stage::ALL.get(n).copied();
    Version as usize: |version| Version::ALL.partition_point(|v| v < version), |n| Version::ALL.get(n).copied();
    ImageFormat as String: |format| format.name().into(), |name| ImageFormat::from_name(&name);
    Value as (u64, u64): |&value| match value {
        Value::Bool(on) => (0, on.into()),
        Value::Int(n) => (1, n as u64),
        Value::Uint(n) => (2, n.into()),
        Value::Float(x) => (3, x.to_bits().into()),
        Value::Double(x) => (4, x.to_bits()),
    }, |(kind, bits)| Some(match kind {
        0 => Value::Bool(bits != 0),
        1 => Value::Int(bits as i32),
        2 => Value::Uint(bits as u32),
        3 => Value::Float(f32::from_bits(bits as u32)),
        _ => Value::Double(f64::from_bits(bits)),
    });
}

impl Codec for Type {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::Array(element, length) => {
                out.push(b'[');
                element.put(out);
                length.put(out);
            }
            Self::Struct(declared) => {
                out.push(b'{');
                declared.put(out);
            }
            built_in => {
                out.push(b' ');
                built_in.to_string().put(out);
            }
        }
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        match bytes.split_off_first()? {
            b'[' => Some(Self::Array(Box::new(Codec::take(bytes)?), Codec::take(bytes)?)),
            b'{' => Some(Self::Struct(Arc::new(Codec::take(bytes)?))),
            _ => Self::from_name(&String::take(bytes)?),
        }
    }
}

/// Structs, each with the fields that are kept and, after the `;`, those that only messages need.
macro_rules! structs {
    ($($ty:ident { $($field:ident),* $(; $($dropped:ident),*)? })*) => {$(
        impl Codec for $ty {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Codec::take(bytes)?,)* $($($dropped: Default::default(),)*)? })
            }
        }
    )*};
}

structs! {
    Entry { includes, interface, placement, sources, tally }
    Include { from, written, hash }
    Source { target, variant, stages }
    Printed { stage, text; lines }
    Tally { accepted, by_naga }
    Interface { inputs, outputs, uniforms, blocks, layout; idle_varyings }
    Variable {
        name, ty, used, location, index, patch, block, counter, format, read_only, write_only, initial;
        span, interpolation
    }
    Block { name, storage, used, count, members, size; span }
    Member { name, ty, offset, packing }
    Packing { std430, row_major }
    StageLayout { workgroup, input_vertices, max_vertices, patch_vertices, shared_bytes }
    Struct { name, fields }
}
