//! Raw glow, as someone who knows OpenGL well would write it for this one scene: no checks, no
//! redundant binds, orphaned buffers, and base instances in place of pointing attributes anew.
//!
//! All of it is sound because the context is current and every size is the scene's own.

use std::rc::Rc;

use defshader::bindings::{Shader, ShaderInfo};
use defshader::bytemuck::{self, cast_slice};
use defshader::glam::{Mat4, Vec4};
use defshader::glow::{self, *};

use crate::Side;
use crate::context::Context;
use crate::shaders::{Batched, Many, Single, Sprite, SpriteCorner};
use crate::world::{self, Chore, Kind, World};

/// A context with its framebuffer bound, and a texture for each material.
struct Stage {
    gl: glow::Context,
    textures: Vec<Texture>,
}

impl Stage {
    fn new(context: &Context) -> Self {
        unsafe {
            let gl = glow::Context::from_loader_function_cstr(|name| context.function(name));
            let [width, height] = world::SIZE.map(|side| side as i32);
            gl.bind_framebuffer(FRAMEBUFFER, gl.create_framebuffer().ok());
            for (point, format) in
                [(COLOR_ATTACHMENT0, RGBA8), (DEPTH_ATTACHMENT, DEPTH_COMPONENT24)]
            {
                gl.framebuffer_texture(
                    FRAMEBUFFER,
                    point,
                    Some(texture(&gl, format, width, height)),
                    0,
                );
            }
            gl.viewport(0, 0, width, height);
            gl.clear_color(0.0, 0.0, 0.0, 1.0);
            gl.enable(DEPTH_TEST);
            gl.enable(CULL_FACE);
            gl.blend_func_separate(SRC_ALPHA, ONE_MINUS_SRC_ALPHA, ONE, ONE_MINUS_SRC_ALPHA);
            let textures = (0..world::MATERIALS).map(|index| {
                let (made, texels) = (texture(&gl, RGBA8, 2, 2), world::texels(index));
                let texels = PixelUnpackData::Slice(Some(texels.as_flattened()));
                gl.tex_sub_image_2d(TEXTURE_2D, 0, 0, 0, 2, 2, RGBA, UNSIGNED_BYTE, texels);
                made
            });
            Self { textures: textures.collect(), gl }
        }
    }

    fn side(self, mut draw: impl FnMut(&Self, u32) + 'static) -> Side {
        Box::new(move |frame, read| {
            draw(&self, frame);
            let [width, height] = world::SIZE.map(|side| if read { side as i32 } else { 0 });
            let mut pixels = vec![[0; 4]; (width * height) as usize];
            if read {
                let into = PixelPackData::Slice(Some(pixels.as_flattened_mut()));
                unsafe { self.gl.read_pixels(0, 0, width, height, RGBA, UNSIGNED_BYTE, into) };
            }
            pixels
        })
    }

    fn buffer(&self, target: u32, bytes: &[u8]) -> Option<Buffer> {
        unsafe {
            let buffer = self.gl.create_buffer().ok();
            self.gl.bind_buffer(target, buffer);
            self.gl.buffer_data_u8_slice(target, bytes, STATIC_DRAW);
            buffer
        }
    }

    fn vertex_array(&self) -> Option<VertexArray> {
        let array = unsafe { self.gl.create_vertex_array().ok() };
        unsafe { self.gl.bind_vertex_array(array) };
        array
    }

    fn attribute(&self, location: u32, size: i32, ty: u32, stride: i32, offset: i32) {
        unsafe {
            self.gl.vertex_attrib_pointer_f32(location, size, ty, ty != FLOAT, stride, offset);
            self.gl.enable_vertex_attrib_array(location);
        }
    }

    /// Leaves its vertex array bound.
    fn mesh(&self, index: usize) -> Option<VertexArray> {
        let (array, (vertices, indices)) = (self.vertex_array(), world::mesh(index));
        self.buffer(ARRAY_BUFFER, cast_slice(&vertices));
        self.buffer(ELEMENT_ARRAY_BUFFER, cast_slice(&indices));
        self.attribute(0, 3, FLOAT, 20, 0);
        self.attribute(1, 2, FLOAT, 20, 12);
        array
    }

    /// Each variant, with the locations of these uniforms. Samplers and blocks stay at zero.
    fn programs<const N: usize>(
        &self,
        info: &ShaderInfo,
        names: [&str; N],
    ) -> Vec<(Program, [Option<UniformLocation>; N])> {
        let gl = &self.gl;
        let link = |stages: &[(defshader::bindings::Stage, &str)]| unsafe {
            let program = gl.create_program().unwrap();
            for &(stage, text) in stages {
                let shader = gl.create_shader(stage as u32).unwrap();
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program);
            assert!(gl.get_program_link_status(program));
            (program, names.map(|name| gl.get_uniform_location(program, name)))
        };
        info.sources.iter().map(|source| link(source.stages)).collect()
    }

    /// Orphans the bound buffer, and fills its start.
    fn stream(&self, target: u32, capacity: i32, bytes: &[u8]) {
        unsafe {
            self.gl.buffer_data_size(target, capacity, STREAM_DRAW);
            self.gl.buffer_sub_data_u8_slice(target, 0, bytes);
        }
    }
}

fn texture(gl: &glow::Context, format: u32, width: i32, height: i32) -> Texture {
    unsafe {
        let texture = gl.create_texture().unwrap();
        gl.bind_texture(TEXTURE_2D, Some(texture));
        gl.tex_storage_2d(TEXTURE_2D, 1, format, width, height);
        gl.tex_parameter_i32(TEXTURE_2D, TEXTURE_MIN_FILTER, LINEAR as i32);
        gl.tex_parameter_i32(TEXTURE_2D, TEXTURE_WRAP_S, CLAMP_TO_EDGE as i32);
        gl.tex_parameter_i32(TEXTURE_2D, TEXTURE_WRAP_T, CLAMP_TO_EDGE as i32);
        texture
    }
}

/// Stores `new`, and says whether it differs.
fn changed(current: &mut usize, new: usize) -> bool {
    std::mem::replace(current, new) != new
}

/// Culled, sorted by state (or if transparent by depth), and instanced.
pub fn batched(context: &Context, world: Rc<World>) -> Side {
    type Instance = [Vec4; 5];
    let stage = Stage::new(context);
    let (programs, transparent) =
        (stage.programs(Batched::INFO, ["tint"]), world.kind == Kind::Transparent);
    let instance_buffer = stage.buffer(ARRAY_BUFFER, &[]);
    let meshes = Vec::from_iter((0..world.meshes).map(|index| unsafe {
        let array = stage.mesh(index);
        stage.gl.bind_buffer(ARRAY_BUFFER, instance_buffer);
        for column in 0..5 {
            stage.attribute(2 + column, 4, FLOAT, 80, 16 * column as i32);
            stage.gl.vertex_attrib_divisor(2 + column, 1);
        }
        array
    }));
    unsafe {
        stage.gl.bind_buffer_base(UNIFORM_BUFFER, 0, stage.buffer(UNIFORM_BUFFER, &[0; 288]))
    };
    let mut transforms: Vec<Mat4> =
        world.objects.iter().map(|object| object.transform(world.motion(0))).collect();
    // Buckets suit a few meshes, and a sorted list suits many, or an order by depth.
    let mut buckets: Vec<Vec<Instance>> = vec![Vec::new(); world::MATERIALS * 8];
    let (mut sorted, mut stream, mut batches) =
        (Vec::<(u32, u32)>::new(), Vec::<Instance>::new(), Vec::new());

    stage.side(move |stage, frame| unsafe {
        let (gl, motion, camera) = (&stage.gl, world.motion(frame), world.camera_block(frame));
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| camera.view_projection.row(row));
        let planes = [w + x, w - x, w + y, w - y, w + z, w - z]
            .map(|plane| plane / plane.truncate().length());
        let visible =
            |model: &Mat4| planes.iter().all(|plane| plane.dot(model.w_axis) >= -world::RADIUS);
        let instance =
            |model: &Mat4, paint| [model.x_axis, model.y_axis, model.z_axis, model.w_axis, paint];
        gl.buffer_data_size(ARRAY_BUFFER, 80 * world.objects.len() as i32, STREAM_DRAW);
        batches.clear();
        if let Kind::Moving | Kind::Resting = world.kind {
            buckets.iter_mut().for_each(Vec::clear);
            for (object, resting) in world.objects.iter().zip(&transforms) {
                let model =
                    if world.kind == Kind::Moving { &object.transform(motion) } else { resting };
                if visible(model) {
                    buckets[object.material * 8 + object.mesh].push(instance(model, object.paint));
                }
            }
            let mut first = 0;
            for (index, bucket) in
                buckets.iter().enumerate().filter(|(_, bucket)| !bucket.is_empty())
            {
                gl.buffer_sub_data_u8_slice(ARRAY_BUFFER, 80 * first, cast_slice(bucket));
                batches.push((index / 8, index % 8, bucket.len()));
                first += bucket.len() as i32;
            }
        } else {
            sorted.clear();
            for ((index, object), model) in (0..).zip(&world.objects).zip(&mut transforms) {
                *model = object.transform(motion);
                if visible(model) {
                    let key = if transparent {
                        !w.dot(model.w_axis).to_bits()
                    } else {
                        object.material as u32
                    };
                    sorted.push((key, index));
                }
            }
            sorted.sort_unstable();
            stream.clear();
            for &(_, index) in &sorted {
                let object = &world.objects[index as usize];
                stream.push(instance(&transforms[index as usize], object.paint));
                match batches.last_mut() {
                    Some(last) if (last.0, last.1) == (object.material, object.mesh) => last.2 += 1,
                    _ => batches.push((object.material, object.mesh, 1)),
                }
            }
            gl.buffer_sub_data_u8_slice(ARRAY_BUFFER, 0, cast_slice(&stream));
        }

        gl.buffer_sub_data_u8_slice(
            UNIFORM_BUFFER,
            128,
            bytemuck::bytes_of(&camera.view_projection),
        );
        gl.depth_mask(true);
        gl.clear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT);
        if transparent {
            gl.enable(BLEND);
            gl.depth_mask(false);
        }
        let (mut current, mut first) = ([usize::MAX; 3], 0);
        for &(material, mesh, count) in &batches {
            if changed(&mut current[0], material) {
                let (program, [tint]) = &programs[world::program(material)];
                if changed(&mut current[1], world::program(material)) {
                    gl.use_program(Some(*program));
                }
                gl.uniform_3_f32_slice(tint.as_ref(), world::tint(material).as_ref());
                gl.bind_texture(TEXTURE_2D, Some(stage.textures[material]));
            }
            if changed(&mut current[2], mesh) {
                gl.bind_vertex_array(meshes[mesh]);
            }
            gl.draw_elements_instanced_base_vertex_base_instance(
                TRIANGLES,
                36,
                UNSIGNED_SHORT,
                0,
                count as i32,
                0,
                first,
            );
            first += count as u32;
        }
        gl.flush();
    })
}

/// A draw for each object, in the scene's order.
pub fn draws(context: &Context, world: Rc<World>) -> Side {
    let stage = Stage::new(context);
    let programs = stage.programs(Single::INFO, ["to_clip", "paint", "tint"]);
    let meshes: Vec<_> = (0..world.meshes).map(|index| stage.mesh(index)).collect();
    stage.side(move |stage, frame| unsafe {
        let (gl, motion, camera) =
            (&stage.gl, world.motion(frame), world.camera_block(frame).view_projection);
        gl.clear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT);
        let mut current = [usize::MAX; 3];
        for object in &world.objects {
            let (program, [to_clip, paint, tint]) = &programs[world::program(object.material)];
            if changed(&mut current[0], object.material) {
                if changed(&mut current[1], world::program(object.material)) {
                    gl.use_program(Some(*program));
                }
                gl.uniform_3_f32_slice(tint.as_ref(), world::tint(object.material).as_ref());
                gl.bind_texture(TEXTURE_2D, Some(stage.textures[object.material]));
            }
            if changed(&mut current[2], object.mesh) {
                gl.bind_vertex_array(meshes[object.mesh]);
            }
            gl.uniform_matrix_4_f32_slice(
                to_clip.as_ref(),
                false,
                (camera * object.transform(motion)).as_ref(),
            );
            gl.uniform_4_f32_slice(paint.as_ref(), object.paint.as_ref());
            gl.draw_elements(TRIANGLES, 36, UNSIGNED_SHORT, 0);
        }
    })
}

pub fn sprites(context: &Context) -> Side {
    let stage = Stage::new(context);
    stage.vertex_array();
    stage.buffer(ARRAY_BUFFER, &[]);
    stage.buffer(ELEMENT_ARRAY_BUFFER, &[]);
    stage.attribute(0, 2, FLOAT, 20, 0);
    stage.attribute(1, 2, FLOAT, 20, 8);
    stage.attribute(2, 4, UNSIGNED_BYTE, 20, 16);
    unsafe {
        stage.gl.use_program(Some(stage.programs(Sprite::INFO, [])[0].0));
        stage.gl.disable(DEPTH_TEST);
        stage.gl.enable(BLEND);
    }
    let (mut vertices, mut indices) = (Vec::<SpriteCorner>::new(), Vec::new());
    stage.side(move |stage, frame| unsafe {
        stage.gl.clear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT);
        for (batch, &texture) in (0..world::SPRITE_BATCHES).zip(stage.textures.iter().cycle()) {
            world::sprites(frame, batch, &mut vertices, &mut indices);
            stage.stream(ARRAY_BUFFER, 75 * 80, cast_slice(&vertices));
            stage.stream(ELEMENT_ARRAY_BUFFER, 75 * 12, cast_slice(&indices));
            stage.gl.bind_texture(TEXTURE_2D, Some(texture));
            stage.gl.draw_elements(TRIANGLES, indices.len() as i32, UNSIGNED_SHORT, 0);
        }
    })
}

pub fn chore(context: &Context, chore: Chore) -> Side {
    let (stage, (vertices, indices)) = (Stage::new(context), world::mesh(0));
    stage.mesh(0);
    stage.buffer(UNIFORM_BUFFER, &[]);
    texture(&stage.gl, RGBA8, 256, 256);
    stage.side(move |stage, _| match chore {
        Chore::Blocks => (0..1000).for_each(|_| stage.stream(UNIFORM_BUFFER, 288, &[0; 288])),
        Chore::Meshes => (0..1000).for_each(|_| {
            stage.stream(ARRAY_BUFFER, 480, cast_slice(&vertices));
            stage.stream(ELEMENT_ARRAY_BUFFER, 72, cast_slice(&indices));
        }),
        Chore::Textures => (0..1000).for_each(|n| unsafe {
            let texels = PixelUnpackData::Slice(Some(&[0; 1024]));
            stage.gl.tex_sub_image_2d(
                TEXTURE_2D,
                0,
                n % 200,
                0,
                16,
                16,
                RGBA,
                UNSIGNED_BYTE,
                texels,
            );
        }),
        Chore::Programs => {
            for (program, _) in stage.programs(Many::INFO, ["to_clip", "paint", "tint", "picture"])
            {
                unsafe { stage.gl.delete_program(program) };
            }
        }
    })
}
