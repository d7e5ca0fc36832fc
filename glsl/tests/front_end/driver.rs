//! Runs programs on the real driver, with the same inputs whatever their resources are called.

use defshader::glow::{self, HasContext, PixelPackData, PixelUnpackData};
use defshader::{Api, Gpu, bytemuck};

const SIDE: i32 = 8;

fn with_program<T>(
    stages: &[(&str, String)],
    run: impl FnOnce(&glow::Context, glow::Program) -> T,
) -> T {
    let api =
        if stages[0].1.lines().next().unwrap().ends_with("es") { Api::Es } else { Api::Desktop };
    let gpu = Gpu::headless_with(api).unwrap();
    // SAFETY: the context is current, and every object passed is one that it has just made.
    let result = gpu.raw_gl(|gl| unsafe {
        let program = gl.create_program().unwrap();
        for (ending, text) in stages {
            let kind = match *ending {
                "vert" => glow::VERTEX_SHADER,
                "tesc" => glow::TESS_CONTROL_SHADER,
                "tese" => glow::TESS_EVALUATION_SHADER,
                "geom" => glow::GEOMETRY_SHADER,
                "frag" => glow::FRAGMENT_SHADER,
                _ => glow::COMPUTE_SHADER,
            };
            let shader = gl.create_shader(kind).unwrap();
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            assert!(
                gl.get_shader_compile_status(shader),
                "{}\n{text}",
                gl.get_shader_info_log(shader)
            );
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        assert!(
            gl.get_program_link_status(program),
            "{}\n{stages:#?}",
            gl.get_program_info_log(program)
        );
        run(gl, program)
    });
    result.unwrap()
}

pub fn assert_links(stages: &[(&str, String)]) {
    with_program(stages, |_, _| {});
}

/// Numbers between 0.25 and 2 with no pattern that a wrong offset could hide in. Every seventh is 0.
fn numbers(count: usize) -> Vec<f32> {
    (0..count)
        .map(|n| if n % 7 == 6 { 0.0 } else { 0.25 + (n * n * 31 + n * 17) as f32 % 449.0 / 256.0 })
        .collect()
}

/// The pixels that a fragment program draws, or the buffer and image that a compute program leaves.
pub fn results(stages: &[(&str, String)]) -> Vec<f32> {
    // SAFETY: the context is current, and each slice has the size that its call is told.
    with_program(stages, |gl, program| unsafe {
        gl.use_program(Some(program));
        set_uniforms(gl, program);
        let mut data = numbers(1024);
        for target in [glow::UNIFORM_BUFFER, glow::SHADER_STORAGE_BUFFER] {
            gl.bind_buffer_base(target, 0, Some(gl.create_buffer().unwrap()));
            gl.buffer_data_u8_slice(target, bytemuck::cast_slice(&data), glow::DYNAMIC_READ);
        }
        let picture = gl.create_texture().unwrap();
        gl.active_texture(glow::TEXTURE0);
        gl.bind_texture(glow::TEXTURE_2D, Some(picture));
        gl.tex_storage_2d(glow::TEXTURE_2D, 1, glow::RGBA32F, SIDE, SIDE);
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().unwrap()));
        gl.framebuffer_texture_2d(
            glow::FRAMEBUFFER,
            glow::COLOR_ATTACHMENT0,
            glow::TEXTURE_2D,
            Some(picture),
            0,
        );
        gl.clear_buffer_f32_slice(glow::COLOR, 0, &[-1.0; 4]);
        if stages[0].0 == "comp" {
            gl.bind_image_texture(0, Some(picture), 0, false, 0, glow::READ_WRITE, glow::RGBA32F);
            gl.dispatch_compute(2, 1, 1);
            gl.memory_barrier(glow::ALL_BARRIER_BITS);
            let stored =
                gl.map_buffer_range(glow::SHADER_STORAGE_BUFFER, 0, 4096, glow::MAP_READ_BIT);
            data = std::slice::from_raw_parts(stored.cast(), 1024).to_vec();
        } else {
            gl.viewport(0, 0, SIDE, SIDE);
            gl.bind_vertex_array(Some(gl.create_vertex_array().unwrap()));
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        let mut pixels = vec![0.0_f32; (SIDE * SIDE * 4) as usize];
        let bytes = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
        gl.read_pixels(0, 0, SIDE, SIDE, glow::RGBA, glow::FLOAT, bytes);
        assert_eq!(gl.get_error(), glow::NO_ERROR);
        assert!(
            data != numbers(1024) || pixels.iter().any(|&value| value != -1.0),
            "the program did nothing"
        );
        [data, pixels].concat()
    })
}

/// Gives a plain uniform what a block of its own would hold, and each kind of sampler its own texture.
///
/// # Safety
///
/// The context must be current, with `program` in use.
unsafe fn set_uniforms(gl: &glow::Context, program: glow::Program) {
    let samplers = [
        (glow::SAMPLER_2D, glow::TEXTURE_2D),
        (glow::SAMPLER_2D_SHADOW, glow::TEXTURE_2D),
        (glow::SAMPLER_2D_ARRAY, glow::TEXTURE_2D_ARRAY),
        (glow::SAMPLER_3D, glow::TEXTURE_3D),
        (glow::SAMPLER_CUBE, glow::TEXTURE_CUBE_MAP),
    ];
    // SAFETY: the caller's promise; the texels fill an 8 × 8 × 8 texture, the largest made here.
    unsafe {
        for index in 0..gl.get_active_uniforms(program) {
            let uniform = gl.get_active_uniform(program, index).unwrap();
            let Some(location) = gl.get_uniform_location(program, &uniform.name) else { continue };
            if uniform.utype == glow::FLOAT_VEC4 {
                gl.uniform_4_f32_slice(Some(&location), &numbers(4));
            }
            let Some(kind) = samplers.iter().position(|sampler| sampler.0 == uniform.utype) else {
                continue;
            };
            gl.uniform_1_i32(Some(&location), kind as i32 + 1);
            gl.active_texture(glow::TEXTURE1 + kind as u32);
            let target = samplers[kind].1;
            gl.bind_texture(target, Some(gl.create_texture().unwrap()));
            let floats: Vec<f32> = numbers(2048).iter().map(|number| number / 2.0).collect();
            let bytes: Vec<u8> = floats.iter().map(|number| (number * 255.0) as u8).collect();
            let texels = |skipped: u32| PixelUnpackData::Slice(Some(&bytes[skipped as usize..]));
            let (format, rgba, byte) = (glow::RGBA8 as i32, glow::RGBA, glow::UNSIGNED_BYTE);
            match uniform.utype {
                glow::SAMPLER_2D_SHADOW => {
                    let (format, depths) = (
                        glow::DEPTH_COMPONENT32F as i32,
                        PixelUnpackData::Slice(Some(bytemuck::cast_slice(&floats))),
                    );
                    gl.tex_image_2d(
                        target,
                        0,
                        format,
                        SIDE,
                        SIDE,
                        0,
                        glow::DEPTH_COMPONENT,
                        glow::FLOAT,
                        depths,
                    );
                    gl.tex_parameter_i32(
                        target,
                        glow::TEXTURE_COMPARE_MODE,
                        glow::COMPARE_REF_TO_TEXTURE as i32,
                    );
                    gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
                    continue;
                }
                glow::SAMPLER_2D => {
                    gl.tex_image_2d(target, 0, format, SIDE, SIDE, 0, rgba, byte, texels(0))
                }
                glow::SAMPLER_CUBE => (0..6).for_each(|face| {
                    gl.tex_image_2d(
                        glow::TEXTURE_CUBE_MAP_POSITIVE_X + face,
                        0,
                        format,
                        SIDE,
                        SIDE,
                        0,
                        rgba,
                        byte,
                        texels(face * 256),
                    );
                }),
                _ => gl.tex_image_3d(target, 0, format, SIDE, SIDE, SIDE, 0, rgba, byte, texels(0)),
            }
            gl.generate_mipmap(target);
        }
    }
}
