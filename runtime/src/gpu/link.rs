//! GLSL text in, a linked program out, with the place of each of the shader's slots in it.

use glow::HasContext;

use super::audit::audit;
use super::context::{Gl, Object, ObjectKind};
use super::fit::Outputs;
use super::program::Family;
use super::switches::Switches;
use super::value::Value;
use crate::Result;
use crate::bindings::{Access, Slot, SlotKind, Stage};
use crate::error::{ensure, fail};

#[derive(Debug)]
pub(crate) struct Linked {
    pub(crate) object: Object,
    /// One for each slot.
    pub(crate) places: Vec<Place>,
    pub(crate) switches: Switches,
    pub(crate) outputs: Outputs,
    /// Whether it can write to buffers or images.
    pub(crate) writes: bool,
    /// Whether it would notice being drawn as one of many instances.
    pub(crate) reads_instance_id: bool,
    /// Whether it would notice that its mesh is drawn from among others.
    pub(crate) reads_vertex_id: bool,
    /// The target that its outputs were last checked against, and the channels that it fills there.
    pub(crate) fits: (u64, [bool; 4]),
    #[cfg(feature = "hot-reload")]
    pub(crate) text_hash: u64,
}

#[derive(Debug)]
pub(crate) enum Place {
    /// The driver dropped it, so setting it does nothing.
    Unused,
    Value(Value),
    /// A buffer here needs at least `size` bytes.
    Resource {
        size: usize,
    },
}

impl Linked {
    pub(super) fn new(family: &Family, variant: usize, stages: &[(Stage, &str)]) -> Result<Self> {
        let info = family.info;
        let name = match info.variants[variant] {
            "" => info.name.to_owned(),
            label => format!("{}.{label}", info.name),
        };
        let object = Object::new(&family.context, ObjectKind::Program)?;
        let gl = family.context.enter()?;
        let program = glow::NativeProgram(object.name);
        if let Err(log) = build(gl, program, stages) {
            fail!(Driver, "the driver refused the shader `{name}` for {}:\n{log}", family.target);
        }
        object.label(&name);
        let switches = Switches::of(stages);
        gl.cache().use_program(gl, &object, switches);

        let places = (info.slots.iter())
            .map(|slot| locate(gl, program, slot))
            .collect::<Result<Vec<_>>>()?;
        audit(gl, program, &name, info.slots)?;
        let writes = info.slots.iter().any(|slot| match slot.kind {
            SlotKind::Buffer { .. } | SlotKind::Counters { .. } => true,
            SlotKind::Image { access, .. } => access != Access::Read,
            _ => false,
        });
        let mentions = |names: &[&str]| {
            stages.iter().any(|(_, text)| names.iter().any(|name| text.contains(name)))
        };
        Ok(Self {
            object,
            places,
            switches,
            outputs: Outputs::of(info, stages),
            writes,
            reads_instance_id: mentions(&["gl_InstanceID", "gl_BaseInstance"]),
            reads_vertex_id: mentions(&["gl_VertexID", "gl_BaseVertex", "gl_DrawID"]),
            fits: (0, [true; 4]),
            #[cfg(feature = "hot-reload")]
            text_hash: super::live::hash(stages),
        })
    }
}

/// Compiles and links. The error is the driver's log.
fn build(gl: Gl<'_>, program: glow::Program, stages: &[(Stage, &str)]) -> Result<(), String> {
    // SAFETY: glow passes each text with its length, and the shaders live until the end.
    unsafe {
        let shaders: Vec<_> = (stages.iter())
            .filter_map(|&(stage, text)| {
                let exists = match stage {
                    Stage::Vertex | Stage::Fragment => true,
                    Stage::Geometry => gl.caps().has(330, 320),
                    Stage::TessControl | Stage::TessEvaluation => gl.caps().has(400, 320),
                    Stage::Compute => gl.caps().has(430, 310),
                };
                let shader = exists.then(|| gl.create_shader(stage as u32).ok())??;
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
                Some(shader)
            })
            .collect();
        // Asking only after the link lets the driver compile the stages in parallel.
        gl.link_program(program);
        let result = if shaders.len() < stages.len() {
            Err("this context lacks one of its stages".to_owned())
        } else if gl.get_program_link_status(program) {
            Ok(())
        } else {
            let logs = shaders.iter().map(|&shader| gl.get_shader_info_log(shader));
            Err(logs.chain([gl.get_program_info_log(program)]).collect())
        };
        for shader in shaders {
            gl.detach_shader(program, shader);
            gl.delete_shader(shader);
        }
        result
    }
}

/// Finds a slot in the program in use, and gives samplers and blocks their bindings: GLSL cannot
/// before 420.
fn locate(gl: Gl<'_>, program: glow::Program, slot: &Slot) -> Result<Place> {
    let Slot { name, kind, .. } = *slot;
    // SAFETY: the program is linked, and glow terminates the name.
    let location = || unsafe { gl.get_uniform_location(program, name) };
    if let SlotKind::Block { binding, .. }
    | SlotKind::Buffer { binding, .. }
    | SlotKind::Counters { binding, .. } = kind
    {
        ensure!(binding < 1024, Limit, "the binding of `{name}` is past every driver's limit");
    }
    let place = match kind {
        SlotKind::Value { ty, count } => {
            location().map(|location| Place::Value(Value::new(location, ty, count)))
        }
        SlotKind::Texture { unit, .. } => {
            let units = gl.caps().texture_units;
            ensure!(
                (unit as usize) < units,
                Limit,
                "`{name}` is past the driver's {units} textures"
            );
            location().map(|location| {
                // SAFETY: takes no pointer.
                unsafe { gl.uniform_1_i32(Some(&location), unit as i32) };
                Place::Resource { size: 0 }
            })
        }
        // SAFETY: the index is the driver's own, and the size is one value.
        SlotKind::Block { binding, .. } => unsafe {
            gl.get_uniform_block_index(program, name).map(|index| {
                gl.uniform_block_binding(program, index, binding);
                let size = glow::UNIFORM_BLOCK_DATA_SIZE;
                let size = gl.get_active_uniform_block_parameter_i32(program, index, size);
                Place::Resource { size: size as usize }
            })
        },
        SlotKind::Image { .. } => {
            gl.caps().require(420, 310, "images")?;
            location().map(|_| Place::Resource { size: 0 })
        }
        SlotKind::Buffer { size, .. } => {
            gl.caps().require(430, 310, "storage buffers")?;
            Some(Place::Resource { size })
        }
        SlotKind::Counters { size, .. } => {
            gl.caps().require(420, 310, "atomic counters")?;
            Some(Place::Resource { size })
        }
    };
    Ok(place.unwrap_or(Place::Unused))
}
