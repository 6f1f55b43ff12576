#include "viewer/targets.h"

#include "base/pose.h"
#include "room/geometry.h"
#include "viewer/state.h"

float angle_between(vec3s a, vec3s b) {
    return atan2f(glms_vec3_norm(glms_vec3_cross(a, b)), glms_vec3_dot(a, b));
}

static Target find_on_graph(const Graph *graph, Ray ray) {
    const Placement *placement = &graph->placement;
    Ray local = placement_ray_to_graph(placement, ray);
    BoxHit hit = boxes_pick(&graph->spans, graph->boxes, local);
    Target target = {.kind = TARGET_AREA};
    vec3s point;
    if (hit.index >= 0) {
        target = (Target){.kind = TARGET_FRAME, .run = graph->spans.items[hit.index].run};
        point = ray_point(local, hit.distance);
    } else if (!placement_cast_ray(placement, ray, 0, &point) ||
               !rect_contains(placement_area(placement), point.x, point.y)) {
        return (Target){.kind = TARGET_NONE};
    }
    target.pose = (Pose){placement->pose.orientation, placement_point_to_world(placement, point)};
    target.x = point.x;
    return target;
}

static Target find_in_room(const Room *room, Ray ray) {
    const Surface *surface = NULL;
    float distance = room_cast_ray(room, ray, &surface);
    if (!surface) {
        return (Target){.kind = TARGET_NONE};
    }
    return (Target){.kind = TARGET_ROOM, .pose = {surface->pose.orientation, ray_point(ray, distance)}};
}

Target target_find(const Viewer *viewer, Ray ray) {
    Target target = viewer->graph.tree ? find_on_graph(&viewer->graph, ray) : (Target){.kind = TARGET_NONE};
    float nearest =
        target.kind == TARGET_NONE ? INFINITY : glms_vec3_distance(ray.origin, target.pose.position);
    for (uint32_t i = 0; i < viewer->widgets.count; i++) {
        const Widget *widget = &viewer->widgets.items[i];
        Ray local = pose_ray_to_local(widget->pose, ray);
        if (local.origin.z <= 0 || local.direction.z >= 0) {
            continue;
        }
        float distance = -local.origin.z / local.direction.z;
        vec3s point = ray_point(local, distance);
        if (distance < nearest && rect_contains(widget->rect, point.x, point.y)) {
            nearest = distance;
            target = (Target){.kind = widget->command == COMMAND_NONE ? TARGET_PLATE : TARGET_BUTTON,
                              .pose = {widget->pose.orientation, ray_point(ray, distance)},
                              .command = widget->command};
        }
    }
    // A wall that we made up, and do not draw, must not stop a ray.
    bool room_is_seen = viewer->room_is_reported || viewer->list.room_box_count > 0;
    return target.kind == TARGET_NONE && room_is_seen ? find_in_room(&viewer->room, ray) : target;
}
