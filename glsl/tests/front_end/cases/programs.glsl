Programs whose results must survive lowering and printing. A heading names the targets to print for.

=== operators and conversions: 330 300es
void main() {
    int i = int(gl_FragCoord.x) + 1;
    uint u = uint(gl_FragCoord.y) + 3;
    ivec2 p = ivec2(i, u);
    put(vec4(i / 2, i % 3, -i, ~i));
    put(vec4(u + i, u & 5, (-u) >> 28, u ^ i | 8));
    put(vec4(p << 1, 40 / p));
    put(vec4(p >> uvec2(1, 0), -i >> 1, 1 << i));
    put(vec4(1 - uv, 2 / (uv + i)));
    put(vec4(i < 3, u >= 5u, p == ivec2(2, 4), p != ivec2(2, 4)));
    put(vec4(i > 2 ^^ u > 4, !(i > 2) || u > 4 && i < 7, bool(i - 2), uv.x - (uv.y - 1) / (2 * i)));
    put(vec4(ivec2(uv * -5), bvec2(i & 1, uv.x)));
}

=== order of evaluation: 330 300es
int counter = int(gl_FragCoord.x);
int next() { return ++counter; }
bool odd() { return (next() & 1) == 1; }
void swap(inout float a, inout float b, out vec2 old) { old = vec2(a, b); a = old.y; b = old.x; }
float consume(float x, const in float y) { x *= y; return x; }
void main() {
    put(vec4(next(), next() * 2, counter, 0));
    put(vec4(odd() && odd(), odd() || odd(), odd() ? next() : -next(), 0));
    put(vec4((next(), counter)));
    float a[3] = float[](1, 2, 3);
    int at = 0;
    a[at++] += 10;
    a[++at]--;
    vec4 v = vec4(uv, 5, 6);
    swap(a[at], v.w, v.yx);
    v.zx.y *= 3;
    v.wzy[counter % 3] = 9;
    put(v + vec4(a[0], a[1], a[2], at));
    put(vec4(consume(v.x, 2), v.x, v.y = 4, v.z++));
}

=== control flow: 330 300es
float search(int wanted) {
    for (int i = 0;; i++) { if (i * i > wanted) return i; }
}
void main() {
    int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y);
    if (x == 7 && y == 7) discard;
    float sum = 0;
    for (int i = 0, j = 9; i < j; i++, j--) {
        float fresh = 1;
        switch ((x + i) % 5) {
        case 0: fresh += 2;
        default: fresh *= 3; break;
        case 2: continue;
        case 3: float kept = 7; fresh = kept;
        case 4: kept = 1; fresh += kept; if (y > 3) break; fresh = -fresh;
        }
        sum += fresh;
    }
    int n = 0;
    do { if (++n == 2) continue; sum += n; } while (n < y);
    while (bool more = n < 9) { n += 2; if (n == x) break; }
    put(vec4(sum, n, search(x + y), x < 2 ? 1 : x < 5 ? 2.5 : 3));
}

=== matrices and constructors: 330 300es
void main() {
    mat2x3 a = mat2x3(uv, 1, 2, uv.yx + 3);
    mat3 m = mat3(a) + 0.5;
    mat4 big = mat4(uv.x + 1);
    m[1].zy = uv;
    m *= mat3(big);
    m++;
    put(vec4(m * vec3(uv, 1), determinant(m)));
    put(vec4(vec3(uv, 1) * a, (transpose(a) * a)[1]));
    put(vec4(mat2(2 / m - m / (m + 1))));
    put(vec4(inverse(mat2(a) + mat2(4))));
    put(vec4(matrixCompMult(-a, a)));
    put(vec4(outerProduct(uv, vec3(1, 2, uv.x))[2], m == m, a != mat2x3(1)));
    put(vec4(mat2(vec3(uv, 7), ivec3(8))) + vec4(float(big), vec3(big[0])));
}

=== structs and arrays: 330 300es
struct Inner { vec2 p[2]; bool on; };
struct Outer { float w; Inner parts[2]; mat2 turn; };
const float table[4] = float[](3, 1, 4, 1.5);
const Inner spare = Inner(vec2[](vec2(1), vec2(2, 3)), true);
Outer make(float w) { return Outer(w, Inner[](spare, Inner(vec2[](uv, uv.yx), w > 0.5)), mat2(w)); }
float[2] both(Inner part) { part.p[0].x += 1; return float[](part.p[0].x, part.p[1].y); }
void main() {
    int i = int(gl_FragCoord.x);
    Outer a = make(uv.x), b = a;
    if (i > 3) b.parts[1].p[i & 1].y = 8;
    put(vec4(a == b, a.parts != b.parts, table[i % table.length()], spare.p[i & 1].y));
    Outer chosen = i > 5 ? a : b;
    put(vec4(both(chosen.parts[1])[i & 1], chosen.parts[1].p[0], make(2).turn[1][1]));
}

=== common functions: 330 300es
void main() {
    vec3 v = vec3(uv, 0.3) * 3 - 1, n = normalize(vec3(uv.y, 1, -uv.x));
    float x = uv.x, whole;
    put(vec4(mod(v, 0.7), mod(v.x, -0.4)));
    put(vec4(clamp(v, 0, 1), min(v, x).y) + max(v, 0.5).xyzx);
    put(vec4(mix(v, n, x), step(0.4, v).y) + vec4(mix(v, n, lessThan(v, n)), smoothstep(0, 1, v).x));
    put(vec4(modf(v.x, whole), whole, atan(v.y, v.x), atan(x)));
    put(vec4(reflect(v, n), reflect(v.x, 1.0)) + vec4(refract(n, n.yzx, 0.8), refract(-x, 1.0, 0.5)));
    put(vec4(faceforward(n, v, n), faceforward(x, v.x, v.y)));
    put(vec4(normalize(v.x), dot(x, v.y), length(v.x), distance(v, n)));
    put(vec4(cross(v, n), roundEven(gl_FragCoord.x)) + vec4(sign(v), fract(v.x)));
    put(vec4(any(greaterThan(v, n)), all(not(equal(v, n))), isnan(x), isinf(x)));
    put(vec4(dFdx(x * x), dFdy(v.y * x), fwidth(v.x), gl_FrontFacing));
    put(vec4(abs(ivec2(v * 4)), intBitsToFloat(floatBitsToInt(x) + 4096), clamp(uint(x * 9), 2u, 5u)));
}

=== integer functions: 430 310es
void main() {
    uvec2 u = uvec2(gl_FragCoord.xy) * uvec2(2654435761u, 2246822519u), carry, high, low;
    ivec2 i = ivec2(u), signed_high, signed_low, exponent;
    put(vec4(uaddCarry(u, u.yx, carry) % 97, carry));
    put(vec4(usubBorrow(u, u.yx, carry) % 97, carry));
    umulExtended(u, u.yx, high, low);
    imulExtended(i, i.yx, signed_high, signed_low);
    put(vec4(high % 97, low % 97) + vec4(uvec2(signed_high) % 89, signed_low & 63));
    put(vec4(bitCount(u), findMSB(i)) + vec4(findLSB(u), findMSB(u)));
    put(vec4(bitfieldExtract(i, 5, 6), bitfieldInsert(u, u.yx, 2, 3) & 255) + bitfieldReverse(u).xyxy % 97);
    put(vec4(frexp(uv * 9, exponent), ldexp(uv, exponent)));
    put(unpackUnorm4x8(u.x) + unpackSnorm4x8(packSnorm4x8(uv.xyxy)) + unpackHalf2x16(packHalf2x16(uv)).xyxy);
}

=== doubles: 400
void main() {
    dvec3 d = dvec3(uv, 1) / 3;
    dmat2 m = dmat2(d, 2) * 2;
    put(vec4((d + 1e9lf - 1e9lf) * 3, length(d)));
    put(vec4(m * d.xy, floor(d.xy * 9)));
}

=== folded constants: 430 310es
const vec3 v = vec3(0.7, -1.6, 2.5), n = normalize(vec3(1, 2, -2));
const mat3 m = mat3(v, n, 1, 0, 4);
void main() {
    put(vec4(sin(v) + cos(v) + tan(n) + asin(n) + acos(n) + atan(v) + atan(v, n), radians(50.0) + degrees(0.1)));
    put(vec4(sinh(v) + cosh(v) + tanh(v) + asinh(v) + atanh(n), acosh(2.0) + pow(2.0, 0.3) + inversesqrt(3.0)));
    put(vec4(exp(v) + exp2(v) + log(abs(v)) + log2(abs(v)) + sqrt(abs(v)), length(v) + distance(v, n) + dot(v, n)));
    put(vec4(floor(v) + ceil(v) * 2 + trunc(v) * 3 + roundEven(v) * 5 + fract(v) + sign(v) + mod(v, n), 0));
    put(vec4(clamp(v, 0, 1) + min(v, n) + max(v, 1) + mix(v, n, 0.3) + step(n, v) + smoothstep(-2, 2, v), 0));
    put(vec4(cross(v, n) + reflect(v, n) + refract(n, n.zxy, 0.6) + faceforward(n, v, n) + mix(v, n, bvec3(1, 0, 1)), 0));
    put(vec4(m * v + v * m + (m * m)[1] + inverse(m)[2] + transpose(m)[0] + outerProduct(v, n)[1], determinant(m)));
    put(vec4(mat2(m)) + mat4(m)[3] + vec4(matrixCompMult(m, m)[1], mat2x3(2)[1][1]) + vec4(ldexp(v, ivec3(2)), 0));
    put(vec4(-7 / 2, 7 % 4, 0x80000000 >> 28, 0x80000000u >> 28) + vec4(bitCount(-2), findMSB(-9), findLSB(40u), int(-2.7)));
    put(vec4(bitfieldExtract(0x5a0, 4, 4), bitfieldInsert(0u, 7u, 2, 2), bitfieldReverse(3u) >> 28, floatBitsToInt(2.0) >> 24));
    put(unpackSnorm4x8(0x81ff407fu) + unpackUnorm2x16(0x8000ffffu).xyxy + unpackHalf2x16(0xc1003800u).xyxy);
    put(vec4(packSnorm2x16(n.xz) % 97u, packUnorm4x8(v.xyzx * 0.3) % 97u, packHalf2x16(v.zz) % 97u, any(lessThan(v, n))));
}

=== uniform blocks: 330 300es
struct Light { vec3 place; bool on; mat2 turn; float steps[2]; };
layout(std140) uniform Scene {
    vec3 a;
    float b;
    bvec3 flags;
    mat3x2 wide;
    layout(row_major) mat2x3 rows;
    Light lights[3];
    bool bits[4];
};
uniform vec4 tint;
float weigh(Light light) { return light.on ? light.turn[1].x + light.steps[1] : light.place.z; }
void main() {
    int i = int(gl_FragCoord.x);
    Light all[3] = lights;
    put(vec4(a, b) * tint + vec4(flags, flags[i % 3]));
    put(vec4(wide * a, wide[i % 3]) + vec4(rows * uv, rows[i & 1].z));
    put(vec4(weigh(lights[i % 3]), weigh(all[2]), bits[i & 3], lights[1].turn[i & 1].y));
}

=== textures: 330 300es
struct Material { sampler2D map; };
uniform Material material;
uniform sampler2DArray layers;
uniform sampler3D volume;
uniform samplerCube sky;
uniform sampler2DShadow depths;
vec4 blur(sampler2D map) { return texture(map, uv) + textureOffset(map, uv, ivec2(1, -2)); }
vec4 shade(Material m) { return blur(m.map); }
void main() {
    put(shade(material) + texture(material.map, uv, 1.0) + textureLod(material.map, uv, 2.0));
    put(textureProj(material.map, vec3(uv, 2)) + textureProjLod(material.map, vec4(uv, 9, 4), 0.0));
    put(textureGrad(material.map, uv, vec2(0.5, 0), vec2(0, 0.5)) + texelFetchOffset(material.map, ivec2(uv * 2), 1, ivec2(1)));
    put(texture(layers, vec3(uv, uv.x * 9 - 1)) + texelFetch(layers, ivec3(uv * 8, 3), 0));
    put(texture(volume, vec3(uv, 0.4)) + texture(sky, vec3(uv - 0.5, -0.3)));
    put(vec4(texture(depths, vec3(uv, 0.5)), textureProj(depths, vec4(uv, 0.8, 2)), textureSize(layers, 1).yz));
}

=== gathering: 400 320es
uniform sampler2D map;
uniform sampler2DShadow depths;
void main() {
    vec2 at = uv + 0.03;
    put(textureGather(map, at) + 2 * textureGather(map, at, 2) + 3 * textureGatherOffset(map, at, ivec2(2, 1), 1));
    put(textureGatherOffsets(map, at, ivec2[](ivec2(0), ivec2(2, 0), ivec2(-1, 3), ivec2(1))));
    put(textureGather(depths, at, 0.5));
}

=== compute with buffers: 430 310es
struct Item { vec2 p; bool on; mat2 turn; float w[3]; };
layout(std430) buffer Data {
    layout(row_major) mat3x2 rows[8];
    bvec2 flags[8];
    Item items[];
};
void main() {
    uint i = gl_GlobalInvocationID.x;
    Item item = items[i + 8];
    item.p = item.turn * rows[i][2] + items.length();
    item.on = !flags[i].y;
    items[i] = item;
    items[i].w[i % 3] += gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    flags[i].yx = bvec2(item.on, i & 1);
    rows[i] = mat3x2(item.turn) + rows[i];
}

=== compute with atomics and shared memory: 430 310es
struct Tally { uint hits; float weight; };
layout(std430) buffer Data { Tally tallies[2]; int lowest; uint swapped[8]; float sums[8]; };
layout(rgba32f) writeonly uniform image2D picture;
shared float partial[4];
shared uint arrived;
void main() {
    uint i = gl_LocalInvocationIndex, at = gl_GlobalInvocationID.x;
    if (i == 0) { arrived = 0; tallies[gl_WorkGroupID.x] = Tally(0, 2); }
    partial[i] = sums[at];
    swapped[at] = at & 1;
    memoryBarrier();
    barrier();
    atomicOr(arrived, 1u << i);
    atomicAdd(tallies[gl_WorkGroupID.x].hits, i);
    atomicMin(lowest, int(at) + 3);
    uint before = atomicCompSwap(swapped[at], 1, 40 + at);
    barrier();
    sums[at] = partial[3 - i] + arrived + before;
    imageStore(picture, ivec2(at, 1), vec4(imageSize(picture), i, sums[at]));
}
