//! The frame, step by step. Copy this, with its TOML and GLSL, to start a pipeline of your own.

use defshader::{
    Camera, Clear, CommandBuffer, DrawSettings, PackedLight, Probe, RenderContext, RenderPipeline,
    Result, Visible,
};

use crate::shaders::{LightData, Lighting, MAX_LIGHTS, Pass};

/// Forward rendering, with up to [`MAX_LIGHTS`] lights in one pass.
pub struct Basic {
    clear_depth: CommandBuffer,
}

impl Default for Basic {
    fn default() -> Self {
        let mut clear_depth = CommandBuffer::new();
        clear_depth.clear(Clear::DEPTH);
        Self { clear_depth }
    }
}

impl RenderPipeline for Basic {
    fn render(&mut self, context: &mut RenderContext, cameras: &[Camera]) -> Result<()> {
        for camera in cameras {
            let visible = context.cull(camera);
            context.setup_camera(camera);
            context.execute(&self.clear_depth);
            context.set_global(&lighting(&visible, &context.scene().ambient));
            context.draw_renderers(&visible, DrawSettings::opaque(Pass::Basic));
            context.draw_skybox(camera);
            context.draw_renderers(&visible, DrawSettings::transparent(Pass::Basic));
            context.submit()?;
        }
        Ok(())
    }
}

/// The lights that matter most, which the cull puts first, and the ambient light.
pub fn lighting(visible: &Visible, ambient: &Probe) -> Lighting {
    let mut lights = [LightData::default(); MAX_LIGHTS];
    for (data, light) in lights.iter_mut().zip(visible.lights()) {
        let PackedLight { color, position, spot_direction, attenuation } = light.pack();
        *data = LightData { color, position, spot_direction, attenuation };
    }
    let light_count = visible.lights().len().min(MAX_LIGHTS) as i32;
    Lighting { lights, ambient: ambient.pack(), light_count }
}
