#version 450

layout(location = 0) in vec2 place;
layout(location = 1) flat in vec4 outline;
layout(location = 2) flat in vec4 paint;
layout(location = 0) out vec4 out_color;

const float INVISIBLE = 0.002;

void main() {
    // The signed distance to a rounded rectangle, and the direction in which it grows.
    vec2 past = abs(place) - outline.xy + outline.z;
    bool in_corner = min(past.x, past.y) > 0.0;
    vec2 outward = in_corner ? normalize(past) : past.x > past.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    float outside = dot(past, outward) - outline.z;

    // The distance's own derivative vanishes along the middle of a line, so it is built from the place's.
    outward *= mix(vec2(1.0), vec2(-1.0), lessThan(place, vec2(0.0)));
    vec2 slope = vec2(dot(outward, dFdx(place)), dot(outward, dFdy(place)));
    float filter_width = max(length(slope), 1e-9);

    vec2 within = clamp(0.5 - vec2(outside, outside + outline.w) / filter_width, 0.0, 1.0);
    out_color = paint * (within.x - within.y);
    if (out_color.a < INVISIBLE) {
        discard; // Unlit pixels get no depth.
    }
}
