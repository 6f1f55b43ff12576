#version 450

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec4 outline;
layout(location = 2) flat in vec4 paint;
layout(location = 3) flat in vec2 cut;
layout(location = 0) out vec4 out_color;

const float INVISIBLE = 0.002;

// How much of the pixel is outside the gap. Both halves are alike, so the left is folded onto the right.
float beside_gap(vec2 step_x, vec2 step_y) {
    vec2 folded = vec2(abs(place.x), place.y);
    float side = cut.x * folded.y - cut.y * folded.x;
    float inside = dot(folded, cut) > 0.0 ? side : sign(side) * length(folded);
    vec2 normal = vec2(place.x < 0.0 ? cut.y : -cut.y, cut.x);
    float filter_width = max(length(vec2(dot(normal, step_x), dot(normal, step_y))), 1e-9);
    return clamp(0.5 + inside / filter_width, 0.0, 1.0);
}

void main() {
    vec2 step_x = dFdx(place);
    vec2 step_y = dFdy(place);

    // The signed distance to a rounded rectangle, and the direction in which it grows.
    vec2 past = abs(place) - outline.xy + outline.z;
    bool in_corner = min(past.x, past.y) > 0.0;
    vec2 outward = in_corner ? normalize(past) : past.x > past.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    float outside = dot(past, outward) - outline.z;

    // The distance's own derivative vanishes along the middle of a line, so it is built from the place's.
    outward *= mix(vec2(1.0), vec2(-1.0), lessThan(place, vec2(0.0)));
    vec2 slope = vec2(dot(outward, step_x), dot(outward, step_y));
    float filter_width = max(length(slope), 1e-9);

    vec2 within = clamp(0.5 - vec2(outside, outside + outline.w) / filter_width, 0.0, 1.0);
    out_color = paint * (within.x - within.y);
    if (cut != vec2(0.0)) {
        out_color *= beside_gap(step_x, step_y);
    }
    if (out_color.a < INVISIBLE) {
        discard; // Unlit pixels get no depth.
    }
}
