#include "viewer/input/targets.h"

#include "base/pose.h"
#include "room/geometry.h"
#include "viewer/state.h"

static Target find_on_graph(const Graph *graph, Ray ray) {
    const Ribbon *ribbon = &graph->ribbon;
    BoxHit hit = {.index = -1, .distance = INFINITY};
    const Pane *nearest = NULL;
    for (const Pane *pane = graph->panes; pane < graph->panes + graph->pane_count; pane++) {
        Ribbon raised = ribbon_raised(ribbon, pane->base);
        BoxHit found = boxes_pick(&pane->spans, pane->boxes, &raised, pane->scale.thickest, ray);
        if (found.distance < hit.distance) {
            hit = found;
            nearest = pane;
        }
    }
    Target target = {.kind = TARGET_AREA};
    vec3s point;
    if (nearest) {
        target = (Target){.kind = TARGET_FRAME, .run = nearest->spans.items[hit.index].run};
        point = ray_point(ribbon_ray_to_facet(ribbon, hit.facet, ray), hit.distance);
    } else if (!ribbon_cast_ray(ribbon, ray, 0, &point) ||
               !rect_contains(placement_area(&graph->placement), point.x, point.y)) {
        return (Target){.kind = TARGET_NONE};
    }
    target.pose = (Pose){ribbon->facets[ribbon_facet_at(ribbon, point.x)].pose.orientation,
                         ribbon_point_to_world(ribbon, point)};
    target.graph = graph->index;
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
    Target target = chart_target(viewer, ray);
    float nearest =
        target.kind == TARGET_NONE ? INFINITY : glms_vec3_distance(ray.origin, target.pose.position);
    for (const Graph *graph = viewer->graphs; graph < viewer->graphs + MAX_GRAPHS; graph++) {
        Target found = graph->tree ? find_on_graph(graph, ray) : (Target){.kind = TARGET_NONE};
        if (found.kind != TARGET_NONE && glms_vec3_distance(ray.origin, found.pose.position) < nearest) {
            target = found;
            nearest = glms_vec3_distance(ray.origin, found.pose.position);
        }
    }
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
            target = (Target){.kind = widget->action.command == COMMAND_NONE ? TARGET_PLATE : TARGET_BUTTON,
                              .pose = {widget->pose.orientation, ray_point(ray, distance)},
                              .action = widget->action,
                              .grip = widget->grip};
        }
    }
    return target.kind == TARGET_NONE ? find_in_room(surroundings_seen(viewer), ray) : target;
}
