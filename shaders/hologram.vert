#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"
#include "box_geometry.glsl"

layout(location = 0) out vec3 on_face; // Z counts hatch stripes.
layout(location = 1) flat out vec4 face; // Half size, brightness, and 1 on the front or -1 on a cell.
layout(location = 2) flat out vec4 paint; // Linear colour and hatch contrast.

const float HATCH_PERIOD = 0.026;
const float HATCH_CONTRAST = 0.32;
const float CELL_SHADING = 0.7;

float brightness(vec3 normal) {
    const float TOP = 1.55, SIDE = 0.5, BOTTOM = 0.36;
    return normal.z > 0.5 ? 1.0 : normal.y > 0.5 ? TOP : normal.y < -0.5 ? BOTTOM : SIDE;
}

void main() {
    BoxVertex vertex = box_vertex();
    gl_Position = to_clip(vertex.position, half_size);

    // Measured in the world, so that stripes run on from one box to the next.
    float stripes = dot(vertex.position, rotate(orientation, vec3(1.0, -1.0, 1.0))) / HATCH_PERIOD;
    on_face = vec3(vertex.on_face, stripes);
    face = vec4(vertex.half_face, brightness(vertex.local_normal), max(vertex.local_normal.z, 0.0));
    if (style == BOX_CELL) {
        face.zw = vec2(mix(1.0, face.z, CELL_SHADING), -1.0);
    }
    paint = vec4(srgb_to_linear(color.rgb), style == BOX_FOLDED ? HATCH_CONTRAST : 0.0);
}
