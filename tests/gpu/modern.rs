//! Compute, geometry and tessellation stages, and the textures that only desktop OpenGL has.

use defshader::glam::{Mat3, Vec2, Vec3, vec3};
use defshader::*;

use crate::shaders::*;
use crate::support::*;

fn bodies(count: usize) -> Bodies {
    let body =
        |index| Body { position: vec3(-0.75, 0.0, 0.0), mass: index as f32, resting: index == 2 };
    Bodies { moved: 0, all_bodies: (0..count).map(body).collect() }
}

#[test]
fn compute_results_are_read_back() -> Result {
    let gpu = gpu();
    let (nudge, buffer) = (gpu.program::<Nudge>()?, gpu.storage(&bodies(9))?);
    // The length that the shader sees follows the buffer down as well as up.
    for count in [5, 70, 3] {
        buffer.set(&bodies(count))?;
        let uniforms = NudgeUniforms { bodies: &buffer, by: Vec3::Y };
        (0..2).try_for_each(|_| gpu.dispatch(&nudge, nudge.groups_for([71, 1, 1]), &uniforms))?;
        let mut expected = Bodies { moved: 2 * (count as u32 - 1), ..bodies(count) };
        expected
            .all_bodies
            .iter_mut()
            .filter(|body| !body.resting)
            .for_each(|body| body.position.y = 2.0 * body.mass);
        assert_eq!(buffer.read()?, expected);
    }
    refused(buffer.set(&bodies(0)), ErrorKind::WrongSize, "at least one");
    let uniforms = NudgeUniforms { bodies: &buffer, by: Vec3::Y };
    refused(gpu.dispatch(&nudge, [1, u32::MAX, 1], &uniforms), ErrorKind::Limit, "work groups");
    Ok(())
}

#[test]
fn compute_results_are_drawn_as_a_mesh() -> Result {
    let gpu = gpu();
    let buffer = gpu.storage(&bodies(4))?;
    let points = buffer.as_mesh::<Position>()?.with_primitive(Primitive::Points);
    gpu.dispatch(
        &gpu.program::<Nudge>()?,
        [1; 3],
        &NudgeUniforms { bodies: &buffer, by: Vec3::X * 0.5 },
    )?;
    let canvas = gpu.canvas(4, 1);
    gpu.fill(&canvas, &points, RED, NO_DEPTH)?;
    assert_eq!(canvas.read()?, [RED, RED, BLACK, RED]);

    points.set_indices(&[3u8])?;
    buffer.set(&bodies(3))?;
    refused(gpu.fill(&canvas, &points, RED, NO_DEPTH), ErrorKind::OutOfRange, "3 vertices");
    refused(buffer.as_mesh::<Placement>(), ErrorKind::Mismatch, "`placement`");
    Ok(())
}

#[test]
fn a_buffers_fields_feed_the_attributes_of_exactly_their_names() -> Result {
    let gpu = gpu();
    let shard = Shard {
        uv_1: Vec2::splat(99.0),
        uv1: Vec2::new(1.0, 2.0),
        basis_matrix: Mat3::from_cols_array(&std::array::from_fn(|at| 10.0 + at as f32)),
        steps: [Vec3::ONE, Vec3::new(20.0, 21.0, 22.0)],
        weights: [30.0, 31.0],
    };
    let all = vec![Shard::default(), shard];
    let points = gpu.storage(&Shards { all_shards: all.clone() })?.as_mesh::<ShardCorner>()?;
    let (canvas, points) = (gpu.canvas(1, 1), points.with_primitive(Primitive::Points));
    canvas.draw(&gpu.program::<ShowShard>()?, points.range(1..2), &())?;
    assert_eq!(canvas.read()?, [[2, 17, 22, 31]]);

    let turned = gpu.storage(&TurnedShards { all_turned: all })?;
    refused(turned.as_mesh::<ShardCorner>(), ErrorKind::Mismatch, "row-major");
    Ok(())
}

#[test]
fn compute_runs_from_a_pipeline_and_from_a_command_buffer() -> Result {
    let gpu = gpu();
    let (nudge, buffer) = (gpu.program::<Nudge>()?, gpu.storage(&bodies(2))?);
    let (mut commands, kept) = (CommandBuffer::new(), buffer.clone());
    commands.dispatch(&nudge, [1; 3], &NudgeUniforms { bodies: &buffer, by: Vec3::Y });
    let mut render_loop = crate::render_loop::stage::script(move |context, _| {
        context.execute(&commands);
        context.dispatch(&nudge, [1; 3], &NudgeUniforms { bodies: &kept, by: Vec3::Z });
        context.execute(&commands);
        context.submit()
    });
    render_loop.render(&gpu.canvas(1, 1), &Scene::new(), &[])?;
    assert_eq!(buffer.read()?.all_bodies[1].position, vec3(-0.75, 2.0, 1.0));
    Ok(())
}

#[test]
fn compute_stores_to_any_level_of_an_image() -> Result {
    let gpu = gpu();
    let (stamp, texture) =
        (gpu.program::<Stamp>()?, gpu.empty_mipmapped_texture(D2(4, 2), Format::RGBA8, 2)?);
    let run = |canvas| gpu.dispatch(&stamp, [2, 1, 1], &StampUniforms { canvas });
    // Samplers last saw only the first level.
    let (canvas, copy) = (gpu.canvas(2, 1), gpu.program::<Copy>()?);
    canvas.draw(
        &copy,
        Geometry::vertices(3),
        &CopyUniforms { source: &texture.with_levels(0..1)? },
    )?;
    run(texture.image(1))?;
    canvas.draw(
        &copy,
        Geometry::vertices(3),
        &CopyUniforms { source: &texture.with_levels(1..2)? },
    )?;
    assert_eq!(canvas.read()?, [[0, 0, 0, 9], [1, 0, 0, 9]]);
    refused(run(texture.image(2)), ErrorKind::OutOfRange, "level 2");
    let other = gpu.empty_texture(D2(2, 1), Format::RGBA16F)?;
    refused(run(other.image(0)), ErrorKind::Mismatch, "`rgba8`, and the texture is RGBA16F");
    Ok(())
}

#[test]
fn layered_targets_are_chosen_from_by_a_geometry_stage() -> Result {
    let gpu = gpu();
    let (program, cube) =
        (gpu.program::<EachLayer>()?, gpu.empty_mipmapped_texture(Cube(2), Format::R8, 2)?);
    let target = gpu.target().color(cube.level(1)).build()?;
    target.draw(&program, Geometry::vertices(3), &())?;
    assert_eq!(cube.read_level::<u8>(1)?, [10, 11, 12, 13, 14, 15]);
    refused(gpu.canvas(1, 1).blit(&target, Blit::COLOR), ErrorKind::Mismatch, "one layer");
    let points = target.draw(&program, Geometry::vertices(3).primitive(Primitive::Points), &());
    refused(points, ErrorKind::Mismatch, "takes Triangles");
    Ok(())
}

#[test]
fn patches_are_tessellated() -> Result {
    let gpu = gpu();
    let (program, canvas) = (gpu.program::<Patched>()?, gpu.canvas(2, 2));
    let mesh = gpu.mesh(&[[9.0, 9.0], [0.0, -1.0], [9.0, 9.0], [-1.0, 0.0]].map(|uv| Uv { uv }))?;
    let draw = |primitive| canvas.draw(&program, Geometry::from(&mesh).primitive(primitive), &());
    draw(Primitive::Patches(2))?;
    assert_eq!(canvas.read()?, [BLACK, WHITE, WHITE, BLACK]);
    refused(draw(Primitive::Triangles), ErrorKind::Mismatch, "takes Patches");
    refused(draw(Primitive::Patches(0)), ErrorKind::Limit, "not 0");
    let untessellated = gpu.band(0.0, 1.0, 0.0).with_primitive(Primitive::Patches(3));
    refused(gpu.fill(&canvas, &untessellated, RED, NO_DEPTH), ErrorKind::Mismatch, "Patches(3)");
    Ok(())
}

/// Mesa clips by what a shader writes even if that is not switched on, so ask it.
#[test]
fn desktop_switches_follow_the_program() -> Result {
    let context = crate::old_contexts::own_context(false);
    let gpu = crate::old_contexts::adopt(&context, |_| true);
    let gl = gpu.raw_gl(Clone::clone)?;
    let names = [
        glow::CLIP_DISTANCE0,
        glow::CLIP_DISTANCE1,
        glow::CLIP_DISTANCE2,
        glow::PROGRAM_POINT_SIZE,
    ];
    // SAFETY: the context is current, and this only asks.
    let switches = || names.map(|name| unsafe { glow::HasContext::is_enabled(&*gl, name) });
    let target = gpu.target().color(&gpu.empty_texture(D2(2, 1), Format::RGBA8)?).build()?;
    let mesh = gpu.indexed_mesh(&band(-1.0, 1.0, 0.0), &QUAD)?;
    target.draw(&gpu.program::<Clipped>()?, &mesh, &())?;
    assert_eq!((switches(), target.read()?), ([true, true, false, false], vec![[0; 4], WHITE]));
    target.draw(&gpu.program::<Fill>()?, &mesh, &paint(RED))?;
    assert_eq!(switches(), [false, false, false, true]);
    Ok(())
}

#[test]
fn desktop_shapes_and_doubles() -> Result {
    let gpu = gpu();
    let numbers = |first: u8, count: u8| Vec::from_iter(first..first + count);
    let samples = gpu.empty_texture(D2Multisample(1, 1, 4), Format::R8)?;
    let sample_layers = gpu.empty_texture(shape::D2MultisampleArray(1, 1, 2, 4), Format::R8)?;
    gpu.target().color(&samples).build()?.clear(Color::rgb(0.2, 0.0, 0.0))?;
    gpu.target().color(sample_layers.layer(1)).build()?.clear(Color::rgb(0.4, 0.0, 0.0))?;
    let uniforms = DesktopSamplersUniforms {
        row: &gpu.mipmapped_texture(shape::D1(2), Format::R8, &numbers(10, 2))?,
        rows: &gpu.texture(shape::D1Array(2, 3), Format::R8, &numbers(20, 6))?,
        rectangle: &gpu.texture(shape::Rectangle(2, 1), Format::R8, &numbers(30, 2))?,
        long_row: &gpu.texture(shape::Buffer(2), Format::R8, &numbers(40, 2))?,
        cubes: &gpu.texture(shape::CubeArray(1, 2), Format::R8, &numbers(50, 12))?,
        samples: &samples,
        sample_layers: &sample_layers,
        fine: 1.0 + 0.6e-10,
    };
    let (first, rest) = (gpu.texel(BLACK), gpu.texel(BLACK));
    let target = gpu.target().color(&first).color(&rest).build()?;
    target.draw(&gpu.program::<DesktopSamplers>()?, Geometry::vertices(3), &uniforms)?;
    assert_eq!([first.read::<u8>()?, rest.read()?], [[11, 23, 31, 41], [58, 51, 102, 153]]);
    assert_eq!(
        [uniforms.rows.read::<u8>()?, uniforms.long_row.read()?],
        [numbers(20, 6), numbers(40, 2)]
    );
    Ok(())
}

#[test]
fn compute_shaders_written_by_hand_need_a_slot_for_all_that_they_write() {
    use defshader::bindings::{Shader, ShaderInfo, Source, Stage};

    const TEXTS: [&str; 3] = [
        "#version 310 es\nlayout(local_size_x = 1) in;
        layout(binding = 2) buffer hidden { uint x; }; void main() { x = 1u; }",
        "#version 310 es\nlayout(local_size_x = 1) in;
        layout(binding = 0) uniform atomic_uint x; void main() { atomicCounterIncrement(x); }",
        "#version 310 es\nlayout(local_size_x = 1) in;
        layout(binding = 1, r32f) uniform writeonly highp image2D x;
        void main() { imageStore(x, ivec2(0), vec4(1)); }",
    ];
    struct Hidden<const N: usize>;

    impl<const N: usize> Shader for Hidden<N> {
        type Options = ();
        type Uniforms<'a> = ();
        type Material<'a> = ();
        const INFO: &'static ShaderInfo = &ShaderInfo {
            sources: &[Source {
                target: Glsl::Es(310),
                variant: 0,
                stages: &[(Stage::Compute, TEXTS[N])],
            }],
            ..*Nudge::INFO
        };
    }

    let gpu = gpu();
    let mismatch = |program: Result<()>, words| refused(program, ErrorKind::Mismatch, words);
    mismatch(gpu.program::<Hidden<0>>().map(drop), "no slot for its buffer at binding 2");
    mismatch(gpu.program::<Hidden<1>>().map(drop), "no slot for its atomic counters at binding 0");
    mismatch(gpu.program::<Hidden<2>>().map(drop), "no slot for its image at binding 1");
}
