// A DrawBox as 18 vertices: an eye can see only three of its faces.

layout(location = 0) in vec4 orientation;
layout(location = 1) in vec3 center;
layout(location = 2) in vec4 color;
layout(location = 3) in vec3 half_size;
layout(location = 4) in uint style;

// BoxStyle in include/flamewalk/draw_list.h.
const uint BOX_FOLDED = 1, BOX_WALL = 3, BOX_FLOOR = 4, BOX_GLOW = 5, BOX_CELL = 6;

struct BoxVertex {
    vec3 position;     // In the world.
    vec3 local_normal; // In the box's axes.
    vec2 on_face;      // Metres from the middle of the face; on the front face, along X and Y.
    vec2 half_face;
};

vec3 rotate(vec4 quaternion, vec3 vector) {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

BoxVertex box_vertex() {
    // The corners of two counter-clockwise triangles, a bit a vertex.
    int vertex = gl_VertexIndex % 6;
    vec2 corner = vec2((0x16 >> vertex) & 1, (0x34 >> vertex) & 1) * 2.0 - 1.0;

    vec3 axis = vec3(equal(ivec3(gl_VertexIndex / 6), ivec3(2, 1, 0)));
    vec3 across = axis.zxy;
    vec3 along = axis.yzx;
    vec3 local_eye = rotate(vec4(-orientation.xyz, orientation.w), EYE.position - center);
    float side = dot(local_eye, axis) < 0.0 ? -1.0 : 1.0;
    corner.x *= side;

    BoxVertex result;
    result.local_normal = axis * side;
    vec3 local = (result.local_normal + across * corner.x + along * corner.y) * half_size;
    result.position = center + rotate(orientation, local);
    result.half_face = vec2(dot(half_size, across), dot(half_size, along));
    result.on_face = corner * result.half_face;
    return result;
}
