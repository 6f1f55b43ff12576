#pragma once

#include "flamewalk/room.h"

// HoloLens 2 focuses at this distance, so a wall that we choose ourselves stands there.
#define WALL_DISTANCE 2.0F

bool surface_is_upright(const Surface *surface);
// The lowest floor, or 0 if there is none.
float room_floor_height(const Room *room);

// The wall that the head is turned to, else the one that takes the least turning. NULL if no wall that is
// large enough for a graph faces the head.
const Surface *room_wall_ahead(const Room *room, Pose head);
// How far right of the wall's centre the head is turned, within the wall.
float wall_point_ahead(const Surface *wall, Pose head);

// Whether it is large enough, the right way up and faces that point.
bool surface_can_hold_graph(const Surface *surface, vec3s viewpoint);
// The nearest that can hold a graph, or NULL.
const Surface *room_nearest(const Room *room, SurfaceKind kind, vec3s viewpoint);
// INFINITY if there is no wall.
float room_nearest_wall_distance(const Room *room, vec3s point);
// The same level surface, turned by quarters until its +Y is nearest to the direction.
Surface surface_turned_to(const Surface *surface, vec3s direction, bool keeps_long_side_across);

// Where another wall carries on from one end of a wall.
typedef struct Corner {
    const Surface *other; // NULL if none does.
    float x;              // Along the first wall, from its centre.
    float angle;          // Positive in an ordinary, inward corner.
    float length;         // Of the other wall, from the corner.
} Corner;

// The left and the right one, of lines that run `inset` before each wall. Returns how many there are.
int room_find_corners(const Room *room, const Surface *wall, vec3s viewpoint, float inset,
                      Corner out_corners[2]);

// Moves the room so that its floor is at y = 0, and the wall ahead of `start` squarely faces `head` from
// WALL_DISTANCE. Returns where its origin has gone.
Pose room_move_around(Room *room, Pose start, Pose head);

// The distance to the first surface that the ray meets from the front, or INFINITY.
float room_cast_ray(const Room *room, Ray ray, const Surface **out_surface);
