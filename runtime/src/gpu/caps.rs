//! What a context can do, asked once. Nothing newer than this says is ever called.

use glow::HasContext;

use crate::Result;
use crate::bindings::Glsl;
use crate::error::ensure;

/// The largest sizes that a driver takes. Zero means that it lacks the feature.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The width or height of a 1D or 2D texture.
    pub texture_size: u32,
    /// Any side of a 3D texture.
    pub texture_3d_size: u32,
    /// The side of a cube map.
    pub cube_size: u32,
    /// The layers of an array texture.
    pub layers: u32,
    /// The texels of a buffer texture.
    pub buffer_texels: u32,
    /// The samples of each pixel.
    pub samples: u32,
    /// The colour attachments of a target.
    pub attachments: u32,
    /// The width and height of a viewport.
    pub viewport: [u32; 2],
    /// The bytes of a uniform block.
    pub block_size: u32,
    /// The bytes of a storage buffer.
    pub storage_size: u32,
    /// The work groups of a dispatch, in each direction.
    pub work_groups: [u32; 3],
    /// The vertices of a patch.
    pub patch_vertices: u32,
    /// The degree of anisotropic filtering.
    pub anisotropy: u32,
}

#[derive(Debug)]
pub(crate) struct Caps {
    /// The version of OpenGL, as that of its GLSL.
    pub(crate) glsl: Glsl,
    pub(crate) limits: Limits,
    pub(crate) texture_units: usize,
    pub(crate) attributes: u32,
    pub(crate) debug: bool,
    pub(crate) srgb_control: bool,
    /// Whether 32-bit float textures can be filtered, and blended to.
    pub(crate) float_filtering: bool,
    pub(crate) float_blending: bool,
    /// The newest GLSL ES that the context reads.
    newest_es: u16,
}

impl Caps {
    /// The context must be current.
    pub(super) fn query(gl: &glow::Context) -> Result<Self> {
        let version = gl.version();
        let (es, number) = (version.is_embedded, (version.major * 100 + version.minor * 10) as u16);
        let glsl = if es { Glsl::Es(number) } else { Glsl::Core(number) };
        let has = |desktop, es| has(glsl, desktop, es);
        ensure!(
            has(330, 300),
            Unsupported,
            "defshader needs OpenGL 3.3 or OpenGL ES 3.0, and this context is {}",
            api_name(glsl)
        );
        let extension = |name: &str| gl.supported_extensions().contains(name);
        // SAFETY: each name has one value, and is only asked of a context that has it.
        let get = |name| unsafe { gl.get_parameter_i32(name) }.max(0) as u32;
        let get_if = |present, name| if present { get(name) } else { 0 };
        let work_groups = [0, 1, 2].map(|axis| match has(430, 310) {
            // SAFETY: the context has compute shaders, and so these three limits.
            true => unsafe {
                gl.get_parameter_indexed_i32(glow::MAX_COMPUTE_WORK_GROUP_COUNT, axis) as u32
            },
            false => 0,
        });
        let mut viewport = [0; 2];
        // SAFETY: this name has two values.
        unsafe { gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport) };
        let anisotropic = has(460, 0) || extension("GL_EXT_texture_filter_anisotropic");
        let limits = Limits {
            texture_size: get(glow::MAX_TEXTURE_SIZE),
            texture_3d_size: get(glow::MAX_3D_TEXTURE_SIZE),
            cube_size: get(glow::MAX_CUBE_MAP_TEXTURE_SIZE),
            layers: get(glow::MAX_ARRAY_TEXTURE_LAYERS),
            buffer_texels: get_if(has(330, 320), glow::MAX_TEXTURE_BUFFER_SIZE),
            samples: get(glow::MAX_SAMPLES),
            attachments: get(glow::MAX_DRAW_BUFFERS).min(get(glow::MAX_COLOR_ATTACHMENTS)),
            viewport: viewport.map(|side| side as u32),
            block_size: get(glow::MAX_UNIFORM_BLOCK_SIZE),
            storage_size: get_if(has(430, 310), glow::MAX_SHADER_STORAGE_BLOCK_SIZE),
            work_groups,
            patch_vertices: get_if(has(400, 320), glow::MAX_PATCH_VERTICES),
            anisotropy: get_if(anisotropic, glow::MAX_TEXTURE_MAX_ANISOTROPY),
        };
        let newest_es = match number {
            _ if es => number,
            _ if extension("GL_ARB_ES3_2_compatibility") && number >= 450 => 320,
            450.. => 310,
            430.. => 300,
            _ => 0,
        };
        Ok(Self {
            glsl,
            limits,
            texture_units: get(glow::MAX_COMBINED_TEXTURE_IMAGE_UNITS) as usize,
            attributes: get(glow::MAX_VERTEX_ATTRIBS),
            // Before ES 3.2 the extension's functions have other names than glow tries first.
            debug: has(430, 320) || (!es && extension("GL_KHR_debug")),
            srgb_control: !es || extension("GL_EXT_sRGB_write_control"),
            float_filtering: !es || extension("GL_OES_texture_float_linear"),
            float_blending: !es || extension("GL_EXT_float_blend"),
            newest_es,
        })
    }

    pub(crate) fn is_es(&self) -> bool {
        matches!(self.glsl, Glsl::Es(_))
    }

    /// Whether the context is at least `desktop`, or for ES at least `es`. Zero stands for never.
    #[inline]
    pub(crate) fn has(&self, desktop: u16, es: u16) -> bool {
        has(self.glsl, desktop, es)
    }

    /// Like [`Self::has`], with an error that says what `feature` would need.
    pub(crate) fn require(&self, desktop: u16, es: u16, feature: &str) -> Result {
        ensure!(
            self.has(desktop, es),
            Unsupported,
            "{feature} need {}{}, and this context is {}",
            api_name(Glsl::Core(desktop)),
            if es == 0 { String::new() } else { format!(" or {}", api_name(Glsl::Es(es))) },
            api_name(self.glsl)
        );
        Ok(())
    }

    pub(crate) fn reads(&self, target: Glsl) -> bool {
        match target {
            Glsl::Core(number) => self.has(number, 0),
            Glsl::Es(number) => number <= self.newest_es,
        }
    }
}

#[inline]
fn has(context: Glsl, desktop: u16, es: u16) -> bool {
    match context {
        Glsl::Core(number) => desktop != 0 && number >= desktop,
        Glsl::Es(number) => es != 0 && number >= es,
    }
}

/// The API that goes with a GLSL version, such as `OpenGL ES 3.1`.
pub(crate) fn api_name(glsl: Glsl) -> String {
    let (api, number) = match glsl {
        Glsl::Core(number) => ("OpenGL", number),
        Glsl::Es(number) => ("OpenGL ES", number),
    };
    format!("{api} {}.{}", number / 100, number / 10 % 10)
}
