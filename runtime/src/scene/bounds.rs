//! Bounding spheres, and how transforms move them.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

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

    /// A sphere around this one after an affine transform, and whether that turns it inside out.
    #[inline]
    pub(crate) fn transformed(self, by: &Mat4) -> (Vec4, bool) {
        let Self { center, radius } = self;
        let center = by.x_axis * center.x + by.y_axis * center.y + by.z_axis * center.z + by.w_axis;
        // Each row holds one coordinate of the three axes, so the lanes work on an axis each.
        let rows = by.transpose();
        let (x, y, z) = (rows.x_axis, rows.y_axis, rows.z_axis);
        let (next_x, next_y, next_z) = (x.yzxw(), y.yzxw(), z.yzxw());
        // Gershgorin's bound on the largest stretch. It is exact without shear, and safe with it.
        let shear = (x * next_x + y * next_y + z * next_z).abs();
        let stretch = x * x + y * y + z * z + shear + shear.zxyw();
        let stretch = stretch.max(stretch.yzxw()).max(stretch.zxyw()).x.sqrt();
        let radius = if radius == f32::INFINITY { radius } else { radius * stretch };
        let volume = z.zxyw() * (x * next_y - y * next_x);
        (center.with_w(radius), volume.x + volume.y + volume.z < 0.0)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, vec3};

    use super::*;

    #[test]
    fn rotation_and_scale_give_the_tightest_sphere() {
        let turn = Quat::from_axis_angle(vec3(1.0, 2.0, 3.0).normalize(), 1.0);
        let by =
            Mat4::from_scale_rotation_translation(vec3(1.0, 3.0, 2.0), turn, Vec3::splat(50.0));
        let (sphere, mirrored) = Bounds::sphere(Vec3::X, 2.0).transformed(&by);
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
            let (sphere, mirrored) = Bounds::sphere(Vec3::Y, 1.0).transformed(&by);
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
