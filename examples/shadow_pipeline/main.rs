//! The scene of `basic_pipeline`, with shadows and tone mapping, through the public API alone.
//!
//! The space bar swaps the two pipelines. Drag to orbit, and scroll to zoom.

#[path = "../basic_pipeline/pipeline.rs"]
mod basic;
mod pipeline;
#[path = "../basic_pipeline/showcase.rs"]
mod showcase;

use defshader::winit::event::WindowEvent;
use defshader::winit::keyboard::NamedKey;
use defshader::{Frame, Material, Queue, RenderLoop};
use pipeline::Shadows;
use shaders::{Caster, Glass, Lit, Shadowed, ShadowedGlass};

mod shaders {
    defshader::include_shaders!();
}

fn is_space(event: &WindowEvent) -> bool {
    matches!(event, WindowEvent::KeyboardInput { event: key, .. }
        if key.state.is_pressed() && key.logical_key == NamedKey::Space)
}

fn main() -> defshader::Result {
    defshader_examples::run("Shadow pipeline", |gpu| {
        // A material has a shader for each pass that it is in. Glass casts no shadow.
        let solid = Material::new(Queue::OPAQUE)
            .with(&gpu.program::<Lit>()?, &())?
            .with(&gpu.program::<Caster>()?, &())?
            .with(&gpu.program::<Shadowed>()?, &())?;
        let glass = Material::new(Queue::TRANSPARENT)
            .with(&gpu.program::<Glass>()?, &())?
            .with(&gpu.program::<ShadowedGlass>()?, &())?;
        let mut showcase = showcase::Showcase::new(gpu, &solid, &glass)?;
        let (gpu, mut render_loop) = (gpu.clone(), RenderLoop::new(Shadows::new(gpu)?));

        Ok(move |frame: &Frame| {
            if frame.events.iter().any(is_space) {
                match render_loop.pipeline_mut::<Shadows>() {
                    Some(_) => render_loop.set_pipeline(basic::Basic::default()),
                    None => render_loop.set_pipeline(Shadows::new(&gpu)?),
                }
            }
            let cameras = showcase.update(frame);
            render_loop.render(frame, &showcase.scene, &cameras).map(drop)
        })
    })
}
