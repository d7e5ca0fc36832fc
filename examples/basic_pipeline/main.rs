//! A render loop that the user writes: see `pipeline.rs`. Drag to orbit, and scroll to zoom.

mod pipeline;
mod showcase;

use defshader::{Frame, Material, Queue, RenderLoop};
use shaders::{Glass, Lit};

mod shaders {
    defshader::include_shaders!();
}

fn main() -> defshader::Result {
    defshader_examples::run("Basic pipeline", |gpu| {
        let solid = Material::new(Queue::OPAQUE).with(&gpu.program::<Lit>()?, &())?;
        let glass = Material::new(Queue::TRANSPARENT).with(&gpu.program::<Glass>()?, &())?;
        let mut showcase = showcase::Showcase::new(gpu, &solid, &glass)?;
        let mut render_loop = RenderLoop::new(pipeline::Basic::default());

        Ok(move |frame: &Frame| {
            let cameras = showcase.update(frame);
            render_loop.render(frame, &showcase.scene, &cameras).map(drop)
        })
    })
}
