//! The typed OpenGL layer. `Gpu` makes resources; each file here adds the methods for its own.

pub(crate) mod attachment;
mod audit;
pub(crate) mod bind;
pub(crate) mod blit;
pub(crate) mod block;
pub(crate) mod buffer;
mod cache;
pub(crate) mod caps;
pub(crate) mod compute;
pub(crate) mod context;
pub(crate) mod direct;
pub(crate) mod draw;
pub(crate) mod draw_list;
mod extras;
mod fit;
pub(crate) mod format;
pub(crate) mod geometry;
mod link;
#[cfg(feature = "hot-reload")]
mod live;
pub(crate) mod mesh;
mod pool;
pub(crate) mod program;
mod read;
pub(crate) mod sampling;
pub mod shape;
mod storage;
pub(crate) mod streams;
mod switches;
pub(crate) mod target;
pub(crate) mod texture;
mod value;
pub(crate) mod vertex_array;

use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::Arc;

use glow::HasContext;

use self::context::{Context, Gl, MakeCurrent};
use self::extras::Extras;
use crate::bindings::Glsl;
use crate::{Limits, Result};

/// An OpenGL context, and the maker of all resources.
///
/// Clones share the context. When the last is dropped, the resources that remain return
/// [`ContextGone`](crate::ErrorKind::ContextGone). Neither can be sent to another thread.
#[derive(Clone, Debug)]
pub struct Gpu(Rc<Owner>);

#[derive(Debug)]
struct Owner(Rc<Context>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Where [`Gpu::adopt`] gets OpenGL's functions.
pub enum Functions<'a> {
    /// From a function such as glutin's `get_proc_address`. This works beside libraries that use
    /// another version of glow.
    Loader(&'a mut dyn FnMut(&CStr) -> *const c_void),
    /// From glow, which lacks some. Such a `Gpu` has no `double` uniforms, 1D textures or
    /// multisampled arrays, logs no driver messages, and makes a draw call for each batch.
    ///
    /// It also cannot check a hand-written `impl Shader`: a storage buffer that its slots leave out
    /// is whichever buffer an earlier draw had at that binding.
    Glow(Arc<glow::Context>),
}

impl std::fmt::Debug for Functions<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if matches!(self, Self::Loader(_)) { "Loader" } else { "Glow" })
    }
}

impl Gpu {
    /// Uses a context that the application already has.
    ///
    /// `make_current` is called whenever another `Gpu` was used on this thread in between. With
    /// one context it can do nothing.
    ///
    /// # Safety
    ///
    /// - The context is current on this thread now and after each call of `make_current`, it
    ///   outlives the `Gpu`, and `functions` are its own.
    /// - Whatever else changes its state, or makes another context current, runs inside
    ///   [`Gpu::raw_gl`] or is followed by a call of that. It leaves the runtime's objects alone.
    pub unsafe fn adopt(
        functions: Functions<'_>,
        make_current: impl Fn() + 'static,
    ) -> Result<Self> {
        let make_current = Box::new(move || {
            context::make_way(None);
            make_current();
            Ok(())
        });
        Self::new(functions, make_current)
    }

    /// The conditions of [`Self::adopt`] must hold.
    pub(crate) fn new(functions: Functions<'_>, make_current: MakeCurrent) -> Result<Self> {
        let (gl, extras) = match functions {
            Functions::Glow(gl) => (gl, Extras::default()),
            Functions::Loader(loader) => {
                // SAFETY: the context is current, and the loader is its own.
                let gl = unsafe { glow::Context::from_loader_function_cstr(&mut *loader) };
                (Arc::new(gl), Extras::load(loader))
            }
        };
        let context = Context::new(gl, extras, make_current)?;
        if cfg!(debug_assertions) {
            Extras::start_logging(context.enter()?);
        }
        Ok(Self(Rc::new(Owner(context))))
    }

    #[inline]
    pub(crate) fn context(&self) -> &Rc<Context> {
        &self.0.0
    }

    /// The largest sizes that the driver takes.
    pub fn limits(&self) -> &Limits {
        &self.context().caps.limits
    }

    /// Whether the context can compile this version of GLSL.
    pub fn supports(&self, target: Glsl) -> bool {
        self.context().caps.reads(target)
    }

    /// The driver's version and renderer, for people to read.
    pub fn driver(&self) -> String {
        self.context().enter().map_or_else(
            |error| error.to_string(),
            // SAFETY: every context has these two strings.
            |gl| unsafe {
                let [version, renderer] =
                    [glow::VERSION, glow::RENDERER].map(|name| gl.get_parameter_string(name));
                format!("{version}, {renderer}")
            },
        )
    }

    /// Waits until the driver has done all that it was given.
    pub fn finish(&self) -> Result {
        let gl = self.context().enter()?;
        // SAFETY: takes no arguments.
        unsafe { gl.finish() };
        Ok(())
    }

    /// Runs other OpenGL code, such as a GUI library's.
    ///
    /// It finds no program, vertex array or sampler bound, no test, blending, culling, mask or sRGB
    /// writing, and the default pixel alignment. It may leave any bindings and settings, but must
    /// put back the clip control and the provoking vertex. To draw into a target, use
    /// [`Target::raw_gl`](crate::Target::raw_gl).
    ///
    /// The runtime works within `run` too, as a paint callback needs, though more slowly. Its draws
    /// leave their state behind; an empty `raw_gl` after them unbinds and disables it.
    pub fn raw_gl<T>(&self, run: impl FnOnce(&Arc<glow::Context>) -> T) -> Result<T> {
        self.context().distrust();
        Ok(lend(self.context().enter()?, run))
    }
}

fn lend<T>(gl: Gl<'_>, run: impl FnOnce(&Arc<glow::Context>) -> T) -> T {
    /// Takes the context back even if `run` panics.
    struct Loan<'a>(&'a Context);

    impl Drop for Loan<'_> {
        fn drop(&mut self) {
            self.0.end_loan();
        }
    }

    gl.context.start_loan(gl);
    let _loan = Loan(gl.context);
    run(gl.shared())
}
