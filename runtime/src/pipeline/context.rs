//! What a pipeline draws with: the steps of a frame, over a current target and some globals.

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::Mat4;
use glow::HasContext;

use super::batch::{Batcher, Plans};
use super::job::Job;
use super::visible::{Found, View, Visible};
use crate::bindings::data::decode;
use crate::bindings::uniform::Record;
use crate::bindings::{Block, ComputeShader, DrawShader, GlobalTexture, Has, Pass};
use crate::gpu::bind::{Arguments, Globals};
use crate::gpu::block::{block_bytes, check_block_size, with_bytes};
use crate::gpu::buffer::Buffer;
use crate::gpu::context::{Context, serial};
use crate::gpu::geometry::RawGeometry;
use crate::gpu::program::RawProgram;
use crate::gpu::{compute, draw, texture};
use crate::scene::cull::Frustum;
use crate::shape::Shape;
use crate::{
    Blit, Camera, CameraBlock, Clear, CommandBuffer, DrawSettings, Geometry, Kind, Program,
    Projection, Rect, Result, Scene, Stats, Target, Texture,
};

/// The type and the name of a block.
pub(super) type GlobalBlock = (TypeId, &'static str);

/// All that a camera's block depends on.
type CameraKey = (Mat4, Projection, Rect);

/// What a loop keeps between frames.
#[derive(Debug, Default)]
pub(super) struct Resources {
    /// Those that have been set in this frame.
    globals: Globals,
    /// The buffer of each block that has ever been.
    blocks: Vec<(TypeId, Rc<Buffer>)>,
    /// One for each call of `draw_renderers` in a frame.
    plans: Vec<Plans>,
    batcher: Batcher,
    /// The context that the buffers are of.
    context: Weak<Context>,
}

/// The steps that a [`RenderPipeline`](crate::RenderPipeline) is made of.
///
/// Steps take effect in order, each with the target, globals and values of its moment. When one
/// fails, the rest are skipped until [`submit`](Self::submit) returns the error.
#[derive(Debug)]
pub struct RenderContext<'a> {
    scene: &'a Scene,
    frame: &'a Target,
    target: Target,
    resources: &'a mut Resources,
    spare: &'a RefCell<Vec<Found>>,
    batching: bool,
    culling: bool,
    serial: u64,
    /// That of the `camera` block, once it is set.
    view_projection: Option<Mat4>,
    /// Most steps ask for the block of the same camera.
    last_camera: RefCell<Option<(CameraKey, Option<CameraBlock>)>>,
    plans_used: usize,
    stats: Stats,
    result: Result,
}

impl<'a> RenderContext<'a> {
    pub(super) fn new(
        frame: &'a Target,
        scene: &'a Scene,
        resources: &'a mut Resources,
        spare: &'a RefCell<Vec<Found>>,
        (batching, culling): (bool, bool),
    ) -> Self {
        if resources.context.as_ptr() != Rc::as_ptr(frame.context()) {
            *resources =
                Resources { context: Rc::downgrade(frame.context()), ..Resources::default() };
        }
        let (view_projection, last_camera, plans_used, stats) = Default::default();
        let (target, serial, result) = (frame.clone(), serial(), Ok(()));
        Self {
            scene,
            frame,
            target,
            resources,
            spare,
            batching,
            culling,
            serial,
            view_projection,
            last_camera,
            plans_used,
            stats,
            result,
        }
    }

    /// Ends the frame. A failed step is the likelier cause, so it comes before the pipeline's error.
    pub(super) fn finish(self, pipeline: Result) -> Result<Stats> {
        self.resources.globals.blocks.clear();
        self.resources.globals.textures.clear();
        self.resources.plans.iter_mut().for_each(Plans::end_frame);
        self.result.and(pipeline).map(|()| self.stats)
    }

    #[inline]
    fn step(&mut self, step: impl FnOnce(&mut Self) -> Result) {
        if self.result.is_ok() {
            self.result = step(self);
        }
    }

    /// The scene that is being drawn.
    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    /// Where steps draw now. At first that is the frame.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The camera's target or the frame, with the camera's viewport.
    pub fn camera_target(&self, camera: &Camera) -> Target {
        let (target, viewport) = self.camera_place(camera);
        target.with_viewport(viewport)
    }

    fn camera_place<'b>(&'b self, camera: &'b Camera) -> (&'b Target, Rect) {
        let target = camera.target.as_ref().unwrap_or(self.frame);
        (target, camera.pixels(target.viewport()))
    }

    /// The camera's matrices, or `None` for an empty viewport or a degenerate matrix.
    pub fn camera_block(&self, camera: &Camera) -> Option<CameraBlock> {
        let (_, viewport) = self.camera_place(camera);
        let key = (camera.view, camera.projection, viewport);
        let mut last = self.last_camera.borrow_mut();
        match &*last {
            Some((known, block)) if *known == key => *block,
            _ => last.insert((key, camera.block(viewport))).1,
        }
    }

    /// Finds the renderers and lights that the camera may see.
    pub fn cull(&mut self, camera: &Camera) -> Visible<'a> {
        let view = self.camera_block(camera).map(|block| {
            let frustum = Frustum::new(&block.view, &block.projection);
            let frustum = if self.culling { frustum } else { frustum.unbounded() };
            View {
                frustum,
                view_projection: block.view_projection,
                layers: camera.layers,
                position: block.camera_position,
                direction: frustum.depth.truncate().normalize_or_zero(),
            }
        });

        let visible = Visible::new(self.scene, self.spare, view);
        self.stats.culled += self.scene.len() - visible.len();
        visible
    }

    /// Makes the camera's viewport the target, and sets the standard `camera` block. If the scene
    /// has no skybox, this also fills the viewport with the camera's background.
    pub fn setup_camera(&mut self, camera: &Camera) {
        let (target, block) = (self.camera_target(camera), self.camera_block(camera));
        // What follows a camera that sees nothing must draw nothing.
        self.target = if block.is_some() { target } else { target.with_scissor(Rect::default()) };
        self.set_global(&block.unwrap_or_default());
        if let (None, Some(background)) = (&self.scene.skybox, camera.background) {
            self.clear(Clear::color(background));
        }
    }

    /// Makes the following steps draw to `target`.
    pub fn set_target(&mut self, target: &Target) {
        self.target = target.clone();
    }

    /// Clears the target's viewport.
    pub fn clear(&mut self, clear: impl Into<Clear>) {
        self.step(|context| context.target.clear(clear));
    }

    /// Gives a block to all shaders that list it in `globals`, for the rest of the frame.
    pub fn set_global<B: Block>(&mut self, value: &B) {
        let (gpu, block) = (self.frame.context(), (TypeId::of::<B>(), B::NAME));
        self.step(|context| {
            with_bytes(gpu, block_bytes(value), |_, bytes| context.set_block(block, bytes))
        });
    }

    /// Likewise for a texture. `global` is a constant of the generated module `globals`.
    pub fn set_global_texture<S: Shape, K: Kind>(
        &mut self,
        global: GlobalTexture<S, K>,
        texture: &Texture<S, K>,
    ) {
        self.set_texture(global.name, &texture.view);
    }

    /// Like [`Target::draw`], with the shader's globals as the pipeline has set them.
    pub fn draw<S: DrawShader, V: Has<S::Vertex>, I: Has<S::Instance>>(
        &mut self,
        program: &Program<S>,
        geometry: impl Into<Geometry<V, I>>,
        uniforms: &S::Material<'_>,
    ) {
        let (gpu, geometry) = (self.frame.context(), geometry.into().0);
        self.step(|context| {
            draw::record(gpu, S::INFO, uniforms, |record| {
                context.draw_recorded(&program.raw, record, &geometry)
            })
        });
    }

    /// Copies `source` to the target.
    pub fn blit(&mut self, source: &Target, blit: Blit) {
        self.step(|context| context.target.blit(source, blit));
    }

    /// Like [`Gpu::dispatch`](crate::Gpu::dispatch), with the shader's globals likewise.
    pub fn dispatch<S: ComputeShader>(
        &mut self,
        program: &Program<S>,
        groups: [u32; 3],
        uniforms: &S::Material<'_>,
    ) {
        let gpu = self.frame.context();
        self.step(|context| {
            draw::record(gpu, S::INFO, uniforms, |record| {
                context.dispatch_recorded(&program.raw, record, groups)
            })
        });
    }

    /// Runs recorded steps.
    pub fn execute(&mut self, commands: &CommandBuffer) {
        self.step(|context| commands.run(context));
    }

    /// Filters, sorts, batches and draws the renderers of a cull.
    pub fn draw_renderers(&mut self, visible: &Visible<'_>, settings: DrawSettings<impl Pass>) {
        let settings = settings.named();
        self.step(|context| context.draw_visible(visible, settings));
    }

    /// Draws the scene's skybox, if it has one, as the camera sees it, wherever the target's depth is
    /// still the farthest. This sets the standard `camera` block.
    pub fn draw_skybox(&mut self, camera: &Camera) {
        if let (Some(skybox), Some(block)) = (&self.scene.skybox, self.camera_block(camera)) {
            let triangle = Geometry::vertices(3).0;
            self.set_global(&block);
            self.step(|context| {
                context.draw_recorded(&skybox.0.program, &skybox.0.record, &triangle)
            });
        }
    }

    /// Sends the steps so far on their way, or returns the error of the one that failed.
    pub fn submit(&mut self) -> Result {
        std::mem::replace(&mut self.result, Ok(()))?;
        let gl = self.frame.context().enter()?;
        // SAFETY: takes no arguments.
        unsafe { gl.flush() };
        Ok(())
    }

    fn draw_visible(
        &mut self,
        visible: &Visible<'_>,
        settings: DrawSettings<&'static str>,
    ) -> Result {
        let Some(view) = &visible.view else { return Ok(()) };
        let Resources { globals, plans, batcher, .. } = &mut *self.resources;
        if plans.len() == self.plans_used {
            plans.push(Plans::new(self.frame.context(), self.plans_used)?);
        }
        let (plans, target) = (&mut plans[self.plans_used], &self.target);
        self.plans_used += 1;
        let (batching, frame) = (self.batching, self.serial);
        let loose = batching && self.view_projection == Some(view.view_projection);
        let job = Job { visible, view, settings, target, globals, batching, loose, frame };
        self.stats.drawn += batcher.run(&job, plans)?;
        Ok(())
    }

    pub(super) fn set_block(&mut self, (id, name): GlobalBlock, bytes: &[u8]) -> Result {
        if id == TypeId::of::<CameraBlock>() {
            self.view_projection =
                Some(decode::<CameraBlock>(CameraBlock::LAYOUT, bytes).view_projection);
        }
        let Resources { globals, blocks, .. } = &mut *self.resources;
        let block = match blocks.iter().find(|block| block.0 == id) {
            Some(block) => block.1.replace(bytes).map(|()| block.clone())?,
            None => {
                check_block_size(self.frame.context(), name, bytes.len())?;
                let buffer = Buffer::new(self.frame.context(), bytes)?;
                buffer.object.label(name);
                blocks.push((id, Rc::new(buffer)));
                blocks[blocks.len() - 1].clone()
            }
        };
        if globals.blocks.iter().all(|set| set.0 != id) {
            globals.blocks.push(block);
        }
        Ok(())
    }

    pub(super) fn set_texture(&mut self, name: &'static str, view: &texture::View) {
        let textures = &mut self.resources.globals.textures;
        textures.retain(|set| set.0 != name);
        textures.push((name, view.clone()));
    }

    pub(super) fn draw_recorded(
        &self,
        program: &RawProgram,
        record: &Record,
        geometry: &RawGeometry,
    ) -> Result {
        let arguments = Arguments { record, globals: &self.resources.globals };
        draw::draw(&self.target, program, geometry, arguments)
    }

    pub(super) fn dispatch_recorded(
        &self,
        program: &RawProgram,
        record: &Record,
        groups: [u32; 3],
    ) -> Result {
        let arguments = Arguments { record, globals: &self.resources.globals };
        compute::dispatch(self.frame.context(), program, groups, arguments)
    }
}
