#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"
#include "box_geometry.glsl"

// The depth pre-pass and the colour pass must agree exactly.
invariant gl_Position;

layout(location = 0) out vec2 on_face;
layout(location = 1) out vec2 from_lamp; // In the plane of the face, from the point nearest the lamp.
layout(location = 2) flat out vec4 face; // Half size, corner shadow, board contrast.
layout(location = 3) flat out vec3 ambient;
layout(location = 4) flat out vec4 lamp; // Its colour on this paint, and its height above the face.

const vec3 FROM_ABOVE = vec3(0.60, 0.62, 0.68);
const vec3 FROM_BELOW = vec3(0.42, 0.39, 0.37);
const vec3 LAMP_LIGHT = vec3(1.0, 0.82, 0.60) * 0.95;
const float CORNER_SHADOW = 0.34;

void main() {
    BoxVertex vertex = box_vertex();
    gl_Position = to_clip(vertex.position, half_size);
    on_face = vertex.on_face;

    vec3 normal = rotate(orientation, vertex.local_normal);
    vec3 to_lamp = scene.lamp_position - vertex.position;
    vec3 axis = abs(vertex.local_normal);
    from_lamp = vec2(dot(to_lamp, rotate(orientation, axis.zxy)), dot(to_lamp, rotate(orientation, axis.yzx)));

    bool is_surface = vertex.local_normal.z > 0.5 && (style == BOX_WALL || style == BOX_FLOOR);
    face = vec4(vertex.half_face, is_surface ? CORNER_SHADOW : 0.0, is_surface && style == BOX_FLOOR ? 1.0 : 0.0);

    // The slight sideways bias tells apart upright faces that the lamp does not reach.
    vec3 paint = srgb_to_linear(color.rgb);
    vec3 light = mix(FROM_BELOW, FROM_ABOVE, 0.5 + 0.5 * normal.y) * (1.0 - 0.14 * normal.x * normal.x);
    ambient = style == BOX_GLOW ? paint : paint * light;
    lamp = vec4(style == BOX_GLOW ? vec3(0.0) : paint * LAMP_LIGHT, dot(to_lamp, normal));
}
