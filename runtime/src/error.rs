//! What can go wrong at run time: a kind to match on, and a message for people.

use std::fmt;

/// The result of a call into the runtime.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A window or context could not be made or used.
    Platform,
    /// OpenGL cannot do this, or this context or its driver cannot.
    Unsupported,
    /// A size or count is past the driver's limit, or the driver has no memory left.
    Limit,
    /// An index, range, level or layer lies outside its resource.
    OutOfRange,
    /// Data has the wrong length.
    WrongSize,
    /// Two things do not fit together, such as a shader's outputs and a target.
    Mismatch,
    /// A shader needs a global or a resource that was not given.
    Unset,
    /// A texture would be read while it is drawn to.
    Feedback,
    /// A resource belongs to another [`Gpu`](crate::Gpu).
    WrongContext,
    /// The [`Gpu`](crate::Gpu) was dropped, or its window has closed.
    ContextGone,
    /// The driver refused a shader, or failed a call.
    Driver,
}

/// A failed call.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    /// An error for a pipeline or an application to return.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new((kind, message.to_string())))
    }

    /// Its class.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

/// The message, unescaped, because this is what `main` prints when it returns an error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?})", self.kind())
    }
}

impl std::error::Error for Error {}

/// Keeps the making of a message, and the values that it borrows, off the path that succeeds.
#[cold]
#[inline(never)]
pub(crate) fn rarely(make: impl FnOnce() -> Error) -> Error {
    make()
}

/// Returns an error of the given kind.
macro_rules! fail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::error::rarely(move || {
            $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)*))
        }))
    };
}

/// Returns an error of the given kind unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)*) => {
        if !$condition {
            $crate::error::fail!($($error)*);
        }
    };
}

pub(crate) use {ensure, fail};
