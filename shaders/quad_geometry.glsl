// A flat quad as a strip of four vertices, grown so that its soft edge is not cut off.

layout(location = 0) in vec3 center;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 half_right;
layout(location = 3) in vec3 half_up;

const float MAX_SLANT = 16.0;

vec2 quad_half_size() {
    return max(vec2(length(half_right), length(half_up)), 1e-9);
}

// Sets gl_Position, and returns the vertex's place in metres from the centre.
vec2 place_quad_vertex(float growth_pixels) {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    vec2 half_size = quad_half_size();
    vec3 right = half_right / half_size.x;
    vec3 up = half_up / half_size.y;

    // How many times shorter than face on a step away from each edge looks.
    vec3 sight = center + corner.x * half_right + corner.y * half_up - EYE.position;
    vec2 slant = vec2(length(cross(sight, up)), length(cross(sight, right))) /
                 max(abs(dot(sight, cross(right, up))), 1e-9);
    vec2 growth = growth_pixels * EYE.pixel_angle * length(sight) * min(slant, MAX_SLANT);

    vec2 place = corner * (half_size + growth);
    gl_Position = to_clip(center + place.x * right + place.y * up, half_right);
    return place;
}

vec4 premultiplied_color() {
    return vec4(srgb_to_linear(color.rgb), 1.0) * color.a;
}
