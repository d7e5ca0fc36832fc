//! A steady frame allocates nothing, and many frames leave nothing behind.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use defshader::glam::{Quat, Vec3};
use defshader::glow::HasContext;
use defshader::*;

use crate::render_loop::stage::*;
use crate::shaders::*;
use crate::support::*;

thread_local! {
    /// This thread's allocations so far, and the bytes that it holds.
    static USE: Cell<(usize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: it passes everything on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        USE.set((USE.get().0 + 1, USE.get().1 + layout.size() as isize));
        // SAFETY: the caller's promises are the system's.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USE.set((USE.get().0, USE.get().1 - layout.size() as isize));
        // SAFETY: likewise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The allocations in the third round of sixteen frames.
fn steady_allocations(mut frame: impl FnMut(f32) -> Result) -> Result<usize> {
    let mut round = || (0..16).try_for_each(|step| frame(step as f32)).map(|()| USE.get().0);
    let [_, before, after] = [round()?, round()?, round()?];
    Ok(after - before)
}

#[test]
fn a_steady_frame_of_the_render_loop_allocates_nothing() -> Result {
    let mut stage = Stage::new()?;
    let moving: Vec<_> = (0..300)
        .map(|n| stage.add(at(0.0, 0.0), [9, 9, 9, if n % 3 == 0 { 99 } else { 255 }]))
        .collect();
    let Stage { scene, render_loop, gpu, .. } = &mut stage;
    let resting: Material<Surface, Paint> = Material::new(Queue::OPAQUE)
        .with(&gpu.program::<Lit>()?, &())?
        .with(&gpu.program::<Caster>()?, &())?
        .with(&gpu.program::<Shadowed>()?, &())?;
    let mesh = gpu.mesh(&[Surface::default(); 3])?;
    for n in 0..200 {
        scene.add(Renderer::new(&mesh, &resting, CARD, at(n as f32 - 100.0, -9.0)));
        let kind = LightKind::Point { position: Vec3::X * n as f32, range: 5.0 };
        scene.add_light(Light { kind, color: Color::WHITE, intensity: 1.0 });
    }
    scene.add_light(Light {
        kind: LightKind::Directional { direction: -Vec3::ONE },
        color: Color::WHITE,
        intensity: 1.0,
    });
    scene.skybox = Some(sky(gpu, [BLUE; 6])?);
    let canvas = gpu.canvas(8, 8);
    for shadows in [false, true] {
        if shadows {
            render_loop.set_pipeline(crate::shadows::Shadows::new(gpu)?);
        }
        let allocations = steady_allocations(|time| {
            for (n, &id) in moving.iter().enumerate() {
                scene.set_transform(id, at(n as f32 / 10.0 - time, -(n as f32) / 20.0));
            }
            let eye = Quat::from_rotation_y(time * 0.1) * Vec3::Z * 10.0;
            let main = Camera::perspective(1.0, 0.1, 99.0).looking_at(eye, Vec3::ZERO);
            let inset = Camera { viewport: [0.0, 0.0, 0.5, 0.5], order: -1, ..flat_camera() };
            render_loop.render(&canvas, scene, &[main, inset]).map(|stats| assert!(stats.drawn > 0))
        })?;
        assert_eq!(allocations, 0);
    }
    Ok(())
}

#[test]
fn steady_draws_updates_and_recordings_allocate_nothing() -> Result {
    let stage = Stage::new()?;
    let gpu = &stage.gpu;
    let (canvas, fill, unlit, washed) = (
        gpu.canvas(1, 1),
        gpu.program::<Fill>()?,
        gpu.program::<Unlit>()?,
        gpu.program::<Washed>()?,
    );
    let (block, texture, mut commands) =
        (gpu.block(&First::default())?, gpu.texel(RED), CommandBuffer::new());
    let allocations = steady_allocations(|time| {
        stage.card.set(&band(time, 1.0, 0.0), &QUAD)?;
        block.set(&First { red: Vec3::splat(time), on: true })?;
        texture.set(&[GREEN])?;
        stage.solid.set(&unlit, &UnlitMaterial { shade: time })?;
        commands.reset().set_global(&Wash::default());
        commands.draw(&washed, Geometry::vertices(3), &WashedMaterial { strength: time });
        canvas.clear(Color::WHITE)?;
        canvas.draw(&fill, &stage.card, &paint(RED))
    })?;
    assert_eq!(allocations, 0);
    Ok(())
}

/// How many objects the driver has.
fn live_objects(gpu: &Gpu) -> Result<usize> {
    // SAFETY: any name may be asked about. A vertex array or sampler exists if it can be bound.
    gpu.raw_gl(|gl| unsafe {
        let exist = |name| {
            gl.bind_sampler(0, Some(glow::NativeSampler(name)));
            let is_sampler = gl.get_error() == glow::NO_ERROR;
            gl.bind_vertex_array(Some(glow::NativeVertexArray(name)));
            [
                gl.get_error() == glow::NO_ERROR,
                is_sampler,
                gl.is_renderbuffer(glow::NativeRenderbuffer(name)),
                gl.is_buffer(glow::NativeBuffer(name)),
                gl.is_texture(glow::NativeTexture(name)),
                gl.is_framebuffer(glow::NativeFramebuffer(name)),
                gl.is_program(glow::NativeProgram(name)),
                gl.is_shader(glow::NativeShader(name)),
            ]
        };
        // Mesa hands out names in rising order, so a leak from any frame is below this.
        let names = (1..500_000).filter_map(std::num::NonZeroU32::new);
        gl.disable(glow::DEBUG_OUTPUT);
        names.flat_map(exist).filter(|&exists| exists).count()
    })
}

#[test]
fn a_hundred_thousand_frames_of_creating_and_dropping_leak_nothing() -> Result {
    let mut stage = Stage::new()?;
    let Stage { scene, render_loop, gpu, .. } = &mut stage;
    let (canvas, unlit) = (gpu.canvas(1, 1), gpu.program::<Unlit>()?);
    let mut frames = |count: u32| -> Result<(isize, usize)> {
        for frame in 0..count {
            let mesh = gpu.indexed_mesh(&band(5.0, 6.0, 0.0), &QUAD)?;
            let material: Unshaded =
                Material::new(Queue::OPAQUE).with(&unlit, &UnlitMaterial { shade: 1.0 })?;
            let ids =
                [(); 4].map(|()| scene.add(Renderer::new(&mesh, &material, CARD, at(0.0, 0.0))));
            let texture = gpu.texel(RED).with_sampling(Sampling::NEAREST)?;
            let _others = (gpu.block(&First::default())?, gpu.target().color(&texture).build()?);
            // Drawing makes vertex arrays, and drawing again keeps instances and pools the mesh.
            for _ in 0..if frame % 50 == 0 { 4 } else { 0 } {
                render_loop.render(&canvas, scene, &[flat_camera()])?;
            }
            if frame % 5000 == 0 {
                gpu.program::<Fill>()?;
            }
            ids.into_iter().for_each(|id| assert!(scene.remove(id)));
        }
        Ok((USE.get().1, live_objects(gpu)?))
    };
    let before = frames(100)?;
    assert!(before.1 > 0);
    assert_eq!(frames(100_000)?, before);
    Ok(())
}
