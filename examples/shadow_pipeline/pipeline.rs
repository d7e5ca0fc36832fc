//! The basic pipeline with three more steps: a shadow map, an HDR target, and tone mapping.

use defshader::glam::Vec3;
use defshader::{
    Blit, Camera, Clear, Color, D2, D2Multisample, Depth, DrawSettings, Format, Geometry, Gpu,
    LightKind, Program, RenderContext, RenderPipeline, Result, Target, Texture, Visible,
};

use crate::basic::lighting;
use crate::shaders::{MAX_LIGHTS, Pass, Shadowing, ToneMap, ToneMapUniforms, globals};

/// Shadows are cast within this distance of the origin.
const SHADOW_REACH: f32 = 9.0;

pub struct Shadows {
    gpu: Gpu,
    shadow_map: Texture<D2, Depth>,
    shadow_target: Target,
    tone_map: Program<ToneMap>,
    /// One for each camera.
    hdr: Vec<Hdr>,
}

/// A multisampled HDR target, and the texture that it is resolved to.
struct Hdr {
    drawn: Target,
    resolved: Target,
    picture: Texture,
}

impl Hdr {
    fn new(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<Self> {
        let color = gpu.empty_texture(D2Multisample(width, height, 4), Format::RGBA16F)?;
        let depth = gpu.empty_texture(D2Multisample(width, height, 4), Format::DEPTH24)?;
        let picture = gpu.empty_texture(D2(width, height), Format::RGBA16F)?;
        let drawn = gpu.target().color(&color).depth(&depth).build()?;
        Ok(Self { drawn, resolved: gpu.target().color(&picture).build()?, picture })
    }
}

impl Shadows {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let shadow_map = gpu.empty_texture(D2(2048, 2048), Format::DEPTH24)?.labelled("shadow map");
        let shadow_target = gpu.target().depth(&shadow_map).build()?;
        Ok(Self {
            gpu: gpu.clone(),
            shadow_map,
            shadow_target,
            tone_map: gpu.program()?,
            hdr: Vec::new(),
        })
    }

    /// Draws the casters as the most important directional light sees them.
    fn draw_shadow_map(
        &self,
        context: &mut RenderContext,
        visible: &Visible,
        layers: u32,
    ) -> Shadowing {
        let sun =
            (0..).zip(visible.lights().take(MAX_LIGHTS)).find_map(|(index, light)| {
                match light.kind {
                    LightKind::Directional { direction } => {
                        Some((index, direction.normalize_or_zero()))
                    }
                    _ => None,
                }
            });
        let Some((sun, direction)) = sun else {
            return Shadowing { sun: -1, ..Shadowing::default() };
        };
        let camera = Camera::orthographic(2.0 * SHADOW_REACH, 0.0, 2.0 * SHADOW_REACH);
        let camera = Camera {
            target: Some(self.shadow_target.clone()),
            layers,
            ..camera.looking_at(-direction * SHADOW_REACH, Vec3::ZERO)
        };
        // What is out of the viewer's sight can still cast a shadow into it.
        let casters = context.cull(&camera);
        context.setup_camera(&camera);
        context.clear(Clear::DEPTH);
        context.draw_renderers(&casters, DrawSettings::opaque(Pass::Shadow));
        Shadowing {
            to_shadow_map: context.camera_block(&camera).unwrap_or_default().view_projection,
            sun,
        }
    }
}

impl RenderPipeline for Shadows {
    fn render(&mut self, context: &mut RenderContext, cameras: &[Camera]) -> Result<()> {
        for (index, camera) in cameras.iter().enumerate() {
            let screen = context.camera_target(camera);
            let size = [screen.viewport().width, screen.viewport().height];
            if self.hdr.get(index).is_none_or(|hdr| hdr.drawn.size() != size) {
                self.hdr.truncate(index);
                self.hdr.push(Hdr::new(&self.gpu, size)?);
            }
            let Hdr { drawn, resolved, picture } = &self.hdr[index];
            // Tone mapping covers the whole viewport, so nothing can show through from before.
            let (viewport, background) =
                ([0.0, 0.0, 1.0, 1.0], camera.background.or(Some(Color::BLACK)));
            let camera =
                &Camera { target: Some(drawn.clone()), viewport, background, ..camera.clone() };

            let visible = context.cull(camera);
            let shadowing = self.draw_shadow_map(context, &visible, camera.layers);

            context.setup_camera(camera);
            context.clear(Clear::DEPTH);
            context.set_global(&lighting(&visible, &context.scene().ambient));
            context.set_global(&shadowing);
            context.set_global_texture(globals::SHADOW_MAP, &self.shadow_map);
            context.draw_renderers(&visible, DrawSettings::opaque(Pass::Shadowed));
            context.draw_skybox(camera);
            context.draw_renderers(&visible, DrawSettings::transparent(Pass::Shadowed));

            context.set_target(resolved);
            context.blit(drawn, Blit::COLOR);
            context.set_target(&screen);
            context.draw(
                &self.tone_map,
                Geometry::vertices(3),
                &ToneMapUniforms { picture, exposure: 1.3 },
            );
            context.submit()?;
        }
        Ok(())
    }
}
