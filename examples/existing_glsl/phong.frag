#version 330 core
struct Lamp {
    vec3 eyePos;
    vec3 color;
};

uniform Lamp lamps[2];
uniform sampler2D diffuseMap;
uniform float shininess = 48;
uniform vec3 ambient = vec3(0.03);

in VS_OUT {
    vec3 eyePos;
    vec3 eyeNormal;
    vec2 texCoord;
} fs_in;

out vec4 FragColor;

void main() {
    vec3 normal = normalize(fs_in.eyeNormal);
    vec3 albedo = texture(diffuseMap, fs_in.texCoord).rgb;
    vec3 sum = albedo * ambient;
    for (int i = 0; i < 2; i++) {
        vec3 toLamp = normalize(lamps[i].eyePos - fs_in.eyePos);
        float gloss = max(dot(reflect(-toLamp, normal), normalize(-fs_in.eyePos)), 0);
        sum += lamps[i].color * (albedo * max(dot(normal, toLamp), 0) + pow(gloss, shininess));
    }
    FragColor = vec4(pow(sum, vec3(1 / 2.2)), 1);
}
