//! A context with no window or display, on an EGL device.

use std::rc::Rc;

use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{self, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::prelude::*;

use super::{Api, failed};
use crate::gpu::context::{Release, make_way};
use crate::{Functions, Gpu, Result};

impl Gpu {
    /// A context that draws only to textures. It needs EGL, which macOS lacks.
    pub fn headless() -> Result<Self> {
        Self::headless_with(Api::Any)
    }

    /// Like [`Self::headless`], for one kind of OpenGL.
    pub fn headless_with(api: Api) -> Result<Self> {
        let missing = failed("find an EGL device (on Debian, install libegl1 and libgl1-mesa-dri)");
        let mut result = Err(missing("there is none".to_owned()));
        for device in Device::query_devices().map_err(|error| missing(error.to_string()))? {
            result = on_device(&device, api);
            if result.is_ok() {
                break;
            }
        }
        result
    }
}

fn on_device(device: &Device, api: Api) -> Result<Gpu> {
    // SAFETY: no native display is passed.
    let display = unsafe { Display::with_device(device, None) }.map_err(failed("open EGL"))?;
    let wanted = if api == Api::Es { config::Api::GLES3 } else { config::Api::OPENGL };
    let find = |api| {
        let template = ConfigTemplateBuilder::new()
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_api(api);
        // SAFETY: the template names no native window.
        unsafe { display.find_configs(template.build()) }.ok()?.next()
    };
    let context = find(wanted).or_else(|| find(config::Api::GLES3)).and_then(|config| {
        api.requests().find_map(|request| {
            // SAFETY: the attributes name no native window.
            unsafe { display.create_context(&config, &request.build(None)) }.ok()
        })
    });
    let context = context.ok_or("the driver has neither OpenGL 3.3 nor ES 3.0");
    let context =
        Rc::new(Owned(context.map_err(failed("make a context"))?.treat_as_possibly_current()));
    context.make_current()?;
    let mut loader = |name: &_| display.get_proc_address(name);
    Gpu::new(Functions::Loader(&mut loader), Box::new(move || context.make_current()))
}

struct Owned(PossiblyCurrentContext);

impl Owned {
    fn make_current(self: &Rc<Self>) -> Result {
        make_way(Some(Rc::<Self>::downgrade(self)));
        self.0.make_current_surfaceless().map_err(failed("make the context current"))
    }
}

impl Release for Owned {
    fn release(&self) {
        if self.0.is_current() {
            let _ = self.0.make_not_current_in_place();
        }
    }
}

impl Drop for Owned {
    /// EGL keeps a destroyed context for as long as it is current.
    fn drop(&mut self) {
        self.release();
    }
}
