//! What the loop keeps from frame to frame saves calls, and never outlives a change.

use defshader::glam::{Mat4, Quat, Vec3};
use defshader::*;

use super::stage::*;
use crate::shaders::*;
use crate::support::*;

/// A card in each of eight pixels, each with a mesh of its own.
fn row_of_meshes(stage: &mut Stage) -> Vec<(Mesh<Position>, RendererId<Ink>)> {
    let add = |x: u8| {
        stage.card = stage.gpu.band(-1.0, 1.0, 0.0);
        (stage.card.clone(), stage.add(at(f32::from(x) * 2.0 - 7.0, 0.0), [x + 1, 0, 0, 255]))
    };
    (0..8).map(add).collect()
}

/// The red of each pixel, which must be the same in several frames, and the last one's draw calls.
fn settle(stage: &mut Stage) -> Result<(Vec<u8>, usize)> {
    let frames = [(); 5].map(|()| stage.draw(8, &[flat_camera()]));
    let frames = frames.into_iter().collect::<Result<Vec<_>>>()?;
    assert!(frames.iter().all(|frame| frame.0 == frames[0].0), "{frames:?}");
    Ok((frames[0].0.iter().map(|pixel| pixel[0]).collect(), frames[4].1.draw_calls))
}

#[test]
fn the_meshes_of_one_material_are_one_call_where_the_context_has_it() -> Result {
    let mut stage = Stage::new()?;
    row_of_meshes(&mut stage);
    let calls = if stage.gpu.supports(Glsl::Core(430)) { 1 } else { 8 };
    assert_eq!(settle(&mut stage)?, (vec![1, 2, 3, 4, 5, 6, 7, 8], calls));
    stage.solid.set(&stage.gpu.program::<Numbered>()?, &NumberedMaterial { shade: 1.0 })?;
    assert_eq!(settle(&mut stage)?, (vec![1, 2, 3, 4, 5, 6, 7, 8], 8));
    Ok(())
}

#[test]
fn each_change_to_a_resting_scene_shows_in_the_next_frame() -> Result {
    let mut stage = Stage::new()?;
    let cards = row_of_meshes(&mut stage);
    settle(&mut stage)?;
    cards[1].0.set_vertices(&band(0.0, 0.0, 0.0))?;
    assert_eq!(settle(&mut stage)?.0, [1, 0, 3, 4, 5, 6, 7, 8]);
    stage.scene.remove(cards[2].1);
    assert_eq!(settle(&mut stage)?.0, [1, 0, 0, 4, 5, 6, 7, 8]);
    stage.scene.set_transform(cards[3].1, at(99.0, 0.0));
    assert_eq!(settle(&mut stage)?.0, [1, 0, 0, 0, 5, 6, 7, 8]);
    stage.scene.set_layer(cards[4].1, 40);
    assert_eq!(settle(&mut stage)?.0, [1, 0, 0, 0, 0, 6, 7, 8]);
    stage.scene.set_data(cards[5].1, ink([50, 0, 0, 255]));
    stage.add(at(-3.0, 0.0), [60, 0, 0, 255]);
    assert_eq!(settle(&mut stage)?.0, [1, 0, 60, 0, 0, 50, 7, 8]);
    stage.solid.set(&stage.gpu.program::<Unlit>()?, &UnlitMaterial { shade: 2.0 })?;
    assert_eq!(settle(&mut stage)?.0, [2, 0, 120, 0, 0, 100, 14, 16]);
    Ok(())
}

#[test]
fn long_runs_with_rare_changes_look_as_they_do_without_batching() -> Result {
    let stage = Stage::new()?;
    let (gpu, random) = (&stage.gpu, &mut Random(7));
    let meshes = Vec::from_iter((0..12).map(|n| gpu.band(-1.0, n as f32 / 12.0, 0.0)));
    let materials = [1.0, 0.8, 0.6]
        .map(|shade| unlit(gpu, Queue::OPAQUE, shade, RenderState::DEFAULT).unwrap());
    let somewhere = |random: &mut Random| {
        let mirror = Mat4::from_scale(Vec3::new([1.0, 1.0, -1.0][random.below(3)], 1.0, 1.0));
        let turn = Mat4::from_rotation_y(random.between(0.0, 6.3))
            * Mat4::from_rotation_x(random.between(-0.3, 0.3));
        turn * at(0.0, -random.between(6.0, 20.0)) * mirror
    };
    let add = |scene: &mut Scene, random: &mut Random| {
        let (mesh, material) = (&meshes[random.below(12)], &materials[random.below(3)]);
        let data = ink([(); 4].map(|()| 60 + random.below(190) as u8));
        let renderer = Renderer::new(mesh, material, CARD, somewhere(random));
        scene.add(Renderer { data, layer: random.below(2) as u8, ..renderer })
    };
    let mut scenes = [150, 60].map(|count| {
        let mut scene = Scene::new();
        (Vec::from_iter((0..count).map(|_| add(&mut scene, random))), scene)
    });
    let mut loops = [true, false].map(|batching| {
        let mut render_loop = RenderLoop::new(crate::basic::Basic::default());
        render_loop.batching = batching;
        render_loop
    });
    let (canvas, mut angle) = (gpu.canvas(40, 24), 0.0);
    for frame in 0..400 {
        let (ids, scene) = &mut scenes[usize::from(random.below(25) == 0)];
        let which = random.below(ids.len());
        match random.below(24) {
            0 => _ = scene.remove(ids[which]),
            1 => ids[which] = add(scene, random),
            2 => _ = scene.set_transform(ids[which], somewhere(random)),
            3 => meshes[which % 12].set_vertices(&band(-random.between(0.2, 1.0), 1.0, 0.0))?,
            4 => angle += 1.0,
            _ => angle += 0.02,
        }
        // For a while, one renderer moves in every frame.
        if frame / 50 % 2 == 1 {
            scene.set_transform(ids[0], somewhere(random));
        }
        let ahead = Quat::from_rotation_y(angle) * Vec3::Z;
        let camera = Camera::perspective(0.8, 0.5, 18.0).looking_at(Vec3::ZERO, ahead);
        let cameras = [Camera { layers: if frame % 90 < 70 { 0b11 } else { 0b01 }, ..camera }];
        let mut results = Vec::new();
        for render_loop in &mut loops {
            let stats = render_loop.render(&canvas, scene, &cameras)?;
            results.push((stats.drawn, stats.culled, canvas.read()?));
        }
        assert!(results[0].0 > 0 && results[0] == results[1], "frame {frame}");
    }
    Ok(())
}

#[test]
fn new_bounds_decide_whether_a_resting_renderer_is_drawn() -> Result {
    let mut stage = Stage::new()?;
    let card = stage.add(at(0.0, 0.0), RED);
    let elsewhere = Bounds::sphere(Vec3::X * 100.0, 1.0);
    for (bounds, seen) in [(CARD, RED), (elsewhere, BLACK), (Bounds::EVERYWHERE, RED)] {
        assert!(stage.scene.set_bounds(card, bounds));
        for _ in 0..4 {
            assert_eq!(stage.row(1)?, [seen]);
        }
    }
    Ok(())
}

/// Within `raw_gl`, the runtime trusts none of its cached state.
#[test]
fn pooled_and_mirrored_renderers_are_right_within_raw_gl() -> Result {
    let mut stage = Stage::new()?;
    stage.add(at(-2.0, 0.0), RED);
    stage.add(at(0.0, 0.0) * Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)), GREEN);
    stage.card = stage.gpu.band(1.0, 3.0, 0.0);
    let third = stage.add(at(0.0, 0.0), BLUE);
    stage.scene.set_bounds(third, Bounds::EVERYWHERE);
    let gpu = Gpu::clone(&stage.gpu);
    for frame in 0..6 {
        assert_eq!(gpu.raw_gl(|_| stage.row(3))??, [RED, GREEN, BLUE], "frame {frame}");
    }
    assert_eq!(stage.row(3)?, [RED, GREEN, BLUE]);
    Ok(())
}
