#version 450

// The screen, as a strip that needs no clipping (scene.glsl says why that matters).
void main() {
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0, 0.0, 1.0);
}
