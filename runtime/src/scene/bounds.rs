//! Bounding spheres, alone and in blocks of four, and how transforms move them.

use glam::{Mat4, Vec3, Vec4};

/// A sphere that holds all that a renderer draws, in its mesh's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Bounds {
    pub center: Vec3,
    pub radius: f32,
}

impl Bounds {
    /// Never culled. It is sorted by the mesh's origin.
    pub const EVERYWHERE: Self = Self::sphere(Vec3::ZERO, f32::INFINITY);

    /// This sphere.
    pub const fn sphere(center: Vec3, radius: f32) -> Self {
        Self { center, radius }
    }

    /// A sphere around some points, such as a mesh's positions or two corners of a box.
    pub fn of_points<P: Into<Vec3>>(points: impl IntoIterator<Item = P, IntoIter: Clone>) -> Self {
        let points = points.into_iter().map(Into::into);
        let ends = points.clone().map(|point| (point, point));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let center = low.midpoint(high);
        Self { center, radius: points.map(|point| point.distance(center)).fold(0.0, f32::max) }
    }
}

/// Spheres, four to a block, so that each vector instruction works on four at once.
#[derive(Debug, Default)]
pub(crate) struct Spheres {
    pub(super) blocks: Vec<Block>,
    len: usize,
}

/// The x, y, z and radius of four spheres. Unused lanes are NaN, which no frustum holds.
pub(crate) type Block = [Vec4; 4];

pub(super) const NOWHERE: Block = [Vec4::NAN; 4];

#[inline]
pub(crate) fn sphere_at(blocks: &[Block], index: usize) -> Bounds {
    let [x, y, z, radius] = &blocks[index / 4];
    let lane = |lanes: &Vec4| lanes.as_ref()[index % 4];
    Bounds::sphere(Vec3::new(lane(x), lane(y), lane(z)), lane(radius))
}

impl Spheres {
    pub(crate) fn set(&mut self, index: usize, Bounds { center, radius }: Bounds) {
        for (lanes, value) in
            self.blocks[index / 4].iter_mut().zip(center.extend(radius).to_array())
        {
            lanes.as_mut()[index % 4] = value;
        }
    }

    pub(crate) fn get(&self, index: usize) -> Bounds {
        sphere_at(&self.blocks, index)
    }

    pub(crate) fn push(&mut self, sphere: Bounds) {
        if self.len.is_multiple_of(4) {
            self.blocks.push(NOWHERE);
        }
        self.set(self.len, sphere);
        self.len += 1;
    }

    pub(crate) fn swap_remove(&mut self, index: usize) {
        self.len -= 1;
        self.set(index, self.get(self.len));
        self.set(self.len, Bounds::sphere(Vec3::NAN, f32::NAN));
        self.blocks.truncate(self.len.div_ceil(4));
    }

    /// Fills `world` with spheres around these, each after its affine `transform`. `mirrored` gets
    /// a bit for each that its transform turns inside out. Says whether there is any such.
    #[inline]
    pub(super) fn place(
        &self,
        transform: impl Fn(usize) -> Mat4,
        world: &mut [Block],
        mirrored: &mut [u64],
    ) -> bool {
        let (mut word, mut any) = (0, 0);
        for (index, (world, local)) in world.iter_mut().zip(&self.blocks).enumerate() {
            let lane = |lane: usize| transform((4 * index + lane).min(self.len - 1));
            let bits;
            (*world, bits) = transformed(local, [lane(0), lane(1), lane(2), lane(3)]);
            word = with_block(word, 4 * index, bits);
            (mirrored[index / 16], any) = (word, any | bits);
        }
        any != 0
    }
}

/// Adds a block's four bits to the word that has those before it, unless they start a new word.
#[inline(always)]
pub(super) fn with_block(word: u64, first_bit: usize, bits: u32) -> u64 {
    let shift = first_bit % 64;
    u64::from(bits) << shift | if shift == 0 { 0 } else { word }
}

#[inline(always)]
fn transformed(&[x, y, z, radius]: &Block, [p, q, r, s]: [Mat4; 4]) -> (Block, u32) {
    // One axis of all four transforms: its x, y and z, with a lane for each.
    let axis = |axis| {
        let rows = Mat4::from_cols(p.col(axis), q.col(axis), r.col(axis), s.col(axis)).transpose();
        [rows.x_axis, rows.y_axis, rows.z_axis]
    };
    let (a, b, c, shift) = (axis(0), axis(1), axis(2), axis(3));
    let dot = |u: [Vec4; 3], v: [Vec4; 3]| u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
    let center = |row: usize| a[row] * x + b[row] * y + c[row] * z + shift[row];
    // Gershgorin's bound on the largest stretch. It is exact without shear, and safe with it.
    let (ab, bc, ca) = (dot(a, b).abs(), dot(b, c).abs(), dot(c, a).abs());
    let stretch = (dot(a, a) + ab + ca).max(dot(b, b) + ab + bc).max(dot(c, c) + bc + ca).sqrt();
    let radius = Vec4::select(radius.cmpeq(Vec4::INFINITY), radius, radius * stretch);
    let across = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
    ([center(0), center(1), center(2), radius], dot(across, c).cmplt(Vec4::ZERO).bitmask())
}

#[cfg(test)]
mod tests {
    use glam::{Quat, vec3};

    use super::*;

    /// Places `local` as the last of 70 spheres.
    fn place(local: Bounds, by: Mat4) -> (Vec4, bool) {
        let (mut spheres, mut world, mut mirrored) = (Spheres::default(), [NOWHERE; 18], [!0; 2]);
        (0..70).for_each(|_| spheres.push(local));
        let transform = |index| if index == 69 { by } else { Mat4::IDENTITY };
        let any = spheres.place(transform, &mut world, &mut mirrored);
        assert_eq!(
            (sphere_at(&world, 68), mirrored[0], mirrored[1] >> 4 & 3),
            (local, 0, 2 * u64::from(any))
        );
        let last = sphere_at(&world, 69);
        (last.center.extend(last.radius), any)
    }

    #[test]
    fn rotation_and_scale_give_the_tightest_sphere() {
        let turn = Quat::from_axis_angle(vec3(1.0, 2.0, 3.0).normalize(), 1.0);
        let by =
            Mat4::from_scale_rotation_translation(vec3(1.0, 3.0, 2.0), turn, Vec3::splat(50.0));
        let (sphere, mirrored) = place(Bounds::sphere(Vec3::X, 2.0), by);
        assert!(sphere.abs_diff_eq(by.transform_point3(Vec3::X).extend(6.0), 1e-4), "{sphere}");
        assert!(!mirrored);
    }

    #[test]
    fn any_transform_keeps_the_surface_inside_and_tells_its_handedness() {
        let wave = |n: u32| (n as f32 * 12.9898).sin() * 3.0;
        let vector = |n: u32| vec3(wave(n), wave(n * 3 + 1), wave(n * 7 + 2));
        for seed in (0..4000).step_by(20) {
            let [x, y, z, w] = [0, 1, 2, 3].map(|axis| vector(seed + axis));
            let by = Mat4::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.0), w.extend(1.0));
            let (sphere, mirrored) = place(Bounds::sphere(Vec3::Y, 1.0), by);
            assert_eq!(mirrored, by.determinant() < 0.0);
            for point in (4..20).map(|n| Vec3::Y + vector(seed + n).normalize()) {
                assert!(
                    by.transform_point3(point).distance(sphere.truncate()) <= sphere.w * 1.0001
                );
            }
        }
    }

    #[test]
    fn points_get_the_sphere_around_their_box() {
        let bounds = Bounds::of_points([[1.0, 0.0, 0.0], [7.0, 8.0, 0.0], [4.0, 4.0, 0.0]]);
        assert_eq!(bounds, Bounds::sphere(vec3(4.0, 4.0, 0.0), 5.0));
        assert_eq!(Bounds::of_points([Vec3::ONE; 0]), Bounds::sphere(Vec3::ZERO, 0.0));
    }
}
