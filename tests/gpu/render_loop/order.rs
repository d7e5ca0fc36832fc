//! What ends up in front: queues, depth, the sky, layers and cameras.

use defshader::glam::{Mat4, Vec3, vec3};
use defshader::*;

use super::stage::*;
use crate::shaders::*;
use crate::support::*;

const fn half([r, g, b, _]: [u8; 4]) -> [u8; 4] {
    [r, g, b, 128]
}

/// "Over", for layers from the back to the front on an opaque colour.
fn over(back: [u8; 4], layers: &[[u8; 4]]) -> [u8; 4] {
    let blended = layers
        .iter()
        .fold(unit(back), |below, &layer| below.lerp(unit(layer).with_w(1.0), unit(layer).w));
    (blended * 255.0).round().to_array().map(|channel| channel as u8)
}

#[test]
fn glass_blends_from_back_to_front_however_it_was_added() -> Result {
    let layers = [(-3.0, half(RED)), (-2.999, half(GREEN)), (4.0, half(BLUE))];
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let mut stage = Stage::new()?;
        // The middle layer has a material of its own, so batching the others would be wrong.
        let materials = [stage.glass.clone(), unlit(&stage.gpu, Queue::TRANSPARENT, 1.0, BLENDED)?];
        for index in order {
            stage.glass = materials[index % 2].clone();
            stage.add(at(0.0, layers[index].0), layers[index].1);
        }
        let (pixels, stats) = stage.draw(1, &[flat_camera()])?;
        assert_near(pixels[0], over(BLACK, &layers.map(|layer| layer.1)));
        assert_eq!((stats.drawn, stats.draw_calls), (3, 3));
    }
    Ok(())
}

#[test]
fn glass_at_one_depth_keeps_the_order_of_adding_through_removals() -> Result {
    let mut stage = Stage::new()?;
    let ids = [WHITE, RED, GREEN, BLUE].map(|color| stage.add(at(0.0, 0.0), half(color)));
    stage.scene.remove(ids[0]);
    stage.add(at(0.0, 0.0), half(WHITE));
    let (pixels, stats) = stage.draw(1, &[flat_camera()])?;
    assert_near(pixels[0], over(BLACK, &[RED, GREEN, BLUE, WHITE].map(half)));
    assert_eq!(stats.draw_calls, 1, "neighbours in the order are one draw");
    Ok(())
}

#[test]
fn the_queue_comes_before_depth_and_2500_is_the_last_opaque_one() -> Result {
    let mut stage = Stage::new()?;
    stage.scene.skybox = Some(sky(&stage.gpu, [BLUE; 6])?);
    stage.add(at(0.0, 5.0), half(RED));
    stage.glass = unlit(&stage.gpu, Queue(3001), 1.0, BLENDED)?;
    stage.add(at(0.0, -5.0), half(GREEN));
    assert_near(stage.row(1)?[0], over(BLUE, &[half(RED), half(GREEN)]));
    stage.glass.set_queue(Queue(2501));
    assert_near(stage.row(1)?[0], over(BLUE, &[half(GREEN), half(RED)]));
    // As an opaque one that writes no depth, it is drawn before the sky and so covered by it.
    stage.glass.set_queue(Queue(2500));
    assert_near(stage.row(1)?[0], over(BLUE, &[half(RED)]));
    Ok(())
}

#[test]
fn the_sky_is_behind_opaque_and_under_glass_and_else_the_background_shows() -> Result {
    let mut stage = Stage::new()?;
    stage.add(at(-2.0, -39.0), RED);
    stage.add(at(0.0, 0.0), half(GREEN));
    let camera = [Camera { background: Some(Color::WHITE), ..flat_camera() }];
    for (skybox, behind) in
        [(Some(sky(&stage.gpu, [RED, RED, RED, RED, RED, BLUE])?), BLUE), (None, WHITE)]
    {
        stage.scene.skybox = skybox;
        let (pixels, _) = stage.draw(3, &camera)?;
        assert_eq!([pixels[0], pixels[2]], [RED, behind]);
        assert_near(pixels[1], over(behind, &[half(GREEN)]));
    }
    Ok(())
}

#[test]
fn the_sky_turns_with_a_perspective_camera_wherever_that_is() -> Result {
    let mut stage = Stage::new()?;
    let faces = [10, 20, 30, 40, 50, 60].map(|grey| [grey, grey, grey, 255]);
    stage.scene.skybox = Some(sky(&stage.gpu, faces)?);
    let eye = vec3(30.0, -20.0, 10.0);
    for (direction, face) in Cube(1).directions().zip(faces) {
        let camera = Camera::perspective(1.0, 0.1, 100.0).looking_at(eye, eye + direction);
        assert_eq!(stage.draw(1, &[camera])?.0, [face]);
    }
    Ok(())
}

#[test]
fn each_sort_order() -> Result {
    for (sort, last) in [
        (Sort::State, RED),
        (Sort::FrontToBack, RED),
        (Sort::BackToFront, GREEN),
        (Sort::Added, BLUE),
    ] {
        let mut stage = Stage::new()?;
        stage.solid = unlit(&stage.gpu, Queue::OPAQUE, 1.0, NO_DEPTH)?;
        for (z, color) in [(-20.0, RED), (8.0, GREEN), (0.0, BLUE)] {
            stage.add(at(0.0, z), color);
        }
        stage.render_loop = script(move |context, cameras| {
            let visible = context.cull(&cameras[0]);
            context.setup_camera(&cameras[0]);
            context.draw_renderers(
                &visible,
                DrawSettings { sort, ..DrawSettings::opaque(Pass::Basic) },
            );
            context.submit()
        });
        assert_eq!(stage.row(1)?, [last], "{sort:?}");
    }
    Ok(())
}

#[test]
fn cameras_go_by_their_order_and_see_their_layers() -> Result {
    let mut stage = Stage::new()?;
    stage.add(at(0.0, 5.0) * Mat4::from_scale(Vec3::splat(9.0)), RED);
    let (green, hidden) = (stage.add(at(20.0, -5.0), GREEN), stage.add(at(20.0, 0.0), WHITE));
    stage.scene.set_layer(green, 3);
    stage.scene.set_layer(hidden, 200);
    // The inset's card is farther than the main camera's, so it needs its own cleared depth.
    let moved = flat_camera().looking_at(vec3(21.0, 0.0, 10.0), Vec3::X * 21.0);
    let inset = Camera { viewport: [0.5, 0.0, 0.5, 1.0], order: 1, ..moved };
    let blue = Some(Color::rgb(0.0, 0.0, 1.0));
    for (background, layers, expected) in
        [(blue, u32::MAX, [GREEN, BLUE]), (None, 1 << 3, [GREEN, RED]), (blue, 1, [BLUE, BLUE])]
    {
        let cameras = [Camera { background, layers, ..inset.clone() }, flat_camera()];
        assert_eq!(stage.draw(4, &cameras)?.0, [[RED; 2], expected].concat());
    }
    Ok(())
}

#[test]
fn a_camera_can_have_its_own_target_and_a_useless_one_is_skipped() -> Result {
    let mut stage = Stage::new()?;
    stage.add(at(0.0, 0.0), GREEN);
    let own = stage.gpu.canvas(1, 1);
    let white = |camera| Camera { background: Some(Color::WHITE), ..camera };
    let cameras = [
        white(Camera { viewport: [0.0, 0.0, 0.0, 1.0], ..flat_camera() }),
        white(Camera::perspective(1.0, 5.0, 5.0)),
        white(Camera { view: Mat4::NAN, ..flat_camera() }),
        Camera { target: Some(own.clone()), ..flat_camera() },
    ];
    let (pixels, stats) = stage.draw(1, &cameras)?;
    assert_eq!((pixels, own.read()?, stats.draw_calls), (vec![BLACK], vec![GREEN], 1));
    let nowhere = own.with_viewport(Rect::default());
    assert_eq!(
        stage.render_loop.render(&nowhere, &stage.scene, &[flat_camera()])?,
        Stats::default()
    );
    Ok(())
}

#[test]
fn renderers_change_between_frames_and_stale_ids_do_nothing() -> Result {
    let mut stage = Stage::new()?;
    let (red, green) = (stage.add(at(-2.0, 0.0), RED), stage.add(at(0.0, 0.0), GREEN));
    assert_eq!(stage.row(3)?, [RED, GREEN, BLACK]);
    assert!(stage.scene.remove(red) && stage.scene.set_transform(green, at(2.0, 0.0)));
    let blue = stage.add(at(0.0, 0.0), BLUE);
    let scene = &mut stage.scene;
    assert!(
        !scene.remove(red)
            && !scene.set_transform(red, at(-2.0, 0.0))
            && !scene.set_data(red, ink(WHITE))
    );
    assert_eq!((scene.transform(red), scene.transform(green)), (None, Some(at(2.0, 0.0))));
    assert!(!Scene::new().remove(blue));
    assert_eq!(stage.row(3)?, [BLACK, BLUE, GREEN]);

    let dim = unlit(&stage.gpu, Queue::OPAQUE, 0.2, RenderState::DEFAULT)?;
    stage.scene.set_look(green, &stage.card, &dim);
    stage.scene.set_data(blue, ink(WHITE));
    assert_eq!(stage.row(3)?, [BLACK, WHITE, [0, 51, 0, 255]]);
    dim.set(&stage.gpu.program::<Unlit>()?, &UnlitMaterial { shade: 0.4 })?;
    stage.scene.set_transform(blue, Mat4::NAN);
    assert_eq!(stage.row(3)?, [BLACK, BLACK, [0, 102, 0, 255]]);
    dim.remove(Pass::Basic);
    assert_eq!(stage.row(3)?, [BLACK; 3]);
    Ok(())
}

#[test]
fn a_mirrored_renderer_keeps_its_front() -> Result {
    let mut stage = Stage::new()?;
    let mirror = Mat4::from_scale(vec3(-1.0, 1.0, 1.0));
    stage.add(at(-2.0, 0.0) * mirror, RED);
    let green = stage.add(at(0.0, 0.0), GREEN);
    stage.add(at(2.0, 0.0) * Mat4::from_rotation_y(3.0), BLUE);
    assert_eq!(stage.row(3)?, [RED, GREEN, BLACK]);
    stage.scene.set_transform(green, mirror);
    assert_eq!(stage.row(3)?, [RED, GREEN, BLACK]);
    Ok(())
}
