//! The samples in the manual, compiled as they stand there, and run.

use defshader::*;

use crate::support::*;

mod runtime {
    #![allow(dead_code, reason = "samples that open a window are only compiled")]

    mod shaders {
        include!(concat!(env!("OUT_DIR"), "/runtime/mod.rs"));
    }
    include!(concat!(env!("OUT_DIR"), "/runtime.rs"));

    #[test]
    fn the_samples_run() -> Result {
        let gpu = super::gpu();
        let canvas = gpu.canvas(8, 8);
        draw_picture(&gpu, &canvas)?;
        assert_eq!(canvas.read()?[0], [127, 0, 0, 255]);
        draw_crowd(&gpu, &canvas)?;
        let (checks, shadow) = make_textures(&gpu)?;
        assert_eq!((checks.levels(), shadow.size()), (2, [512, 512, 6]));
        assert_eq!(draw_smoothly(&gpu)?.read::<[u8; 4]>()?[0], super::WHITE);
        assert_eq!(double(&gpu, vec![1.0, 2.5])?, [2.0, 5.0]);
        Ok(())
    }
}

mod pipeline {
    mod shaders {
        include!(concat!(env!("OUT_DIR"), "/pipeline/mod.rs"));
    }
    include!(concat!(env!("OUT_DIR"), "/pipeline.rs"));
}

#[test]
fn the_pipeline_of_the_manual_draws() -> Result {
    let gpu = gpu();
    let canvas = gpu.canvas(9, 9);
    let (mut scene, triangle) = pipeline::make_scene(&gpu)?;
    let mut render_loop = RenderLoop::new(pipeline::Forward::new());
    let stats = pipeline::frame(&mut render_loop, &canvas, &mut scene, triangle, 0.0)?;
    assert_eq!((stats.drawn, stats.draw_calls), (1, 1));
    assert_near(canvas.read()?[40], [255, 128, 0, 255]);
    Ok(())
}
