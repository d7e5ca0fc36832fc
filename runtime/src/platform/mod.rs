//! Contexts that the runtime makes itself, through glutin.

#[cfg(feature = "window")]
pub(crate) mod frame;
#[cfg(all(feature = "headless", not(target_vendor = "apple")))]
mod headless;
#[cfg(feature = "window")]
pub(crate) mod window;

use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};

use crate::{Error, ErrorKind};

/// The kind of OpenGL to ask the driver for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Api {
    /// Desktop OpenGL where there is any, and otherwise ES.
    #[default]
    Any,
    /// OpenGL 3.3 or later, core profile.
    Desktop,
    /// OpenGL ES 3.0 or later.
    Es,
}

impl Api {
    /// What to ask for, best first. Some drivers give exactly the version that is asked for, and
    /// macOS has nothing past 4.1.
    fn requests(self) -> impl Iterator<Item = ContextAttributesBuilder> {
        let desktop = [(4, 6), (4, 5), (4, 3), (4, 1), (3, 3)].map(|(major, minor)| {
            ContextAttributesBuilder::new()
                .with_context_api(ContextApi::OpenGl(Some(Version::new(major, minor))))
                .with_profile(GlProfile::Core)
        });
        let es = [2, 1, 0].map(|minor| {
            let api = ContextApi::Gles(Some(Version::new(3, minor)));
            ContextAttributesBuilder::new().with_context_api(api)
        });
        (desktop.into_iter().filter(move |_| self != Self::Es))
            .chain(es.into_iter().filter(move |_| self != Self::Desktop))
    }
}

/// Turns a platform's error into ours, saying what could not be done.
fn failed<E: std::fmt::Display>(action: &'static str) -> impl Fn(E) -> Error {
    move |error| Error::new(ErrorKind::Platform, format_args!("could not {action}: {error}"))
}
