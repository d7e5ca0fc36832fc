//! The table of built-in variables and constants (GLSL 4.60 and ES 3.20, chapter 7).

use super::{ANY, COMPUTE, CONTROL, EVALUATION, FRAGMENT, GEOMETRY, Stages, VERTEX};
use crate::Version;
use crate::language::extensions as ext;
use crate::language::features::{self as feature, ALWAYS, DESKTOP, Feature, NEVER, since};
use crate::tree::Storage::{self, In, Out, Private, Uniform};

/// The most elements in a built-in array that has no size of its own: `gl_MaxClipDistances`,
/// `gl_MaxCullDistances` and `gl_MaxDrawBuffers`.
pub(crate) const OPEN_ARRAY_LENGTH: u32 = 8;

/// Variables of one type.
#[derive(Debug)]
pub(crate) struct VariableRow {
    /// For constants, each with the least value that the specification allows: `name=1,2,3`. Where
    /// ES has less, `/` leads on to the value for 300es, then 310es, then 320es; the last one holds on.
    names: &'static str,
    /// A type name, which may end in `[]` or `[n]`.
    pub ty: &'static str,
    pub storage: Storage,
    pub feature: Feature,
    pub stages: Stages,
}

impl VariableRow {
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.names.split(' ').map(|entry| entry.split_once('=').map_or(entry, |(name, _)| name))
    }

    /// The components of the constant called `name`.
    pub fn value(&self, name: &str, version: Version) -> Option<impl Iterator<Item = i32> + use<>> {
        let mut entries = self.names.split(' ').filter_map(|entry| entry.split_once('='));
        let (_, values) = entries.find(|&(known, _)| known == name)?;
        let place = if version.is_es() { 1 + usize::from(version.number() - 300) / 10 } else { 0 };
        let value = values.split('/').take(place + 1).last()?;
        Some(value.split(',').filter_map(|number| number.parse().ok()))
    }
}

const fn row(
    names: &'static str,
    ty: &'static str,
    storage: Storage,
    feature: Feature,
    stages: Stages,
) -> VariableRow {
    VariableRow { names, ty, storage, feature, stages }
}

const fn constants(names: &'static str, feature: Feature) -> VariableRow {
    row(names, "int", Private, feature, ANY)
}

const POSITIONING: Stages = VERTEX.or(EVALUATION).or(GEOMETRY);
const CULLING: Feature = since(450, 0).or(ext::CULL_DISTANCE);
const SAMPLES: Feature = since(400, 320).or(ext::SAMPLE_SHADING | ext::ES_SAMPLE_VARIABLES);
const VIEWPORTS: Feature = since(410, 0).or(ext::VIEWPORT_ARRAY);

#[rustfmt::skip]
pub(crate) static VARIABLES: &[VariableRow] = &[
    row("gl_VertexID gl_InstanceID", "int", In, ALWAYS, VERTEX),
    row("gl_InstanceIDARB", "int", In, NEVER.or(ext::DRAW_INSTANCED), VERTEX),
    row("gl_DrawID gl_BaseVertex gl_BaseInstance", "int", In, since(460, 0), VERTEX),
    row("gl_DrawIDARB gl_BaseVertexARB gl_BaseInstanceARB", "int", In, NEVER.or(ext::DRAW_PARAMETERS), VERTEX),
    row("gl_Position", "vec4", Out, ALWAYS, POSITIONING),
    row("gl_PointSize", "float", Out, ALWAYS, VERTEX),
    row("gl_PointSize", "float", Out, DESKTOP, EVALUATION.or(GEOMETRY)),
    row("gl_ClipDistance", "float[]", Out, DESKTOP, POSITIONING),
    row("gl_CullDistance", "float[]", Out, CULLING, POSITIONING),
    row("gl_in", "gl_PerVertex[]", In, ALWAYS, CONTROL.or(EVALUATION).or(GEOMETRY)),
    row("gl_out", "gl_PerVertex[]", Out, ALWAYS, CONTROL),

    row("gl_PatchVerticesIn gl_PrimitiveID", "int", In, ALWAYS, CONTROL.or(EVALUATION)),
    row("gl_InvocationID", "int", In, ALWAYS, CONTROL),
    row("gl_TessLevelOuter", "float[4]", Out, ALWAYS, CONTROL),
    row("gl_TessLevelInner", "float[2]", Out, ALWAYS, CONTROL),
    row("gl_BoundingBox", "vec4[2]", Out, since(0, 320), CONTROL),
    row("gl_TessLevelOuter", "float[4]", In, ALWAYS, EVALUATION),
    row("gl_TessLevelInner", "float[2]", In, ALWAYS, EVALUATION),
    row("gl_TessCoord", "vec3", In, ALWAYS, EVALUATION),

    row("gl_PrimitiveIDIn", "int", In, ALWAYS, GEOMETRY),
    row("gl_InvocationID", "int", In, feature::INVOCATIONS, GEOMETRY),
    row("gl_PrimitiveID gl_Layer", "int", Out, ALWAYS, GEOMETRY),
    row("gl_ViewportIndex", "int", Out, VIEWPORTS, GEOMETRY),

    row("gl_FragCoord", "vec4", In, ALWAYS, FRAGMENT),
    row("gl_FrontFacing", "bool", In, ALWAYS, FRAGMENT),
    row("gl_PointCoord", "vec2", In, ALWAYS, FRAGMENT),
    row("gl_ClipDistance", "float[]", In, DESKTOP, FRAGMENT),
    row("gl_CullDistance", "float[]", In, CULLING, FRAGMENT),
    row("gl_PrimitiveID", "int", In, feature::GEOMETRY, FRAGMENT),
    row("gl_Layer", "int", In, since(430, 320).or(ext::FRAGMENT_LAYER | ext::ES_GEOMETRY), FRAGMENT),
    row("gl_ViewportIndex", "int", In, since(430, 0).or(ext::FRAGMENT_LAYER), FRAGMENT),
    row("gl_HelperInvocation", "bool", In, since(450, 310).or(ext::ES31_COMPATIBILITY), FRAGMENT),
    row("gl_SampleID", "int", In, SAMPLES, FRAGMENT),
    row("gl_SamplePosition", "vec2", In, SAMPLES, FRAGMENT),
    row("gl_SampleMaskIn", "int[1]", In, since(400, 320).or(ext::GPU_SHADER5 | ext::ES_SAMPLE_VARIABLES), FRAGMENT),
    row("gl_SampleMask", "int[1]", Out, SAMPLES, FRAGMENT),
    row("gl_NumSamples", "int", Uniform, SAMPLES, FRAGMENT),
    row("gl_FragDepth", "float", Out, ALWAYS, FRAGMENT),
    row("gl_FragColor", "vec4", Out, feature::OLD_SPELLING, FRAGMENT),
    row("gl_FragData", "vec4[]", Out, feature::OLD_SPELLING, FRAGMENT),

    row("gl_NumWorkGroups gl_WorkGroupID gl_LocalInvocationID gl_GlobalInvocationID", "uvec3", In, ALWAYS, COMPUTE),
    row("gl_LocalInvocationIndex", "uint", In, ALWAYS, COMPUTE),
    row("gl_WorkGroupSize", "uvec3", Private, ALWAYS, COMPUTE),
    row("gl_DepthRange", "gl_DepthRangeParameters", Uniform, ALWAYS, ANY),

    constants("gl_MaxVertexAttribs=16 gl_MaxVertexTextureImageUnits=16 gl_MaxTextureImageUnits=16 \
        gl_MaxCombinedTextureImageUnits=48/32/48/96 gl_MaxDrawBuffers=8/4", ALWAYS),
    constants("gl_MinProgramTexelOffset=-8 gl_MaxProgramTexelOffset=7", since(420, 300).or(ext::PACK_420)),
    constants("gl_MaxVertexUniformComponents=1024 gl_MaxFragmentUniformComponents=1024 \
        gl_MaxVaryingComponents=60 gl_MaxVertexOutputComponents=64 gl_MaxFragmentInputComponents=128 \
        gl_MaxClipDistances=8 gl_MaxGeometryVaryingComponents=64", DESKTOP),
    constants("gl_MaxVaryingFloats=60", feature::OLD_SPELLING),
    constants("gl_MaxVertexUniformVectors=256 gl_MaxFragmentUniformVectors=224", since(410, 300)),
    constants("gl_MaxVaryingVectors=15", since(410, 0)),
    constants("gl_MaxVertexOutputVectors=16 gl_MaxFragmentInputVectors=15", since(0, 300)),
    constants("gl_MaxGeometryInputComponents=64 gl_MaxGeometryOutputComponents=128/64 \
        gl_MaxGeometryTextureImageUnits=16 gl_MaxGeometryOutputVertices=256 \
        gl_MaxGeometryTotalOutputComponents=1024 gl_MaxGeometryUniformComponents=512/1024", feature::GEOMETRY),
    constants("gl_MaxTessControlInputComponents=128/64 gl_MaxTessControlOutputComponents=128/64 \
        gl_MaxTessControlTextureImageUnits=16 gl_MaxTessControlUniformComponents=1024 \
        gl_MaxTessControlTotalOutputComponents=4096/2048 gl_MaxTessEvaluationInputComponents=128/64 \
        gl_MaxTessEvaluationOutputComponents=128/64 gl_MaxTessEvaluationTextureImageUnits=16 \
        gl_MaxTessEvaluationUniformComponents=1024 gl_MaxTessPatchComponents=120 \
        gl_MaxPatchVertices=32 gl_MaxTessGenLevel=64", feature::TESSELLATION),
    constants("gl_MaxViewports=16", VIEWPORTS),
    constants("gl_MaxImageUnits=8/4 gl_MaxVertexImageUniforms=0 gl_MaxFragmentImageUniforms=8/0/0/4 \
        gl_MaxCombinedImageUniforms=8/4", feature::IMAGES),
    constants("gl_MaxCombinedImageUnitsAndFragmentOutputs=8 gl_MaxImageSamples=0", since(420, 0).or(ext::IMAGES)),
    constants("gl_MaxGeometryImageUniforms=0 gl_MaxTessControlImageUniforms=0 \
        gl_MaxTessEvaluationImageUniforms=0", since(420, 320).or(ext::IMAGES)),
    constants("gl_MaxVertexAtomicCounters=0 gl_MaxFragmentAtomicCounters=8/0/0/8 gl_MaxCombinedAtomicCounters=8 \
        gl_MaxAtomicCounterBindings=1 gl_MaxVertexAtomicCounterBuffers=0 gl_MaxFragmentAtomicCounterBuffers=1/0/0/1 \
        gl_MaxCombinedAtomicCounterBuffers=1 gl_MaxAtomicCounterBufferSize=32", feature::COUNTERS),
    constants("gl_MaxGeometryAtomicCounters=0 gl_MaxTessControlAtomicCounters=0 \
        gl_MaxTessEvaluationAtomicCounters=0 gl_MaxGeometryAtomicCounterBuffers=0 \
        gl_MaxTessControlAtomicCounterBuffers=0 gl_MaxTessEvaluationAtomicCounterBuffers=0", since(420, 320).or(ext::COUNTERS)),
    constants("gl_MaxComputeUniformComponents=512 gl_MaxComputeTextureImageUnits=16 \
        gl_MaxComputeImageUniforms=8/4 gl_MaxComputeAtomicCounters=8 gl_MaxComputeAtomicCounterBuffers=1", feature::COMPUTE),
    row("gl_MaxComputeWorkGroupCount=65535,65535,65535 gl_MaxComputeWorkGroupSize=1024,1024,64/128,128,64", "ivec3", Private, feature::COMPUTE, ANY),
    constants("gl_MaxCombinedShaderOutputResources=8/4", since(430, 310)),
    constants("gl_MaxTransformFeedbackBuffers=4 gl_MaxTransformFeedbackInterleavedComponents=64", feature::ENHANCED_LAYOUTS),
    constants("gl_MaxCullDistances=8 gl_MaxCombinedClipAndCullDistances=8", CULLING),
    constants("gl_MaxSamples=4", since(450, 320).or(ext::ES31_COMPATIBILITY | ext::ES_SAMPLE_VARIABLES)),
];

/// Whether `name` belongs to the fixed-function pipeline, which core OpenGL does not have.
pub(crate) fn is_fixed_function(name: &str) -> bool {
    const STARTS: &str = "Vertex Normal Color SecondaryColor MultiTexCoord TexCoord Fog ModelView \
        Projection TextureMatrix FrontColor BackColor FrontSecondary BackSecondary Light \
        FrontMaterial BackMaterial FrontLight BackLight ClipVertex ClipPlane";
    let known = |rest: &str| STARTS.split(' ').any(|start| rest.starts_with(start));
    name == "ftransform"
        || name.strip_prefix("gl_").is_some_and(|rest| known(rest) && !rest.starts_with("VertexI"))
}
