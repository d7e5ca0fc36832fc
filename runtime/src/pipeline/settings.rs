//! Which of the visible renderers a call of `draw_renderers` draws, and in what order.

use std::ops::RangeInclusive;

use crate::Queue;
use crate::bindings::Pass;

/// A pass, a filter and a sort order.
#[derive(Clone, Debug)]
pub struct DrawSettings<P> {
    /// Only materials in this pass are drawn, each with its shader for the pass.
    pub pass: P,
    /// Only materials in these queues are drawn.
    pub queues: RangeInclusive<Queue>,
    /// A bit for each layer that is drawn.
    pub layers: u32,
    /// The order within each queue.
    pub sort: Sort,
}

/// The order of the renderers within a queue. Depth is that of the centre of their bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// By program and material, and then roughly front to back. This makes the fewest draws.
    State,
    /// Strictly from far to near, and at equal depth as they were added.
    BackToFront,
    /// Strictly from near to far, and at equal depth as they were added.
    FrontToBack,
    /// As they were added to the scene.
    Added,
}

impl<P: Pass> DrawSettings<P> {
    /// The opaque queues, sorted by state.
    pub fn opaque(pass: P) -> Self {
        Self { pass, queues: Queue(0)..=Queue::LAST_OPAQUE, layers: u32::MAX, sort: Sort::State }
    }

    /// The transparent queues, from back to front.
    pub fn transparent(pass: P) -> Self {
        let queues = Queue(Queue::LAST_OPAQUE.0 + 1)..=Queue(u16::MAX);
        Self { pass, queues, layers: u32::MAX, sort: Sort::BackToFront }
    }

    /// The same, with the pass by its name, so that the batcher is compiled once.
    pub(super) fn named(self) -> DrawSettings<&'static str> {
        let Self { pass, queues, layers, sort } = self;
        DrawSettings { pass: pass.name(), queues, layers, sort }
    }
}
