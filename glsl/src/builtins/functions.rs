//! The table of built-in functions (GLSL 4.60 and ES 3.20, chapter 8).

use super::{ANY, COMPUTE, CONTROL, FRAGMENT, FunctionRow, GEOMETRY, Stages};
use crate::language::extensions as ext;
use crate::language::features::{self as feature, ALWAYS, DESKTOP, Feature, NEVER, since};

const fn row(
    names: &'static str,
    signatures: &'static str,
    over: &'static str,
    feature: Feature,
    stages: Stages,
) -> FunctionRow {
    FunctionRow { names, signatures, over, feature, stages }
}

const OLD: Feature = feature::OLD_SPELLING;
const SHADER5: Feature = feature::GPU_SHADER5;
const BITS: Feature = since(400, 310).or(ext::GPU_SHADER5);
const PACK: Feature = BITS.or(ext::PACKING);
const GATHER: Feature = BITS.or(ext::GATHER);
const IMAGES: Feature = feature::IMAGES;
const IMAGE_ATOMICS: Feature = since(420, 320).or(ext::IMAGES | ext::ES_IMAGE_ATOMIC);
const BARRIERS: Feature = feature::COMPUTE;

const PLAIN: &str = "1D 2D 3D 1DArray 2DArray";
const MIPMAPPED: &str = "1D 2D 3D Cube 1DArray 2DArray CubeArray 1DShadow 2DShadow CubeShadow \
    1DArrayShadow 2DArrayShadow CubeArrayShadow";
const BIASED: &str =
    "1D 2D 3D Cube 1DArray 2DArray CubeArray 1DShadow 2DShadow CubeShadow 1DArrayShadow";
const LOD: &str = "1D 2D 3D 1DArray 2DArray 1DShadow 2DShadow 1DArrayShadow";
const OFFSET: &str = "1D 2D 3D 2DRect 1DArray 2DArray 1DShadow 2DShadow 2DRectShadow 1DArrayShadow";
const PROJECTED: &str = "1D 2D 3D 1DShadow 2DShadow";
const SINGLE_IMAGES: &str = "image1D image2D image3D image2DRect imageCube imageBuffer image1DArray \
    image2DArray imageCubeArray";
const FLOAT_IMAGES: &str = "fimage1D fimage2D fimage3D fimage2DRect fimageCube fimageBuffer \
    fimage1DArray fimage2DArray fimageCubeArray";
const INTEGER_IMAGES: &str = "iimage1D iimage2D iimage3D iimage2DRect iimageCube iimageBuffer \
    iimage1DArray iimage2DArray iimageCubeArray uimage1D uimage2D uimage3D uimage2DRect uimageCube \
    uimageBuffer uimage1DArray uimage2DArray uimageCubeArray";
const SAMPLED_IMAGES: &str = "image2DMS image2DMSArray";
const SAMPLED_INTEGERS: &str = "iimage2DMS iimage2DMSArray uimage2DMS uimage2DMSArray";
const IMAGE_ATOMIC_NAMES: &str = "imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd \
    imageAtomicOr imageAtomicXor imageAtomicExchange";

#[rustfmt::skip]
pub(crate) static FUNCTIONS: &[FunctionRow] = &[
    row("radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log exp2 log2", "G G", "f", ALWAYS, ANY),
    row("atan pow", "G G G", "f", ALWAYS, ANY),
    row("sqrt inversesqrt floor trunc round roundEven ceil fract normalize", "G G", "f d", ALWAYS, ANY),
    row("abs sign", "G G", "f i d", ALWAYS, ANY),
    row("mod", "G G G | G G s", "f d", ALWAYS, ANY),
    row("modf", "G G out:G", "f d", ALWAYS, ANY),
    row("min max", "G G G | G G s", "f i u d", ALWAYS, ANY),
    row("clamp", "G G G G | G G s s", "f i u d", ALWAYS, ANY),
    row("mix", "G G G G | G G G s | G G G Gb", "f d", ALWAYS, ANY),
    row("mix", "G G G Gb", "i u b", since(450, 310).or(ext::INTEGER_MIX | ext::ES31_COMPATIBILITY), ANY),
    row("step", "G G G | G s G", "f d", ALWAYS, ANY),
    row("smoothstep", "G G G G | G s s G", "f d", ALWAYS, ANY),
    row("isnan isinf", "Gb G", "f d", ALWAYS, ANY),
    row("floatBitsToInt", "G Gf", "i", ALWAYS, ANY),
    row("floatBitsToUint", "G Gf", "u", ALWAYS, ANY),
    row("intBitsToFloat", "Gf G", "i", ALWAYS, ANY),
    row("uintBitsToFloat", "Gf G", "u", ALWAYS, ANY),
    row("fma", "G G G G", "f", SHADER5, ANY),
    row("fma", "G G G G", "d", ALWAYS, ANY),
    row("frexp", "G G out:Gi", "f", BITS, ANY),
    row("frexp", "G G out:Gi", "d", ALWAYS, ANY),
    row("ldexp", "G G Gi", "f", BITS, ANY),
    row("ldexp", "G G Gi", "d", ALWAYS, ANY),

    row("packUnorm2x16", "uint vec2", "f", Feature { es: 300, ..PACK }, ANY),
    row("unpackUnorm2x16", "vec2 uint", "f", Feature { es: 300, ..PACK }, ANY),
    row("packSnorm2x16 packHalf2x16", "uint vec2", "f", since(420, 300).or(ext::PACKING), ANY),
    row("unpackSnorm2x16 unpackHalf2x16", "vec2 uint", "f", since(420, 300).or(ext::PACKING), ANY),
    row("packUnorm4x8 packSnorm4x8", "uint vec4", "f", PACK, ANY),
    row("unpackUnorm4x8 unpackSnorm4x8", "vec4 uint", "f", PACK, ANY),
    row("packDouble2x32", "double uvec2", "d", feature::DOUBLES, ANY),
    row("unpackDouble2x32", "uvec2 double", "d", feature::DOUBLES, ANY),

    row("length", "s G", "f d", ALWAYS, ANY),
    row("distance dot", "s G G", "f d", ALWAYS, ANY),
    row("cross", "v3 v3 v3", "f d", ALWAYS, ANY),
    row("faceforward", "G G G G", "f d", ALWAYS, ANY),
    row("reflect", "G G G", "f d", ALWAYS, ANY),
    row("refract", "G G G s", "f d", ALWAYS, ANY),
    row("matrixCompMult", "M M M", "f d", ALWAYS, ANY),
    row("outerProduct", "M column row", "f d", ALWAYS, ANY),
    row("transpose", "Mt M", "f d", ALWAYS, ANY),
    row("determinant", "s Q", "f d", ALWAYS, ANY),
    row("inverse", "Q Q", "f d", ALWAYS, ANY),
    row("lessThan lessThanEqual greaterThan greaterThanEqual", "Vb V V", "f i u d", ALWAYS, ANY),
    row("equal notEqual", "Vb V V", "f i u b d", ALWAYS, ANY),
    row("any all", "s V", "b", ALWAYS, ANY),
    row("not", "V V", "b", ALWAYS, ANY),

    row("uaddCarry usubBorrow", "G G G out:G", "u", BITS, ANY),
    row("umulExtended", "void G G out:G out:G", "u", BITS, ANY),
    row("imulExtended", "void G G out:G out:G", "i", BITS, ANY),
    row("bitfieldExtract", "G G int int", "i u", BITS, ANY),
    row("bitfieldInsert", "G G G int int", "i u", BITS, ANY),
    row("bitfieldReverse", "G G", "i u", BITS, ANY),
    row("bitCount findLSB findMSB", "Gi G", "i u", BITS, ANY),

    row("textureSize", "size S int", MIPMAPPED, ALWAYS, ANY),
    row("textureSize", "size S", "2DRect 2DRectShadow Buffer 2DMS 2DMSArray", ALWAYS, ANY),
    row("textureQueryLod", "vec2 S plain", MIPMAPPED, since(400, 0), FRAGMENT),
    row("textureQueryLOD", "vec2 S plain", MIPMAPPED, NEVER.or(ext::QUERY_LOD), FRAGMENT),
    row("textureQueryLevels", "int S", MIPMAPPED, since(430, 0).or(ext::QUERY_LEVELS), ANY),
    row("textureSamples", "int S", "2DMS 2DMSArray", since(450, 0).or(ext::IMAGE_SAMPLES), ANY),
    row("texture", "texel S at+ref", BIASED, ALWAYS, ANY),
    row("texture", "texel S at+ref", "2DRect 2DRectShadow 2DArrayShadow", ALWAYS, ANY),
    row("texture", "texel S at float", "CubeArrayShadow", ALWAYS, ANY),
    row("texture", "texel S at+ref float", BIASED, ALWAYS, FRAGMENT),
    row("textureLod", "texel S at+ref float", LOD, ALWAYS, ANY),
    row("textureLod", "texel S at float", "Cube CubeArray", ALWAYS, ANY),
    row("textureOffset", "texel S at+ref const:offset", OFFSET, ALWAYS, ANY),
    row("textureOffset", "texel S at+ref const:offset", "2DArrayShadow", since(430, 0), ANY),
    row("textureOffset", "texel S at+ref const:offset float", LOD, ALWAYS, FRAGMENT),
    row("textureLodOffset", "texel S at+ref float const:offset", LOD, ALWAYS, ANY),
    row("textureGrad", "texel S at+ref plain plain", OFFSET, ALWAYS, ANY),
    row("textureGrad", "texel S at+ref plain plain", "Cube CubeArray CubeShadow 2DArrayShadow", ALWAYS, ANY),
    row("textureGradOffset", "texel S at+ref plain plain const:offset", OFFSET, ALWAYS, ANY),
    row("textureGradOffset", "texel S at+ref plain plain const:offset", "2DArrayShadow", ALWAYS, ANY),
    row("textureProj", "texel S vec4", "1D 2D 3D 2DRect 1DShadow 2DShadow 2DRectShadow", ALWAYS, ANY),
    row("textureProj", "texel S proj", "1D 2D 2DRect", ALWAYS, ANY),
    row("textureProj", "texel S vec4 float", PROJECTED, ALWAYS, FRAGMENT),
    row("textureProj", "texel S proj float", "1D 2D", ALWAYS, FRAGMENT),
    row("textureProjOffset", "texel S vec4 const:offset", "1D 2D 3D 2DRect 1DShadow 2DShadow 2DRectShadow", ALWAYS, ANY),
    row("textureProjOffset", "texel S proj const:offset", "1D 2D 2DRect", ALWAYS, ANY),
    row("textureProjOffset", "texel S vec4 const:offset float", PROJECTED, ALWAYS, FRAGMENT),
    row("textureProjOffset", "texel S proj const:offset float", "1D 2D", ALWAYS, FRAGMENT),
    row("textureProjLod", "texel S vec4 float", PROJECTED, ALWAYS, ANY),
    row("textureProjLod", "texel S proj float", "1D 2D", ALWAYS, ANY),
    row("textureProjLodOffset", "texel S vec4 float const:offset", PROJECTED, ALWAYS, ANY),
    row("textureProjLodOffset", "texel S proj float const:offset", "1D 2D", ALWAYS, ANY),
    row("textureProjGrad", "texel S vec4 plain plain", "1D 2D 3D 2DRect 1DShadow 2DShadow 2DRectShadow", ALWAYS, ANY),
    row("textureProjGrad", "texel S proj plain plain", "1D 2D 2DRect", ALWAYS, ANY),
    row("textureProjGradOffset", "texel S vec4 plain plain const:offset", "1D 2D 3D 2DRect 1DShadow 2DShadow 2DRectShadow", ALWAYS, ANY),
    row("textureProjGradOffset", "texel S proj plain plain const:offset", "1D 2D 2DRect", ALWAYS, ANY),
    row("texelFetch", "v4 S ati int", "1D 2D 3D 1DArray 2DArray 2DMS 2DMSArray", ALWAYS, ANY),
    row("texelFetch", "v4 S ati", "2DRect Buffer", ALWAYS, ANY),
    row("texelFetchOffset", "v4 S ati int const:offset", PLAIN, ALWAYS, ANY),
    row("texelFetchOffset", "v4 S ati const:offset", "2DRect", ALWAYS, ANY),
    row("textureGather", "v4 S at", "2D 2DArray Cube CubeArray", GATHER, ANY),
    row("textureGather", "v4 S at", "2DRect", BITS, ANY),
    row("textureGather", "v4 S at const:int", "2D 2DArray Cube CubeArray 2DRect", BITS, ANY),
    row("textureGather", "v4 S at float", "2DShadow 2DArrayShadow CubeShadow CubeArrayShadow 2DRectShadow", BITS, ANY),
    row("textureGatherOffset", "v4 S at offset", "2D 2DArray", GATHER, ANY),
    row("textureGatherOffset", "v4 S at offset", "2DRect", BITS, ANY),
    row("textureGatherOffset", "v4 S at offset const:int", "2D 2DArray 2DRect", BITS, ANY),
    row("textureGatherOffset", "v4 S at float offset", "2DShadow 2DArrayShadow 2DRectShadow", BITS, ANY),
    row("textureGatherOffsets", "v4 S at const:offset[4] | v4 S at const:offset[4] const:int", "2D 2DArray 2DRect", SHADER5, ANY),
    row("textureGatherOffsets", "v4 S at float const:offset[4]", "2DShadow 2DArrayShadow 2DRectShadow", SHADER5, ANY),

    row("texture1D", "v4 S at | v4 S at float", "f1D", OLD, ANY),
    row("texture2D", "v4 S at | v4 S at float", "f2D", OLD, ANY),
    row("texture3D", "v4 S at | v4 S at float", "f3D", OLD, ANY),
    row("textureCube", "v4 S at | v4 S at float", "fCube", OLD, ANY),
    row("texture2DRect", "v4 S at", "f2DRect", OLD, ANY),
    row("texture1DLod", "v4 S at float", "f1D", OLD, ANY),
    row("texture2DLod", "v4 S at float", "f2D", OLD, ANY),
    row("texture3DLod", "v4 S at float", "f3D", OLD, ANY),
    row("textureCubeLod", "v4 S at float", "fCube", OLD, ANY),
    row("texture1DProj", "v4 S proj | v4 S vec4 | v4 S proj float | v4 S vec4 float", "f1D", OLD, ANY),
    row("texture2DProj", "v4 S proj | v4 S vec4 | v4 S proj float | v4 S vec4 float", "f2D", OLD, ANY),
    row("texture3DProj", "v4 S vec4 | v4 S vec4 float", "f3D", OLD, ANY),
    row("texture2DRectProj", "v4 S proj | v4 S vec4", "f2DRect", OLD, ANY),
    row("texture1DProjLod", "v4 S proj float | v4 S vec4 float", "f1D", OLD, ANY),
    row("texture2DProjLod", "v4 S proj float | v4 S vec4 float", "f2D", OLD, ANY),
    row("texture3DProjLod", "v4 S vec4 float", "f3D", OLD, ANY),
    row("shadow1D", "v4 S vec3 | v4 S vec3 float", "1DShadow", OLD, ANY),
    row("shadow2D", "v4 S vec3 | v4 S vec3 float", "2DShadow", OLD, ANY),
    row("shadow2DRect", "v4 S vec3", "2DRectShadow", OLD, ANY),
    row("shadow1DLod", "v4 S vec3 float", "1DShadow", OLD, ANY),
    row("shadow2DLod", "v4 S vec3 float", "2DShadow", OLD, ANY),
    row("shadow1DProj", "v4 S vec4 | v4 S vec4 float", "1DShadow", OLD, ANY),
    row("shadow2DProj", "v4 S vec4 | v4 S vec4 float", "2DShadow", OLD, ANY),
    row("shadow2DRectProj", "v4 S vec4", "2DRectShadow", OLD, ANY),
    row("shadow1DProjLod", "v4 S vec4 float", "1DShadow", OLD, ANY),
    row("shadow2DProjLod", "v4 S vec4 float", "2DShadow", OLD, ANY),

    row("atomicCounter atomicCounterIncrement atomicCounterDecrement", "uint atomic_uint", "u", feature::COUNTERS, ANY),
    row("atomicCounterAdd atomicCounterSubtract atomicCounterMin atomicCounterMax atomicCounterAnd atomicCounterOr atomicCounterXor atomicCounterExchange", "uint atomic_uint uint", "u", since(460, 0), ANY),
    row("atomicCounterCompSwap", "uint atomic_uint uint uint", "u", since(460, 0), ANY),
    row("atomicCounterAddARB atomicCounterSubtractARB atomicCounterMinARB atomicCounterMaxARB atomicCounterAndARB atomicCounterOrARB atomicCounterXorARB atomicCounterExchangeARB", "uint atomic_uint uint", "u", NEVER.or(ext::COUNTER_OPS), ANY),
    row("atomicCounterCompSwapARB", "uint atomic_uint uint uint", "u", NEVER.or(ext::COUNTER_OPS), ANY),
    row("atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange", "s memory:s s", "i u", BARRIERS.or(ext::STORAGE_BUFFERS), ANY),
    row("atomicCompSwap", "s memory:s s s", "i u", BARRIERS.or(ext::STORAGE_BUFFERS), ANY),

    row("imageSize", "size S", SINGLE_IMAGES, since(430, 310).or(ext::IMAGE_SIZE), ANY),
    row("imageSize", "size S", SAMPLED_IMAGES, since(430, 310).or(ext::IMAGE_SIZE), ANY),
    row("imageSamples", "int S", SAMPLED_IMAGES, since(450, 0).or(ext::IMAGE_SAMPLES), ANY),
    row("imageLoad", "v4 S ati", SINGLE_IMAGES, IMAGES, ANY),
    row("imageLoad", "v4 S ati int", SAMPLED_IMAGES, IMAGES, ANY),
    row("imageStore", "void S ati v4", SINGLE_IMAGES, IMAGES, ANY),
    row("imageStore", "void S ati int v4", SAMPLED_IMAGES, IMAGES, ANY),
    row(IMAGE_ATOMIC_NAMES, "s S ati s", INTEGER_IMAGES, IMAGE_ATOMICS, ANY),
    row(IMAGE_ATOMIC_NAMES, "s S ati int s", SAMPLED_INTEGERS, IMAGE_ATOMICS, ANY),
    row("imageAtomicExchange", "s S ati s", FLOAT_IMAGES, since(450, 320).or(ext::ES31_COMPATIBILITY | ext::ES_IMAGE_ATOMIC), ANY),
    row("imageAtomicExchange", "s S ati int s", "fimage2DMS fimage2DMSArray", since(450, 0).or(ext::ES31_COMPATIBILITY), ANY),
    row("imageAtomicCompSwap", "s S ati s s", INTEGER_IMAGES, IMAGE_ATOMICS, ANY),
    row("imageAtomicCompSwap", "s S ati int s s", SAMPLED_INTEGERS, IMAGE_ATOMICS, ANY),

    row("EmitVertex EndPrimitive", "void", "f", ALWAYS, GEOMETRY),
    row("EmitStreamVertex EndStreamPrimitive", "void const:int", "f", feature::DESKTOP_SHADER5, GEOMETRY),
    row("dFdx dFdy fwidth", "G G", "f", ALWAYS, FRAGMENT),
    row("dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse fwidthCoarse", "G G", "f", since(450, 0).or(ext::DERIVATIVE_CONTROL), FRAGMENT),
    row("interpolateAtCentroid", "G input:G", "f", feature::INTERPOLATION, FRAGMENT),
    row("interpolateAtSample", "G input:G int", "f", feature::INTERPOLATION, FRAGMENT),
    row("interpolateAtOffset", "G input:G vec2", "f", feature::INTERPOLATION, FRAGMENT),
    row("noise1", "float G", "f", DESKTOP, ANY),
    row("noise2", "vec2 G", "f", DESKTOP, ANY),
    row("noise3", "vec3 G", "f", DESKTOP, ANY),
    row("noise4", "vec4 G", "f", DESKTOP, ANY),
    row("barrier", "void", "f", ALWAYS, CONTROL.or(COMPUTE)),
    row("memoryBarrier", "void", "f", IMAGES, ANY),
    row("memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage", "void", "f", BARRIERS, ANY),
    row("memoryBarrierShared groupMemoryBarrier", "void", "f", BARRIERS, COMPUTE),
    row("anyInvocation allInvocations allInvocationsEqual", "s s", "b", since(460, 0), ANY),
    row("anyInvocationARB allInvocationsARB allInvocationsEqualARB", "s s", "b", NEVER.or(ext::GROUP_VOTE), ANY),
];
