#include "viewer/floating.h"

#include "base/pose.h"
#include "layout/boxes.h"
#include "room/geometry.h"

static const float PLANE_DISTANCE = 2;
static const float NEAREST_PANEL = 0.2F;
static const float FURTHEST_PANEL = 6;
static const float CLEARANCE = 0.96F;
static const float VIEW_MARGIN = 0.03F;
// Wide lenses blur beyond this tangent, and a panel there would take a turn of the head to read.
static const float WIDEST_TANGENT = 1;

Viewpoint viewpoint_of(const FrameInput *input) {
    Viewpoint viewpoint = {
        .pose = pose_from_angles(input->head.position, pose_yaw(input->head), pose_pitch(input->head))};
    Rect seen = {-WIDEST_TANGENT, -WIDEST_TANGENT, WIDEST_TANGENT, WIDEST_TANGENT};
    for (uint32_t eye = 0; eye < input->eye_count; eye++) {
        FieldOfView fov = input->eyes[eye].fov;
        seen = (Rect){fmaxf(seen.left, fov.left), fmaxf(seen.bottom, fov.down), fminf(seen.right, fov.right),
                      fminf(seen.top, fov.up)};
    }
    viewpoint.bounds = (Rect){seen.left * PLANE_DISTANCE, seen.bottom * PLANE_DISTANCE,
                              seen.right * PLANE_DISTANCE, seen.top * PLANE_DISTANCE};
    viewpoint.bounds = rect_grow(viewpoint.bounds, -VIEW_MARGIN);
    return viewpoint;
}

bool viewpoint_project(const Viewpoint *viewpoint, vec3s point, vec2s *out_position) {
    vec3s local = pose_point_to_local(viewpoint->pose, point);
    float scale = PLANE_DISTANCE / fmaxf(-local.z, 0.01F);
    *out_position = (vec2s){{local.x * scale, local.y * scale}};
    return local.z < 0;
}

Ray viewpoint_ray(const Viewpoint *viewpoint, float x, float y) {
    return ray_towards(viewpoint->pose.position,
                       pose_point_to_world(viewpoint->pose, vec3_of(x, y, -PLANE_DISTANCE)));
}

FloatingPanel floating_at(const Viewpoint *viewpoint, Rect rect, float distance) {
    float scale = distance / PLANE_DISTANCE;
    vec3s corner =
        pose_point_to_world(viewpoint->pose, vec3_of(rect.left * scale, rect.top * scale, -distance));
    return (FloatingPanel){{viewpoint->pose.orientation, corner}, scale};
}

float floating_distance(const Viewpoint *viewpoint, Rect rect, const Placement *placement, const Room *room) {
    vec3s forward = pose_ray(viewpoint->pose).direction;
    float distance = FURTHEST_PANEL;
    for (int corner = 0; corner < 4; corner++) {
        Ray ray = viewpoint_ray(viewpoint, corner & 1 ? rect.left : rect.right,
                                corner & 2 ? rect.bottom : rect.top);
        const Surface *surface;
        float length = room_cast_ray(room, ray, &surface);
        vec3s point;
        if (placement_cast_ray(placement, ray, THICKEST_BOX, &point)) {
            length =
                fminf(length, glms_vec3_distance(ray.origin, placement_point_to_world(placement, point)));
        }
        distance = fminf(distance, length * glms_vec3_dot(ray.direction, forward));
    }
    return fmaxf(distance * CLEARANCE, NEAREST_PANEL);
}

vec3s floating_point(const FloatingPanel *panel, float x, float y) {
    return pose_point_to_world(panel->pose, vec3_of(x * panel->scale, y * panel->scale, 0));
}
