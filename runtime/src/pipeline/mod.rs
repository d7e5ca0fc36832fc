//! The render loop: a scene and cameras in, the user's pipeline run over them, statistics out.

mod batch;
pub(crate) mod commands;
pub(crate) mod context;
mod gather;
mod job;
mod kept;
mod plan;
pub(crate) mod settings;
pub(crate) mod visible;

use std::any::Any;
use std::cell::RefCell;

use self::context::Resources;
use self::visible::Found;
use crate::{Camera, RenderContext, Result, Scene, Target};

/// The steps of a frame, which you write.
pub trait RenderPipeline: Any {
    /// Draws the scene for each camera. They come in their `order`, without those that have an
    /// empty viewport or a degenerate projection.
    fn render(&mut self, context: &mut RenderContext<'_>, cameras: &[Camera]) -> Result;
}

/// What a frame did, over all its cameras and passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The renderers that `cull` left out, for their bounds or their layer.
    pub culled: usize,
    /// The visible renderers that `draw_renderers` drew.
    pub drawn: usize,
    /// OpenGL's draw calls. From 4.3 on, one call can draw many batches.
    pub draw_calls: usize,
    /// The changes of program, target, vertex array, texture, buffer and render state.
    pub state_changes: usize,
}

/// Runs a [`RenderPipeline`], and keeps the memory that it needs from frame to frame.
pub struct RenderLoop {
    /// Whether renderers that share a mesh and a material are drawn together. On by default.
    pub batching: bool,
    /// Whether renderers and lights outside the view are left out. On by default.
    pub culling: bool,
    pipeline: Box<dyn RenderPipeline>,
    resources: Resources,
    spare: RefCell<Vec<Found>>,
    cameras: Vec<Camera>,
}

impl RenderLoop {
    /// A loop that runs `pipeline`.
    pub fn new(pipeline: impl RenderPipeline) -> Self {
        let (resources, spare, cameras) = Default::default();
        Self {
            batching: true,
            culling: true,
            pipeline: Box::new(pipeline),
            resources,
            spare,
            cameras,
        }
    }

    /// Runs another pipeline from the next frame on. The old one is dropped, with all that it holds.
    pub fn set_pipeline(&mut self, pipeline: impl RenderPipeline) {
        *self = Self { batching: self.batching, culling: self.culling, ..Self::new(pipeline) };
    }

    /// The pipeline, to change its settings, if it is a `P`.
    pub fn pipeline_mut<P: RenderPipeline>(&mut self) -> Option<&mut P> {
        (&mut *self.pipeline as &mut dyn Any).downcast_mut()
    }

    /// Draws a frame. Cameras without a target of their own draw to `frame`.
    pub fn render(&mut self, frame: &Target, scene: &Scene, cameras: &[Camera]) -> Result<Stats> {
        let counts = || {
            let cache = frame.context().cache.borrow();
            (cache.draw_calls, cache.state_changes)
        };
        let before = counts();
        let options = (self.batching, self.culling);
        let mut context =
            RenderContext::new(frame, scene, &mut self.resources, &self.spare, options);
        self.cameras.clear();
        for camera in cameras.iter().filter(|camera| context.camera_block(camera).is_some()) {
            // A stable sort would allocate.
            let place = self.cameras.partition_point(|earlier| earlier.order <= camera.order);
            self.cameras.insert(place, camera.clone());
        }
        let result = self.pipeline.render(&mut context, &self.cameras);
        self.cameras.clear();
        let stats = context.finish(result)?;
        let after = counts();
        let (draw_calls, state_changes) =
            ((after.0 - before.0) as usize, (after.1 - before.1) as usize);
        Ok(Stats { draw_calls, state_changes, ..stats })
    }
}

impl std::fmt::Debug for RenderLoop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("RenderLoop");
        fields
            .field("batching", &self.batching)
            .field("culling", &self.culling)
            .finish_non_exhaustive()
    }
}
