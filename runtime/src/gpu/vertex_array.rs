//! Connects a shader's inputs to the attributes of a mesh and its instances, by name.

use glow::HasContext;

use super::buffer::Buffer;
use super::context::{Gl, Object, ObjectKind};
use super::mesh::Contents;
use super::program::Family;
use crate::Result;
use crate::bindings::{Attribute, Input, Scalar, Transform, Vertex};
use crate::error::{ensure, fail};

/// How instances are stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InstanceLayout {
    attributes: &'static [Attribute],
    /// Where `attributes` start. If that is not zero, a [`Transform`] comes before them.
    start: usize,
    pub(crate) stride: usize,
}

impl InstanceLayout {
    pub(crate) const fn of<I: Vertex>() -> Self {
        Self { attributes: I::ATTRIBUTES, start: 0, stride: size_of::<I>() }
    }

    /// A transform and then `I`, as the render loop keeps a renderer.
    pub(crate) const fn with_transform<I: Vertex>() -> Self {
        let start = size_of::<Transform>();
        Self {
            attributes: I::ATTRIBUTES,
            start,
            stride: start + size_of::<I>().next_multiple_of(4),
        }
    }

    #[inline]
    pub(crate) fn same(self, other: Self) -> bool {
        (self.start, self.stride) == (other.start, other.stride)
            && (std::ptr::eq(self.attributes, other.attributes)
                || self.attributes == other.attributes)
    }

    fn find(self, name: &str) -> Option<Attribute> {
        let transform = if self.start > 0 { Transform::ATTRIBUTES } else { &[] };
        let own = (self.attributes.iter())
            .map(|own| Attribute { offset: own.offset.saturating_add(self.start), ..*own });
        transform.iter().copied().chain(own).find(|attribute| attribute.name == name)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct InstanceSource<'a> {
    pub(crate) buffer: &'a Buffer,
    pub(crate) layout: InstanceLayout,
    /// Each lane has vertex arrays of its own, which can stay pointed at its buffer. Zero is for
    /// the application's buffers, and the others are the render loop's.
    pub(crate) lane: u8,
}

impl InstanceSource<'_> {
    #[inline]
    pub(crate) fn len(self) -> usize {
        // Buffers are at most 1 GiB, and dividing in 32 bits is faster.
        (self.buffer.len() as u32 / self.layout.stride as u32) as usize
    }
}

/// The vertex arrays of one mesh: one for each set of inputs that it has fed in each lane.
#[derive(Debug, Default)]
pub(crate) struct VertexArrays(Vec<VertexArray>);

#[derive(Debug)]
struct VertexArray {
    object: Object,
    /// The id of the inputs, the layout of the mesh, and the lane.
    key: (usize, u64, u8),
    /// The serial, layout and first element of the instances that it points at, once it does.
    instances: Option<(u64, InstanceLayout, usize)>,
    /// A bit for each input that has no attribute.
    defaults: u64,
}

impl VertexArrays {
    /// Binds an array that feeds the shader from `mesh`, and from `instances` starting at `first`.
    #[inline(always)]
    pub(crate) fn bind(
        &mut self,
        gl: Gl<'_>,
        family: &Family,
        mesh: Option<&Contents>,
        instances: Option<InstanceSource<'_>>,
        first: usize,
    ) -> Result {
        let lane = instances.map_or(0, |instances| instances.lane);
        let key = (family.inputs_id, mesh.map_or(0, |mesh| mesh.layout), lane);
        let index = match self.0.iter().position(|array| array.key == key) {
            Some(index) => index,
            None => self.add(key, family, mesh)?,
        };
        let array = &mut self.0[index];
        gl.cache().bind_vertex_array(gl, &array.object);

        let pointed = match (&array.instances, instances) {
            (Some((serial, ..)), None) => *serial == 0,
            (Some((serial, layout, old_first)), Some(new)) => {
                (*serial, *old_first) == (new.buffer.object.serial, first)
                    && layout.same(new.layout)
            }
            (None, _) => false,
        };
        if !pointed {
            array.point_at(gl, family, instances, first)?;
        }
        if array.defaults != 0 {
            set_defaults(gl, family.info.inputs, array.defaults);
        }
        Ok(())
    }

    #[cold]
    fn add(
        &mut self,
        key: (usize, u64, u8),
        family: &Family,
        mesh: Option<&Contents>,
    ) -> Result<usize> {
        let context = &family.context;
        self.0.retain(|array| array.key.1 == key.1);
        let object = Object::new(context, ObjectKind::VertexArray)?;
        let gl = context.enter()?;
        gl.cache().bind_vertex_array(gl, &object);

        let mut array = VertexArray { object, key, instances: None, defaults: 0 };
        array.connect(gl, family, false, |name| {
            mesh?.buffers.iter().find_map(|from| {
                let attribute = *from.attributes.iter().find(|attribute| attribute.name == name)?;
                let start = from.shared_from.unwrap_or(0);
                Some(Column { buffer: &from.buffer, attribute, stride: from.stride, start })
            })
        })?;
        if let Some(indices) = mesh.and_then(|mesh| mesh.indices.as_ref()) {
            // SAFETY: a live buffer of this context, and the array is bound.
            unsafe { gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, indices.buffer.name()) };
        }
        self.0.push(array);
        Ok(self.0.len() - 1)
    }
}

/// The values of one attribute in a buffer, from the byte `start` on.
struct Column<'a> {
    buffer: &'a Buffer,
    attribute: Attribute,
    stride: usize,
    start: usize,
}

impl VertexArray {
    /// Feeds the inputs for each instance, from the element `first` on. The array is bound.
    #[inline(never)]
    fn point_at(
        &mut self,
        gl: Gl<'_>,
        family: &Family,
        instances: Option<InstanceSource<'_>>,
        first: usize,
    ) -> Result {
        let (serial, layout) = instances.map_or((0, InstanceLayout::of::<()>()), |from| {
            (from.buffer.object.serial, from.layout)
        });
        self.instances = None;
        self.connect(gl, family, true, |name| {
            let (buffer, stride) = (instances?.buffer, layout.stride);
            Some(Column { buffer, attribute: layout.find(name)?, stride, start: first * stride })
        })?;
        self.instances = Some((serial, layout, first));
        Ok(())
    }

    /// Points the inputs of one rate at what `find` gives for their names. The array is bound.
    fn connect<'a>(
        &mut self,
        gl: Gl<'_>,
        family: &Family,
        per_instance: bool,
        find: impl Fn(&str) -> Option<Column<'a>>,
    ) -> Result {
        let (shader, most) = (family.info.name, gl.caps().attributes);
        let inputs = family.info.inputs.iter().enumerate();
        for (index, input) in inputs.filter(|(_, input)| input.per_instance == per_instance) {
            let Input { name, location, ty, .. } = *input;
            let locations = location..location.saturating_add(ty.columns.into());
            ensure!(
                locations.end <= most && index < 64,
                Limit,
                "`{name}` of `{shader}` is past the driver's {most} attributes"
            );
            match find(name) {
                Some(column) => {
                    column.point(gl, shader, input)?;
                    self.defaults &= !(1 << index);
                }
                None if input.default.is_some() && ty.scalar != Scalar::Double => {
                    // SAFETY: the locations are below the driver's limit.
                    locations.for_each(|at| unsafe { gl.disable_vertex_attrib_array(at) });
                    self.defaults |= 1 << index;
                }
                None => fail!(Unset, "no attribute feeds the input `{name}` of `{shader}`"),
            }
        }
        Ok(())
    }
}

impl Column<'_> {
    fn point(&self, gl: Gl<'_>, shader: &str, input: &Input) -> Result {
        let (attribute, name) = (&self.attribute, input.name);
        let (stored, size, scalar) = attribute.format.parts();
        ensure!(
            scalar == input.ty.scalar && attribute.columns == input.ty.columns,
            Mismatch,
            "the attribute `{name}` has another type than that input of `{shader}`"
        );
        // Draws check counts against the stride, which is sound only if each value lies within it.
        ensure!(
            attribute.offset.saturating_add(attribute.size()) <= self.stride && self.stride <= 2048,
            OutOfRange,
            "the attribute `{name}` lies outside its vertex, or that has over 2048 bytes"
        );
        if scalar == Scalar::Double {
            gl.caps().require(410, 0, "`double` attributes")?;
        }
        let stride = self.stride as i32;
        // SAFETY: a live buffer is bound, so the offsets are not taken for pointers.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, self.buffer.name());
            for column in 0..attribute.columns {
                let at = input.location + u32::from(column);
                let within = attribute.offset + usize::from(column) * attribute.format.size();
                let offset = (self.start + within) as i32;
                match scalar {
                    Scalar::Float => {
                        let normalized = !matches!(stored, glow::FLOAT | glow::HALF_FLOAT);
                        gl.vertex_attrib_pointer_f32(at, size, stored, normalized, stride, offset);
                    }
                    Scalar::Double => {
                        gl.vertex_attrib_pointer_f64(at, size, stored, stride, offset)
                    }
                    _ => gl.vertex_attrib_pointer_i32(at, size, stored, stride, offset),
                }
                gl.vertex_attrib_divisor(at, input.per_instance.into());
                gl.enable_vertex_attrib_array(at);
            }
        }
        Ok(())
    }
}

/// These values belong to the context and not to the array, so each draw sets them again.
fn set_defaults(gl: Gl<'_>, inputs: &[Input], chosen: u64) {
    for (_, input) in inputs.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1) {
        let columns = input.default.unwrap_or_default().chunks(input.ty.rows.into());
        for (at, column) in (input.location..).zip(columns).take(input.ty.columns.into()) {
            let [x, y, z, w] =
                std::array::from_fn(|row| *column.get(row).unwrap_or(&[0.0, 0.0, 0.0, 1.0][row]));
            // SAFETY: these take no pointer, and the location is below the driver's limit.
            unsafe {
                match input.ty.scalar {
                    Scalar::Int => gl.vertex_attrib_4_i32(at, x as _, y as _, z as _, w as _),
                    Scalar::Uint => gl.vertex_attrib_4_u32(at, x as _, y as _, z as _, w as _),
                    _ => gl.vertex_attrib_4_f32(at, x as _, y as _, z as _, w as _),
                }
            }
        }
    }
}
