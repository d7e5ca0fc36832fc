//! Spheres and a frustum in, a bit for each sphere that may be seen out.

use glam::{Mat4, Vec4};

use super::bounds::{Block, Bounds, with_block};

/// Six planes that face inwards, and one that measures depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    /// Each of a plane's four numbers fills a vector.
    planes: [[Vec4; 4]; 6],
    /// How far outside a sphere may be.
    slack: f32,
    pub(crate) depth: Vec4,
}

impl Frustum {
    pub(crate) fn new(view: &Mat4, projection: &Mat4) -> Self {
        // The far plane is the difference of two rows that are nearly equal.
        let to_clip = projection.as_dmat4() * view.as_dmat4();
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        let planes = [w + z, w - z, w + x, w - x, w + y, w - y].map(|plane| {
            // A far plane at infinity has no direction, and holds everything.
            let plane = Some((plane / plane.truncate().length()).as_vec4())
                .filter(|plane| plane.is_finite());
            plane.unwrap_or(Vec4::W).to_array().map(Vec4::splat)
        });
        Self { planes, slack: 0.0, depth: -view.row(2) }
    }

    /// The same depths, with nothing outside.
    pub(crate) fn unbounded(self) -> Self {
        Self { slack: f32::INFINITY, ..self }
    }

    /// Opened by about `angle` radians on each side.
    pub(crate) fn widened(mut self, angle: f32) -> Self {
        for plane in &mut self.planes[2..] {
            plane
                .iter_mut()
                .zip(self.depth.to_array())
                .for_each(|(lanes, depth)| *lanes += depth * angle);
        }
        self
    }

    /// Which lanes are inside.
    #[inline(always)]
    fn test(&self, &[x, y, z, radius]: &[Vec4; 4]) -> glam::BVec4A {
        let distance = |plane: usize| {
            let [a, b, c, d] = &self.planes[plane];
            (x * *a + y * *b) + (z * *c + *d)
        };
        let pair = |first: usize| distance(first).min(distance(first + 1));
        pair(0).min(pair(2)).min(pair(4)).cmpge(-self.slack - radius)
    }

    pub(crate) fn holds(&self, sphere: Vec4) -> bool {
        self.test(&sphere.to_array().map(Vec4::splat)).all()
    }

    #[inline]
    pub(crate) fn depth_of(&self, sphere: Bounds) -> f32 {
        self.depth.truncate().dot(sphere.center) + self.depth.w
    }

    /// Sets or clears a bit for each sphere. `first_bits` rise, and say where each block's go.
    #[inline]
    pub(super) fn cull(&self, spheres: &[Block], first_bits: &[u32], bits: &mut [u64]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx") {
            // SAFETY: the processor has the one feature that this needs.
            return unsafe { self.cull_with_avx(spheres, first_bits, bits) };
        }
        self.cull_blocks(spheres, first_bits, bits);
    }

    /// The same arithmetic, in a third fewer instructions.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx")]
    fn cull_with_avx(&self, spheres: &[Block], first_bits: &[u32], bits: &mut [u64]) {
        self.cull_blocks(spheres, first_bits, bits);
    }

    #[inline(always)]
    fn cull_blocks(&self, spheres: &[Block], first_bits: &[u32], bits: &mut [u64]) {
        let mut word = 0;
        for (block, &first_bit) in spheres.iter().zip(first_bits) {
            word = with_block(word, first_bit as usize, self.test(block).bitmask());
            bits[first_bit as usize / 64] = word;
        }
    }
}

/// Calls `visit` with the position of each set bit, in order.
#[inline]
pub(crate) fn for_each_one(bits: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in bits.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(index * 64 + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}

#[inline]
pub(crate) fn is_one(bits: &[u64], index: usize) -> bool {
    bits[index / 64] >> (index % 64) & 1 == 1
}

#[inline]
pub(crate) fn count_ones(bits: &[u64]) -> usize {
    bits.iter().map(|word| word.count_ones() as usize).sum()
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::proj::opengl;
    use glam::vec4;

    use super::*;
    use crate::scene::bounds::Spheres;

    /// Looks along -Z from the origin, 90 degrees wide, from 1 to 100.
    fn frustum() -> Frustum {
        Frustum::new(&Mat4::IDENTITY, &opengl::perspective(90f32.to_radians(), 1.0, 1.0, 100.0))
    }

    fn bounds(sphere: Vec4) -> Bounds {
        Bounds::sphere(sphere.truncate(), sphere.w)
    }

    fn inside(frustum: &Frustum, spheres: &Spheres) -> Vec<usize> {
        let (mut bits, mut found) = (vec![!0; spheres.blocks.len().div_ceil(16)], Vec::new());
        frustum.cull(&spheres.blocks, &Vec::from_iter((0..200).step_by(4)), &mut bits);
        for_each_one(&bits, |index| found.push(index));
        found
    }

    #[test]
    fn a_sphere_is_kept_until_it_has_wholly_left_by_any_side() {
        let reach = 2f32.sqrt();
        let edges = [
            (vec4(10.0 + reach, 0.0, -10.0, 1.0), Vec4::X),
            (vec4(-10.0 - reach, 0.0, -10.0, 1.0), -Vec4::X),
            (vec4(0.0, 10.0 + reach, -10.0, 1.0), Vec4::Y),
            (vec4(0.0, -10.0 - reach, -10.0, 1.0), -Vec4::Y),
            (vec4(0.0, 0.0, -0.5, 0.5), Vec4::Z),
            (vec4(0.0, 0.0, -101.0, 1.0), -Vec4::Z),
        ];
        let mut spheres = Spheres::default();
        for (touching, outwards) in edges {
            let (kept, culled) = (touching - outwards * 0.01, touching + outwards * 0.01);
            assert!(frustum().holds(kept) && !frustum().holds(culled), "{touching}");
            spheres.push(bounds(kept));
            spheres.push(bounds(culled));
        }
        assert_eq!(inside(&frustum(), &spheres), [0, 2, 4, 6, 8, 10]);
        assert_eq!(inside(&frustum().unbounded(), &spheres).len(), 12);
    }

    #[test]
    fn removal_keeps_blocks_and_words_in_step() {
        let mut spheres = Spheres::default();
        (0..130).for_each(|n| {
            spheres.push(bounds(vec4(0.0, 0.0, if n == 129 { -7.0 } else { 7.0 }, 1.0)))
        });
        assert_eq!(inside(&frustum(), &spheres), [129]);
        spheres.swap_remove(3);
        assert_eq!(inside(&frustum(), &spheres), [3]);
        spheres.swap_remove(3);
        assert_eq!(inside(&frustum(), &spheres), [0; 0]);
    }

    #[test]
    fn nan_is_outside_and_an_infinite_sphere_inside() {
        let mut spheres = Spheres::default();
        spheres.push(bounds(vec4(f32::NAN, 0.0, -5.0, 1.0)));
        spheres.push(bounds(vec4(0.0, 0.0, 500.0, f32::INFINITY)));
        assert_eq!(inside(&frustum(), &spheres), [1]);
    }
}
