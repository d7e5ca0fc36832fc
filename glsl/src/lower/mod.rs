//! Lowering to naga IR is not written yet.

use crate::tree::Module;
use crate::{Code, Span};

/// What naga's IR cannot express.
pub const BEYOND_NAGA: &[&str] = &["everything"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Beyond;

impl Beyond {
    pub fn text(self) -> &'static str {
        BEYOND_NAGA[0]
    }
}

#[expect(dead_code)]
pub(crate) enum Failure {
    Beyond(Beyond),
    Refused(Code, Span, String),
}

pub(crate) fn lower(_: &Module) -> Result<(naga::Module, naga::valid::ModuleInfo), Failure> {
    Err(Failure::Beyond(Beyond))
}
