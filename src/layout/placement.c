#include "layout/placement.h"

#include "base/pose.h"
#include "room/geometry.h"

static const float GRAPH_WIDTH = 3;
static const float WALL_MARGIN = 0.1F;
static const float WALL_CLEARANCE = 0.004F;
static const float WAIST_PER_EYE_HEIGHT = 0.625F;
static const float SMALLEST_SCALE = 0.6F;
static const float FEWEST_ROWS = 4;

static Surface imagined_wall(Pose head, float floor) {
    Surface wall = {.kind = SURFACE_WALL, .width = 4, .height = 2.8F};
    wall.pose = pose_from_angles(head.position, pose_yaw(head), 0);
    wall.pose.position = pose_point_to_world(wall.pose, vec3_of(0, 0, -WALL_DISTANCE));
    wall.pose.position.y = floor + wall.height / 2;
    return wall;
}

static Placement place_on_wall(const Surface *wall, Pose head, float floor) {
    vec3s eyes = pose_point_to_local(wall->pose, head.position);
    float ahead = wall_point_ahead(wall, head);
    float scale = fmaxf(hypotf(ahead - eyes.x, eyes.z) / WALL_DISTANCE, SMALLEST_SCALE);
    float width = fminf(GRAPH_WIDTH * fmaxf(scale, 1), wall->width - 2 * WALL_MARGIN);
    float freedom = (wall->width - width) / 2 - WALL_MARGIN;
    float middle = fmaxf(fminf(ahead, freedom), -freedom);
    // The ends of the wall may have pushed the graph further off.
    scale = fmaxf(scale, hypotf(middle - eyes.x, eyes.z) / WALL_DISTANCE);

    float eye_height = head.position.y - floor;
    float waist = eyes.y - eye_height + glm_clamp(eye_height * WAIST_PER_EYE_HEIGHT, 0.7F, 1.15F);
    float top = wall->height / 2 - WALL_MARGIN - HEADER_HEIGHT * scale;
    float base = fminf(waist, top - 4 * FEWEST_ROWS * ROW_HEIGHT * scale);
    base = fmaxf(base, -wall->height / 2 + BAR_HEIGHT * scale);

    vec3s origin = pose_point_to_world(wall->pose, vec3_of(middle - width / 2, base, WALL_CLEARANCE));
    return (Placement){
        .pose = {wall->pose.orientation, origin},
        .scale = scale,
        .width = width / scale,
        .rows = (uint32_t)glm_clamp((top - base) / (ROW_HEIGHT * scale), FEWEST_ROWS, MAX_ROWS),
    };
}

Placement placement_ahead(const Room *room, Pose head) {
    float floor = room_floor_height(room);
    Surface imagined = imagined_wall(head, floor);
    const Surface *wall = room_wall_ahead(room, head);
    return place_on_wall(wall ? wall : &imagined, head, floor);
}

vec3s placement_point_to_world(const Placement *placement, vec3s point) {
    return pose_point_to_world(placement->pose, glms_vec3_scale(point, placement->scale));
}

vec3s placement_point_to_graph(const Placement *placement, vec3s point) {
    return glms_vec3_divs(pose_point_to_local(placement->pose, point), placement->scale);
}

Ray placement_ray_to_graph(const Placement *placement, Ray ray) {
    ray = pose_ray_to_local(placement->pose, ray);
    ray.origin = glms_vec3_divs(ray.origin, placement->scale);
    return ray;
}

bool placement_cast_ray(const Placement *placement, Ray ray, float z, vec3s *out_point) {
    ray = placement_ray_to_graph(placement, ray);
    if (ray.origin.z <= z || ray.direction.z > -0.01F) {
        return false;
    }
    *out_point = ray_point(ray, (z - ray.origin.z) / ray.direction.z);
    return true;
}
