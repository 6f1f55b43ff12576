#include "room/geometry.h"

#include "base/pose.h"

static const float SMALLEST_WALL = 0.8F;
static const float NEAREST_WALL = 0.2F;

bool surface_is_upright(const Surface *surface) {
    return fabsf(pose_pitch(surface->pose)) < glm_rad(45);
}

float room_floor_height(const Room *room) {
    float lowest = INFINITY;
    for (uint32_t i = 0; i < room->surface_count; i++) {
        if (room->surfaces[i].kind == SURFACE_FLOOR) {
            lowest = fminf(lowest, room->surfaces[i].pose.position.y);
        }
    }
    return isinf(lowest) ? 0 : lowest;
}

static Ray level_ray(Pose head) {
    return pose_ray(pose_from_angles(head.position, pose_yaw(head), 0));
}

float wall_point_ahead(const Surface *wall, Pose head) {
    Ray ray = pose_ray_to_local(wall->pose, level_ray(head));
    bool turned_towards = ray.direction.z < -0.01F;
    float x = turned_towards ? ray_point(ray, -ray.origin.z / ray.direction.z).x : ray.origin.x;
    return glm_clamp(x, -wall->width / 2, wall->width / 2);
}

const Surface *room_wall_ahead(const Room *room, Pose head) {
    const Surface *best = NULL;
    float best_cost = INFINITY;
    for (const Surface *wall = room->surfaces; wall < room->surfaces + room->surface_count; wall++) {
        if (wall->kind != SURFACE_WALL || !surface_is_upright(wall) ||
            fminf(wall->width, wall->height) < SMALLEST_WALL ||
            pose_point_to_local(wall->pose, head.position).z < NEAREST_WALL) {
            continue;
        }
        vec3s point = pose_point_to_world(wall->pose, vec3_of(wall_point_ahead(wall, head), 0, 0));
        point.y = head.position.y;
        vec3s direction = ray_towards(head.position, point).direction;
        // Distance only decides between walls that stand one behind the other.
        float cost = glms_vec3_distance(direction, level_ray(head).direction) +
                     0.001F * glms_vec3_distance(point, head.position);
        if (cost < best_cost) {
            best = wall;
            best_cost = cost;
        }
    }
    return best;
}

void room_move_around(Room *room, Pose start, Pose head) {
    const Surface *wall = room_wall_ahead(room, start);
    if (wall) {
        vec3s before_wall = vec3_of(wall_point_ahead(wall, start), 0, WALL_DISTANCE);
        start = (Pose){wall->pose.orientation, pose_point_to_world(wall->pose, before_wall)};
    }
    start.position.y = room_floor_height(room);
    head.position.y = 0;
    Pose from = pose_from_angles(start.position, pose_yaw(start), 0);
    Pose to = pose_from_angles(head.position, pose_yaw(head), 0);
    Pose motion = pose_compose(to, pose_inverse(from));

    for (uint32_t i = 0; i < room->surface_count; i++) {
        room->surfaces[i].pose = pose_compose(motion, room->surfaces[i].pose);
    }
    for (uint32_t i = 0; i < room->prop_count; i++) {
        room->props[i].pose = pose_compose(motion, room->props[i].pose);
    }
}

float room_cast_ray(const Room *room, Ray ray, const Surface **out_surface) {
    float nearest = INFINITY;
    for (const Surface *surface = room->surfaces; surface < room->surfaces + room->surface_count; surface++) {
        Ray local = pose_ray_to_local(surface->pose, ray);
        if (local.origin.z <= 0 || local.direction.z >= 0) {
            continue;
        }
        float distance = -local.origin.z / local.direction.z;
        vec3s point = ray_point(local, distance);
        if (distance < nearest && fabsf(point.x) <= surface->width / 2 &&
            fabsf(point.y) <= surface->height / 2) {
            nearest = distance;
            *out_surface = surface;
        }
    }
    return nearest;
}
