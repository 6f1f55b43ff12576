#version 450
// Fills a host's depth image, whatever its format, from ours. Compiled once for each SAMPLES.
#extension GL_EXT_multiview : require

#if SAMPLES > 1
layout(set = 0, binding = 2) uniform sampler2DMSArray scene_depth;
#else
layout(set = 0, binding = 2) uniform sampler2DArray scene_depth;
#endif

// The nearest sample, so that every lit pixel has a depth.
void main() {
    float nearest = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        nearest = max(nearest, texelFetch(scene_depth, ivec3(gl_FragCoord.xy, gl_ViewIndex), i).r);
    }
    gl_FragDepth = nearest;
}
