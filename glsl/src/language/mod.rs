//! Which GLSL a stage is read as: its words, its features and its extensions.

pub(crate) mod extensions;
pub(crate) mod features;
pub(crate) mod names;
pub(crate) mod words;

use features::Feature;

use crate::{Stage, Version};

/// The rules in force for one stage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Language {
    pub stage: Stage,
    /// Decides which features exist.
    pub version: Version,
    /// Decides which words are keywords: the text's own version, if it has one.
    pub written_in: Version,
    /// Whether the text has no `#version` line, and so is meant for several versions.
    pub unversioned: bool,
    /// Whether the text goes to a driver as it is, rather than through the printer.
    pub strict: bool,
    /// Whether the `#version` line asks for the compatibility profile.
    pub compatibility: bool,
    /// The enabled extensions, as a set of [`extensions`] bits.
    pub extensions: u64,
}

impl Language {
    pub fn new(stage: Stage, version: Version, strict: bool) -> Self {
        Self {
            stage,
            version,
            written_in: version,
            unversioned: !strict,
            strict,
            compatibility: false,
            extensions: 0,
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        feature.in_core(self.version)
            || self.providers(feature) != 0
            || (!self.strict && feature.printed_away)
            || (feature.old_spelling && self.has_old_spellings())
    }

    /// The enabled extensions that bring `feature` to this version.
    pub fn providers(&self, feature: Feature) -> u64 {
        feature.extensions & self.extensions & extensions::usable_in(self.version)
    }

    /// Whether ES's rules about how code is written apply. The printer meets them otherwise.
    pub fn is_strict_es(&self) -> bool {
        self.strict && self.version.is_es()
    }

    pub fn may_go_to_webgl(&self) -> bool {
        !self.strict && !self.version.is_at_least(330, 310)
    }

    fn has_old_spellings(&self) -> bool {
        !self.strict || self.compatibility || !self.version.is_at_least(420, 300)
    }
}
