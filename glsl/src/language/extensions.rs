//! The supported extensions: those that only bring a later core feature forward.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::Version;

macro_rules! extensions {
    ($($constant:ident $names:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($constant,)* }
        $(pub(crate) const $constant: u64 = 1 << Bit::$constant as u32;)*
        const NAMES: &[(u64, &str)] = &[$(($constant, $names),)*];
    };
}

extensions! {
    ALREADY_CORE "GL_ARB_explicit_attrib_location GL_ARB_uniform_buffer_object \
        GL_ARB_texture_rectangle GL_ARB_fragment_coord_conventions GL_ARB_shader_bit_encoding \
        GL_ARB_texture_multisample GL_ARB_draw_buffers GL_ARB_shader_texture_lod \
        GL_EXT_texture_array GL_GOOGLE_include_directive \
        GL_ARB_shading_language_include"
    DRAW_INSTANCED "GL_ARB_draw_instanced"
    GPU_SHADER5 "GL_ARB_gpu_shader5"
    FP64 "GL_ARB_gpu_shader_fp64"
    TESSELLATION "GL_ARB_tessellation_shader"
    GATHER "GL_ARB_texture_gather"
    CUBE_ARRAY "GL_ARB_texture_cube_map_array"
    QUERY_LOD "GL_ARB_texture_query_lod"
    SAMPLE_SHADING "GL_ARB_sample_shading"
    SEPARATE_SHADERS "GL_ARB_separate_shader_objects"
    ATTRIB_64BIT "GL_ARB_vertex_attrib_64bit"
    VIEWPORT_ARRAY "GL_ARB_viewport_array"
    PACK_420 "GL_ARB_shading_language_420pack"
    PACKING "GL_ARB_shading_language_packing"
    IMAGES "GL_ARB_shader_image_load_store"
    COUNTERS "GL_ARB_shader_atomic_counters"
    CONSERVATIVE_DEPTH "GL_ARB_conservative_depth"
    ARRAYS_OF_ARRAYS "GL_ARB_arrays_of_arrays"
    COMPUTE "GL_ARB_compute_shader"
    UNIFORM_LOCATION "GL_ARB_explicit_uniform_location"
    FRAGMENT_LAYER "GL_ARB_fragment_layer_viewport"
    IMAGE_SIZE "GL_ARB_shader_image_size"
    STORAGE_BUFFERS "GL_ARB_shader_storage_buffer_object"
    QUERY_LEVELS "GL_ARB_texture_query_levels"
    ENHANCED_LAYOUTS "GL_ARB_enhanced_layouts"
    CULL_DISTANCE "GL_ARB_cull_distance"
    DERIVATIVE_CONTROL "GL_ARB_derivative_control"
    IMAGE_SAMPLES "GL_ARB_shader_texture_image_samples"
    ES31_COMPATIBILITY "GL_ARB_ES3_1_compatibility"
    DRAW_PARAMETERS "GL_ARB_shader_draw_parameters"
    GROUP_VOTE "GL_ARB_shader_group_vote"
    COUNTER_OPS "GL_ARB_shader_atomic_counter_ops"
    INTEGER_MIX "GL_EXT_shader_integer_mix"
    ES_ALREADY_CORE "GL_OES_standard_derivatives"
    ES_GEOMETRY "GL_EXT_geometry_shader GL_OES_geometry_shader"
    ES_TESSELLATION "GL_EXT_tessellation_shader GL_OES_tessellation_shader"
    ES_IO_BLOCKS "GL_EXT_shader_io_blocks GL_OES_shader_io_blocks"
    ES_GPU_SHADER5 "GL_EXT_gpu_shader5 GL_OES_gpu_shader5"
    ES_TEXTURE_BUFFER "GL_EXT_texture_buffer GL_OES_texture_buffer"
    ES_CUBE_ARRAY "GL_EXT_texture_cube_map_array GL_OES_texture_cube_map_array"
    ES_SAMPLE_VARIABLES "GL_OES_sample_variables"
    ES_IMAGE_ATOMIC "GL_OES_shader_image_atomic"
    ES_INTERPOLATION "GL_OES_shader_multisample_interpolation"
    ES_MULTISAMPLE_ARRAY "GL_OES_texture_storage_multisample_2d_array"
}

/// The extensions that are written against `version`.
pub(crate) const fn usable_in(version: Version) -> u64 {
    let desktop_only = INTEGER_MIX - 1;
    match (version.is_es(), version.number()) {
        (false, _) => desktop_only | INTEGER_MIX,
        (true, 300) => ES_ALREADY_CORE | INTEGER_MIX | ES_SAMPLE_VARIABLES | ES_INTERPOLATION,
        (true, _) => !desktop_only,
    }
}

/// Each name of each extension in `set`, with its bit.
pub(crate) fn named(set: u64) -> impl Iterator<Item = (u64, &'static str)> {
    (NAMES.iter().filter(move |(bit, _)| set & bit != 0))
        .flat_map(|&(bit, names)| names.split(' ').map(move |name| (bit, name)))
}

/// The bit of the extension called `name`, if it is one of `set`.
pub(crate) fn find(name: &str, set: u64) -> Option<u64> {
    static BITS: LazyLock<FxHashMap<&str, u64>> =
        LazyLock::new(|| named(!0).map(|(bit, name)| (name, bit)).collect());
    BITS.get(name).copied().filter(|bit| set & bit != 0)
}
