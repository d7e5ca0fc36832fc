//! Spheres and a frustum in; a bit for each sphere that may be seen, and its depth, out.

use glam::{Mat4, Vec4};

/// Spheres in world space, four to a block, so that a frustum tests four at once.
#[derive(Debug, Default)]
pub(crate) struct Spheres {
    /// The x, y, z and radius of each lane. Unused lanes are NaN, which no frustum holds.
    blocks: Vec<Block>,
    len: usize,
}

/// One cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block([[f32; 4]; 4]);

impl Spheres {
    #[inline]
    pub(crate) fn set(&mut self, index: usize, sphere: Vec4) {
        let block = &mut self.blocks[index / 4].0;
        for (lanes, value) in block.iter_mut().zip(sphere.to_array()) {
            lanes[index % 4] = value;
        }
    }

    pub(crate) fn get(&self, index: usize) -> Vec4 {
        Vec4::from_array(self.blocks[index / 4].0.map(|lanes| lanes[index % 4]))
    }

    pub(crate) fn push(&mut self, sphere: Vec4) {
        if self.len.is_multiple_of(4) {
            self.blocks.push(Block([[f32::NAN; 4]; 4]));
        }
        self.set(self.len, sphere);
        self.len += 1;
    }

    pub(crate) fn swap_remove(&mut self, index: usize) {
        self.len -= 1;
        self.set(index, self.get(self.len));
        self.set(self.len, Vec4::NAN);
        self.blocks.truncate(self.len.div_ceil(4));
    }
}

/// Six planes that face inwards, and one that measures depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    planes: [Vec4; 6],
    pub(crate) depth: Vec4,
}

/// What culling found for some runs of spheres. Each run starts a new word and a new block.
#[derive(Debug, Default)]
pub(crate) struct Marks {
    pub(crate) bits: Vec<u64>,
    pub(crate) depths: Vec<[f32; 4]>,
}

impl Marks {
    pub(crate) fn clear(&mut self) {
        self.bits.clear();
        self.depths.clear();
    }
}

impl Frustum {
    pub(crate) fn new(view: &Mat4, view_projection: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        let planes = [w + x, w - x, w + y, w - y, w + z, w - z].map(|plane| {
            // A far plane at infinity has no direction, and holds everything.
            Some(plane / plane.truncate().length())
                .filter(|plane| plane.is_finite())
                .unwrap_or(Vec4::W)
        });
        Self { planes, depth: -view.row(2) }
    }

    /// The same depths, with nothing outside.
    pub(crate) fn unbounded(self) -> Self {
        Self { planes: [Vec4::W; 6], ..self }
    }

    /// Opened by about `angle` radians on each side.
    pub(crate) fn widened(self, angle: f32) -> Self {
        Self { planes: self.planes.map(|plane| plane + self.depth * angle), ..self }
    }

    pub(crate) fn holds(&self, sphere: Vec4) -> bool {
        self.planes.iter().all(|plane| plane.dot(sphere.with_w(1.0)) >= -sphere.w)
    }

    /// Appends the marks for `spheres`, and gives the least depth among those that are inside.
    #[inline]
    pub(crate) fn cull(&self, spheres: &Spheres, marks: &mut Marks) -> f32 {
        let start = marks.depths.len();
        marks.depths.resize(start + spheres.blocks.len(), [0.0; 4]);
        let mut nearest = Vec4::INFINITY;
        for (blocks, depths) in spheres.blocks.chunks(16).zip(marks.depths[start..].chunks_mut(16))
        {
            let mut word = 0;
            for (index, (block, depths)) in blocks.iter().zip(depths).enumerate() {
                let [x, y, z, radius] = block.0.map(Vec4::from_array);
                let distance = |plane: Vec4| x * plane.x + y * plane.y + (z * plane.z + plane.w);
                let [a, b, c, d, e, f] = self.planes.map(distance);
                let inside = a.min(b).min(c.min(d)).min(e.min(f)).cmpge(-radius);
                let depth = distance(self.depth);
                nearest = Vec4::select(inside, depth.min(nearest), nearest);
                *depths = depth.to_array();
                word |= u64::from(inside.bitmask()) << (4 * index);
            }
            marks.bits.push(word);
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

    fn inside(frustum: &Frustum, spheres: &Spheres) -> (Vec<usize>, f32) {
        let (mut marks, mut found) = (Marks::default(), Vec::new());
        let nearest = frustum.cull(spheres, &mut marks);
        for_each_one(&marks.bits, |index| found.push(index));
        (found, nearest)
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
            spheres.push(kept);
            spheres.push(culled);
        }
        assert_eq!(inside(&frustum(), &spheres), (vec![0, 2, 4, 6, 8, 10], 0.51));
        assert_eq!(inside(&frustum().unbounded(), &spheres).0.len(), 12);
    }

    #[test]
    fn removal_keeps_blocks_and_words_in_step() {
        let mut spheres = Spheres::default();
        (0..130).for_each(|n| spheres.push(vec4(0.0, 0.0, if n == 129 { -7.0 } else { 7.0 }, 1.0)));
        assert_eq!(inside(&frustum(), &spheres), (vec![129], 7.0));
        spheres.swap_remove(3);
        assert_eq!(inside(&frustum(), &spheres).0, [3]);
        spheres.swap_remove(3);
        assert_eq!(inside(&frustum(), &spheres).0, [0; 0]);
    }

    #[test]
    fn nan_is_outside_and_an_infinite_sphere_inside() {
        let mut spheres = Spheres::default();
        spheres.push(vec4(f32::NAN, 0.0, -5.0, 1.0));
        spheres.push(vec4(0.0, 0.0, 500.0, f32::INFINITY));
        assert_eq!(inside(&frustum(), &spheres).0, [1]);
    }
}
