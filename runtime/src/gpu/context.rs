//! The context that a `Gpu` and its resources share, and the objects that live in it.
//!
//! OpenGL is reached only through [`Context::enter`], which makes the right context current or
//! fails if it is gone. Resources hold an `Rc` of it, so they cannot leave their thread.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::num::NonZeroU32;
use std::ops::Deref;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use glow::HasContext;

use super::cache::Cache;
use super::caps::Caps;
use super::extras::Extras;
use super::pool::Pool;
use super::program::Programs;
use super::sampling::Samplers;
use super::texture::View;
use super::vertex_array::VertexArrays;
use crate::Result;
use crate::bindings::uniform::Record;
use crate::error::{ensure, fail};

thread_local! {
    /// The serial of the context that was entered last.
    static CURRENT: Cell<u64> = const { Cell::new(0) };
    /// The runtime's own context that was made current last.
    static HOLDER: Cell<Option<Weak<dyn Release>>> = const { Cell::new(None) };
    static SERIALS: Cell<u64> = const { Cell::new(0) };
}

/// A number above zero that this thread has not had before.
///
/// OpenGL reuses the names of deleted objects, so caches remember objects by these.
pub(crate) fn serial() -> u64 {
    SERIALS.set(SERIALS.get() + 1);
    SERIALS.get()
}

/// Makes the next call into any context make it current first.
pub(crate) fn forget_current() {
    CURRENT.set(0);
}

/// A context that the runtime has made.
pub(crate) trait Release {
    /// Makes it not current, if it is.
    fn release(&self);
}

/// Frees the thread for another context: EGL and GLX each refuse a thread that the other holds.
pub(crate) fn make_way(next: Option<Weak<dyn Release>>) {
    forget_current();
    let address = next.as_ref().map(|next| next.as_ptr().addr());
    // While a thread ends, there may be no holder any more.
    let last = HOLDER.try_with(|holder| holder.replace(next)).ok().flatten();
    if let Some(last) =
        last.filter(|last| Some(last.as_ptr().addr()) != address).and_then(|last| last.upgrade())
    {
        last.release();
    }
}

/// Makes a context current. If the runtime made the context, this owns it.
pub(crate) type MakeCurrent = Box<dyn Fn() -> Result>;

/// The objects that a context keeps for itself. They point back at it, so closing drops them.
#[derive(Default)]
pub(crate) struct Kept {
    pub(crate) placeholders: Vec<View>,
    /// For draws without a mesh.
    pub(crate) vertex_arrays: VertexArrays,
    pub(crate) samplers: Samplers,
}

pub(crate) struct Context {
    gl: Arc<glow::Context>,
    /// `None` once the context is closed.
    make_current: RefCell<Option<MakeCurrent>>,
    serial: u64,
    /// How many calls of `raw_gl` are running.
    loans: Cell<u32>,
    pub(crate) caps: Caps,
    pub(crate) extras: Extras,
    pub(crate) cache: RefCell<Cache>,
    pub(crate) kept: RefCell<Kept>,
    pub(crate) programs: RefCell<Programs>,
    /// One for each layout of vertices. The meshes in a pool own it.
    pub(super) pools: RefCell<Vec<Weak<Pool>>>,
    /// Rises whenever a mesh joins or leaves a pool.
    pub(super) pool_changes: Cell<u64>,
    /// Those of the draw that is being made.
    pub(crate) blocks_in_use: RefCell<Record>,
    /// Memory that draws and uploads borrow, so that they do not allocate.
    pub(crate) spare_record: Cell<Record>,
    pub(crate) spare_bytes: Cell<Vec<u8>>,
    pub(crate) spare_words: Cell<Vec<u32>>,
}

impl Context {
    /// The context must be current.
    pub(super) fn new(
        gl: Arc<glow::Context>,
        extras: Extras,
        make_current: MakeCurrent,
    ) -> Result<Rc<Self>> {
        forget_current();
        let caps = Caps::query(&gl)?;
        let context = Self {
            cache: RefCell::new(Cache::new(&caps)),
            gl,
            make_current: RefCell::new(Some(make_current)),
            serial: serial(),
            loans: Cell::new(0),
            caps,
            extras,
            kept: RefCell::default(),
            programs: RefCell::default(),
            pools: RefCell::default(),
            pool_changes: Cell::new(0),
            blocks_in_use: RefCell::default(),
            spare_record: Cell::default(),
            spare_bytes: Cell::default(),
            spare_words: Cell::default(),
        };
        context.cache.borrow_mut().take_over(context.enter()?);
        Ok(Rc::new(context))
    }

    /// During a loan, each call empties the cache, so nothing may rely on that across one.
    #[inline]
    pub(crate) fn enter(&self) -> Result<Gl<'_>> {
        if CURRENT.get() != self.serial {
            self.switch()?;
        }
        Ok(Gl { context: self })
    }

    #[cold]
    fn switch(&self) -> Result {
        let Some(make_current) = &*self.make_current.borrow() else {
            fail!(ContextGone, "the `Gpu` that this belongs to is gone");
        };
        forget_current();
        make_current()?;
        match self.loans.get() {
            0 => CURRENT.set(self.serial),
            // The borrower may change anything between any two of our calls.
            _ => self.cache.borrow_mut().take_over(Gl { context: self }),
        }
        Ok(())
    }

    /// Stops trusting the cache, since the application may have used OpenGL itself.
    pub(super) fn distrust(&self) {
        forget_current();
        self.cache.borrow_mut().forget();
    }

    /// Gives OpenGL to other code, in its default state.
    pub(super) fn start_loan(&self, gl: Gl<'_>) {
        gl.cache().hand_over(gl);
        self.loans.set(self.loans.get() + 1);
        forget_current();
    }

    pub(super) fn end_loan(&self) {
        forget_current();
        // This takes the state over. If the context is gone, there is none.
        let _ = self.enter();
        self.loans.set(self.loans.get() - 1);
    }

    /// Ends the use of the context. An application may destroy its own after this.
    pub(crate) fn close(&self) {
        drop(self.kept.take());
        if let Ok(gl) = self.enter() {
            self.cache.borrow_mut().hand_over(gl);
            self.extras.stop_logging();
        }
        forget_current();
        drop(self.make_current.take());
    }

    #[inline]
    pub(crate) fn check_owns(&self, other: &Self, what: impl fmt::Display) -> Result {
        ensure!(std::ptr::eq(self, other), WrongContext, "{what} belongs to another `Gpu`");
        Ok(())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Context({})", self.serial)
    }
}

/// Proof that a context is current, and the way to its functions.
#[derive(Clone, Copy)]
pub(crate) struct Gl<'a> {
    pub(crate) context: &'a Context,
}

impl<'a> Gl<'a> {
    pub(crate) fn shared(self) -> &'a Arc<glow::Context> {
        &self.context.gl
    }

    /// Whether that still holds, after the application's code has run.
    #[inline]
    pub(crate) fn is_current(self) -> bool {
        CURRENT.get() == self.context.serial
    }

    #[inline]
    pub(crate) fn caps(self) -> &'a Caps {
        &self.context.caps
    }

    #[inline]
    pub(crate) fn cache(self) -> std::cell::RefMut<'a, Cache> {
        self.context.cache.borrow_mut()
    }

    /// Drops the errors so far, so that [`Self::check`] blames no call for an earlier one.
    pub(crate) fn forget_errors(self) {
        // SAFETY: takes no arguments. A lost context has no last error, hence the bound.
        let _ = (0..16).find(|_| unsafe { self.get_error() } == glow::NO_ERROR);
    }

    /// Fails if the driver has reported an error. This can stall, so it is for allocations.
    pub(crate) fn check(self, action: impl fmt::Display) -> Result {
        // SAFETY: takes no arguments.
        match unsafe { self.get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => fail!(Limit, "the driver has no memory left to {action}"),
            code => fail!(Driver, "the driver refused to {action} (error {code:#x})"),
        }
    }
}

impl Deref for Gl<'_> {
    type Target = glow::Context;

    #[inline]
    fn deref(&self) -> &glow::Context {
        &self.context.gl
    }
}

/// The kinds of object, by the names that `glObjectLabel` has for them.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    Buffer = glow::BUFFER,
    Texture = glow::TEXTURE,
    Renderbuffer = glow::RENDERBUFFER,
    Sampler = glow::SAMPLER,
    Framebuffer = glow::FRAMEBUFFER,
    VertexArray = glow::VERTEX_ARRAY,
    Program = glow::PROGRAM,
}

/// An OpenGL object, deleted on drop.
#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) context: Rc<Context>,
    pub(crate) kind: ObjectKind,
    pub(crate) name: NonZeroU32,
    pub(crate) serial: u64,
}

impl Object {
    pub(crate) fn new(context: &Rc<Context>, kind: ObjectKind) -> Result<Self> {
        let gl = context.enter()?;
        // SAFETY: these take no arguments.
        let made = unsafe {
            match kind {
                ObjectKind::Buffer => gl.create_buffer().map(|object| object.0),
                ObjectKind::Texture => gl.create_texture().map(|object| object.0),
                ObjectKind::Renderbuffer => gl.create_renderbuffer().map(|object| object.0),
                ObjectKind::Sampler => gl.create_sampler().map(|object| object.0),
                ObjectKind::Framebuffer => gl.create_framebuffer().map(|object| object.0),
                ObjectKind::VertexArray => gl.create_vertex_array().map(|object| object.0),
                ObjectKind::Program => gl.create_program().map(|object| object.0),
            }
        };
        match made {
            Ok(name) => Ok(Self { context: context.clone(), kind, name, serial: serial() }),
            Err(message) => fail!(Driver, "the driver made no {kind:?}: {message}"),
        }
    }

    /// Names the object in debuggers and driver messages. It must have been bound once.
    pub(crate) fn label(&self, label: &str) {
        if let (true, Ok(gl)) = (self.context.caps.debug, self.context.enter()) {
            // Every driver takes 255 bytes. With a length of zero, some look for a terminator.
            let end = (0..=label.len().min(255)).rfind(|&end| label.is_char_boundary(end));
            let label = end.filter(|&end| end > 0).map(|end| &label[..end]);
            // SAFETY: the context has the function, and glow passes the text with its length.
            unsafe { gl.object_label(self.kind as u32, self.name.get(), label) };
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        let Ok(gl) = self.context.enter() else { return };
        // SAFETY: the name was made by this context for this kind, and is deleted only here.
        unsafe {
            match self.kind {
                ObjectKind::Buffer => gl.delete_buffer(glow::NativeBuffer(self.name)),
                ObjectKind::Texture => gl.delete_texture(glow::NativeTexture(self.name)),
                ObjectKind::Renderbuffer => {
                    gl.delete_renderbuffer(glow::NativeRenderbuffer(self.name));
                }
                ObjectKind::Sampler => gl.delete_sampler(glow::NativeSampler(self.name)),
                ObjectKind::Framebuffer => {
                    gl.delete_framebuffer(glow::NativeFramebuffer(self.name));
                }
                ObjectKind::VertexArray => {
                    gl.delete_vertex_array(glow::NativeVertexArray(self.name));
                }
                ObjectKind::Program => gl.delete_program(glow::NativeProgram(self.name)),
            }
        }
    }
}
