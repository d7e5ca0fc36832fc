//! Spheres and a frustum in, a bit for each sphere that may be seen out.

use glam::{Mat4, Vec4};

use super::bounds::{Bounds, Spheres};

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

    /// For each lane, whether it is inside, and how far it is behind the near plane.
    #[inline(always)]
    fn test(&self, &[x, y, z, radius]: &[Vec4; 4]) -> (glam::BVec4A, Vec4) {
        let distance = |plane: usize| {
            let [a, b, c, d] = &self.planes[plane];
            (x * *a + y * *b) + (z * *c + *d)
        };
        let near = distance(0);
        let least = near
            .min(distance(1))
            .min(distance(2).min(distance(3)))
            .min(distance(4).min(distance(5)));
        (least.cmpge(-self.slack - radius), near)
    }

    pub(crate) fn holds(&self, sphere: Vec4) -> bool {
        self.test(&sphere.to_array().map(Vec4::splat)).0.all()
    }

    #[inline]
    pub(crate) fn depth_of(&self, sphere: Bounds) -> f32 {
        self.depth.truncate().dot(sphere.center) + self.depth.w
    }

    /// Appends the bits for `spheres`, from a new word on. Gives how far the nearest centre among
    /// those that are inside is behind the near plane.
    #[inline]
    pub(crate) fn cull(&self, spheres: &Spheres, bits: &mut Vec<u64>) -> f32 {
        let mut nearest = Vec4::INFINITY;
        for blocks in spheres.blocks.chunks(16) {
            let mut word = 0;
            for block in blocks.iter().rev() {
                let (inside, near) = self.test(block);
                nearest = Vec4::select(inside, near, Vec4::INFINITY).min(nearest);
                word = word << 4 | u64::from(inside.bitmask());
            }
            bits.push(word);
        }
        nearest.min_element()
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

    /// Looks along -Z from the origin, 90 degrees wide, from 1 to 100.
    fn frustum() -> Frustum {
        Frustum::new(&Mat4::IDENTITY, &opengl::perspective(90f32.to_radians(), 1.0, 1.0, 100.0))
    }

    fn bounds(sphere: Vec4) -> Bounds {
        Bounds::sphere(sphere.truncate(), sphere.w)
    }

    fn inside(frustum: &Frustum, spheres: &Spheres) -> (Vec<usize>, f32) {
        let (mut bits, mut found) = (Vec::new(), Vec::new());
        let nearest = frustum.cull(spheres, &mut bits);
        for_each_one(&bits, |index| found.push(index));
        (found, (nearest * 100.0).round() / 100.0)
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
        assert_eq!(inside(&frustum(), &spheres), (vec![0, 2, 4, 6, 8, 10], -0.49));
        assert_eq!(inside(&frustum().unbounded(), &spheres).0.len(), 12);
    }

    #[test]
    fn removal_keeps_blocks_and_words_in_step() {
        let mut spheres = Spheres::default();
        (0..130).for_each(|n| {
            spheres.push(bounds(vec4(0.0, 0.0, if n == 129 { -7.0 } else { 7.0 }, 1.0)))
        });
        assert_eq!(inside(&frustum(), &spheres), (vec![129], 6.0));
        spheres.swap_remove(3);
        assert_eq!(inside(&frustum(), &spheres).0, [3]);
        spheres.swap_remove(3);
        assert_eq!(inside(&frustum(), &spheres).0, [0; 0]);
    }

    #[test]
    fn nan_is_outside_and_an_infinite_sphere_inside() {
        let mut spheres = Spheres::default();
        spheres.push(bounds(vec4(f32::NAN, 0.0, -5.0, 1.0)));
        spheres.push(bounds(vec4(0.0, 0.0, 500.0, f32::INFINITY)));
        assert_eq!(inside(&frustum(), &spheres).0, [1]);
    }
}
