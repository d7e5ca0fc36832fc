//! Meshes that are not one slice of vertices: a buffer for each class, streams that a file
//! describes, or a storage buffer.

use std::rc::Rc;

use super::buffer::Buffer;
use super::context::Context;
use super::mesh::{VertexBuffer, bytes_of};
use crate::bindings::{
    Attribute, Field, Has, Layout, Numeric, Split, Storage, Vertex, VertexFormat,
};
use crate::error::{ensure, fail};
use crate::{Gpu, Mesh, Result, StorageBuffer};

/// The values of one attribute, stored as a file such as glTF has them.
#[derive(Clone, Copy, Debug)]
pub struct Stream<'a> {
    /// The attribute's name in the vertex class.
    pub name: &'a str,
    /// How a value, or a matrix's column, is stored. Any format that GLSL sees as the same type of
    /// number as the class's own will do; missing components are those of (0, 0, 0, 1).
    pub format: VertexFormat,
    /// The bytes, from the first value on.
    pub bytes: &'a [u8],
    /// The distance between values, or zero if they are tightly packed.
    pub stride: usize,
}

/// A tuple with a slice for each class of the tuple `Classes`.
pub trait ClassSlices<Classes> {
    #[doc(hidden)]
    fn upload(self, gpu: &Gpu) -> Result<sealed::Uploaded>;
}

mod sealed {
    /// Each buffer, with its number of vertices.
    pub struct Uploaded(pub(super) Vec<(super::VertexBuffer, usize)>);
}

fn upload<C: Vertex>(context: &Rc<Context>, class: &[C]) -> Result<(VertexBuffer, usize)> {
    Ok((VertexBuffer::new(context, class)?, class.len()))
}

macro_rules! class_slices {
    () => {};
    ($first:ident $first_slice:ident $($class:ident $slice:ident)*) => {
        impl<$first: Vertex, $first_slice: AsRef<[$first]>, $($class: Vertex, $slice: AsRef<[$class]>),*>
            ClassSlices<($first, $($class),*)> for ($first_slice, $($slice),*)
        {
            #[allow(non_snake_case)]
            fn upload(self, gpu: &Gpu) -> Result<sealed::Uploaded> {
                let ($first, $($class),*) = self;
                let first = upload(gpu.context(), $first.as_ref())?;
                Ok(sealed::Uploaded(vec![first, $(upload(gpu.context(), $class.as_ref())?),*]))
            }
        }
        class_slices!($($class $slice)*);
    };
}
class_slices!(A SA B SB C SC D SD E SE F SF G SG H SH I SI J SJ K SK L SL M SM N SN O SO P SP);

impl Gpu {
    /// A mesh of the list `V` with a buffer for each class, from a tuple of equally long slices.
    pub fn split_mesh<V: Split>(&self, classes: impl ClassSlices<V::Classes>) -> Result<Mesh<V>> {
        let (buffers, counts): (Vec<_>, Vec<_>) = classes.upload(self)?.0.into_iter().unzip();
        ensure!(
            counts.iter().all(|&count| count == counts[0]),
            WrongSize,
            "the classes of a mesh have different numbers of vertices: {counts:?}"
        );
        Ok(Mesh::new(self.context(), buffers, counts[0]))
    }

    /// A mesh of `count` vertices, from streams whose formats are only known at run time.
    ///
    /// Each attribute of `V` without a default needs a stream. Other streams are ignored.
    pub fn mesh_from_streams<V: Vertex>(
        &self,
        count: usize,
        streams: &[Stream<'_>],
    ) -> Result<Mesh<V>> {
        let mut buffers = Vec::new();
        for attribute in V::ATTRIBUTES {
            let name = attribute.name;
            match streams.iter().find(|stream| stream.name == name) {
                Some(stream) => buffers.push(stream.upload(self.context(), attribute, count)?),
                None => ensure!(attribute.optional, Unset, "there is no stream for `{name}`"),
            }
        }
        Ok(Mesh::new(self.context(), buffers, count))
    }
}

impl Stream<'_> {
    fn upload(
        &self,
        context: &Rc<Context>,
        wanted: &Attribute,
        count: usize,
    ) -> Result<VertexBuffer> {
        let Self { name, format, bytes, .. } = *self;
        ensure!(
            format.scalar() == wanted.format.scalar(),
            Mismatch,
            "the stream `{name}` is {format:?}, and the shader reads it as {:?}",
            wanted.format.scalar()
        );
        let attribute = Attribute { format, offset: 0, ..*wanted };
        let size = attribute.size();
        let stride = if self.stride == 0 { size } else { self.stride };
        ensure!(
            stride >= size,
            WrongSize,
            "the stream `{name}` has a stride below its {size} bytes"
        );
        let needed =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let given = bytes.len();
        ensure!(
            given >= needed,
            WrongSize,
            "{count} values of the stream `{name}` take {needed} bytes, and {given} were given"
        );
        // Copying drops whatever is interleaved with the stream, and aligns each value.
        let aligned = size.next_multiple_of(4);
        let mut packed = vec![0; count * aligned];
        for (into, from) in packed.chunks_exact_mut(aligned).zip(bytes.chunks(stride)) {
            into[..size].copy_from_slice(&from[..size]);
        }
        let buffer = Rc::new(Buffer::new(context, &packed)?);
        Ok(VertexBuffer {
            buffer,
            attributes: vec![attribute].into(),
            shared_from: None,
            stride: aligned,
        })
    }
}

impl<B: Storage> StorageBuffer<B> {
    /// A mesh that draws the buffer's array without a length in place, a vertex for each element.
    ///
    /// Each attribute of `V` needs a field of its GLSL name and type there, or a default. A matrix
    /// must be column-major. Elements that are no structs go by the array's name.
    pub fn as_mesh<V: Vertex>(&self) -> Result<Mesh<V>> {
        let (value, name) = (B::initial(), B::NAME);
        let array = value.tail_len().and(value.fields().pop());
        let (
            Layout::Struct(&[.., (start, Layout::Array { stride: stride @ 1.., element })]),
            Some(array),
        ) = (B::LAYOUT, array)
        else {
            fail!(Mismatch, "the buffer `{name}` does not end in an array without a length");
        };
        let elements = array.fields.into_iter();
        let fields: Vec<((usize, Layout), Field)> = match *element {
            Layout::Struct(places) => {
                places.iter().copied().zip(elements.flat_map(|element| element.fields)).collect()
            }
            _ => elements.map(|one| ((0, *element), Field { name: array.name, ..one })).collect(),
        };
        let mut attributes = Vec::new();
        for attribute in V::ATTRIBUTES {
            let wanted = attribute.name;
            let Some(&((offset, layout), ref field)) = fields.iter().find(|f| f.1.name == wanted)
            else {
                ensure!(attribute.optional, Mismatch, "`{name}` has no field `{wanted}`");
                continue;
            };
            let (_, rows, scalar) = attribute.format.parts();
            let ty = Numeric { scalar, columns: attribute.columns, rows: rows as u8 };
            ensure!(
                field.numeric == Some(ty),
                Mismatch,
                "the field `{wanted}` of `{name}` has another type than that attribute"
            );
            let Some(format) = column_format(Numeric { columns: 1, ..ty }, layout) else {
                fail!(Mismatch, "the field `{wanted}` of `{name}` is row-major");
            };
            attributes.push(Attribute { format, offset, ..*attribute });
        }
        let attributes = attributes.into();
        let buffer =
            VertexBuffer { buffer: self.0.clone(), attributes, shared_from: Some(start), stride };
        Ok(Mesh::new(&self.0.object.context, vec![buffer], 0))
    }
}

/// The format that reads one column of a field. It takes in the padding up to the next column,
/// which the shader's input has no components for.
fn column_format(column: Numeric, layout: Layout) -> Option<VertexFormat> {
    let scalar_size = 4 * column.words() / usize::from(column.rows);
    let size = match layout {
        Layout::Array { stride, element: Layout::Plain } => stride,
        Layout::Array { element, .. } => return column_format(column, *element),
        Layout::Matrix { row_stride, .. } if row_stride != scalar_size => return None,
        Layout::Matrix { column_stride, .. } => column_stride,
        _ => 4 * column.words(),
    };
    VertexFormat::ALL.iter().copied().find(|format| {
        let (_, rows, scalar) = format.parts();
        (scalar, format.size(), rows as usize * scalar_size) == (column.scalar, size, size)
    })
}

impl<V: Split> Mesh<V> {
    /// Replaces one buffer of a [split mesh](Gpu::split_mesh), with as many vertices as before.
    pub fn set_class<C: Vertex>(&self, class: &[C]) -> Result
    where
        V: Has<C>,
    {
        let mut contents = self.0.edit();
        let (given, count) = (class.len(), contents.vertices);
        ensure!(given == count, WrongSize, "{given} vertices were given for a mesh of {count}");
        let Some(own) = contents.buffers.iter().find(|buffer| buffer.holds::<C>()) else {
            fail!(
                Mismatch,
                "the mesh has no buffer of its own for `{}`",
                std::any::type_name::<C>()
            );
        };
        let result = own.buffer.replace(bytes_of(class));
        result.inspect_err(|_| contents.vertices = 0)
    }
}
