//! Uniforms, blocks and variants reach the shader, and nothing is left over from earlier draws.

use defshader::glam::{Mat3, Vec2, Vec3, vec2, vec3};
use defshader::*;

use crate::shaders::*;
use crate::support::*;

#[test]
fn what_a_short_slice_leaves_out_is_zero() -> Result {
    let gpu = gpu();
    let (canvas, program) = (gpu.canvas(1, 1), gpu.program::<Arrays>()?);
    let terms = [[1, 0, 0, 0], [0, 2, 0, 0], [0, 0, 3, 0], [9; 4]].map(unit);
    let (red, green) = (gpu.texel([100, 0, 0, 0]), gpu.texel([0, 100, 0, 0]));
    let stack =
        [(&red, 0.5), (&green, 0.2), (&red, 1.0)].map(|(map, weight)| Layer { map, weight });
    let seen = |terms, stack, flip| {
        canvas.draw(&program, Geometry::vertices(3), &ArraysUniforms { terms, stack, flip })?;
        canvas.read().map(|pixels| pixels[0])
    };
    assert_eq!(seen(&terms[..1], &[], false)?, [1, 0, 0, 0]);
    assert_eq!(seen(&terms[..3], &stack[..2], false)?, [51, 22, 3, 0]);
    assert_eq!(seen(&terms[..2], &stack[..1], true)?, [0, 0, 2, 51]);
    assert_eq!(seen(&[], &[], true)?, [0; 4]);
    refused(seen(&terms, &[], false), ErrorKind::WrongSize, "`terms` of `arrays`");
    refused(seen(&[], &stack, false), ErrorKind::WrongSize, "`stack` of `arrays`");
    Ok(())
}

#[test]
fn a_dropped_sampler_shifts_no_other() -> Result {
    let gpu = gpu();
    let (dropped, kept) = (&gpu.texel([200, 0, 0, 0]), &gpu.texel(GREEN));
    let (program, uniforms) =
        (gpu.program::<PartlyUsed>()?, PartlyUsedUniforms { dropped, ignored: 0.5, kept });
    for (all, expected) in [(false, GREEN), (true, [100, 255, 0, 255]), (false, GREEN)] {
        let canvas = gpu.canvas(1, 1);
        canvas.draw(
            &program.variant(PartlyUsedOptions { all })?,
            Geometry::vertices(3),
            &uniforms,
        )?;
        assert_eq!(canvas.read()?, [expected]);
    }
    Ok(())
}

/// These targets have no `layout(binding)`, so the blocks are told apart through the API.
#[test]
fn blocks_are_shared_between_draws_and_each_sees_its_moment() -> Result {
    let gpu = gpu();
    let first = &gpu.block(&First { red: vec3(0.0, 0.0, 0.2), on: true })?;
    let basis = Mat3::from_cols(Vec3::ZERO, Vec3::ZERO, vec3(0.0, 0.6, 0.0));
    let second = &gpu.block(&Second { pairs: [Vec2::ZERO, Vec2::ZERO, vec2(0.0, 0.4)], basis })?;
    let (canvas, program) = (gpu.canvas(2, 1), gpu.program::<TwoBlocks>()?);
    let draw = |x| {
        let pixel = canvas.with_viewport(Rect::new(x, 0, 1, 1));
        pixel.draw(&program, Geometry::vertices(3), &TwoBlocksUniforms { first, second })
    };
    draw(0)?;
    first.set(&First { red: Vec3::ONE, on: false })?;
    draw(1)?;
    assert_eq!(canvas.read()?, [[51, 255, 102, 153], [255, 0, 102, 153]]);
    Ok(())
}

#[test]
fn variants_compile_ahead_and_an_excluded_one_is_an_error() -> Result {
    let gpu = gpu();
    let program = gpu.program::<EverySampler>()?;
    program.compile_all()?;
    let excluded = program.variant(EverySamplerOptions { shape: EverySamplerShape::V6 });
    refused(excluded, ErrorKind::Mismatch, "excludes");
    Ok(())
}

#[test]
fn the_best_target_is_chosen_or_the_needed_one_named() -> Result {
    let gpu = gpu();
    let expected = if gpu.is_es() { Glsl::Es(300) } else { Glsl::Core(330) };
    assert_eq!(gpu.program::<Fill>()?.target(), expected);
    match [Glsl::Core(430), Glsl::Es(310)].into_iter().find(|&target| gpu.supports(target)) {
        Some(best) => assert_eq!(gpu.program::<Nudge>()?.target(), best),
        None => {
            refused(
                gpu.program::<Nudge>(),
                ErrorKind::Unsupported,
                "needs OpenGL 4.3 or OpenGL ES 3.1",
            );
            refused(
                gpu.storage(&Bodies::default()),
                ErrorKind::Unsupported,
                "storage buffers need",
            );
        }
    }
    Ok(())
}
