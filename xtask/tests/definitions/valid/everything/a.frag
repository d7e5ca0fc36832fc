#version 330 core
struct Light { vec3 color; };
uniform Light light;
out vec3 color;

void main() { color = light.color; }
