#version 420 core
struct Light { vec4 color; };
uniform Light light;
uniform sampler2D map;
layout(std140) uniform Fog { float density; } fogs[2];
layout(binding = 0, offset = 4) uniform atomic_uint hits;
layout(location = 1) out vec4 color;

void main() { color = light.color * texture(map, vec2(fogs[1].density, atomicCounterIncrement(hits))); }
