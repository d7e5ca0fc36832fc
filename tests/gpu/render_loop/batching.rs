//! Batching, culling and kept instances save work, and never change the picture.

use defshader::glam::{Mat4, Quat, Vec3, vec3};
use defshader::*;

use super::stage::*;
use crate::basic::Basic;
use crate::shaders::*;
use crate::support::*;

#[test]
fn renderers_that_share_a_mesh_and_material_are_one_draw() -> Result {
    let mut stage = Stage::new()?;
    let materials =
        [stage.solid.clone(), unlit(&stage.gpu, Queue::OPAQUE, 1.0, RenderState::DEFAULT)?];
    for index in 0..100u8 {
        stage.solid = materials[usize::from(index % 2)].clone();
        let id = stage.add(at(f32::from(index) * 2.0 - 59.0, 0.0), [index, 0, 0, 255]);
        stage.scene.set_layer(id, index % 5);
    }
    let mut state_changes = Vec::new();
    for (batching, culling, expected) in
        [(true, true, (39, 61, 2)), (false, true, (39, 61, 61)), (true, false, (0, 100, 2))]
    {
        (stage.render_loop.batching, stage.render_loop.culling) = (batching, culling);
        let (pixels, stats) = stage.draw(60, &[flat_camera()])?;
        assert!(pixels.iter().map(|pixel| pixel[0]).eq(0..60));
        assert_eq!((stats.culled, stats.drawn, stats.draw_calls), expected);
        state_changes.push(stats.state_changes);
    }
    assert!(state_changes.iter().all(|count| (1..20).contains(count)), "{state_changes:?}");
    Ok(())
}

#[test]
fn a_shader_that_reads_its_instance_id_is_not_batched() -> Result {
    let mut stage = Stage::new()?;
    stage.solid.set(&stage.gpu.program::<Counting>()?, &CountingMaterial { shade: 1.0 })?;
    for x in [-3.0, -1.0, 1.0, 3.0] {
        stage.add(at(x, 0.0), GREEN);
    }
    assert_eq!([stage.row(4)?, stage.row(4)?], [[GREEN; 4]; 2]);
    Ok(())
}

#[test]
fn what_was_culled_stays_out_when_another_camera_draws() -> Result {
    let mut stage = Stage::new()?;
    for x in -20..20 {
        stage.add(at(x as f32 * 2.0 + 1.0, 0.0), GREEN);
    }
    stage.render_loop = script(|context, cameras| {
        let visible =
            context.cull(&Camera { viewport: [0.0, 0.0, 0.8, 1.0], ..cameras[0].clone() });
        context.setup_camera(&cameras[0]);
        context.draw_renderers(&visible, DrawSettings::opaque(Pass::Basic));
        context.submit()
    });
    for _ in 0..3 {
        assert_eq!(stage.row(40)?.iter().filter(|&&pixel| pixel == GREEN).count(), 34);
    }
    Ok(())
}

#[test]
fn a_large_moving_batch_is_drawn_where_it_is_now() -> Result {
    let mut stage = Stage::new()?;
    let ids: Vec<_> = (0..40).map(|index| stage.add(at(0.0, 0.0), [index, 0, 0, 255])).collect();
    stage.add(at(0.0, 5.0), [0; 4]);
    for first in [0, 5, 2] {
        for (index, &id) in (0..).zip(&ids) {
            stage.scene.set_transform(id, at((index - first) as f32 * 2.0 - 33.0, 0.0));
        }
        assert!(stage.row(34)?.iter().map(|pixel| i32::from(pixel[0])).eq(first..first + 34));
    }
    Ok(())
}

fn somewhere(random: &mut Random) -> Mat4 {
    let mut vector = |low, high| Vec3::from_array([(); 3].map(|()| random.between(low, high)));
    let (scale, turn, place) =
        (vector(0.3, 2.0), Quat::from_scaled_axis(vector(-2.0, 2.0)), vector(-14.0, 14.0));
    // Scaling after the turn shears, and a negative scale mirrors.
    let after = vec3(if random.below(4) == 0 { -1.0 } else { 1.0 }, random.between(0.5, 2.0), 1.0);
    Mat4::from_translation(place)
        * Mat4::from_scale(after)
        * Mat4::from_scale_rotation_translation(scale, turn, Vec3::ZERO)
}

#[test]
fn random_scenes_look_the_same_with_batching_and_culling_on_and_off() -> Result {
    let mut stage = Stage::new()?;
    let gpu = &stage.gpu;
    let meshes =
        [stage.card.clone(), gpu.band(-0.3, 1.0, 0.0), gpu.mesh(&band(-1.0, 1.0, 0.0)[..3])?];
    let materials = [
        stage.solid.clone(),
        stage.glass.clone(),
        unlit(gpu, Queue::CUTOUT, 0.7, RenderState::DEFAULT)?,
        unlit(gpu, Queue::TRANSPARENT, 0.5, BLENDED)?,
    ];
    let mut loops =
        [(false, false), (true, true), (true, false), (false, true)].map(|(batching, culling)| {
            let mut render_loop = RenderLoop::new(Basic::default());
            (render_loop.batching, render_loop.culling) = (batching, culling);
            render_loop
        });
    let canvas = gpu.canvas(48, 32);
    for seed in 0..4 {
        let (random, scene, mut ids) = (&mut Random(seed), &mut stage.scene, Vec::new());
        *scene = Scene::new();
        for frame in 0..12 {
            // Most frames change nothing but the camera, so that kept instances are used.
            for _ in 0..[240, 0, 0, 0, 3, 0][frame % 6] {
                let (mesh, material) = (&meshes[random.below(3)], &materials[random.below(4)]);
                let data = ink([(); 4].map(|()| 60 + random.below(190) as u8));
                let renderer = Renderer::new(mesh, material, CARD, somewhere(random));
                ids.push(scene.add(Renderer { data, layer: random.below(3) as u8, ..renderer }));
                let id = ids[random.below(ids.len())];
                match random.below(8) {
                    0 => scene.remove(id),
                    1 => scene.set_transform(id, somewhere(random)),
                    2 => scene.set_data(id, ink(WHITE)),
                    3 => scene.set_layer(id, 2),
                    4 => scene.set_look(id, mesh, material),
                    _ => false,
                };
            }
            let turn = Quat::from_rotation_y(seed as f32 + (frame * frame) as f32 * 0.02);
            let main =
                Camera::perspective(0.9, 0.5, 22.0).looking_at(turn * Vec3::Z * 8.0, Vec3::ZERO);
            let side =
                Camera::orthographic(9.0, 0.0, 20.0).looking_at(turn * Vec3::X * 9.0, Vec3::ZERO);
            let cameras = [main, Camera { viewport: [0.6, 0.5, 0.4, 0.5], layers: 0b011, ..side }];
            let mut results = Vec::new();
            // The loops share what the scene keeps on the GPU, so some seeds leave that to one.
            for (index, render_loop) in
                loops.iter_mut().enumerate().take(if seed < 2 { 4 } else { 2 })
            {
                results.push((
                    index,
                    render_loop.render(&canvas, scene, &cameras)?,
                    canvas.read()?,
                ));
            }
            let (_, plain_stats, plain) = &results[0];
            assert!(plain.iter().filter(|&&pixel| pixel != BLACK).count() > 300);
            for (index, stats, pixels) in &results {
                assert!(pixels == plain, "seed {seed}, frame {frame}, loop {index}");
                assert!(
                    *index != 1
                        || (stats.draw_calls < plain_stats.draw_calls / 2 && stats.culled > 100)
                );
            }
        }
    }
    Ok(())
}
