//! Command buffers: steps that are recorded once, and run as often as a pipeline likes.

use std::any::TypeId;
use std::ops::Range;

use super::context::GlobalBlock;
use crate::bindings::uniform::Record;
use crate::bindings::{Block, ComputeShader, DrawShader, GlobalTexture, Has, Shader};
use crate::gpu::block::block_bytes;
use crate::gpu::geometry::RawGeometry;
use crate::gpu::texture::View;
use crate::scene::material::Shading;
use crate::shape::Shape;
use crate::{Blit, Clear, Error, Geometry, Kind, Program, RenderContext, Result, Target, Texture};

/// Steps for [`RenderContext::execute`]. Each method records the context's method of its name.
///
/// Values are copied when they are recorded. Meshes, textures and blocks are shared, and are kept
/// alive.
#[derive(Debug, Default)]
pub struct CommandBuffer {
    commands: Vec<Command>,
    /// The contents of global blocks.
    bytes: Vec<u8>,
    spare: Vec<Record>,
}

#[derive(Debug)]
enum Command {
    Clear(Clear),
    SetTarget(Target),
    SetBlock(GlobalBlock, Range<usize>),
    SetTexture(&'static str, View),
    Draw(Shading, RawGeometry),
    Blit(Target, Blit),
    Dispatch(Shading, [u32; 3]),
    /// What went wrong in recording, for `submit` to report.
    Fail(Error),
}

impl CommandBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the commands, and keeps their memory for the next.
    pub fn reset(&mut self) -> &mut Self {
        self.bytes.clear();
        // In reverse, so that recording the same again gives each record to the same command.
        for command in self.commands.drain(..).rev() {
            if let Command::Draw(mut shading, _) | Command::Dispatch(mut shading, _) = command {
                shading.record.clear();
                self.spare.push(shading.record);
            }
        }
        self
    }

    fn push(&mut self, command: Command) -> &mut Self {
        self.commands.push(command);
        self
    }

    fn shaded<S: Shader>(
        &mut self,
        program: &Program<S>,
        uniforms: &S::Material<'_>,
        command: impl FnOnce(Shading) -> Command,
    ) -> &mut Self {
        let shading = Shading::new(program, uniforms, self.spare.pop().unwrap_or_default());
        self.push(shading.map_or_else(Command::Fail, command))
    }

    /// Records [`RenderContext::clear`].
    pub fn clear(&mut self, clear: impl Into<Clear>) -> &mut Self {
        self.push(Command::Clear(clear.into()))
    }

    /// Records [`RenderContext::set_target`].
    pub fn set_target(&mut self, target: &Target) -> &mut Self {
        self.push(Command::SetTarget(target.clone()))
    }

    /// Records [`RenderContext::set_global`].
    pub fn set_global<B: Block>(&mut self, value: &B) -> &mut Self {
        let start = self.bytes.len();
        block_bytes(value)(&mut self.bytes);
        self.push(Command::SetBlock((TypeId::of::<B>(), B::NAME), start..self.bytes.len()))
    }

    /// Records [`RenderContext::set_global_texture`].
    pub fn set_global_texture<S: Shape, K: Kind>(
        &mut self,
        global: GlobalTexture<S, K>,
        texture: &Texture<S, K>,
    ) -> &mut Self {
        self.push(Command::SetTexture(global.name, texture.view.clone()))
    }

    /// Records [`RenderContext::draw`].
    pub fn draw<S: DrawShader, V: Has<S::Vertex>, I: Has<S::Instance>>(
        &mut self,
        program: &Program<S>,
        geometry: impl Into<Geometry<V, I>>,
        uniforms: &S::Material<'_>,
    ) -> &mut Self {
        self.shaded(program, uniforms, |shading| Command::Draw(shading, geometry.into().0))
    }

    /// Records [`RenderContext::blit`].
    pub fn blit(&mut self, source: &Target, blit: Blit) -> &mut Self {
        self.push(Command::Blit(source.clone(), blit))
    }

    /// Records [`RenderContext::dispatch`].
    pub fn dispatch<S: ComputeShader>(
        &mut self,
        program: &Program<S>,
        groups: [u32; 3],
        uniforms: &S::Material<'_>,
    ) -> &mut Self {
        self.shaded(program, uniforms, |shading| Command::Dispatch(shading, groups))
    }

    pub(super) fn run(&self, context: &mut RenderContext<'_>) -> Result {
        for command in &self.commands {
            match command {
                Command::Clear(clear) => context.target().clear(*clear)?,
                Command::SetTarget(target) => context.set_target(target),
                Command::SetBlock(block, bytes) => {
                    context.set_block(*block, &self.bytes[bytes.clone()])?
                }
                Command::SetTexture(name, view) => context.set_texture(name, view),
                Command::Draw(Shading { program, record }, geometry) => {
                    context.draw_recorded(program, record, geometry)?;
                }
                Command::Blit(source, blit) => context.target().blit(source, *blit)?,
                Command::Dispatch(Shading { program, record }, groups) => {
                    context.dispatch_recorded(program, record, *groups)?;
                }
                Command::Fail(error) => return Err(error.clone()),
            }
        }
        Ok(())
    }
}
