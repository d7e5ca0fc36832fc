//! The types of the standard definitions, `import = ["standard"]`, which the render loop fills.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::{Attribute, Block, Has, Layout, Vertex, VertexFormat};

/// The standard uniform block `camera`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraBlock {
    /// From world space to the camera's, where it looks along -Z.
    pub view: Mat4,
    /// From the camera's space to clip space.
    pub projection: Mat4,
    /// From world space to clip space.
    pub view_projection: Mat4,
    /// From clip space to world space.
    pub inverse_view_projection: Mat4,
    /// Where the camera is, in world space.
    pub camera_position: Vec3,
    /// Left, bottom, width and height, in pixels.
    pub viewport: Vec4,
}
crate::impl_data!(CameraBlock {
    view,
    projection,
    view_projection,
    inverse_view_projection,
    camera_position,
    viewport
});

const MATRIX: Layout = Layout::Matrix { column_stride: 16, row_stride: 4 };

impl Block for CameraBlock {
    const NAME: &'static str = "camera";
    const SIZE: usize = 288;
    const LAYOUT: Layout = Layout::Struct(&[
        (0, MATRIX),
        (64, MATRIX),
        (128, MATRIX),
        (192, MATRIX),
        (256, Layout::Plain),
        (272, Layout::Plain),
    ]);
}

/// The standard instance class `transform`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Transform {
    /// From the mesh's space to world space.
    pub model: [[f32; 4]; 4],
}

impl Default for Transform {
    fn default() -> Self {
        Self { model: Mat4::IDENTITY.to_cols_array_2d() }
    }
}

impl Vertex for Transform {
    const ATTRIBUTES: &'static [Attribute] =
        &[Attribute::new("model", VertexFormat::Float32x4, 0).columns(4)];
}

impl Has<Transform> for Transform {}
