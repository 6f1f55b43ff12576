#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"
#include "quad_geometry.glsl"

layout(location = 4) in float corner_radius;
layout(location = 5) in float stroke;
layout(location = 6) in float gap;

layout(location = 0) out vec2 place;
layout(location = 1) flat out vec4 outline; // Half size, corner radius, thickness.
layout(location = 2) flat out vec4 paint;
layout(location = 3) flat out vec2 cut; // Along the right edge of the gap; zero if there is none.

const float GROWTH_PIXELS = 1.3;

void main() {
    place = place_quad_vertex(GROWTH_PIXELS);
    vec2 half_size = quad_half_size();
    float half_narrow = min(half_size.x, half_size.y);
    // A filled shape is as thick as the way to its opposite edge, which is what dims a hairline.
    float thickness = stroke > 0.0 && stroke < half_narrow ? stroke : 2.0 * half_narrow;
    outline = vec4(half_size, clamp(corner_radius, 0.0, half_narrow), thickness);
    cut = gap > 0.0 ? vec2(sin(gap / 2.0), -cos(gap / 2.0)) : vec2(0.0);
    paint = premultiplied_color();
}
