// Metallic and smoothness lighting, in linear space. It needs the blocks `camera` and `lighting`.

// A point on a surface.
struct Spot {
    vec3 position;
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    vec3 specular;
    float roughness;
};

// `finish` is metallic and smoothness.
Spot describe(vec3 position, vec3 normal, vec4 albedo, vec2 finish) {
    // An orthographic camera sees every point from one direction.
    bool orthographic = projection[2][3] == 0;
    vec3 to_eye = orthographic ? transpose(view)[2].xyz : camera_position - position;
    vec3 diffuse = albedo.rgb * albedo.a * 0.96 * (1 - finish.x);
    vec3 specular = mix(vec3(0.04), albedo.rgb, finish.x);
    float roughness = max((1 - finish.y) * (1 - finish.y), 0.002);
    return Spot(position, normalize(normal), normalize(to_eye), diffuse, specular, roughness);
}

vec3 fresnel(vec3 head_on, vec3 grazing, float cosine) {
    return mix(head_on, grazing, pow(clamp(1 - cosine, 0, 1), 5));
}

// GGX with Smith's height-correlated masking. It is times pi, like the diffuse term, so that a
// light of intensity 1 shows a white surface that faces it as white.
vec3 brdf(Spot spot, vec3 to_light, float facing_light) {
    vec3 halfway = to_light + spot.to_eye;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float facing_eye = max(dot(spot.normal, spot.to_eye), 1e-4);
    float facing_halfway = clamp(dot(spot.normal, halfway), 0, 1);
    float a2 = spot.roughness * spot.roughness;
    float peak = facing_halfway * facing_halfway * (a2 - 1) + 1;
    float masking = facing_light * sqrt(mix(facing_eye * facing_eye, 1, a2))
        + facing_eye * sqrt(mix(facing_light * facing_light, 1, a2));
    float lobe = a2 / (peak * peak) * 0.5 / masking;
    return spot.diffuse + lobe * fresnel(spot.specular, vec3(1), dot(to_light, halfway));
}

// One path serves directional, point and spot lights.
vec3 reflect_light(Spot spot, light_data light) {
    vec3 to_light = light.position.xyz - spot.position * light.position.w;
    float distance2 = max(dot(to_light, to_light), 1e-12);
    to_light *= inversesqrt(distance2);
    float falloff = 1 / (1 + light.attenuation.z * distance2);
    float fade = 1 - smoothstep(0.64, 1, light.attenuation.w * distance2);
    float cone = (dot(to_light, light.spot_direction.xyz) - light.attenuation.x) * light.attenuation.y;
    float facing_light = clamp(dot(spot.normal, to_light), 0, 1);
    vec3 arriving = light.color.rgb * falloff * fade * clamp(cone, 0, 1) * facing_light;
    return arriving * brdf(spot, to_light, facing_light);
}

// Nine spherical harmonics for each channel, from their seven vectors.
vec3 ambient_light(vec3 n) {
    vec4 first = vec4(n, 1);
    vec4 second = n.xyzz * n.yzzx;
    vec3 sum = ambient[6].rgb * (n.x * n.x - n.y * n.y);
    for (int channel = 0; channel < 3; channel++) {
        sum[channel] += dot(ambient[channel], first) + dot(ambient[3 + channel], second);
    }
    return max(sum, 0);
}

// The probe stands in for a reflection map: what lies in the mirror direction, very blurred.
vec3 reflect_ambient(Spot spot) {
    vec3 grazing = max(spot.specular, 1 - sqrt(spot.roughness));
    vec3 mirrored = fresnel(spot.specular, grazing, dot(spot.normal, spot.to_eye));
    vec3 toward = normalize(mix(reflect(-spot.to_eye, spot.normal), spot.normal, spot.roughness));
    return spot.diffuse * ambient_light(spot.normal) + mirrored * ambient_light(toward);
}
