//! Textures of each shape and kind hold what was uploaded, and are sampled as they say.

use defshader::glam::{Vec3, Vec4, vec4};
use defshader::*;

use crate::shaders::*;
use crate::support::*;

/// Samples with one variant of `every_sampler`. The slots that are not named hold placeholders.
macro_rules! sample {
    ($gpu:expr, $variant:ident, $at:expr $(, $slot:ident: $texture:expr)*) => {{
        let gpu = &$gpu;
        let uniforms = EverySamplerUniforms {
            r#where: $at,
            picture: &gpu.placeholder()?,
            layers: &gpu.placeholder()?,
            volume: &gpu.placeholder()?,
            cube: &gpu.placeholder()?,
            shadow: &gpu.placeholder()?,
            signs: &gpu.placeholder()?,
            counts: &gpu.placeholder()?,
        };
        let options = EverySamplerOptions { shape: EverySamplerShape::$variant };
        let (canvas, program) = (gpu.canvas(1, 1), gpu.program::<EverySampler>()?.variant(options)?);
        canvas.draw(&program, Geometry::vertices(3), &EverySamplerUniforms { $($slot: $texture,)* ..uniforms })?;
        canvas.read()?[0]
    }};
}

#[test]
fn placeholders_are_white_one_or_far() -> Result {
    let (gpu, at) = (gpu(), vec4(0.5, 0.5, 0.5, 0.0));
    assert_eq!([sample!(gpu, V0, at), sample!(gpu, V3, at), sample!(gpu, V4, at)], [WHITE; 3]);
    assert_eq!(sample!(gpu, V5, at), [101, 1, 0, 0]);
    Ok(())
}

#[test]
fn uploads_draws_scissors_and_reads_share_one_origin() -> Result {
    let gpu = gpu();
    let source = &gpu.texture(D2(2, 2), Format::RGBA8, &[RED, GREEN, BLUE, WHITE])?;
    source.update(Rect::new(1, 0, 1, 1), &[[9u8; 4]])?;
    let (canvas, copy) = gpu.canvas_of(Format::RGBA8, 2, 2);
    let bottom_row = canvas.with_scissor(Rect::new(0, 0, 2, 1));
    bottom_row.draw(&gpu.program::<Copy>()?, Geometry::vertices(3), &CopyUniforms { source })?;
    assert_eq!(canvas.read()?, [RED, [9; 4], BLACK, BLACK]);
    assert_eq!(copy.read::<[u8; 4]>()?, canvas.read()?);
    assert_eq!(canvas.with_viewport(Rect::new(1, 0, 1, 2)).read()?, [[9; 4], BLACK]);
    Ok(())
}

#[test]
fn one_channel_of_odd_width_is_not_garbled() -> Result {
    let gpu = gpu();
    let texture = gpu.texture(D2(3, 3), Format::R8, &[1u8, 2, 3, 4, 5, 6, 7, 8, 9])?;
    assert_eq!(texture.read::<u8>()?, [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert_eq!(sample!(gpu, V0, vec4(0.5, 2.5 / 3.0, 0.0, 0.0), picture: &texture), [8, 0, 0, 255]);
    Ok(())
}

#[test]
fn formats_survive_a_round_trip() -> Result {
    fn check<K: Kind>(gpu: &Gpu, formats: &[Format<K>]) -> Result {
        for &format in formats {
            // Bytes below 0x3c make finite, normal floats of every width.
            let bytes: Vec<u8> =
                (0..3 * 2 * 2 * format.texel_size()).map(|n| 0x10 + n as u8 % 41).collect();
            let texture = gpu.texture(D2Array(3, 2, 2), format, &bytes)?;
            assert_eq!(texture.read::<u8>()?, bytes, "{format:?}");
            assert!(
                gpu.empty_texture(Cube(2), format)?.read::<u8>()?.iter().all(|&byte| byte == 0)
            );
        }
        Ok(())
    }
    let gpu = gpu();
    check(
        &gpu,
        &[Format::R8, Format::RG8, Format::RGB8, Format::RGBA8, Format::SRGBA8, Format::RGB10_A2],
    )?;
    check(&gpu, &[Format::R16F, Format::RG16F, Format::RGBA16F, Format::R32F, Format::RGBA32F])?;
    check(&gpu, &[Format::R8I, Format::RG16I, Format::RGBA32I])?;
    check(&gpu, &[Format::RG8UI, Format::RGBA16UI, Format::R32UI])?;
    if gpu.is_es() {
        refused(gpu.empty_texture(D2(1, 1), Format::R16), ErrorKind::Unsupported, "16-bit");
        refused(check(&gpu, &[Format::DEPTH16]), ErrorKind::Unsupported, "depth");
        return Ok(());
    }
    check(
        &gpu,
        &[Format::SRGB8, Format::RG16, Format::RGBA8_SNORM, Format::RGB32F, Format::R11F_G11F_B10F],
    )?;
    check(&gpu, &[Format::DEPTH16, Format::DEPTH32F])
}

#[test]
fn layers_slices_and_faces_are_in_order() -> Result {
    let gpu = gpu();
    let layers = gpu.texture(D2Array(1, 1, 3), Format::RGBA8, &[RED, GREEN, BLUE])?;
    layers.update(Region { level: 0, origin: [0, 0, 2], size: [1; 3] }, &[WHITE])?;
    assert_eq!(sample!(gpu, V1, vec4(0.5, 0.5, 1.0, 0.0), layers: &layers), GREEN);
    assert_eq!(sample!(gpu, V1, vec4(0.5, 0.5, 2.0, 0.0), layers: &layers), WHITE);
    let volume = gpu.texture(D3(1, 1, 2), Format::RGBA8, &[RED, BLUE])?;
    assert_near(sample!(gpu, V2, Vec4::splat(0.5), volume: &volume), [128, 0, 128, 255]);

    let texels: Vec<u8> = (0..24).collect();
    let cube = gpu.texture(Cube(2), Format::R8, &texels)?.with_sampling(Sampling::NEAREST)?;
    let directions: Vec<Vec3> = Cube(2).directions().collect();
    for (direction, texel) in directions.iter().zip(texels) {
        assert_eq!(sample!(gpu, V3, direction.extend(0.0), cube: &cube)[0], texel);
    }
    cube.update(Region { level: 0, origin: [1, 1, 4], size: [1, 1, 2] }, &[70u8, 80])?;
    assert_eq!(cube.read::<u8>()?[16..], [16, 17, 18, 70, 20, 21, 22, 80]);
    Ok(())
}

#[test]
fn each_handle_has_its_own_sampling() -> Result {
    let gpu = gpu();
    let smooth = gpu.texture(D2(2, 1), Format::R8, &[0u8, 200])?;
    let at = |u| vec4(u, 0.5, 0.0, 0.0);
    for (sampling, u, expected) in [
        (Sampling::NEAREST, 0.55, 200),
        (Sampling { anisotropy: 255, ..Sampling::LINEAR }, 0.5, 100),
        (Sampling::NEAREST, 1.25, 200),
        (Sampling::NEAREST.wrapped(Wrap::Repeat), 1.25, 0),
        (Sampling::NEAREST.wrapped(Wrap::Mirror), 1.75, 0),
    ] {
        assert_near(
            sample!(gpu, V0, at(u), picture: &smooth.with_sampling(sampling)?),
            [expected, 0, 0, 255],
        );
        assert_near(sample!(gpu, V0, at(0.5), picture: &smooth), [100, 0, 0, 255]);
    }
    Ok(())
}

#[test]
fn mipmaps_average_in_linear_light() -> Result {
    let gpu = gpu();
    let texture = gpu.mipmapped_texture(D2(2, 2), Format::SRGBA8, &[WHITE, BLACK, BLACK, WHITE])?;
    assert_eq!(texture.levels(), 2);
    assert_near(texture.read_level::<[u8; 4]>(1)?[0], [188, 188, 188, 255]);
    let corner = |level| vec4(0.0, 0.0, 0.0, level);
    assert_near(sample!(gpu, V0, corner(1.0), picture: &texture), [128, 128, 128, 255]);
    assert_near(
        sample!(gpu, V0, corner(0.0), picture: &texture.with_levels(1..2)?),
        [128, 128, 128, 255],
    );
    assert_eq!(sample!(gpu, V0, corner(0.0), picture: &texture), WHITE);
    Ok(())
}

/// With the default, smooth sampling these would be incomplete, and read as zero.
#[test]
fn formats_that_cannot_be_filtered_still_sample() -> Result {
    let (gpu, at) = (gpu(), vec4(0.5, 0.5, 0.0, 0.0));
    let signs = gpu.texture(D2(1, 1), Format::R16I, &[-30i16])?;
    let counts = gpu.texture(D2(1, 1), Format::R32UI, &[200u32])?;
    assert_eq!(sample!(gpu, V5, at, signs: &signs, counts: &counts), [70, 200, 0, 0]);
    assert_eq!(
        sample!(gpu, V0, at, picture: &gpu.texture(D2(1, 1), Format::R32F, &[0.2f32])?)[0],
        51
    );
    Ok(())
}

#[test]
fn a_depth_only_target_is_compared_with_and_read() -> Result {
    let gpu = gpu();
    let shadow = gpu.empty_texture(D2(1, 1), Format::DEPTH24)?;
    let target = gpu.target().depth(&shadow).build()?;
    target.clear(Clear::DEPTH)?;
    target.draw(&gpu.program::<DepthOnly>()?, &gpu.band(-1.0, 1.0, -0.2), &())?;
    let at = |depth| vec4(0.5, 0.5, depth, 0.0);
    assert_eq!(sample!(gpu, V4, at(0.39), shadow: &shadow), WHITE);
    assert_eq!(sample!(gpu, V4, at(0.41), shadow: &shadow), [0; 4]);
    assert_eq!(sample!(gpu, V0, at(0.0), picture: &shadow.as_float()?, shadow: &shadow)[0], 102);
    Ok(())
}
