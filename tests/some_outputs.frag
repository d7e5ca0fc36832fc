#version 330 core
in vec2 at;
layout(location = 0) out vec4 pair[2];
#if BOTH
layout(location = 2) out vec4 sample;
#endif

void main() {
    pair[0] = vec4(at, 0, 1);
    pair[1] = vec4(0, 1, 0, 1);
#if BOTH
    sample = vec4(0, 0, 1, 1);
#endif
}
