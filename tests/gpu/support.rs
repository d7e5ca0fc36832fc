//! What most tests start from: a context that must end without an OpenGL error, and some shapes.

use std::cell::RefCell;
use std::fmt::Debug;
use std::ops::Deref;

use defshader::glam::Vec4;
use defshader::glow::{self, HasContext};
use defshader::*;

use crate::shaders::{Fill, FillUniforms, Position};

pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];

pub struct Checked(Gpu);

/// The newest context, or the old one that `old_contexts` asks for.
pub fn gpu() -> Checked {
    listen();
    Checked(crate::old_contexts::chosen().unwrap_or_else(|| Gpu::headless().unwrap()))
}

impl Deref for Checked {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        &self.0
    }
}

impl Drop for Checked {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            // SAFETY: takes no arguments.
            let error = self.0.raw_gl(|gl| unsafe { gl.get_error() }).unwrap();
            assert_eq!((error, driver_errors()), (glow::NO_ERROR, vec![]));
        }
    }
}

impl Checked {
    pub fn is_es(&self) -> bool {
        !self.supports(Glsl::Core(330))
    }

    /// An RGBA8 target with depth and stencil, cleared to black.
    pub fn canvas(&self, width: u32, height: u32) -> Target {
        self.canvas_of(Format::RGBA8, width, height).0
    }

    pub fn canvas_of(&self, format: Format, width: u32, height: u32) -> (Target, Texture) {
        let color = self.empty_texture(D2(width, height), format).unwrap();
        let depth = self.empty_texture(D2(width, height), Format::DEPTH24_STENCIL8).unwrap();
        let target = self.target().color(&color).depth(&depth).build().unwrap();
        target.clear(Color::BLACK).unwrap();
        (target, color)
    }

    pub fn texel(&self, color: [u8; 4]) -> Texture {
        self.texture(D2(1, 1), Format::RGBA8, &[color]).unwrap()
    }

    /// Two triangles over the whole height, between these edges in clip space.
    pub fn band(&self, left: f32, right: f32, z: f32) -> Mesh<Position> {
        self.indexed_mesh(&band(left, right, z), &QUAD).unwrap()
    }

    /// Draws one colour, with the shader `fill` in the given state.
    pub fn fill(
        &self,
        target: &Target,
        geometry: impl Into<Geometry<Position>>,
        color: [u8; 4],
        state: RenderState,
    ) -> Result {
        target.draw(&self.program::<Fill>()?.with_state(state), geometry, &paint(color))
    }
}

pub const QUAD: [u8; 6] = [0, 1, 2, 2, 1, 3];

pub const NO_DEPTH: RenderState = RenderState { depth_test: None, ..RenderState::DEFAULT };

pub fn band(left: f32, right: f32, z: f32) -> [Position; 4] {
    [[left, -1.0, z], [right, -1.0, z], [left, 1.0, z], [right, 1.0, z]]
        .map(|position| Position { position })
}

pub fn unit(color: [u8; 4]) -> Vec4 {
    Vec4::from_array(color.map(f32::from)) / 255.0
}

pub fn paint(color: [u8; 4]) -> FillUniforms {
    FillUniforms { paint: unit(color) }
}

/// Asserts that a call failed in this way, with a message that has these words.
#[track_caller]
pub fn refused<T: Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.expect_err("this should have been refused");
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[track_caller]
pub fn assert_near(actual: [u8; 4], expected: [u8; 4]) {
    let near = actual.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1);
    assert!(near, "{actual:?} is not {expected:?}");
}

/// Seeded numbers, by SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 24) as f32 / (1 << 24) as f32
    }
}

thread_local! {
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Takes the errors that the driver has logged on this thread.
pub fn driver_errors() -> Vec<String> {
    ERRORS.take()
}

fn listen() {
    struct Listener;

    impl log::Log for Listener {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }

        fn log(&self, record: &log::Record) {
            ERRORS.with_borrow_mut(|errors| errors.push(record.args().to_string()));
        }

        fn flush(&self) {}
    }

    if log::set_logger(&Listener).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
}
