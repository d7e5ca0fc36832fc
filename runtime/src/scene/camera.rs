//! Cameras: a view and a projection in, a viewport in pixels and the camera block out.

use std::f32::consts::PI;

use glam::camera::rh::{proj::opengl, view};
use glam::{Mat4, Vec3, vec4};

use crate::{CameraBlock, Color, Rect, Target};

/// A view of the scene, and where it is drawn.
#[derive(Clone, Debug)]
pub struct Camera {
    /// From world space to the camera's, where it looks along -Z with +Y up.
    pub view: Mat4,
    /// From there to clip space. The aspect comes from the viewport.
    pub projection: Projection,
    /// Left, bottom, width and height, as fractions of the target's viewport.
    pub viewport: [f32; 4],
    /// Where it draws, if not to the frame.
    pub target: Option<Target>,
    /// A bit for each layer that it sees.
    pub layers: u32,
    /// Cameras are given to the pipeline from the lowest to the highest.
    pub order: i32,
    /// What shows where the scene has no skybox. With `None`, that is whatever was drawn before.
    pub background: Option<Color>,
}

/// How a [`Camera`] flattens what it sees. Distances are along its direction of view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Projection {
    /// `fov_y` is the whole vertical angle, in radians. `far` may be infinite.
    Perspective { fov_y: f32, near: f32, far: f32 },
    /// `height` is how much of the world is seen from bottom to top.
    Orthographic { height: f32, near: f32, far: f32 },
    /// Any matrix to OpenGL's clip space.
    Custom(Mat4),
}

impl Camera {
    /// A camera at the origin that fills the frame, sees all layers, and has a black background.
    pub fn new(projection: Projection) -> Self {
        Self {
            view: Mat4::IDENTITY,
            projection,
            viewport: [0.0, 0.0, 1.0, 1.0],
            target: None,
            layers: u32::MAX,
            order: 0,
            background: Some(Color::BLACK),
        }
    }

    /// See [`Projection::Perspective`].
    pub fn perspective(fov_y: f32, near: f32, far: f32) -> Self {
        Self::new(Projection::Perspective { fov_y, near, far })
    }

    /// See [`Projection::Orthographic`].
    pub fn orthographic(height: f32, near: f32, far: f32) -> Self {
        Self::new(Projection::Orthographic { height, near, far })
    }

    /// The same camera at `eye`, looking at `center`. Up is +Y or, when it looks along that, -Z.
    #[must_use]
    pub fn looking_at(self, eye: Vec3, center: Vec3) -> Self {
        let level = (center - eye).normalize_or_zero().cross(Vec3::Y).length() > 1e-4;
        let up = if level { Vec3::Y } else { Vec3::NEG_Z };
        Self { view: view::look_at_mat4(eye, center, up), ..self }
    }

    /// The pixels that it covers within `outer`. Cameras that share an edge share it exactly.
    pub(crate) fn pixels(&self, outer: Rect) -> Rect {
        let [x, y, width, height] = self.viewport;
        let span = |start: i32, len: u32, from: f32, size: f32| {
            let [low, high] = [from, from + size].map(|edge| (edge * len as f32).round());
            (start.saturating_add(low as i32), (high - low) as u32)
        };
        let (x, width) = span(outer.x, outer.width, x, width);
        let (y, height) = span(outer.y, outer.height, y, height);
        Rect { x, y, width, height }
    }

    /// Its matrices for a viewport, unless that is empty or they are degenerate.
    pub fn block(&self, viewport: Rect) -> Option<CameraBlock> {
        let Rect { x, y, width, height } = viewport;
        let aspect = (!viewport.is_empty()).then(|| width as f32 / height as f32)?;
        let projection = match self.projection {
            Projection::Perspective { fov_y, near, far } => {
                let sound = fov_y > 0.0 && fov_y < PI && near > 0.0 && far > near;
                let mut matrix =
                    sound.then(|| opengl::perspective(fov_y, aspect, near, far.min(f32::MAX)))?;
                // Written so that `far` may be infinite.
                let stretch = 1.0 / (1.0 - near / far);
                (matrix.z_axis.z, matrix.w_axis.z) = (1.0 - 2.0 * stretch, -2.0 * near * stretch);
                matrix
            }
            Projection::Orthographic { height, near, far } => {
                let (x, y) = (height * aspect / 2.0, height / 2.0);
                (height > 0.0 && far > near)
                    .then(|| opengl::orthographic(-x, x, -y, y, near, far))?
            }
            Projection::Custom(matrix) => matrix,
        };
        // Inverting apart and in doubles stays exact far from the origin, and at any scale.
        let inverse = |matrix: Mat4| {
            let matrix = matrix.as_dmat4();
            matrix.determinant().is_normal().then(|| matrix.inverse())
        };
        let (from_view, from_clip) = (inverse(self.view)?, inverse(projection)?);
        Some(CameraBlock {
            view: self.view,
            projection,
            view_projection: projection * self.view,
            inverse_view_projection: (from_view * from_clip).as_mat4(),
            camera_position: from_view.w_axis.truncate().as_vec3(),
            viewport: vec4(x as f32, y as f32, width as f32, height as f32),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SQUARE: Rect = Rect::new(0, 0, 10, 10);

    #[test]
    fn degenerate_cameras_have_no_block() {
        let sound = Camera::perspective(1.0, 0.1, 100.0);
        assert!(sound.block(SQUARE).is_some() && sound.block(Rect::new(0, 0, 10, 0)).is_none());
        for camera in [
            Camera::perspective(0.0, 0.1, 100.0),
            Camera::perspective(1.0, 0.0, 100.0),
            Camera::perspective(1.0, 5.0, 5.0),
            Camera::perspective(f32::NAN, 0.1, 100.0),
            Camera::orthographic(0.0, 0.0, 1.0),
            Camera::new(Projection::Custom(Mat4::ZERO)),
            Camera { view: Mat4::NAN, ..sound },
        ] {
            assert_eq!(camera.block(SQUARE), None, "{camera:?}");
        }
    }

    #[test]
    fn the_far_plane_may_be_at_infinity() {
        let projection = |far| Camera::perspective(1.0, 0.5, far).block(SQUARE).unwrap().projection;
        assert!(projection(9.0).abs_diff_eq(opengl::perspective(1.0, 1.0, 0.5, 9.0), 1e-6));
        assert_eq!(projection(f32::INFINITY).row(2), vec4(0.0, 0.0, -1.0, -1.0));
    }

    #[test]
    fn looking_straight_down_works() {
        let camera = Camera::orthographic(2.0, 0.0, 9.0).looking_at(Vec3::Y * 5.0, Vec3::ZERO);
        assert!(camera.block(SQUARE).unwrap().camera_position.abs_diff_eq(Vec3::Y * 5.0, 1e-5));
    }

    #[test]
    fn halves_of_an_odd_width_meet_without_a_gap() {
        let half =
            |x| Camera { viewport: [x, 0.0, 0.5, 1.0], ..Camera::perspective(1.0, 1.0, 2.0) };
        let [left, right] = [0.0, 0.5].map(|x| half(x).pixels(Rect::new(2, 0, 7, 3)));
        assert_eq!((left, right), (Rect::new(2, 0, 4, 3), Rect::new(6, 0, 3, 3)));
        assert!(half(f32::NAN).pixels(SQUARE).is_empty());
    }
}
