//! Programs: a generated shader, the target that suits this context, and its variants.

use std::any::TypeId;
use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::marker::PhantomData;
use std::rc::{Rc, Weak};

use super::caps::api_name;
use super::context::{Context, serial};
use super::link::Linked;
use crate::bindings::{Glsl, Input, Shader, ShaderInfo};
use crate::error::fail;
use crate::{Gpu, RenderState, Result};

/// One variant of a shader, ready to draw with, and the render state that it draws in.
///
/// All programs of one shader share their compiled variants, so they are cheap to clone.
#[derive(Debug)]
pub struct Program<S> {
    pub(crate) raw: RawProgram,
    shader: PhantomData<S>,
}

#[derive(Clone, Debug)]
pub(crate) struct RawProgram {
    pub(crate) family: Rc<Family>,
    pub(crate) variant: usize,
    pub(crate) state: RenderState,
    /// The same only for programs of one shader with one state.
    pub(crate) state_serial: u64,
}

/// The variants of one shader in one context.
#[derive(Debug)]
pub(crate) struct Family {
    pub(crate) context: Rc<Context>,
    pub(crate) info: &'static ShaderInfo,
    pub(crate) target: Glsl,
    /// The same for shaders with the same inputs, which can share vertex arrays.
    pub(crate) inputs_id: usize,
    /// The same for the programs of one shader, and rising in the order that shaders were first used.
    pub(crate) rank: usize,
    pub(crate) variants: Box<[RefCell<Option<Linked>>]>,
}

/// The shaders that a context has met.
#[derive(Default)]
pub(crate) struct Programs {
    pub(super) families: HashMap<TypeId, (usize, Weak<Family>)>,
    inputs: Vec<&'static [Input]>,
    #[cfg(feature = "hot-reload")]
    pub(super) live: super::live::Live,
}

impl Gpu {
    /// Compiles a shader's first variant, in the newest of its targets that the context reads.
    pub fn program<S: Shader>(&self) -> Result<Program<S>> {
        let family = family(self.context(), TypeId::of::<S>(), S::INFO)?;
        let raw = RawProgram { family, variant: 0, state: S::INFO.state, state_serial: serial() };
        raw.linked()?;
        Ok(Program { raw, shader: PhantomData })
    }
}

fn family(context: &Rc<Context>, id: TypeId, info: &'static ShaderInfo) -> Result<Rc<Family>> {
    let mut programs = context.programs.borrow_mut();
    let rank = match programs.families.get(&id).map(|(rank, family)| (*rank, family.upgrade())) {
        Some((_, Some(family))) => return Ok(family),
        Some((rank, None)) => rank,
        None => programs.families.len(),
    };
    let targets = || info.sources.iter().map(|source| source.target);
    let Some(target) = targets().filter(|&target| context.caps.reads(target)).max() else {
        let oldest = |es| targets().filter(|target| matches!(target, Glsl::Es(_)) == es).min();
        let needs: Vec<_> = [false, true].into_iter().filter_map(oldest).map(api_name).collect();
        fail!(
            Unsupported,
            "the shader `{}` needs {}, and this context is {}; add `{}` to its `targets`",
            info.name,
            needs.join(" or "),
            api_name(context.caps.glsl),
            context.caps.glsl
        );
    };
    let inputs_id = programs.inputs.iter().position(|&inputs| inputs == info.inputs);
    let inputs_id = inputs_id.unwrap_or_else(|| {
        programs.inputs.push(info.inputs);
        programs.inputs.len() - 1
    });
    let variants = info.variants.iter().map(|_| RefCell::new(None)).collect();
    let family =
        Rc::new(Family { context: context.clone(), info, target, inputs_id, rank, variants });
    programs.families.insert(id, (rank, Rc::downgrade(&family)));
    Ok(family)
}

impl<S: Shader> Program<S> {
    /// The variant for these options. It is compiled when it is first drawn with.
    ///
    /// Options that the shader's `exclude` rules out are an error.
    pub fn variant(&self, options: S::Options) -> Result<Self> {
        let Some(variant) = S::variant(options) else {
            fail!(Mismatch, "the shader `{}` excludes {options:?}", S::INFO.name);
        };
        Ok(Self { raw: RawProgram { variant, ..self.raw.clone() }, shader: PhantomData })
    }

    /// Compiles this variant now.
    pub fn compile(&self) -> Result {
        self.raw.linked().map(drop)
    }

    /// Compiles every variant now.
    pub fn compile_all(&self) -> Result {
        (0..S::INFO.variants.len())
            .try_for_each(|variant| RawProgram { variant, ..self.raw.clone() }.linked().map(drop))
    }

    /// The GLSL version that was chosen for this context.
    pub fn target(&self) -> Glsl {
        self.raw.family.target
    }

    /// The state that it draws in: at first, the shader's `state`.
    pub fn state(&self) -> RenderState {
        self.raw.state
    }

    /// The same variant, drawing in another state.
    #[must_use]
    pub fn with_state(&self, state: RenderState) -> Self {
        Self {
            raw: RawProgram { state, state_serial: serial(), ..self.raw.clone() },
            shader: PhantomData,
        }
    }
}

impl<S> Clone for Program<S> {
    fn clone(&self) -> Self {
        Self { raw: self.raw.clone(), shader: PhantomData }
    }
}

impl RawProgram {
    /// The variant's OpenGL program, which is linked on first use.
    #[inline(always)]
    pub(crate) fn linked(&self) -> Result<RefMut<'_, Linked>> {
        #[cfg(feature = "hot-reload")]
        super::live::poll(&self.family.context);
        let Some(cell) = self.family.variants.get(self.variant) else {
            fail!(OutOfRange, "the shader `{}` has no such variant", self.family.info.name);
        };
        match RefMut::filter_map(cell.borrow_mut(), Option::as_mut) {
            Ok(linked) => Ok(linked),
            Err(empty) => self.link(empty),
        }
    }

    #[cold]
    fn link<'a>(&self, empty: RefMut<'a, Option<Linked>>) -> Result<RefMut<'a, Linked>> {
        let linked = self.family.link(self.variant)?;
        Ok(RefMut::map(empty, |empty| empty.insert(linked)))
    }
}

impl Family {
    fn link(&self, variant: usize) -> Result<Linked> {
        #[cfg(feature = "hot-reload")]
        if let Some(linked) = self.context.programs.borrow_mut().live.relink(self, variant, None) {
            return Ok(linked);
        }
        let mut sources = self.info.sources.iter();
        match sources.find(|source| source.target == self.target && source.variant == variant) {
            Some(source) => Linked::new(self, variant, source.stages),
            None => fail!(Unsupported, "the shader `{}` lacks a variant's source", self.info.name),
        }
    }
}
