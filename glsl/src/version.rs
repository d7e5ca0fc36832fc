//! The GLSL versions and stages that the front end knows.

use std::fmt;
use std::str::FromStr;

/// A version of desktop GLSL (core profile) or of GLSL ES. Desktop versions sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    es: bool,
    number: u16,
}

impl Version {
    /// GLSL 330, the oldest desktop version.
    pub const V330: Self = Self::desktop(330);

    /// Every supported version.
    pub const ALL: [Self; 11] = [
        Self::desktop(330),
        Self::desktop(400),
        Self::desktop(410),
        Self::desktop(420),
        Self::desktop(430),
        Self::desktop(440),
        Self::desktop(450),
        Self::desktop(460),
        Self::embedded(300),
        Self::embedded(310),
        Self::embedded(320),
    ];

    pub(crate) const fn desktop(number: u16) -> Self {
        Self { es: false, number }
    }

    pub(crate) const fn embedded(number: u16) -> Self {
        Self { es: true, number }
    }

    /// The number in the `#version` line.
    pub const fn number(self) -> u16 {
        self.number
    }

    /// Whether this is GLSL ES.
    pub const fn is_es(self) -> bool {
        self.es
    }

    /// Whether this is at least `desktop`, or for ES at least `es`. Zero stands for never.
    pub const fn is_at_least(self, desktop: u16, es: u16) -> bool {
        let first = if self.es { es } else { desktop };
        first != 0 && self.number >= first
    }

    /// The `#version` line, without a line ending.
    pub fn directive(self) -> String {
        format!("#version {} {}", self.number, if self.es { "es" } else { "core" })
    }
}

/// Prints `330` or `300es`.
impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number, if self.es { "es" } else { "" })
    }
}

/// Reads `330`, `330 core`, `300es` and `300 es`. The error is a message for the user.
impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let compact: String = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let named = |version: &Self| {
            let name = version.to_string();
            compact == name || (!version.es && compact.strip_suffix("core") == Some(&name))
        };
        Self::ALL.into_iter().find(named).ok_or_else(|| {
            let known = Self::ALL.map(|version| version.to_string()).join(", ");
            format!("`{text}` is not a supported GLSL version; those are {known}")
        })
    }
}

/// A programmable stage. Stages sort in pipeline order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
}

impl Stage {
    /// Every stage, in pipeline order.
    pub const ALL: [Self; 6] = [
        Self::Vertex,
        Self::TessControl,
        Self::TessEvaluation,
        Self::Geometry,
        Self::Fragment,
        Self::Compute,
    ];

    /// The usual file ending: `vert`, `tesc`, `tese`, `geom`, `frag` or `comp`.
    pub const fn extension(self) -> &'static str {
        ["vert", "tesc", "tese", "geom", "frag", "comp"][self as usize]
    }

    /// The stage that a file name stands for: `a.vert`, `a.vs` or `a.vert.glsl`, and so on.
    pub fn of_file(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (_, ending) = name.strip_suffix(".glsl").unwrap_or(&name).rsplit_once('.')?;
        let short = ["vs", "tcs", "tes", "gs", "fs", "cs"];
        Self::ALL.into_iter().find(|&s| ending == s.extension() || ending == short[s as usize])
    }
}

/// Prints the name used in messages, such as `tessellation control`.
impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vertex => "vertex",
            Self::TessControl => "tessellation control",
            Self::TessEvaluation => "tessellation evaluation",
            Self::Geometry => "geometry",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        })
    }
}
