Programs that the printer must change for some target. A heading names the targets.

=== blocks and interpolation: 330 410 450 300es 310es 320es
--- vert
#version 330
in vec4 p;
out Data { vec2 uv; int id; mat2 turn; } sent;
out float shade;
invariant out vec3 fixed_one;
out uint unread;
invariant gl_Position;
void main() { sent.uv = p.xy; sent.id = 1; sent.turn = mat2(p); shade = 1; fixed_one = p.xyz; unread = 1; gl_Position = p; }
--- frag
#version 330
in Data { centroid vec2 uv; flat int id; mat2 turn; };
flat in float shade;
in vec3 fixed_one, never_sent;
out vec4 c;
void main() { c = vec4(turn * uv, id, shade + fixed_one.x); }

=== varyings that meet by location: 330 410 450 300es 310es
--- vert
#version 450
layout(location = 3) out vec2 a;
layout(location = 1) out float b;
layout(location = 7, binding = 2) uniform sampler2D heights;
layout(binding = 1, packed) uniform Camera { mat4 view; };
void main() { a = vec2(1); b = 2; gl_Position = view * texture(heights, a); }
--- frag
#version 450
layout(location = 3) in vec2 b;
layout(location = 1) in float a;
layout(location = 0, index = 0) out vec4 c;
void main() { c = vec4(b, a, 1); }

=== names that a target needs: 330 450 300es 320es
--- vert
#version 130
attribute vec4 sample;
varying float distance, a__b;
struct patch { float buffer, length; };
uniform patch shared;
void main() { distance = a__b = shared.buffer + shared.length; gl_Position = sample; }
--- frag
#version 130
uniform sampler2D texture;
uniform sampler2DShadow depths;
varying float distance, a__b;
float inverse(float packed) { return 1 / packed; }
float average(float x) { return x; }
float round(float x) { return average(x); }
void main() {
    vec4 textureProj = texture2DProj(texture, vec3(a__b));
    gl_FragData[1] = texture2D(texture, vec2(inverse(round(distance)))) + textureProj + shadow2D(depths, vec3(0));
}

=== newer syntax: 330 300es 450
--- vert
struct { vec2 p[2]; } unnamed = { { { 1, 2 }, { 3, 4 } } };
uniform float scale = 2, sizes[];
const mat2 back = inverse(mat2(1, 2, 3, 4));
float twice(float);
float early = twice(scale);
uint wide(int, bool[2]) { return 1; }
uint wide() { return wide(0, bool[](true, false)); }
void main() {
    const float read_only = sizes[2];
    for (int i = 0, j[2]; bool more = i < 2; i++) { switch (wide()) { case 1: default: ; } }
    gl_Position = read_only.xxxx * -(-early) + vec4(back * unnamed.p[1], back.length(), wide() & 1) + 1 / 0.0;
}
float late = early;
float twice(float x) { return x * 2 + late; }
--- frag
precision mediump float;
uniform float scale;
out lowp vec4 c;
void main() { c = vec4(scale); }

=== an extension: 330 400 310es
--- vert
void main() { gl_Position = vec4(0); }
--- frag
#extension GL_ARB_texture_gather : require
uniform sampler2D s;
out vec4 c;
void main() { c = textureGather(s, vec2(0)); }

=== every stage: 400 450 320es
--- vert
out int id;
void main() { id = gl_VertexID; }
--- tesc
layout(vertices = 3) out;
in int id[];
out Corner { float w; } corners[];
patch out float whole;
void main() { corners[gl_InvocationID].w = whole = gl_TessLevelOuter[0] = id[0]; }
--- tese
layout(triangles, fractional_odd_spacing) in;
in Corner { float w; } corners[];
patch in float whole;
out float w;
void main() { w = corners[1].w + whole; gl_Position = vec4(gl_TessCoord, 1); }
--- geom
in float w[3];
layout(triangles, invocations = 2) in;
layout(points, max_vertices = 1) out;
out float shade;
void main() { shade = w[w.length() - 1]; gl_Position = gl_in[0].gl_Position; EmitVertex(); }
--- frag
in float shade;
out vec4 c;
void main() { c = vec4(shade); }

=== one pair of names at each boundary: 400 450
--- vert
layout(location = 0) out float sent;
void main() { sent = 1; }
--- geom
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in float taken[];
layout(location = 0) out float sent;
void main() { sent = taken[0]; gl_Position = vec4(0); EmitVertex(); }
--- frag
layout(location = 0) in float taken;
out vec4 c;
void main() { c = vec4(taken); }

=== recent keywords as names and as qualifiers: 400 450 320es
--- vert
#ifndef GL_VERTEX_SHADER
#error
#endif
sample out vec4 patch;
void main() { precise vec4 sample = vec4(1), buffer = sample; gl_Position = patch = buffer; }
--- frag
sample in vec4 patch;
out vec4 resource;
void main() { resource = patch; }

=== blocks with and without instance names: 330 300es
--- vert
uniform Camera { mat4 view; float step; } camera;
out V { vec2 uv; } sent;
out W { vec2 uv; } unread;
out vec2 V_uv, W_uv;
void main() { sent.uv = unread.uv = V_uv = W_uv = vec2(camera.step); gl_Position = camera.view[0]; }
--- frag
uniform Camera { mat4 view; float step; };
in V { vec2 uv; };
in vec2 V_uv;
out vec4 c;
void main() { c = view * vec4(uv, V_uv) * step; }
