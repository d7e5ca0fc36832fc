#version 330 core
layout(location = 0) in vec3 aPos;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec2 aTexCoord;

layout(std140) uniform Matrices {
    mat4 projection;
    mat4 view;
};
uniform mat4 model;

out VS_OUT {
    vec3 eyePos;
    vec3 eyeNormal;
    vec2 texCoord;
} vs_out;

void main() {
    vec4 eyePos = view * model * vec4(aPos, 1);
    vs_out.eyePos = eyePos.xyz;
    vs_out.eyeNormal = mat3(view * model) * aNormal;
    vs_out.texCoord = aTexCoord * vec2(4, 2);
    gl_Position = projection * eyePos;
}
