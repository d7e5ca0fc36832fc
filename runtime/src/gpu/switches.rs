//! The capabilities that desktop OpenGL must have on for a program's outputs to count, and off for
//! those that it does not write. A program's text in, their settings out.

use super::cache::switch;
use super::context::Gl;
use crate::bindings::Stage;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Switches {
    pub(crate) point_size: bool,
    /// A bit for each element of `gl_ClipDistance`. Every driver has eight.
    clip_distances: u8,
}

impl Switches {
    /// `stages` are in pipeline order, as the generator prints them.
    pub(super) fn of(stages: &[(Stage, &str)]) -> Self {
        let last = stages.iter().rfind(|(stage, _)| *stage != Stage::Fragment);
        let text = last.map_or("", |(_, text)| text);
        let (mut declared, mut written) = (u8::MAX, 0u8);
        for (start, name) in text.match_indices("gl_ClipDistance") {
            let (before, after) = (text[..start].trim_end(), &text[start + name.len()..]);
            let number =
                after.strip_prefix('[').and_then(|rest| rest.split(']').next()?.parse().ok());
            let bit = number.and_then(|number| 1u8.checked_shl(number));
            if before.ends_with("float") {
                declared = bit.map_or(u8::MAX, |bit| bit - 1);
            } else if !before.ends_with('.') {
                // An index that is not a number may be any of those declared.
                written |= bit.unwrap_or(u8::MAX);
            }
        }
        Self { point_size: text.contains("gl_PointSize"), clip_distances: written & declared }
    }

    #[cold]
    pub(super) fn apply(self, gl: Gl<'_>) {
        if !gl.caps().is_es() {
            switch(gl, glow::PROGRAM_POINT_SIZE, self.point_size);
            (0..8).for_each(|bit| {
                switch(gl, glow::CLIP_DISTANCE0 + bit, self.clip_distances >> bit & 1 == 1)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_distances_that_the_last_stage_writes_are_on() {
        for (text, expected) in [
            ("gl_Position = p;", 0),
            ("gl_ClipDistance[0] = a; gl_ClipDistance[2] = gl_in[0].gl_ClipDistance[5];", 0b101),
            ("out float gl_ClipDistance[3]; gl_ClipDistance[i] = a;", 0b111),
            ("out gl_PerVertex { float gl_ClipDistance[]; };", 0),
        ] {
            let stages = [
                (Stage::Vertex, "gl_ClipDistance[7]"),
                (Stage::Geometry, text),
                (Stage::Fragment, ""),
            ];
            assert_eq!(Switches::of(&stages).clip_distances, expected, "{text}");
        }
    }
}
