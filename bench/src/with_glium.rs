//! glium, with a draw for each object, and its checks of the context and of errors turned off.

use std::ffi::{CString, c_void};
use std::rc::Rc;

use defshader::bindings::Shader;
use glium::backend::Backend;
use glium::debug::DebugCallbackBehavior;
use glium::framebuffer::{DepthRenderBuffer, SimpleFrameBuffer};
use glium::texture::{DepthFormat, MipmapsOption, RawImage2d, UncompressedFloatFormat};
use glium::uniforms::{MinifySamplerFilter, SamplerWrapFunction};
use glium::{IndexBuffer, Program, Surface, Texture2d, VertexBuffer, uniform};

use crate::Side;
use crate::context::Context;
use crate::shaders::{Corner, Single};
use crate::world::{self, World};

glium::implement_vertex!(Corner, position, uv);

// SAFETY: the benchmark makes a side's context current before it uses or drops the side.
unsafe impl Backend for Context {
    fn swap_buffers(&self) -> Result<(), glium::SwapBuffersError> {
        Ok(())
    }

    unsafe fn get_proc_address(&self, name: &str) -> *const c_void {
        self.function(&CString::new(name).unwrap())
    }

    fn get_framebuffer_dimensions(&self) -> (u32, u32) {
        world::SIZE.into()
    }

    fn resize(&self, _: (u32, u32)) {}

    fn is_current(&self) -> bool {
        true
    }

    unsafe fn make_current(&self) {
        Context::make_current(self);
    }
}

pub fn draws(context: &Context, world: Rc<World>) -> Side {
    // SAFETY: as above.
    let gl = unsafe {
        glium::backend::Context::new(context.clone(), false, DebugCallbackBehavior::Ignore)
    }
    .unwrap();
    let ([width, height], format, flat) =
        (world::SIZE, UncompressedFloatFormat::U8U8U8U8, MipmapsOption::NoMipmap);
    let color = Texture2d::empty_with_format(&gl, format, flat, width, height).unwrap();
    let depth = DepthRenderBuffer::new(&gl, DepthFormat::I24, width, height).unwrap();
    let textures = Vec::from_iter((0..world::MATERIALS).map(|index| {
        let texels = RawImage2d::from_raw_rgba(world::texels(index).concat(), (2, 2));
        Texture2d::with_format(&gl, texels, format, flat).unwrap()
    }));
    let meshes = Vec::from_iter((0..world.meshes).map(world::mesh).map(|(vertices, indices)| {
        let indices =
            IndexBuffer::immutable(&gl, glium::index::PrimitiveType::TrianglesList, &indices);
        (VertexBuffer::immutable(&gl, &vertices).unwrap(), indices.unwrap())
    }));
    let link =
        |stages: &[(_, &str)]| Program::from_source(&gl, stages[0].1, stages[1].1, None).unwrap();
    let programs: Vec<_> = Single::INFO.sources.iter().map(|source| link(source.stages)).collect();

    Box::new(move |frame, read| {
        let parameters = glium::DrawParameters {
            depth: glium::Depth {
                test: glium::DepthTest::IfLess,
                write: true,
                ..Default::default()
            },
            backface_culling: glium::BackfaceCullingMode::CullClockwise,
            ..Default::default()
        };
        let (motion, camera) = (world.motion(frame), world.camera_block(frame).view_projection);
        let mut target = SimpleFrameBuffer::with_depth_buffer(&gl, &color, &depth).unwrap();
        target.clear_color_and_depth((0.0, 0.0, 0.0, 1.0), 1.0);
        for object in &world.objects {
            let picture =
                textures[object.material].sampled().minify_filter(MinifySamplerFilter::Linear);
            let uniforms = uniform! {
                to_clip: (camera * object.transform(motion)).to_cols_array_2d(),
                paint: object.paint.to_array(),
                tint: world::tint(object.material).to_array(),
                picture: picture.wrap_function(SamplerWrapFunction::Clamp),
            };
            let ((vertices, indices), program) =
                (&meshes[object.mesh], &programs[world::program(object.material)]);
            target.draw(vertices, indices, program, &uniforms, &parameters).unwrap();
        }
        if read { color.read::<RawImage2d<u8>>().data.as_chunks().0.to_vec() } else { Vec::new() }
    })
}
