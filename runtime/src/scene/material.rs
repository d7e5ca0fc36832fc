//! Materials and skyboxes: programs with their uniforms recorded, ready for the render loop.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

use crate::bindings::uniform::Record;
use crate::bindings::{DrawShader, Has, Pass, PassShader, Shader, Vertex};
use crate::gpu::context::serial;
use crate::gpu::program::RawProgram;
use crate::{Compare, Program, RenderState, Result};

/// When a material is drawn: lower first. Up to 2500 is opaque, and above that transparent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Queue(pub u16);

impl Queue {
    /// For most materials.
    pub const OPAQUE: Self = Self(2000);
    /// For opaque materials that discard fragments.
    pub const CUTOUT: Self = Self(2450);
    /// The last of the opaque queues.
    pub const LAST_OPAQUE: Self = Self(2500);
    /// For blended materials.
    pub const TRANSPARENT: Self = Self(3000);
}

/// How a renderer looks: a queue, and a program with its uniforms for each pass that it is in.
///
/// It is for meshes that have the class `V`, and for renderers whose own instance data is `D`.
/// Clones refer to the same material, so a change shows on all its renderers.
#[derive(Debug)]
pub struct Material<V, D = ()>(pub(crate) Rc<RawMaterial>, PhantomData<(V, D)>);

#[derive(Debug)]
pub(crate) struct RawMaterial {
    pub(crate) serial: u64,
    pub(crate) queue: Cell<Queue>,
    pub(crate) passes: RefCell<Vec<(&'static str, Shading)>>,
}

/// A program, with all its uniforms but the globals.
#[derive(Clone, Debug)]
pub(crate) struct Shading {
    pub(crate) program: RawProgram,
    pub(crate) record: Record,
}

impl Shading {
    /// `record` is memory to reuse.
    pub(crate) fn new<S: Shader>(
        program: &Program<S>,
        uniforms: &S::Material<'_>,
        mut record: Record,
    ) -> Result<Self> {
        record.fill(S::INFO, uniforms)?;
        Ok(Self { program: program.raw.clone(), record })
    }
}

impl<V: Vertex, D: Vertex> Material<V, D> {
    /// A material that is in no pass yet.
    pub fn new(queue: Queue) -> Self {
        let raw = RawMaterial { serial: serial(), queue: queue.into(), passes: RefCell::default() };
        Self(Rc::new(raw), PhantomData)
    }

    /// Like [`Self::set`], for a chain of calls. It changes the clones too.
    pub fn with<S: PassShader>(
        self,
        program: &Program<S>,
        uniforms: &S::Material<'_>,
    ) -> Result<Self>
    where
        V: Has<S::Vertex>,
        D: Has<S::OwnData>,
    {
        self.set(program, uniforms).map(|()| self)
    }

    /// Puts it in the shader's pass, with this program's variant and state, or replaces what it had
    /// there. Values are copied; textures and blocks are shared.
    pub fn set<S: PassShader>(&self, program: &Program<S>, uniforms: &S::Material<'_>) -> Result
    where
        V: Has<S::Vertex>,
        D: Has<S::OwnData>,
    {
        let spare = &program.raw.family.context.spare_record;
        let new = Shading::new(program, uniforms, spare.take())?;
        let (name, mut passes) = (S::PASS.name(), self.0.passes.borrow_mut());
        match passes.iter_mut().find(|pass| pass.0 == name) {
            Some((_, shading)) => {
                let mut old = std::mem::replace(shading, new).record;
                old.clear();
                spare.set(old);
            }
            None => passes.push((name, new)),
        }
        Ok(())
    }

    /// Takes it out of a pass.
    pub fn remove(&self, pass: impl Pass) {
        let name = pass.name();
        self.0.passes.borrow_mut().retain(|pass| pass.0 != name);
    }

    /// When it is drawn.
    pub fn queue(&self) -> Queue {
        self.0.queue.get()
    }

    /// Changes when it is drawn.
    pub fn set_queue(&self, queue: Queue) {
        self.0.queue.set(queue);
    }
}

impl<V, D> Clone for Material<V, D> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

/// What fills the pixels that no opaque renderer has.
#[derive(Clone, Debug)]
pub struct Skybox(pub(crate) Shading);

impl Skybox {
    /// From a shader that makes one triangle over the whole viewport from `gl_VertexID`, with
    /// `gl_Position.z` equal to `w`. Its own depth test and depth write are ignored.
    pub fn new<S>(program: &Program<S>, uniforms: &S::Material<'_>) -> Result<Self>
    where
        S: DrawShader<Vertex = (), Instance = ()>,
    {
        let depth_test = Some(Compare::LessEqual);
        let state = RenderState { depth_test, depth_write: false, ..program.state() };
        Shading::new(&program.with_state(state), uniforms, Record::default()).map(Self)
    }
}
