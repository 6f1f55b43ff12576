// What every vertex shader knows of the frame.
#extension GL_EXT_multiview : require

struct EyeUniforms {
    mat4 world_to_clip;
    vec3 position;
    float pixel_angle; // In the middle of the view, where it is largest.
};

// SceneUniforms in src/render/pipelines.h.
layout(set = 0, binding = 0) uniform Scene {
    EyeUniforms eyes[2];
    vec3 lamp_position;
} scene;

#define EYE scene.eyes[gl_ViewIndex]

// Lavapipe 22.3 draws one eye's clipped triangles into the other's layer, unless an unclipped one comes
// between them. So every draw ends with an instance of no size, which is put where nothing clips it.
vec4 to_clip(vec3 position, vec3 instance_size) {
    return instance_size == vec3(0.0) ? vec4(0.0, 0.0, 0.5, 1.0) : EYE.world_to_clip * vec4(position, 1.0);
}

vec3 srgb_to_linear(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), greaterThan(color, vec3(0.04045)));
}
