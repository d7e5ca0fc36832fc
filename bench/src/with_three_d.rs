//! three-d, with an instanced mesh for each pair of mesh and material.

use std::rc::Rc;
use std::sync::Arc;

use three_d::*;

use crate::Side;
use crate::world::{self, World};

/// The same shading as the other sides have.
struct Shading {
    index: usize,
    picture: Rc<Texture2D>,
}

impl Material for Shading {
    fn fragment_shader_source(&self, _: &[&dyn Light]) -> String {
        let style = world::program(self.index);
        format!(
            "uniform sampler2D picture; uniform vec3 tint; in vec2 uvs; in vec4 col; out vec4 color;
            void main() {{ color = texture(picture, uvs) * col * vec4(tint * (1.0 - 0.125 * {style}.0), 1.0); }}"
        )
    }

    fn id(&self) -> EffectMaterialId {
        EffectMaterialId(world::program(self.index) as u16)
    }

    fn use_uniforms(&self, program: &Program, _: &dyn Viewer, _: &[&dyn Light]) {
        program.use_uniform("tint", Vec3::from(world::tint(self.index).to_array()));
        program.use_texture("picture", &self.picture);
    }

    fn render_states(&self) -> RenderStates {
        RenderStates { cull: Cull::Back, ..RenderStates::default() }
    }

    fn material_type(&self) -> MaterialType {
        MaterialType::Opaque
    }
}

pub fn instanced(context: &crate::context::Context, world: Rc<World>) -> Side {
    // SAFETY: the benchmark makes a side's context current before it uses or drops the side.
    let gl = unsafe { context::Context::from_loader_function_cstr(|name| context.function(name)) };
    let gl = Context::from_gl_context(Arc::new(gl)).unwrap();
    let ([width, height], linear, clamp) =
        (world::SIZE, Interpolation::Linear, Wrapping::ClampToEdge);
    let color =
        Texture2D::new_empty::<[u8; 4]>(&gl, width, height, linear, linear, None, clamp, clamp);
    let depth = DepthTexture2D::new::<f32>(&gl, width, height, clamp, clamp);
    let textures = Vec::from_iter((0..world::MATERIALS).map(|index| {
        let picture =
            Texture2D::new_empty::<[u8; 4]>(&gl, 2, 2, linear, linear, None, clamp, clamp);
        picture.fill(&world::texels(index));
        Rc::new(picture)
    }));
    let mut instances =
        vec![Instances { colors: Some(Vec::new()), ..Instances::default() }; world::MATERIALS * 8];
    for object in &world.objects {
        instances[object.material * 8 + object.mesh]
            .colors
            .as_mut()
            .unwrap()
            .push(object.srgb.into());
    }
    let mut models = Vec::from_iter((0..instances.len()).map(|index| {
        let (vertices, indices) = world::mesh(index % 8);
        let mesh = CpuMesh {
            positions: Positions::F32(
                vertices.iter().map(|corner| corner.position.into()).collect(),
            ),
            uvs: Some(vertices.iter().map(|corner| corner.uv.into()).collect()),
            indices: Indices::U16(indices),
            ..CpuMesh::default()
        };
        let shading = Shading { index: index / 8, picture: textures[index / 8].clone() };
        Gm::new(InstancedMesh::new(&gl, &Instances::default(), &mesh), shading)
    }));

    Box::new(move |frame, read| {
        let motion = world.motion(frame);
        instances.iter_mut().for_each(|instances| instances.transformations.clear());
        for object in &world.objects {
            let transform = object.transform(motion).to_cols_array_2d();
            instances[object.material * 8 + object.mesh].transformations.push(transform.into());
        }
        models
            .iter_mut()
            .zip(&instances)
            .for_each(|(model, instances)| model.set_instances(instances));
        let [eye, center] =
            <[_; 2]>::from(world.viewpoint(frame)).map(|point| point.to_array().into());
        let (viewport, fov) = (Viewport::new_at_origo(width, height), radians(world::FOV));
        let camera = Camera::new_perspective(
            viewport,
            eye,
            center,
            Vec3::unit_y(),
            fov,
            world::NEAR,
            world::FAR,
        );
        let target = RenderTarget::new(color.as_color_target(None), depth.as_depth_target());
        target.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0)).render(
            &camera,
            &models,
            &[],
        );
        // Its first row is the top one.
        let pixels: Vec<[u8; 4]> = if read { target.read_color() } else { Vec::new() };
        pixels.chunks(width as usize).rev().flatten().copied().collect()
    })
}
