#version 330 core
layout(location = 3) in vec2 second;
layout(location = 0) in vec3 first;
struct Wind { vec3 way; float gust[2]; };
uniform Wind wind = Wind(vec3(1, 0, 0), float[2](0.5, -2.0));
uniform mat2 M = mat2(1, 2, 3, 4);
uniform mat3x2 m;
uniform ivec2 steps[2] = ivec2[2](ivec2(1, 2), ivec2(-3, 4));

void main() {
    gl_Position = vec4(m * (first + wind.way) + M * second, steps[1]);
}
