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

// Moves the room so that its floor is at y = 0, and the wall ahead of `start` squarely faces `head` from
// WALL_DISTANCE.
void room_move_around(Room *room, Pose start, Pose head);

// The distance to the first surface that the ray meets from the front, or INFINITY.
float room_cast_ray(const Room *room, Ray ray, const Surface **out_surface);
