//! What a window gives the application each time that it can draw.

use std::cell::Cell;
use std::ops::Deref;

use winit::event::WindowEvent;

use crate::Target;

/// One frame: a [`Target`], which it dereferences to, and what has happened since the last.
#[derive(Debug)]
pub struct Frame {
    /// The window's pixels.
    pub target: Target,
    /// How many frames came before.
    pub index: u64,
    /// Seconds since the first frame.
    pub time: f32,
    /// Seconds since the last frame.
    pub delta: f32,
    /// Pixels for each logical point: 2 on a typical high-DPI screen.
    pub scale_factor: f64,
    /// The window's events since the last frame. Their positions count from the top left.
    pub events: Vec<WindowEvent>,
    pub(super) quit: Cell<bool>,
}

impl Frame {
    /// A first frame on any target, to run drawing code without a window.
    pub fn new(target: Target) -> Self {
        let (events, quit) = (Vec::new(), Cell::new(false));
        Self { target, index: 0, time: 0.0, delta: 0.0, scale_factor: 1.0, events, quit }
    }

    /// Closes the window after this frame.
    pub fn quit(&self) {
        self.quit.set(true);
    }
}

impl Deref for Frame {
    type Target = Target;

    fn deref(&self) -> &Target {
        &self.target
    }
}
