//! The few OpenGL functions that glow lacks, or offers only to its sole owner.
//!
//! They come from the loader, so a `Gpu` made from a `glow::Context` has none of them.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::transmute;

use glow::HasContext;

use super::context::Gl;
use crate::bindings::Numeric;
use crate::{Error, ErrorKind, Result};

type Vectors = unsafe extern "system" fn(i32, i32, *const f64);
type Matrices = unsafe extern "system" fn(i32, i32, u8, *const f64);
pub(crate) type TexSubImage1d =
    unsafe extern "system" fn(u32, i32, i32, i32, u32, u32, *const c_void);
pub(crate) type TexImage3dMultisample = unsafe extern "system" fn(u32, i32, u32, i32, i32, i32, u8);
type Logger = extern "system" fn(u32, u32, u32, u32, i32, *const c_char, *mut c_void);
type SetLogger = unsafe extern "system" fn(Option<Logger>, *const c_void);

type MultiDrawArrays = unsafe extern "system" fn(u32, *const c_void, i32, i32);
type MultiDrawElements = unsafe extern "system" fn(u32, u32, *const c_void, i32, i32);

type GetInterface = unsafe extern "system" fn(u32, u32, u32, *mut i32);
type GetResource =
    unsafe extern "system" fn(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);

/// `glGetProgramInterfaceiv` and `glGetProgramResourceiv`.
#[derive(Clone, Copy)]
pub(super) struct ProgramQueries {
    pub(super) interface: GetInterface,
    pub(super) resource: GetResource,
}

/// `glMultiDrawArraysIndirect` and `glMultiDrawElementsIndirect`.
#[derive(Clone, Copy)]
pub(super) struct MultiDraw {
    pub(super) arrays: MultiDrawArrays,
    pub(super) elements: MultiDrawElements,
}

#[derive(Default)]
pub(crate) struct Extras {
    pub(super) multi_draw: Option<MultiDraw>,
    pub(super) program_queries: Option<ProgramQueries>,
    /// By rows.
    vectors: [Option<Vectors>; 4],
    /// By columns, then rows, from two.
    matrices: [[Option<Matrices>; 3]; 3],
    tex_sub_image_1d: Option<TexSubImage1d>,
    tex_image_3d_multisample: Option<TexImage3dMultisample>,
    set_logger: Option<SetLogger>,
    logging: std::cell::Cell<bool>,
}

impl Extras {
    /// `loader` must give null or the OpenGL function of that name.
    pub(super) fn load(loader: &mut dyn FnMut(&CStr) -> *const c_void) -> Self {
        let mut get = |name: String| loader(&CString::new(name).unwrap_or_default());
        let shape = |c, r| if c == r { format!("{c}") } else { format!("{c}x{r}") };
        // SAFETY: each type is that function's signature, and null becomes `None`.
        unsafe {
            let arrays: Option<MultiDrawArrays> =
                transmute(get("glMultiDrawArraysIndirect".into()));
            let elements: Option<MultiDrawElements> =
                transmute(get("glMultiDrawElementsIndirect".into()));
            let interface: Option<GetInterface> = transmute(get("glGetProgramInterfaceiv".into()));
            let resource: Option<GetResource> = transmute(get("glGetProgramResourceiv".into()));
            Self {
                program_queries: interface
                    .zip(resource)
                    .map(|(interface, resource)| ProgramQueries { interface, resource }),
                multi_draw: arrays
                    .zip(elements)
                    .map(|(arrays, elements)| MultiDraw { arrays, elements }),
                vectors: [1, 2, 3, 4].map(|rows| {
                    transmute::<*const c_void, Option<Vectors>>(get(format!("glUniform{rows}dv")))
                }),
                matrices: [2, 3, 4].map(|columns| {
                    [2, 3, 4].map(|rows| {
                        let name = format!("glUniformMatrix{}dv", shape(columns, rows));
                        transmute::<*const c_void, Option<Matrices>>(get(name))
                    })
                }),
                tex_sub_image_1d: transmute::<*const c_void, Option<TexSubImage1d>>(get(
                    "glTexSubImage1D".into(),
                )),
                tex_image_3d_multisample: transmute::<*const c_void, Option<TexImage3dMultisample>>(
                    get("glTexImage3DMultisample".into()),
                ),
                set_logger: transmute::<*const c_void, Option<SetLogger>>(get(
                    "glDebugMessageCallback".into(),
                )),
                logging: false.into(),
            }
        }
    }

    pub(crate) fn tex_sub_image_1d(&self) -> Result<TexSubImage1d> {
        self.tex_sub_image_1d.ok_or_else(|| missing("1D textures"))
    }

    pub(crate) fn tex_image_3d_multisample(&self) -> Result<TexImage3dMultisample> {
        self.tex_image_3d_multisample.ok_or_else(|| missing("multisampled arrays"))
    }

    /// Sets a uniform of the program in use. `words` holds whole values of the type `ty`.
    pub(crate) fn set_doubles(gl: Gl<'_>, location: i32, ty: Numeric, words: &[u32]) -> Result {
        gl.caps().require(400, 0, "`double` uniforms")?;
        let extras = &gl.context.extras;
        let values: Vec<f64> = (words.chunks_exact(2))
            .map(|pair| bytemuck::pod_read_unaligned(bytemuck::cast_slice(pair)))
            .collect();
        let count = (words.len() / ty.words()) as i32;
        let (columns, rows) = (usize::from(ty.columns), usize::from(ty.rows));
        let missing = || missing("`double` uniforms");
        if columns == 1 {
            let set = extras.vectors[rows - 1].ok_or_else(missing)?;
            // SAFETY: `values` holds `count` vectors of this size.
            unsafe { set(location, count, values.as_ptr()) };
        } else {
            let set = extras.matrices[columns - 2][rows - 2].ok_or_else(missing)?;
            // SAFETY: `values` holds `count` matrices of this size.
            unsafe { set(location, count, 0, values.as_ptr()) };
        }
        Ok(())
    }

    /// Sends the driver's messages to `log`, unless the application already listens to them.
    pub(super) fn start_logging(gl: Gl<'_>) {
        let extras = &gl.context.extras;
        let Some(set_logger) = extras.set_logger.filter(|_| gl.caps().debug) else { return };
        // SAFETY: the context has debug output, and the logger needs no data and never unwinds.
        unsafe {
            if !gl.is_enabled(glow::DEBUG_OUTPUT) {
                set_logger(Some(log_message), std::ptr::null());
                gl.enable(glow::DEBUG_OUTPUT);
                gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
                extras.logging.set(true);
            }
        }
    }

    /// The context must be current.
    pub(super) fn stop_logging(&self) {
        if let (true, Some(set_logger)) = (self.logging.take(), self.set_logger) {
            // SAFETY: `start_logging` has called the same function.
            unsafe { set_logger(None, std::ptr::null()) };
        }
    }
}

fn missing(feature: &str) -> Error {
    let message = format!("{feature} need a `Gpu` made from a loader, not from a `glow::Context`");
    Error::new(ErrorKind::Unsupported, message)
}

extern "system" fn log_message(
    _source: u32,
    kind: u32,
    _id: u32,
    severity: u32,
    _length: i32,
    message: *const c_char,
    _data: *mut c_void,
) {
    let level = match (kind, severity) {
        (glow::DEBUG_TYPE_ERROR, _) => log::Level::Error,
        (_, glow::DEBUG_SEVERITY_HIGH | glow::DEBUG_SEVERITY_MEDIUM) => log::Level::Warn,
        _ => log::Level::Debug,
    };
    // SAFETY: OpenGL passes a terminated string that lasts for the call.
    let message = unsafe { CStr::from_ptr(message) }.to_string_lossy();
    log::log!(target: "defshader::driver", level, "{message}");
}
