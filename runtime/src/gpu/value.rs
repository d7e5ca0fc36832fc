//! A plain uniform of a linked program: words in, the right `glUniform` call out.

use glow::HasContext;

use super::context::Gl;
use super::extras::Extras;
use crate::Result;
use crate::bindings::{Numeric, Scalar};
use crate::error::fail;

#[derive(Debug)]
pub(crate) struct Value {
    location: glow::UniformLocation,
    ty: Numeric,
    /// The words of the whole uniform.
    len: usize,
    /// Beyond so many words it is zero.
    filled: usize,
    /// What it was last set to, if it is no more than a vector. Comparing more costs as much as
    /// the call, in which drivers compare anyway.
    known: Option<[u32; 4]>,
}

impl Value {
    pub(super) fn new(location: glow::UniformLocation, ty: Numeric, count: usize) -> Self {
        let len = ty.words() * count;
        Self { location, ty, len, filled: len, known: None }
    }

    /// Gives it `words`, and zeros after them. Its program is in use.
    pub(super) fn set(&mut self, gl: Gl<'_>, words: &[u32]) -> Result {
        self.set_as(gl, self.ty, words)
    }

    /// The same, for a caller that has its type as a constant.
    #[inline(always)]
    pub(super) fn set_as(&mut self, gl: Gl<'_>, ty: Numeric, words: &[u32]) -> Result {
        if words.len() != self.len {
            return self.set_part(gl, words);
        }
        let small = match *words {
            [x] => Some([x, 0, 0, 0]),
            [x, y] => Some([x, y, 0, 0]),
            [x, y, z] => Some([x, y, z, 0]),
            [x, y, z, w] => Some([x, y, z, w]),
            _ => None,
        };
        if small.is_none() || small != self.known {
            upload(gl, &self.location, ty, words)?;
            (self.known, self.filled) = (small, self.len);
        }
        Ok(())
    }

    fn set_part(&mut self, gl: Gl<'_>, words: &[u32]) -> Result {
        let given = words.len().min(self.len).next_multiple_of(self.ty.words());
        if given < self.filled || given != words.len() {
            let mut padded = gl.context.spare_words.take();
            words.clone_into(&mut padded);
            padded.resize(given.max(self.filled), 0);
            upload(gl, &self.location, self.ty, &padded)?;
            gl.context.spare_words.set(padded);
        } else if given > 0 {
            upload(gl, &self.location, self.ty, words)?;
        }
        (self.known, self.filled) = (None, given);
        Ok(())
    }
}

#[inline(always)]
fn upload(gl: Gl<'_>, location: &glow::UniformLocation, ty: Numeric, words: &[u32]) -> Result {
    let (at, floats, ints) =
        (Some(location), bytemuck::cast_slice(words), bytemuck::cast_slice(words));
    // SAFETY: glow works out each count from the length of the slice.
    unsafe {
        match (ty.scalar, ty.columns, ty.rows) {
            (Scalar::Float, 1, 1) => gl.uniform_1_f32_slice(at, floats),
            (Scalar::Float, 1, 2) => gl.uniform_2_f32_slice(at, floats),
            (Scalar::Float, 1, 3) => gl.uniform_3_f32_slice(at, floats),
            (Scalar::Float, 1, 4) => gl.uniform_4_f32_slice(at, floats),
            (Scalar::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, floats),
            (Scalar::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, floats),
            (Scalar::Float, 2, 4) => gl.uniform_matrix_2x4_f32_slice(at, false, floats),
            (Scalar::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, floats),
            (Scalar::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, floats),
            (Scalar::Float, 3, 4) => gl.uniform_matrix_3x4_f32_slice(at, false, floats),
            (Scalar::Float, 4, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, floats),
            (Scalar::Float, 4, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, floats),
            (Scalar::Float, 4, 4) => gl.uniform_matrix_4_f32_slice(at, false, floats),
            (Scalar::Int, 1, 1) => gl.uniform_1_i32_slice(at, ints),
            (Scalar::Int, 1, 2) => gl.uniform_2_i32_slice(at, ints),
            (Scalar::Int, 1, 3) => gl.uniform_3_i32_slice(at, ints),
            (Scalar::Int, 1, 4) => gl.uniform_4_i32_slice(at, ints),
            (Scalar::Uint | Scalar::Bool, 1, 1) => gl.uniform_1_u32_slice(at, words),
            (Scalar::Uint | Scalar::Bool, 1, 2) => gl.uniform_2_u32_slice(at, words),
            (Scalar::Uint | Scalar::Bool, 1, 3) => gl.uniform_3_u32_slice(at, words),
            (Scalar::Uint | Scalar::Bool, 1, 4) => gl.uniform_4_u32_slice(at, words),
            (Scalar::Double, 1, 1..=4) | (Scalar::Double, 2..=4, 2..=4) => {
                return Extras::set_doubles(gl, location.0 as i32, ty, words);
            }
            _ => fail!(Unsupported, "GLSL has no uniforms of the type {ty:?}"),
        }
    }
    Ok(())
}
