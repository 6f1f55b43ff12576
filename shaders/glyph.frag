#version 450

layout(set = 0, binding = 1) uniform sampler2DArray atlas;

layout(location = 0) in vec2 in_atlas;
layout(location = 1) flat in vec4 rectangle;
layout(location = 2) flat in vec4 paint;
layout(location = 0) out vec4 out_color;

const float MARGIN_TEXELS = 6.0; // Under half of GLYPH_ATLAS_PADDING.
const float INVISIBLE = 0.004;

// The quad is grown past the glyph, and must not reach the glyph's neighbours in the atlas.
float tap(vec2 offset, vec2 margin, float level) {
    vec2 place = clamp(in_atlas + offset, rectangle.xy - margin, rectangle.zw + margin);
    return textureLod(atlas, vec3(place, 0.0), level).r;
}

void main() {
    vec2 size = vec2(textureSize(atlas, 0).xy);
    vec2 step_x = dFdx(in_atlas);
    vec2 step_y = dFdy(in_atlas);
    vec2 texels = vec2(length(step_x * size), length(step_y * size));
    float longer = max(texels.x, texels.y);
    float shorter = min(texels.x, texels.y);

    // Four taps on a rotated grid cover the pixel. Each has only a part of it to filter, so it can read a
    // sharper level; on a slant their four columns span the long side.
    float level = log2(max(max(0.36 * shorter, 0.26 * longer), 1.0));
    vec2 margin = MARGIN_TEXELS / size;
    vec2 first = 0.125 * step_x + 0.375 * step_y;
    vec2 second = 0.375 * step_x - 0.125 * step_y;
    float coverage = 0.25 * (tap(first, margin, level) + tap(-first, margin, level) +
                             tap(second, margin, level) + tap(-second, margin, level));

    // Magnified, an edge is as wide as a texel. This narrows it to a pixel again.
    float contrast = clamp(1.4 / max(longer, 1e-3), 1.0, 4.0);
    coverage = clamp(0.5 + (coverage - 0.5) * contrast, 0.0, 1.0);

    // Blending in linear light swells light text and starves dark text. This undoes about half of that.
    float lightness = dot(paint.rgb, vec3(0.3, 0.6, 0.1)) / max(paint.a, INVISIBLE);
    coverage += (0.5 - min(2.0 * lightness, 1.0)) * coverage * (1.0 - coverage);

    out_color = paint * coverage;
    if (out_color.a < INVISIBLE) {
        discard; // Unlit pixels get no depth.
    }
}
