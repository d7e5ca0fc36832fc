//! The orders in which renderers are drawn, as keys and as a coarse sort by depth.

use glam::Vec4;

use super::bounds::{Block, sphere_at};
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

/// Sorts by queue, program and material.
///
/// Programs that differ only in bits that do not fit cost some state changes.
#[inline]
pub(crate) fn by_state(queue: u16, program: (usize, usize), material: u64) -> u128 {
    let program = u64::from(program.0 as u32) << 16 | u64::from(program.1 as u16);
    u128::from(queue) << 112 | u128::from(program) << 64 | u128::from(material)
}

/// Sorts by queue, rising `depth`, and then the order in which renderers were added.
#[inline]
pub(crate) fn by_depth(queue: u16, depth: f32, serial: u64) -> u128 {
    u128::from(queue) << 96 | u128::from(ordered(depth)) << 64 | u128::from(serial)
}

const BANDS: usize = 16;
/// So few are put in order faster by comparing all pairs than by counting.
const FEW: usize = 16;

/// Sorts into bands of depth, each half again as far as the last. For the depth test that is as good
/// as a full sort, and it takes linear time.
#[derive(Debug, Default)]
pub(crate) struct Bands(Vec<(u32, i32)>);

impl Bands {
    /// Makes `order` the positions of the set bits, roughly from front to back. The plane `depth`
    /// measures how far a sphere is. Gives the band of the first, if there is one.
    #[inline]
    pub(crate) fn sort(
        &mut self,
        bits: &[u64],
        spheres: &[Block],
        depth: Vec4,
        order: &mut Vec<u32>,
    ) -> Option<i32> {
        order.clear();
        if spheres.len() <= FEW / 4 {
            return sort_few(bits[0], spheres, depth, order);
        }
        self.0.clear();
        let (mut first, mut last) = (i32::MAX, i32::MIN);
        for_each_one(bits, |index| {
            let step = band_of(depth.dot(sphere_at(spheres, index).center.extend(1.0)));
            (first, last) = (first.min(step), last.max(step));
            self.0.push((index as u32, step));
        });
        if first >= last {
            order.extend(self.0.iter().map(|entry| entry.0));
            return (first == last).then_some(first);
        }
        let band = |step: i32| ((step - first) as usize).min(BANDS - 1);
        let (mut starts, mut end) = ([0; BANDS], 0);
        self.0.iter().for_each(|&(_, step)| starts[band(step)] += 1);
        for start in &mut starts[..=band(last)] {
            end += std::mem::replace(start, end);
        }
        order.resize(end as usize, 0);
        for &(index, step) in &self.0 {
            order[starts[band(step)] as usize] = index;
            starts[band(step)] += 1;
        }
        Some(first)
    }
}

/// Each one's place is the number of those before it. That takes vector instructions and no branch.
#[inline]
fn sort_few(bits: u64, spheres: &[Block], depth: Vec4, order: &mut Vec<u32>) -> Option<i32> {
    let mut depths = [[0.0; 4]; FEW / 4];
    for (depths, &[x, y, z, _]) in depths.iter_mut().zip(spheres) {
        *depths = (x * depth.x + y * depth.y + z * depth.z + depth.w).to_array();
    }
    let depths = depths.as_flattened();
    let keys: [i16; FEW] =
        std::array::from_fn(|index| (band_of(depths[index]) << 4) as i16 | index as i16);
    let (mut places, mut count) = ([0u16; FEW], 0);
    for_each_one(&[bits], |index| {
        let own = keys[index % FEW];
        places = std::array::from_fn(|other| places[other] + u16::from(own < keys[other]));
        count += 1;
    });
    order.extend_from_slice(&[0; FEW]);
    for_each_one(&[bits], |index| order[usize::from(places[index % FEW])] = index as u32);
    order.truncate(count);
    order.first().map(|&first| i32::from(keys[first as usize] >> 4))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::bounds::Spheres;

    #[test]
    fn queue_comes_before_program_and_program_before_material() {
        let keys = [
            by_state(1000, (9, 0), 9),
            by_state(2000, (1, 0), 9),
            by_state(2000, (1, 1), 2),
            by_state(2000, (1, 1), 3),
            by_state(2000, (2, 0), 1),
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
        for unseen in [0, FEW] {
            let (mut spheres, mut order) = (Spheres::default(), vec![99]);
            let all = depths.into_iter().chain(vec![1.0; unseen]);
            all.for_each(|depth| spheres.push(crate::Bounds::sphere(glam::Vec3::Z * depth, 1.0)));
            let first = Bands::default().sort(&[0b1110_1111], &spheres.blocks, Vec4::Z, &mut order);
            assert_eq!((first, &*order), (Some(band_of(0.0)), &[5, 1, 3, 7, 2, 0, 6][..]));
            assert_eq!(Bands::default().sort(&[0], &spheres.blocks, Vec4::Z, &mut order), None);
        }
    }
}
