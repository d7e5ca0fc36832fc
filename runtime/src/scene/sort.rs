//! The orders in which renderers are drawn, as keys and as a coarse sort by depth.

use super::cull::for_each_one;

/// A number that sorts as the float does. NaN goes to one of the ends.
#[inline]
fn ordered(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}

/// Sorts by queue, program, material, and then front to back.
///
/// Programs and materials that differ only in bits that do not fit cost some state changes.
#[inline]
pub(crate) fn by_state(queue: u16, program: (usize, usize), material: u64, depth: f32) -> u128 {
    let program = (program.0 as u32) << 12 | program.1 as u32 & 0xfff;
    let state = u64::from(program) << 32 | material & 0xffff_ffff;
    u128::from(queue) << 96 | u128::from(state) << 32 | u128::from(ordered(depth))
}

/// Sorts by queue, rising `depth`, and then the order in which renderers were added.
#[inline]
pub(crate) fn by_depth(queue: u16, depth: f32, serial: u64) -> u128 {
    u128::from(queue) << 96 | u128::from(ordered(depth)) << 64 | u128::from(serial)
}

const BANDS: usize = 16;

/// Appends the positions of the set bits, in bands of depth that double in thickness every other
/// band from `nearest` on. That is as good for the depth test as a full sort, and linear.
#[inline]
pub(crate) fn roughly_front_to_back(
    bits: &[u64],
    depths: &[f32],
    nearest: f32,
    scratch: &mut Vec<(u32, u8)>,
    order: &mut Vec<u32>,
) {
    let step = |depth: f32| depth.to_bits() as i32 >> 22;
    let first = step(nearest.max(1.0 / 16.0));
    let mut starts = [0u32; BANDS];
    scratch.clear();
    for_each_one(bits, |index| {
        let band = (step(depths[index]) - first).clamp(0, BANDS as i32 - 1) as usize;
        starts[band] += 1;
        scratch.push((index as u32, band as u8));
    });
    let mut end = order.len() as u32;
    for start in &mut starts {
        end += std::mem::replace(start, end);
    }
    order.resize(end as usize, 0);
    for &(index, band) in &*scratch {
        let start = &mut starts[usize::from(band) % BANDS];
        order[*start as usize] = index;
        *start += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queue_comes_before_state_and_state_before_depth() {
        let keys = [
            by_state(1000, (9, 0), 9, 90.0),
            by_state(2000, (1, 0), 9, 90.0),
            by_state(2000, (1, 1), 2, 90.0),
            by_state(2000, (1, 1), 3, -4.0),
            by_state(2000, (1, 1), 3, 0.5),
            by_state(2000, (2, 0), 1, 0.1),
        ];
        assert!(keys.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn equal_depths_keep_the_order_of_adding() {
        let keys = [
            by_depth(3000, -9.0, 7),
            by_depth(3000, -1.0, 6),
            by_depth(3000, 0.0, 1),
            by_depth(3000, -0.0, 2),
            by_depth(3000, 1e-6, 0),
            by_depth(3001, -50.0, 0),
        ];
        assert!(keys.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn bands_run_from_near_to_far_and_are_stable() {
        let depths = [40.0, 2.0, 9.0, 2.1, 7.0, -3.0, 1e9, 4.0];
        let mut order = vec![99];
        roughly_front_to_back(&[0b1110_1111], &depths, -3.0, &mut Vec::new(), &mut order);
        assert_eq!(order, [99, 5, 1, 3, 7, 2, 0, 6]);
    }
}
