//! A linked program in; the first place where the driver's layout of a block is not ours out.

use std::ffi::c_void;
use std::sync::OnceLock;

use defshader::glow::{self, HasContext};
use defshader_codegen::project::{ResourceKind, Shader, SlotKind, block_size};
use defshader_glsl::{Block, Packing, Type};

/// A scalar, vector or matrix, or an array of them, as OpenGL describes it.
#[derive(Debug, PartialEq)]
struct Leaf {
    offset: u32,
    array_stride: u32,
    matrix_stride: u32,
    row_major: bool,
}

impl Leaf {
    fn new([offset, array_stride, matrix_stride, row_major]: [i32; 4]) -> Self {
        let [offset, array_stride, matrix_stride] =
            [offset, array_stride, matrix_stride].map(|n| n.max(0) as u32);
        Self {
            offset,
            array_stride,
            matrix_stride,
            row_major: row_major != 0 && matrix_stride != 0,
        }
    }
}

/// # Safety
/// The context must be current, and the program linked.
pub(super) unsafe fn compare(
    gl: &glow::Context,
    program: glow::Program,
    shader: &Shader,
) -> Result<(), String> {
    for resource in &shader.resources {
        let ResourceKind::Block(block) = &resource.kind else { continue };
        for slot in &resource.slots {
            // SAFETY: as the caller promises.
            let found = unsafe {
                match slot.kind {
                    SlotKind::Buffer(_) => of_buffer(gl, program, &slot.name),
                    _ => of_uniform_block(gl, program, &slot.name),
                }
            };
            // The driver drops a block that the variant does not use.
            let Some((size, leaves)) = found else { continue };
            agree(block, size, &leaves)
                .map_err(|how| format!("in the block `{}`, {how}", block.name))?;
        }
    }
    Ok(())
}

fn agree(block: &Block, size: u32, leaves: &[Leaf]) -> Result<(), String> {
    for theirs in leaves {
        let member = block.members.iter().rfind(|member| member.offset <= theirs.offset);
        let member =
            member.ok_or(format!("it has a member at {}, where we have none", theirs.offset))?;
        let ours = leaf_at(&member.ty, member.packing, member.offset, theirs.offset);
        if ours != *theirs {
            return Err(format!("`{}` has {theirs:?} where we have {ours:?}", member.name));
        }
    }
    // The driver counts one element of a last array that has no length.
    let tail = block.members.last().map_or(0, |last| match &last.ty {
        Type::Array(element, None) => last.packing.array_stride(element),
        _ => 0,
    });
    let ours = (block_size(block.storage, &block.members) + tail).next_multiple_of(16);
    if size > ours { Err(format!("it needs {size} bytes where we give {ours}")) } else { Ok(()) }
}

/// Our last leaf that starts no later than `wanted`, in a value that starts at `start`.
fn leaf_at(ty: &Type, packing: Packing, start: u32, wanted: u32) -> Leaf {
    match ty {
        Type::Struct(declared) => {
            let mut fields = declared.fields.iter().zip(packing.offsets(declared));
            let ((_, field), offset) = fields
                .rfind(|&(_, offset)| start + offset <= wanted)
                .expect("the first field is at 0");
            leaf_at(field, packing, start + offset, wanted)
        }
        Type::Array(element, _) => {
            let array_stride = packing.array_stride(element);
            match **element {
                Type::Numeric(_) => {
                    Leaf { array_stride, ..leaf_at(element, packing, start, wanted) }
                }
                _ => leaf_at(element, packing, wanted - (wanted - start) % array_stride, wanted),
            }
        }
        Type::Numeric(matrix) if matrix.is_matrix() => Leaf {
            offset: start,
            array_stride: 0,
            matrix_stride: packing.matrix_stride(*matrix),
            row_major: packing.row_major,
        },
        _ => Leaf { offset: start, array_stride: 0, matrix_stride: 0, row_major: false },
    }
}

unsafe fn of_uniform_block(
    gl: &glow::Context,
    program: glow::Program,
    name: &str,
) -> Option<(u32, Vec<Leaf>)> {
    // SAFETY: the list of indices has the length that the driver gave for it.
    unsafe {
        let block = gl.get_uniform_block_index(program, name)?;
        let get = |what| gl.get_active_uniform_block_parameter_i32(program, block, what);
        let mut indices = vec![0; get(glow::UNIFORM_BLOCK_ACTIVE_UNIFORMS) as usize];
        gl.get_active_uniform_block_parameter_i32_slice(
            program,
            block,
            glow::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES,
            &mut indices,
        );
        let properties = [
            glow::UNIFORM_OFFSET,
            glow::UNIFORM_ARRAY_STRIDE,
            glow::UNIFORM_MATRIX_STRIDE,
            glow::UNIFORM_IS_ROW_MAJOR,
        ];
        let leaf =
            |index: i32| {
                Leaf::new(properties.map(|what| {
                    gl.get_active_uniforms_parameter(program, &[index as u32], what)[0]
                }))
            };
        Some((get(glow::UNIFORM_BLOCK_DATA_SIZE) as u32, indices.into_iter().map(leaf).collect()))
    }
}

unsafe fn of_buffer(
    gl: &glow::Context,
    program: glow::Program,
    name: &str,
) -> Option<(u32, Vec<Leaf>)> {
    let query = get_program_resource()?;
    let get = |interface, index, what: u32, count: i32| {
        let mut values = vec![0; count as usize];
        // SAFETY: one property goes in, and at most `count` values come out.
        unsafe {
            query(
                program.0.get(),
                interface,
                index,
                1,
                &what,
                count,
                std::ptr::null_mut(),
                values.as_mut_ptr(),
            )
        };
        values
    };
    // SAFETY: a target with buffers has this call.
    let block = unsafe { gl.get_shader_storage_block_index(program, name) }?;
    let of_block = |what, count| get(glow::SHADER_STORAGE_BLOCK, block, what, count);
    let properties = [glow::OFFSET, glow::ARRAY_STRIDE, glow::MATRIX_STRIDE, glow::IS_ROW_MAJOR];
    let leaf = |index: i32| {
        Leaf::new(properties.map(|what| get(glow::BUFFER_VARIABLE, index as u32, what, 1)[0]))
    };
    let indices = of_block(glow::ACTIVE_VARIABLES, of_block(glow::NUM_ACTIVE_VARIABLES, 1)[0]);
    Some((of_block(glow::BUFFER_DATA_SIZE, 1)[0] as u32, indices.into_iter().map(leaf).collect()))
}

type GetProgramResource =
    unsafe extern "system" fn(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);

/// glow's wrapper of `glGetProgramResourceiv` asks for no values, and so gets none.
fn get_program_resource() -> Option<GetProgramResource> {
    static FOUND: OnceLock<Option<GetProgramResource>> = OnceLock::new();
    // SAFETY: the type is the function's own, and a null pointer becomes `None`.
    *FOUND.get_or_init(|| unsafe { std::mem::transmute::<*const c_void, _>(address()?) })
}

#[cfg(not(target_vendor = "apple"))]
fn address() -> Option<*const c_void> {
    use glutin::api::egl::{device::Device, display::Display};
    use glutin::display::GlDisplay;

    // SAFETY: no native display is passed.
    let open = |device| unsafe { Display::with_device(&device, None) }.ok();
    // EGL's addresses hold for every context. Dropping the display might end the contexts on it.
    let display = std::mem::ManuallyDrop::new(Device::query_devices().ok()?.find_map(open)?);
    Some(display.get_proc_address(c"glGetProgramResourceiv"))
}

#[cfg(target_vendor = "apple")]
fn address() -> Option<*const c_void> {
    None
}

#[test]
fn a_packed_array_is_told_from_a_padded_one() {
    let ty = Type::Array(Box::new(Type::from_name("vec2").unwrap()), Some(3));
    let members = vec![defshader_glsl::Member {
        name: "pairs".into(),
        ty,
        offset: 0,
        packing: Packing::STD140,
    }];
    let block = Block {
        name: "b".into(),
        span: Default::default(),
        storage: false,
        used: true,
        count: None,
        members,
        size: 48,
    };
    assert_eq!(agree(&block, 48, &[Leaf::new([0, 16, 0, 0])]), Ok(()));
    assert!(agree(&block, 48, &[Leaf::new([0, 8, 0, 0])]).unwrap_err().contains("`pairs`"));
    assert!(agree(&block, 48, &[Leaf::new([4, 16, 0, 0])]).is_err());
    assert!(agree(&block, 64, &[]).unwrap_err().contains("64 bytes"));
}
