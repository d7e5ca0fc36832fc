//! Steps, command buffers, globals, and swapping pipelines.

use std::rc::Rc;

use defshader::glam::Vec3;
use defshader::*;

use super::stage::*;
use crate::shaders::*;
use crate::support::*;

#[test]
fn commands_keep_the_values_that_they_were_recorded_with() -> Result {
    let mut stage = Stage::new()?;
    let (gpu, washed) = (&stage.gpu, stage.gpu.program::<Washed>()?);
    let (scratch, copy) = (gpu.canvas(3, 1), gpu.canvas(3, 1));
    let mut commands = CommandBuffer::new();
    commands.clear(Color::WHITE).reset().set_target(&scratch).clear(Color::WHITE);
    for (x, color, map, strength) in [(0, RED, WHITE, 1.0), (1, WHITE, GREEN, 0.2)] {
        commands
            .set_target(&scratch.with_viewport(Rect::new(x, 0, 1, 1)))
            .set_global(&Wash { wash_color: unit(color) })
            .set_global_texture(globals::WASH_MAP, &gpu.texel(map))
            .draw(&washed, Geometry::vertices(3), &WashedMaterial { strength });
    }
    commands.set_target(&copy).blit(&scratch, Blit::COLOR);
    stage.render_loop = script(move |context, _| {
        context.execute(&commands);
        context.submit()
    });
    for _ in 0..2 {
        copy.clear(Color::BLACK)?;
        assert_eq!((stage.row(1)?, copy.read()?), (vec![BLACK], vec![RED, [0, 51, 0, 51], WHITE]));
    }
    Ok(())
}

#[test]
fn two_cameras_in_one_submit_keep_their_own_globals() -> Result {
    let mut stage = Stage::new()?;
    stage.add(at(0.0, 0.0), RED);
    stage.add(at(10.0, 0.0), GREEN);
    stage.render_loop = script(|context, cameras| {
        let culls: Vec<_> = cameras.iter().map(|camera| context.cull(camera)).collect();
        for (camera, visible) in cameras.iter().zip(&culls) {
            context.setup_camera(camera);
            context.draw_renderers(visible, DrawSettings::opaque(Pass::Basic));
        }
        context.submit()
    });
    let camera = |left, x| Camera {
        viewport: [left, 0.0, 0.5, 1.0],
        ..flat_camera().looking_at(Vec3::new(x, 0.0, 10.0), Vec3::X * x)
    };
    assert_eq!(stage.draw(2, &[camera(0.0, 10.0), camera(0.5, 0.0)])?.0, [GREEN, RED]);
    Ok(())
}

#[test]
fn an_unset_global_is_an_error_that_names_it() -> Result {
    let mut stage = Stage::new()?;
    let (washed, map) = (stage.gpu.program::<Washed>()?, stage.gpu.texel(GREEN));
    let mut frames = [(true, true), (false, true), (true, false), (true, true)].into_iter();
    stage.render_loop = script(move |context, _| {
        let (block, texture) = frames.next().unwrap();
        if block {
            context.set_global(&Wash { wash_color: unit(WHITE) });
        }
        if texture {
            context.set_global_texture(globals::WASH_MAP, &map);
        }
        context.draw(&washed, Geometry::vertices(3), &WashedMaterial { strength: 1.0 });
        // Without a submit, the loop reports the error.
        Ok(())
    });
    assert_eq!(stage.row(1)?, [GREEN]);
    refused(stage.row(1), ErrorKind::Unset, "global `wash` of the shader `washed`");
    refused(stage.row(1), ErrorKind::Unset, "global `wash_map`");
    assert_eq!(stage.row(1)?, [GREEN]);

    stage.add(at(0.0, 0.0), RED);
    stage.render_loop = script(|context, cameras| {
        let visible = context.cull(&cameras[0]);
        context.draw_renderers(&visible, DrawSettings::opaque(Pass::Basic));
        context.submit()
    });
    refused(stage.row(1), ErrorKind::Unset, "global `camera` of the shader `unlit`");
    Ok(())
}

#[test]
fn a_cull_tells_what_is_visible_and_a_draw_filters_it_further() -> Result {
    let mut stage = Stage::new()?;
    let ids =
        [(-1.0, RED), (1.0, GREEN), (9.0, BLUE)].map(|(x, color)| stage.add(at(x, 0.0), color));
    stage.scene.set_layer(ids[1], 1);
    stage.render_loop = script(move |context, cameras| {
        let visible = context.cull(&cameras[0]);
        assert_eq!(ids.map(|id| visible.contains(id)), [true, true, false]);
        assert!(
            visible.len() == 2 && visible.bounds().map(|bounds| bounds.center.x).eq([-1.0, 1.0])
        );
        context.setup_camera(&cameras[0]);
        context.draw_renderers(&visible, DrawSettings::opaque(Pass::Shadow));
        context.draw_renderers(
            &visible,
            DrawSettings { layers: 0b10, ..DrawSettings::opaque(Pass::Basic) },
        );
        context.submit()
    });
    let (pixels, stats) = stage.draw(2, &[flat_camera()])?;
    assert_eq!((pixels, stats.culled, stats.drawn), (vec![BLACK, GREEN], 1, 1));
    Ok(())
}

#[test]
fn a_swapped_pipeline_frees_what_it_held() -> Result {
    let mut stage = Stage::new()?;
    stage.add(at(0.0, 0.0), GREEN);
    let held = Rc::new(stage.gpu.texel(RED));
    let watched = Rc::downgrade(&held);
    stage.render_loop = script(move |context, _| {
        context.set_global_texture(globals::WASH_MAP, &held);
        context.clear(Color::WHITE);
        context.submit()
    });
    assert_eq!(stage.row(1)?, [WHITE]);
    stage.render_loop.set_pipeline(crate::basic::Basic::default());
    assert!(
        watched.upgrade().is_none()
            && stage.render_loop.pipeline_mut::<crate::basic::Basic>().is_some()
    );
    assert_eq!(stage.row(1)?, [GREEN]);
    Ok(())
}
