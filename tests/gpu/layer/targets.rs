//! Attachments, clears, render state, multisampling and blits.

use defshader::glam::Vec4;
use defshader::*;

use crate::shaders::*;
use crate::support::*;

#[test]
fn the_nearer_fragment_wins() -> Result {
    let gpu = gpu();
    let canvas = gpu.canvas(2, 1);
    gpu.fill(&canvas, &gpu.band(-1.0, 0.0, -0.5), RED, RenderState::DEFAULT)?;
    gpu.fill(&canvas, &gpu.band(-1.0, 1.0, 0.5), GREEN, RenderState::DEFAULT)?;
    assert_eq!(canvas.read()?, [RED, GREEN]);
    let offset = RenderState {
        polygon_offset: PolygonOffset { factor: 0.0, units: -8.0 },
        ..RenderState::DEFAULT
    };
    gpu.fill(&canvas, &gpu.band(-1.0, 1.0, 0.5), BLUE, offset)?;
    assert_eq!(canvas.read()?, [RED, BLUE]);
    Ok(())
}

#[test]
fn a_clear_ignores_what_the_last_draw_masked() -> Result {
    let gpu = gpu();
    let (canvas, all) = (gpu.canvas(2, 1), |z| gpu.band(-1.0, 1.0, z));
    gpu.fill(&canvas, &all(-0.9), RED, RenderState::DEFAULT)?;
    let masked = RenderState { depth_write: false, color_mask: [false; 4], ..RenderState::DEFAULT };
    gpu.fill(&canvas.with_scissor(Rect::new(0, 0, 1, 1)), &all(0.0), RED, masked)?;
    canvas.clear(Color::WHITE)?;
    assert_eq!(canvas.read()?, [WHITE; 2]);
    gpu.fill(&canvas, &all(0.9), GREEN, RenderState::DEFAULT)?;
    canvas.with_viewport(Rect::new(1, -5, u32::MAX, 9)).clear(Clear::color(Color::BLACK))?;
    assert_eq!(canvas.read()?, [GREEN, BLACK]);
    Ok(())
}

#[test]
fn a_colour_cleared_equals_the_same_colour_drawn() -> Result {
    let (gpu, color) = (gpu(), Color::srgb(10, 128, 240));
    for (format, expected) in
        [(Format::SRGBA8, [10, 128, 240, 255]), (Format::RGBA8, [1, 55, 222, 255])]
    {
        let (canvas, _) = gpu.canvas_of(format, 2, 1);
        canvas.clear(color)?;
        let uniforms = FillUniforms { paint: color.into() };
        canvas.draw(&gpu.program::<Fill>()?, &gpu.band(0.0, 1.0, 0.0), &uniforms)?;
        canvas.read()?.into_iter().for_each(|pixel| assert_near(pixel, expected));
    }
    Ok(())
}

#[test]
fn srgb_writing_can_be_turned_off_or_says_that_it_cannot() -> Result {
    let gpu = gpu();
    let (canvas, _) = gpu.canvas_of(Format::SRGBA8, 1, 1);
    let raw = RenderState { srgb_write: false, ..NO_DEPTH };
    let drawn = gpu.fill(&canvas, &gpu.band(-1.0, 1.0, 0.0), [55; 4], raw);
    if gpu.is_es()
        && !gpu.raw_gl(|gl| {
            glow::HasContext::supported_extensions(&**gl).contains("GL_EXT_sRGB_write_control")
        })?
    {
        refused(drawn, ErrorKind::Unsupported, "srgb_write");
    } else {
        assert_eq!((drawn, canvas.read()?), (Ok(()), vec![[55; 4]]));
    }
    Ok(())
}

#[test]
fn each_way_to_blend() -> Result {
    let gpu = gpu();
    let (all, source) = (gpu.band(-1.0, 1.0, 0.0), [100, 50, 0, 51]);
    let part = |equation| BlendPart { source: Factor::One, destination: Factor::One, equation };
    for (blend, expected) in [
        (Blend::NONE, source),
        (Blend::ALPHA, [100, 90, 80, 131]),
        (Blend::PREMULTIPLIED, [180, 130, 80, 131]),
        (Blend::ADDITIVE, [200, 150, 100, 151]),
        (Blend::MULTIPLY, [39, 20, 0, 100]),
        (
            Blend { color: part(Equation::ReverseSubtract), alpha: part(Equation::Min) },
            [0, 50, 100, 51],
        ),
    ] {
        let canvas = gpu.canvas(1, 1);
        gpu.fill(&canvas, &all, [100; 4], NO_DEPTH)?;
        gpu.fill(&canvas, &all, source, RenderState { blend, ..NO_DEPTH })?;
        assert_near(canvas.read()?[0], expected);
    }
    Ok(())
}

#[test]
fn faces_are_culled_by_their_winding() -> Result {
    let gpu = gpu();
    for (cull, front_face, expected) in [
        (Cull::Back, Winding::Ccw, RED),
        (Cull::Front, Winding::Ccw, BLACK),
        (Cull::Back, Winding::Cw, BLACK),
        (Cull::None, Winding::Cw, RED),
    ] {
        let canvas = gpu.canvas(1, 1);
        gpu.fill(
            &canvas,
            &gpu.band(-1.0, 1.0, 0.0),
            RED,
            RenderState { cull, front_face, ..NO_DEPTH },
        )?;
        assert_eq!(canvas.read()?, [expected], "{cull:?} {front_face:?}");
    }
    Ok(())
}

#[test]
fn a_shaders_own_stencil_and_mask_apply() -> Result {
    let gpu = gpu();
    let (canvas, all) = (gpu.canvas(2, 1), gpu.band(-1.0, 1.0, 0.0));
    let stencil = Some(Stencil::new(Compare::Always, 5, StencilOp::Replace));
    gpu.fill(&canvas, &gpu.band(0.0, 1.0, 0.0), BLACK, RenderState { stencil, ..NO_DEPTH })?;
    let (program, white) = (gpu.program::<Stencilled>()?, StencilledUniforms { paint: Vec4::ONE });
    canvas.draw(&program, &all, &white)?;
    assert_eq!(canvas.read()?, [BLACK, GREEN]);
    canvas.clear(Color::BLACK)?;
    canvas.draw(&program, &all, &white)?;
    assert_eq!(canvas.read()?, [BLACK; 2]);
    Ok(())
}

#[test]
fn outputs_go_to_attachments_of_their_kind() -> Result {
    let (gpu, size) = (gpu(), D2(1, 1));
    let glow = gpu.empty_texture(size, Format::RGBA16F)?;
    let (id, offset) =
        (gpu.empty_texture(size, Format::R32UI)?, gpu.empty_texture(size, Format::RG8I)?);
    let target = gpu.target().color(&glow).color(&id).color(&offset).build()?.labelled("three");
    target.clear(Color::rgba(7.0, 8.0, 9.0, 0.25))?;
    target.clear_attachment(1, [u32::MAX - 1, 0, 0, 0])?;
    assert_eq!((id.read::<u32>()?, offset.read::<i8>()?), (vec![u32::MAX - 1], vec![7, 8]));

    let program = gpu.program::<ThreeOutputs>()?;
    let draw = |target: TargetBuilder| target.build()?.draw(&program, Geometry::vertices(3), &());
    target.draw(&program, Geometry::vertices(3), &())?;
    assert_eq!(glow.read::<F16>()?, [0.5, 2.0, 300.0, 0.25].map(F16::from));
    assert_eq!((id.read::<u32>()?, offset.read::<i8>()?), (vec![4_000_000_000], vec![-3, 9]));

    draw(gpu.target().color(&glow))?;
    refused(draw(gpu.target().color(&id)), ErrorKind::Mismatch, "`glow` of `three_outputs`");
    let wide = gpu.empty_texture(size, Format::RG8UI)?;
    refused(draw(gpu.target().color(&glow).color(&wide)), ErrorKind::Mismatch, "RG8UI");
    let four = gpu.target().color(&glow).color(&id).color(&offset).color(&wide);
    refused(draw(four), ErrorKind::Mismatch, "attachment 3");
    Ok(())
}

#[test]
fn each_variant_is_checked_by_its_own_outputs() -> Result {
    let gpu = gpu();
    let [a, b, c] = [BLACK; 3].map(|color| gpu.texel(color));
    let (target, program) =
        (gpu.target().color(&a).color(&b).color(&c).build()?, gpu.program::<SomeOutputs>()?);
    let draw = |both| {
        target.draw(&program.variant(SomeOutputsOptions { both })?, Geometry::vertices(3), &())
    };
    draw(true)?;
    assert_eq!([b.read::<[u8; 4]>()?, c.read()?], [[GREEN], [BLUE]]);
    refused(draw(false), ErrorKind::Mismatch, "attachment 2");
    Ok(())
}

#[test]
fn a_blend_cannot_read_an_alpha_that_the_output_lacks() -> Result {
    let gpu = gpu();
    let (canvas, program) = (gpu.canvas(1, 1), gpu.program::<ThreeOutputs>()?);
    let draw = |blend| {
        canvas.draw(
            &program.with_state(RenderState { blend, ..NO_DEPTH }),
            Geometry::vertices(3),
            &(),
        )
    };
    refused(draw(Blend::ALPHA), ErrorKind::Mismatch, "`glow` of `three_outputs` has none");
    draw(Blend::ADDITIVE)?;
    assert_near(canvas.read()?[0], [128, 255, 255, 255]);
    Ok(())
}

#[test]
fn blits_keep_to_the_srgb_rule_or_say_that_they_cannot() -> Result {
    let gpu = gpu();
    let [encoded, copy, linear] =
        [Format::SRGBA8, Format::SRGBA8, Format::RGBA8].map(|format| gpu.canvas_of(format, 1, 1).0);
    encoded.clear(Color::srgb(128, 128, 128))?;
    copy.blit(&encoded, Blit::COLOR)?;
    assert_near(copy.read()?[0], [128, 128, 128, 255]);
    if gpu.is_es() || gpu.supports(Glsl::Core(440)) {
        linear.blit(&encoded, Blit::COLOR)?;
        assert_near(linear.read()?[0], [55, 55, 55, 255]);
    } else {
        refused(linear.blit(&encoded, Blit::COLOR), ErrorKind::Unsupported, "OpenGL 4.4");
    }
    Ok(())
}

#[test]
fn a_shader_without_outputs_leaves_the_colours() -> Result {
    let gpu = gpu();
    let canvas = gpu.canvas(2, 1);
    canvas.draw(&gpu.program::<DepthOnly>()?, &gpu.band(0.0, 1.0, -0.5), &())?;
    gpu.fill(&canvas, &gpu.band(-1.0, 1.0, 0.0), RED, RenderState::DEFAULT)?;
    assert_eq!(canvas.read()?, [RED, BLACK]);
    Ok(())
}

#[test]
fn one_face_layer_or_slice_of_any_level() -> Result {
    fn check(gpu: &Checked, shape: impl shape::Shape, expected: &[u8]) -> Result {
        let texture = gpu.empty_mipmapped_texture(shape, Format::R8, 2)?;
        let target = gpu.target().color(texture.level(1).layer(1)).build()?;
        gpu.fill(&target, &gpu.band(-1.0, 1.0, 0.0), RED, NO_DEPTH)?;
        assert_eq!((target.size(), &texture.read_level::<u8>(1)?[..]), ([1, 1], expected));
        assert!(texture.read::<u8>()?.iter().all(|&byte| byte == 0));
        Ok(())
    }
    let gpu = gpu();
    check(&gpu, Cube(2), &[0, 255, 0, 0, 0, 0])?;
    check(&gpu, D2Array(2, 2, 3), &[0, 255, 0])?;
    check(&gpu, D3(2, 2, 4), &[0, 255])
}

#[test]
fn one_level_can_be_drawn_from_another() -> Result {
    let gpu = gpu();
    let chain = gpu.empty_mipmapped_texture(D2(4, 4), Format::RGBA8, 3)?;
    chain.set(&[GREEN; 16])?;
    let copy = gpu.program::<Copy>()?;
    for level in 1..3 {
        let (target, source) = (
            gpu.target().color(chain.level(level)).build()?,
            &chain.with_levels(level - 1..level)?,
        );
        target.draw(&copy, Geometry::vertices(3), &CopyUniforms { source })?;
        let whole = target.draw(&copy, Geometry::vertices(3), &CopyUniforms { source: &chain });
        refused(whole, ErrorKind::Feedback, "`source`");
    }
    assert_eq!(chain.read_level::<[u8; 4]>(2)?, [GREEN]);

    let both = [chain.with_levels(0..1)?, chain.with_levels(1..2)?];
    let stack = &both.each_ref().map(|map| Layer { map, weight: 1.0 });
    let uniforms = ArraysUniforms { terms: &[], stack, flip: false };
    let drawn = gpu.canvas(1, 1).draw(&gpu.program::<Arrays>()?, Geometry::vertices(3), &uniforms);
    refused(drawn, ErrorKind::Mismatch, "another range of levels");
    Ok(())
}

#[test]
fn multisampling_resolves_to_coverage() -> Result {
    let gpu = gpu();
    let samples = gpu.empty_texture(D2Multisample(2, 1, 4), Format::RGBA8)?;
    let depth = gpu.empty_texture(D2Multisample(2, 1, 4), Format::DEPTH24_STENCIL8)?;
    let (many, canvas) = (gpu.target().color(&samples).depth(&depth).build()?, gpu.canvas(2, 1));
    many.clear(Color::BLACK)?;
    gpu.fill(&many, &gpu.band(-1.0, 0.5, 0.0), RED, RenderState::DEFAULT)?;
    canvas.blit(&many, Blit::ALL)?;
    assert_eq!(canvas.read()?[0], RED);
    assert_near(canvas.read()?[1], [128, 0, 0, 255]);

    refused(many.read(), ErrorKind::Unsupported, "blit");
    refused(many.blit(&canvas, Blit::COLOR), ErrorKind::Unsupported, "multisampled");
    refused(gpu.canvas(4, 1).blit(&many, Blit::COLOR), ErrorKind::Mismatch, "same viewport");
    Ok(())
}

#[test]
fn blits_scale_and_copy_depth() -> Result {
    let gpu = gpu();
    let (small, large) = (gpu.canvas(2, 1), gpu.canvas(5, 1));
    gpu.fill(&small, &gpu.band(0.0, 1.0, -0.5), RED, RenderState::DEFAULT)?;
    let right = large.with_viewport(Rect::new(1, 0, 4, 1));
    right.blit(&small, Blit { filter: Filter::Nearest, ..Blit::ALL })?;
    gpu.fill(&large, &gpu.band(-1.0, 1.0, 0.0), GREEN, RenderState::DEFAULT)?;
    assert_eq!(large.read()?, [GREEN, GREEN, GREEN, RED, RED]);
    refused(right.blit(&large, Blit::COLOR), ErrorKind::Feedback, "blit");
    Ok(())
}

#[test]
fn a_blit_pairs_the_attachments() -> Result {
    let gpu = gpu();
    let pair = |color, id: u32| {
        let (color, id) = (gpu.texel(color), gpu.texture(D2(1, 1), Format::R32UI, &[id])?);
        gpu.target().color(&color).color(&id).build().map(|target| (target, id))
    };
    let ((from, _), (to, id)) = (pair(RED, 77)?, pair(BLUE, 0)?);
    to.blit(&from, Blit::COLOR)?;
    assert_eq!((from.read()?, to.read()?, id.read::<u32>()?), (vec![RED], vec![RED], vec![77]));
    to.clear(Color::WHITE)?;
    assert_eq!((to.read()?, id.read::<u32>()?), (vec![WHITE], vec![1]));
    refused(
        gpu.target().color(&id).build()?.blit(&from, Blit::COLOR),
        ErrorKind::Mismatch,
        "R32UI",
    );
    refused(to.blit(&from, Blit::DEPTH), ErrorKind::Mismatch, "depth");
    Ok(())
}
