#version 450
// This fills the screen, on software drivers too: no textures, no transcendental functions.

layout(location = 0) in vec2 on_face;
layout(location = 1) in vec2 from_lamp;
layout(location = 2) flat in vec4 face;
layout(location = 3) flat in vec3 ambient;
layout(location = 4) flat in vec4 lamp;
layout(location = 0) out vec4 out_color;

const float LAMP_RADIUS = 0.6;
const float LAMP_REACH = 2.4; // Where its light has halved.
const float SHADOW_REACH = 0.7;
const vec2 BOARD_SIZE = vec2(0.16, 1.4);
const float SEAM_WIDTH = 0.004;

float lamp_light() {
    float distance_squared = dot(from_lamp, from_lamp) + lamp.w * lamp.w + LAMP_RADIUS * LAMP_RADIUS;
    float facing = clamp(0.2 + 0.8 * lamp.w * inversesqrt(distance_squared), 0.0, 1.0);
    return facing / (1.0 + distance_squared / (LAMP_REACH * LAMP_REACH));
}

float corner_light() {
    vec2 nearness = clamp(1.0 - (face.xy - abs(on_face)) / SHADOW_REACH, 0.0, 1.0);
    vec2 light = 1.0 - face.z * nearness * nearness * nearness;
    return light.x * light.y;
}

// How much lighter or darker the floor is here.
float boards() {
    vec2 place = on_face / BOARD_SIZE;
    vec2 pixel = max(fwidth(place), 1e-6);
    place.y += floor(place.x) * 0.382; // Staggers the joints.
    vec2 board = floor(place);
    float shade = fract(board.x * 0.618 + board.y * (0.414 + board.x * 0.27)) - 0.5;

    // In pixels. Shades meet at their mean on a seam, so that their edges have no steps.
    vec2 to_seam = (0.5 - abs(place - board - 0.5)) / pixel;
    vec2 seam_width = SEAM_WIDTH / BOARD_SIZE / pixel;
    vec2 seam = clamp(0.5 * seam_width + 1.0 - to_seam, 0.0, 1.0) * min(seam_width, 1.0);
    return 0.24 * shade * min(min(to_seam.x, to_seam.y), 1.0) - 0.35 * max(seam.x, seam.y);
}

void main() {
    // All pixels of a face branch alike, so the derivatives in boards() are defined.
    float grain = face.w > 0.0 ? 1.0 + face.w * boards() : 1.0;
    vec3 color = (ambient + lamp.rgb * lamp_light()) * (corner_light() * grain);
    // Dithers by about one sRGB step. The line stands in for the slope of the sRGB curve.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    out_color = vec4(color + noise * (0.0009 + 0.009 * color), 1.0);
}
