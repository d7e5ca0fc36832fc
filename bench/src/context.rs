//! A headless context for each side, so that none disturbs another's state.

use std::ffi::{CStr, c_void};
use std::rc::Rc;

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;

#[derive(Clone)]
pub struct Context(Rc<PossiblyCurrentContext>);

impl Context {
    /// Makes one, and makes it current.
    pub fn new() -> Self {
        // Mesa lists its software device last.
        let device = Device::query_devices().ok().and_then(Iterator::last).expect("an EGL device");
        let template = ConfigTemplateBuilder::new()
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_api(Api::OPENGL);
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(4, 5))))
            .with_profile(GlProfile::Core);
        // SAFETY: none of these is given a native display or window.
        let context = unsafe {
            let display = Display::with_device(&device, None).expect("an EGL display");
            let config = display.find_configs(template.build()).ok().and_then(|mut all| all.next());
            display.create_context(&config.expect("a configuration"), &attributes.build(None))
        };
        Self(Rc::new(
            context.and_then(|context| context.make_current_surfaceless()).expect("OpenGL 4.5"),
        ))
    }

    pub fn make_current(&self) {
        self.0.make_current_surfaceless().expect("the context is alive");
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        self.0.display().get_proc_address(name)
    }
}
