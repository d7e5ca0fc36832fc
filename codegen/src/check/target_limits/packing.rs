//! What passes between two stages in; the four-component vectors that a driver may need for it out.

use defshader_glsl::{Numeric, Scalar, Type, Variable};

use super::components;
use crate::model::element_count;

/// No driver has so many, so a count above this need not be exact.
const PLENTY: u32 = 256;

/// Desktop drivers pack components tightly. ES drivers need only follow the packing of GLSL ES 3.00,
/// chapter 11, which never splits an array and keeps flat values in rows of their own.
pub(super) fn vectors(varyings: &[&Variable], es: bool) -> u32 {
    let tight = components(varyings).div_ceil(4);
    if !es || tight > PLENTY {
        return tight;
    }
    let mut kinds = [Vec::new(), Vec::new()];
    for varying in varyings {
        flatten(&varying.ty, varying.interpolation == Some("flat"), &mut kinds);
    }
    let rows = |mut pieces: Vec<Piece>| {
        pieces.sort_unstable_by(|a, b| b.cmp(a));
        (0..PLENTY).find(|&rows| fits(&pieces, rows)).unwrap_or(PLENTY)
    };
    kinds.map(rows).iter().sum()
}

/// The columns and rows that a variable takes.
type Piece = (u8, u32);

/// Adds to the smooth pieces and the flat ones.
fn flatten(ty: &Type, flat: bool, kinds: &mut [Vec<Piece>; 2]) {
    match *ty.element() {
        Type::Numeric(n @ Numeric { scalar, columns, rows }) => {
            let side = columns.max(rows);
            let (width, height) = match side {
                _ if !n.is_matrix() => (rows, 1),
                2 => (4, 2),
                _ => (side, side),
            };
            let kind = usize::from(flat || scalar != Scalar::Float);
            kinds[kind].push((width, u32::from(height) * element_count(ty)));
        }
        Type::Struct(ref parts) => {
            let fields = (0..element_count(ty)).flat_map(|_| &parts.fields);
            fields.for_each(|(_, field)| flatten(field, flat, kinds));
        }
        _ => {}
    }
}

/// Whether pieces, the widest and then the tallest first, fit into so many rows.
fn fits(pieces: &[Piece], rows: u32) -> bool {
    let mut free = [rows; 4];
    pieces.iter().all(|&(width, height)| {
        let has_room = |columns: &std::ops::Range<usize>| {
            free[columns.clone()].iter().all(|&free| free >= height)
        };
        let columns = match usize::from(width) {
            1 => (0..4).map(|at| at..at + 1).filter(has_room).min_by_key(|at| free[at.start]),
            2 => [0..2, 2..4].into_iter().find(has_room),
            width => Some(0..width).filter(has_room),
        };
        columns.map(|columns| free[columns].iter_mut().for_each(|free| *free -= height)).is_some()
    })
}
