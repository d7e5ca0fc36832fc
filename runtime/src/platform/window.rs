//! A window with a context and an event loop, through winit and glutin.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Instant;

use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::PossiblyCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use glutin_winit::DisplayBuilder;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::WindowId;

use super::{Api, failed};
use crate::gpu::context::{Release, make_way};
use crate::{Frame, Functions, Gpu, Result};

/// The settings of a window. Start from [`Window::new`], and finish with [`Window::run`].
#[derive(Clone, Debug)]
pub struct Window {
    /// The text in its title bar.
    pub title: String,
    /// Its size in logical points. On a high-DPI screen it has more pixels.
    pub size: [u32; 2],
    /// Whether frames wait for the screen.
    pub vsync: bool,
    /// Whether it encodes linear colours as sRGB. Turn this off for shaders that do so themselves.
    pub srgb: bool,
    /// The samples for each pixel, as far as the driver goes.
    pub samples: u8,
    /// The kind of OpenGL.
    pub api: Api,
}

impl Window {
    /// 960 by 600 points, with vsync, sRGB, depth and stencil, and no multisampling.
    pub fn new(title: impl Into<String>) -> Self {
        let title = title.into();
        Self { title, size: [960, 600], vsync: true, srgb: true, samples: 1, api: Api::Any }
    }

    /// Opens the window and calls `setup`. Then calls what that returned for each frame, until the
    /// window is closed, [`Frame::quit`] is called or either fails.
    ///
    /// Call this once, on the main thread. No frames are drawn while the window has no pixels.
    pub fn run<Draw>(self, setup: impl FnOnce(&Gpu) -> Result<Draw>) -> Result
    where
        Draw: FnMut(&Frame) -> Result,
    {
        let event_loop = EventLoop::new().map_err(failed("reach a display"))?;
        let mut app = App { settings: self, setup: Some(setup), running: None, result: Ok(()) };
        event_loop.run_app(&mut app).map_err(failed("run the event loop"))?;
        app.result
    }

    /// Higher is better.
    fn rate(&self, config: &Config) -> impl Ord + use<> {
        let samples_off = config.num_samples().max(1).abs_diff(self.samples.max(1));
        let eight_bits = matches!(
            config.color_buffer_type(),
            Some(glutin::config::ColorBufferType::Rgb { r_size: 8, .. })
        );
        let opaque = config.supports_transparency() != Some(true);
        let srgb = config.srgb_capable() || !self.srgb;
        let depth = (config.depth_size().min(24), config.stencil_size().min(8));
        (
            config.hardware_accelerated(),
            eight_bits,
            depth,
            srgb,
            std::cmp::Reverse(samples_off),
            opaque,
        )
    }

    fn open(&self, event_loop: &ActiveEventLoop) -> Result<Rc<Native>> {
        let size = LogicalSize::new(self.size[0].max(1), self.size[1].max(1));
        let attributes = winit::window::Window::default_attributes();
        let attributes = attributes.with_title(&self.title).with_inner_size(size);
        let template = ConfigTemplateBuilder::new().with_alpha_size(0);
        // macOS makes one configuration from the template. Elsewhere the template is a least, and
        // asking for nothing leaves something to choose from.
        let template = match (cfg!(target_vendor = "apple"), self.samples) {
            (false, _) => template.with_depth_size(0).with_stencil_size(0),
            (true, 0 | 1) => template,
            (true, samples) => template.with_multisampling(1 << samples.min(8).ilog2()),
        };
        let (window, config) = DisplayBuilder::new()
            // WGL offers modern OpenGL only when it is given a window.
            .with_window_attributes(Some(attributes))
            .build(event_loop, template, |configs| {
                let best = configs.min_by_key(|config| std::cmp::Reverse(self.rate(config)));
                best.expect("a display that offers OpenGL has a configuration")
            })
            .map_err(failed("open a window"))?;
        let window = window.ok_or("none was made").map_err(failed("open a window"))?;
        let handle = window.window_handle().map_err(failed("reach the window"))?.as_raw();

        let display = config.display();
        let context = self.api.requests().find_map(|request| {
            // SAFETY: the window outlives the context, by the order of `Native`'s fields.
            unsafe { display.create_context(&config, &request.build(Some(handle))) }.ok()
        });
        let context = context.ok_or("the driver has neither OpenGL 3.3 nor ES 3.0");
        let context = context.map_err(failed("make a context"))?.treat_as_possibly_current();
        let attributes =
            SurfaceAttributesBuilder::<WindowSurface>::new().with_srgb(Some(self.srgb));
        let [width, height] = <[u32; 2]>::from(window.inner_size())
            .map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
        let attributes = attributes.build(handle, width, height);
        // SAFETY: the window outlives the surface, likewise.
        let surface = unsafe { display.create_window_surface(&config, &attributes) };
        let native =
            Native { context, surface: surface.map_err(failed("make a surface"))?, window };

        let native = Rc::new(native);
        native.make_current()?;
        let interval =
            if self.vsync { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        if let Err(error) = native.surface.set_swap_interval(&native.context, interval) {
            log::warn!("could not set vsync: {error}");
        }
        if self.srgb && !config.srgb_capable() {
            log::warn!("the display has no sRGB configuration, so colours will look too dark");
        }
        Ok(native)
    }
}

/// Fields are dropped in order, and the window must be last.
struct Native {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    window: winit::window::Window,
}

impl Native {
    fn make_current(self: &Rc<Self>) -> Result {
        make_way(Some(Rc::<Self>::downgrade(self)));
        self.context.make_current(&self.surface).map_err(failed("make the context current"))
    }
}

impl Release for Native {
    fn release(&self) {
        if self.context.is_current() {
            let _ = self.context.make_not_current_in_place();
        }
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        self.release();
    }
}

struct App<Setup, Draw> {
    settings: Window,
    setup: Option<Setup>,
    running: Option<Running<Draw>>,
    result: Result,
}

struct Running<Draw> {
    /// First, so that the resources that it holds are freed while the context is open.
    draw: Draw,
    frame: Frame,
    gpu: Closing,
    native: Rc<Native>,
    srgb: bool,
    /// When the first and the last frame began.
    times: Option<(Instant, Instant)>,
}

/// Closes the context with the window, even if the application has kept a clone of the `Gpu`.
struct Closing(Gpu);

impl Drop for Closing {
    fn drop(&mut self) {
        self.0.context().close();
    }
}

impl<Draw: FnMut(&Frame) -> Result> Running<Draw> {
    fn new(
        settings: &Window,
        native: Rc<Native>,
        setup: impl FnOnce(&Gpu) -> Result<Draw>,
    ) -> Result<Self> {
        let (display, weak) = (native.context.display(), Rc::downgrade(&native));
        let make_current = move || match weak.upgrade() {
            Some(native) => native.make_current(),
            None => Err(failed("make the context current")("its window has closed")),
        };
        let mut loader = |name: &_| display.get_proc_address(name);
        let gpu = Closing(Gpu::new(Functions::Loader(&mut loader), Box::new(make_current))?);
        let frame = Frame::new(gpu.0.screen([0, 0], settings.srgb)?);
        native.window.request_redraw();
        Ok(Self { draw: setup(&gpu.0)?, frame, gpu, native, srgb: settings.srgb, times: None })
    }

    /// Draws a frame, and says whether there are to be more.
    fn redraw(&mut self) -> Result<bool> {
        let Native { context, surface, window } = &*self.native;
        let size: [u32; 2] = window.inner_size().into();
        // A minimised window has no pixels on Windows. Resizing it asks for a frame again.
        let [Some(width), Some(height)] = size.map(NonZeroU32::new) else { return Ok(true) };
        let frame = &mut self.frame;
        if size != frame.target.size() {
            self.gpu.0.context().enter()?;
            surface.resize(context, width, height);
            frame.target = self.gpu.0.screen(size, self.srgb)?;
        }
        let now = Instant::now();
        let (first, last) = self.times.get_or_insert((now, now));
        frame.time = (now - *first).as_secs_f32();
        frame.delta = (now - std::mem::replace(last, now)).as_secs_f32();
        frame.scale_factor = window.scale_factor();
        (self.draw)(frame)?;
        frame.index += 1;
        frame.events.clear();

        self.gpu.0.context().enter()?;
        window.pre_present_notify();
        surface.swap_buffers(context).map_err(failed("show the frame"))?;
        window.request_redraw();
        Ok(!frame.quit.get())
    }
}

impl<Setup, Draw> ApplicationHandler for App<Setup, Draw>
where
    Setup: FnOnce(&Gpu) -> Result<Draw>,
    Draw: FnMut(&Frame) -> Result,
{
    /// macOS wants windows made only once the loop runs. This can be called more than once.
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(setup) = self.setup.take() else { return };
        let native = self.settings.open(event_loop);
        match native.and_then(|native| Running::new(&self.settings, native, setup)) {
            Ok(running) => self.running = Some(running),
            Err(error) => {
                self.result = Err(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = self.running.as_mut().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match running.redraw() {
                Ok(true) => {}
                last => {
                    self.result = last.map(drop);
                    event_loop.exit();
                }
            },
            event => {
                if let WindowEvent::Resized(_) = event {
                    running.native.window.request_redraw();
                }
                running.frame.events.push(event);
            }
        }
    }

    /// Some drivers need their display connection to free a context, so do it before that closes.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}
