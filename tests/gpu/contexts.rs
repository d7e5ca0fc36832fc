//! Several contexts, adopted ones, closed ones, and other code's OpenGL calls.

use std::sync::Arc;

use defshader::ErrorKind::{ContextGone, WrongContext};
use defshader::glow::HasContext;
use defshader::*;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;

use crate::old_contexts::{adopt, own_context};
use crate::render_loop::stage::{Stage, at};
use crate::shaders::*;
use crate::support::*;

/// Makes a target, and a closure that copies a texel of this colour to it.
fn painter(gpu: &Gpu, color: [u8; 4]) -> Result<impl Fn() -> Result<Vec<[u8; 4]>> + use<>> {
    let source = gpu.texture(D2(1, 1), Format::RGBA8, &[color])?;
    let target = gpu.target().color(&gpu.empty_texture(D2(1, 1), Format::RGBA8)?).build()?;
    let copy = gpu.program::<Copy>()?;
    Ok(move || {
        target.clear(Color::BLACK)?;
        target.draw(&copy, Geometry::vertices(3), &CopyUniforms { source: &source })?;
        target.read()
    })
}

#[test]
fn contexts_on_one_thread_do_not_disturb_each_other() -> Result {
    let (desktop, es) = (gpu(), Gpu::headless_with(Api::Es)?);
    let adopted = adopt(&own_context(false), |_| true);
    // Each context gives its objects the same names.
    let (red, green, blue) =
        (painter(&desktop, RED)?, painter(&es, GREEN)?, painter(&adopted, BLUE)?);
    for _ in 0..2 {
        assert_eq!([red()?, green()?, blue()?], [[RED], [GREEN], [BLUE]]);
    }
    drop(red);
    assert_eq!(blue()?, [BLUE]);
    drop((green, es));
    assert_eq!([blue()?, painter(&desktop, WHITE)?()?], [[BLUE], [WHITE]]);
    Ok(())
}

#[test]
fn a_resource_of_another_context_is_refused() -> Result {
    let (gpu, other) = (gpu(), gpu());
    let (canvas, mesh, three) =
        (gpu.canvas(1, 1), gpu.band(0.0, 1.0, 0.0), || Geometry::vertices(3));
    refused(canvas.draw(&other.program::<Fill>()?, &mesh, &paint(RED)), WrongContext, "program");
    refused(gpu.fill(&canvas, &other.band(0.0, 1.0, 0.0), RED, NO_DEPTH), WrongContext, "mesh");
    let instances = other.instances(&[Placement::default()])?;
    refused(
        canvas.draw(&gpu.program::<Placed>()?, mesh.instanced(&instances), &()),
        WrongContext,
        "instance",
    );
    let source = &other.texel(RED);
    refused(
        canvas.draw(&gpu.program::<Copy>()?, three(), &CopyUniforms { source }),
        WrongContext,
        "`source`",
    );
    let blocks = TwoBlocksUniforms {
        first: &gpu.block(&First::default())?,
        second: &other.block(&Second::default())?,
    };
    refused(canvas.draw(&gpu.program::<TwoBlocks>()?, three(), &blocks), WrongContext, "`second`");
    refused(gpu.target().color(source).build(), WrongContext, "attachment");
    refused(canvas.blit(&other.canvas(1, 1), Blit::COLOR), WrongContext, "blit");
    Ok(())
}

#[test]
fn a_render_loop_can_move_to_another_context() -> Result {
    let (mut first, mut second) = (Stage::new()?, Stage::new()?);
    first.add(at(0.0, 0.0), RED);
    second.add(at(0.0, 0.0), GREEN);
    assert_eq!(first.row(1)?, [RED]);
    std::mem::swap(&mut first.render_loop, &mut second.render_loop);
    assert_eq!(second.row(1)?, [GREEN]);
    Ok(())
}

#[test]
fn use_after_the_context_is_gone_is_an_error() -> Result {
    let (gone, survivor) = (Gpu::headless()?, gpu());
    let (stale, working) = (painter(&gone, RED)?, painter(&survivor, GREEN)?);
    let (mesh, block) = (gone.mesh(&[Position::default()])?, gone.block(&First::default())?);
    let texture = gone.empty_texture(D2(1, 1), Format::R8)?;
    drop(gone);
    refused(stale(), ContextGone, "gone");
    refused(mesh.set_vertices(&[]), ContextGone, "gone");
    refused(block.set(&First::default()), ContextGone, "gone");
    refused(texture.read::<u8>(), ContextGone, "gone");
    refused(texture.with_sampling(Sampling::NEAREST), ContextGone, "gone");
    drop((stale, mesh, block, texture));
    assert_eq!(working()?, [GREEN]);
    Ok(())
}

#[test]
fn a_glow_context_can_be_adopted() -> Result {
    let context = own_context(false);
    // SAFETY: the context is current, and is dropped after the `Gpu`.
    let gpu = unsafe {
        let gl = glow::Context::from_loader_function_cstr(|name| {
            context.display().get_proc_address(name)
        });
        Gpu::adopt(Functions::Glow(Arc::new(gl)), || ())?
    };
    assert_eq!(painter(&gpu, BLUE)?()?, [BLUE]);
    refused(gpu.empty_texture(shape::D1(1), Format::R8), ErrorKind::Unsupported, "loader");
    refused(gpu.screen([1, 1], false), ErrorKind::Unsupported, "no screen");
    Ok(())
}

#[test]
fn raw_gl_finds_defaults_and_may_leave_a_mess() -> Result {
    let gpu = gpu();
    let (paint, canvas) = (painter(&gpu, GREEN)?, gpu.canvas(2, 1));
    let odd = gpu.texture(D2(3, 2), Format::R8, &[1u8, 2, 3, 4, 5, 6])?;
    let gl = gpu.raw_gl(Arc::clone)?;
    paint()?;
    gpu.fill(
        &canvas,
        &gpu.band(0.0, 1.0, 0.0),
        RED,
        RenderState { cull: Cull::Front, ..RenderState::DEFAULT },
    )?;
    // SAFETY: this takes no pointer, and is followed by `raw_gl`.
    unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, None) };
    // SAFETY: none of these takes a pointer.
    canvas.raw_gl(|gl| unsafe {
        let bound = [glow::CURRENT_PROGRAM, glow::VERTEX_ARRAY_BINDING, glow::SAMPLER_BINDING];
        assert_eq!(bound.map(|name| gl.get_parameter_i32(name)), [0; 3]);
        let switches = [glow::CULL_FACE, glow::DEPTH_TEST, glow::FRAMEBUFFER_SRGB];
        assert_eq!(switches.map(|name| gl.is_enabled(name)), [false; 3]);
        gl.clear_color(0.0, 0.0, 1.0, 1.0);
        gl.clear(glow::COLOR_BUFFER_BIT);

        gl.enable(glow::SCISSOR_TEST);
        gl.scissor(5, 5, 1, 1);
        gl.viewport(9, 9, 1, 1);
        gl.color_mask(false, false, false, false);
        gl.enable(glow::RASTERIZER_DISCARD);
        gl.bind_texture(glow::TEXTURE_2D, None);
        gl.active_texture(glow::TEXTURE3);
        gl.pixel_store_i32(glow::PACK_ROW_LENGTH, 4096);
        gl.bind_buffer(glow::PIXEL_PACK_BUFFER, gl.create_buffer().ok());
        gl.bind_framebuffer(glow::FRAMEBUFFER, None);
    })?;
    assert_eq!((canvas.read()?, paint()?), (vec![BLUE; 2], vec![GREEN]));
    assert_eq!(odd.read::<u8>()?, [1, 2, 3, 4, 5, 6]);
    assert_eq!(gpu.raw_gl(|_| paint())??, [GREEN], "the runtime also works within a loan");
    // SAFETY: takes no pointer.
    assert_eq!(gpu.raw_gl(|gl| unsafe { gl.get_parameter_i32(glow::SAMPLER_BINDING) })?, 0);
    Ok(())
}

#[test]
fn objects_are_labelled_and_debug_builds_log_the_drivers_messages() -> Result {
    let gpu = gpu();
    let long = "é".repeat(200);
    let canvas = gpu.canvas(1, 1).labelled(&long).labelled("").labelled("canvas");
    // SAFETY: the framebuffer is live, and the other call is merely refused.
    let label = canvas.raw_gl(|gl| unsafe {
        gl.enable(0xdead);
        gl.get_object_label(
            glow::FRAMEBUFFER,
            gl.get_parameter_i32(glow::FRAMEBUFFER_BINDING) as u32,
        )
    })?;
    assert_eq!(label.trim_end_matches('\0'), "canvas");
    let logged = driver_errors().concat();
    assert_eq!(logged.contains("glEnable"), cfg!(debug_assertions), "{logged}");
    Ok(())
}
