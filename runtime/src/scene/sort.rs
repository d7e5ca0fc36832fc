//! The orders in which renderers are drawn, as keys and as a coarse sort by depth.

use super::cull::for_each_one;

/// A number that sorts as the float does. NaN goes to one of the ends.
#[inline]
fn ordered(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}

/// The band that a depth lies in: its exponent, and the first bit after that.
#[inline]
fn band_of(depth: f32) -> i32 {
    (depth.to_bits() as i32).max(0.0625f32.to_bits() as i32) >> 22
}

/// Sorts by queue, program, material, and then band of depth. The lowest 32 bits are free.
///
/// Programs and materials that differ only in bits that do not fit cost some state changes.
#[inline]
pub(crate) fn by_state(queue: u16, program: (usize, usize), material: u64, depth: f32) -> u128 {
    let program = (program.0 as u32) << 12 | program.1 as u32 & 0xfff;
    let state = u64::from(program) << 32 | material & 0xffff_ffff;
    u128::from(queue) << 112 | u128::from(state) << 48 | (band_of(depth) as u128) << 32
}

/// Sorts by queue, rising `depth`, and then the order in which renderers were added.
#[inline]
pub(crate) fn by_depth(queue: u16, depth: f32, serial: u64) -> u128 {
    u128::from(queue) << 96 | u128::from(ordered(depth)) << 64 | u128::from(serial)
}

const BANDS: usize = 16;

/// Sorts into bands of depth, each half again as far as the last. For the depth test that is as good
/// as a full sort, and it takes linear time.
#[derive(Debug, Default)]
pub(crate) struct Bands(Vec<(u32, i32)>);

impl Bands {
    /// Appends the positions of the set bits to `order`, roughly from front to back.
    #[inline]
    pub(crate) fn sort(
        &mut self,
        bits: &[u64],
        depth: impl Fn(usize) -> f32,
        order: &mut Vec<u32>,
    ) {
        self.0.clear();
        let (mut first, mut last) = (i32::MAX, i32::MIN);
        for_each_one(bits, |index| {
            let step = band_of(depth(index));
            (first, last) = (first.min(step), last.max(step));
            self.0.push((index as u32, step));
        });
        if first >= last {
            return order.extend(self.0.iter().map(|entry| entry.0));
        }
        let band = |step: i32| ((step - first) as usize).min(BANDS - 1);
        let (mut starts, mut end) = ([0; BANDS], order.len() as u32);
        self.0.iter().for_each(|&(_, step)| starts[band(step)] += 1);
        for start in &mut starts[..=band(last)] {
            end += std::mem::replace(start, end);
        }
        order.resize(end as usize, 0);
        for &(index, step) in &self.0 {
            order[starts[band(step)] as usize] = index;
            starts[band(step)] += 1;
        }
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
        Bands::default().sort(&[0b1110_1111], |index| depths[index], &mut order);
        assert_eq!(order, [99, 5, 1, 3, 7, 2, 0, 6]);
    }
}
