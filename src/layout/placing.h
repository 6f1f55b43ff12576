// Chooses where in a room a graph goes.
#pragma once

#include "flamewalk/room.h"
#include "layout/placement.h"

// On the wall ahead. If the room has none, the graph stands where a wall at WALL_DISTANCE would be.
Placement place_ahead(const Room *room, Pose head);
// If the room lacks what that takes, the result is on the wall ahead and its kind says so.
Placement place_as(PlaceKind kind, const Room *room, Pose head);
// On a wall or desk, squarely and as large as fits.
Placement place_on(const Surface *surface, const Room *room, Pose head);
// On the nearest surface that none of the others is on, or else in mid-air beside them.
Placement place_apart(const Room *room, Pose head, const Placement *const *others, uint32_t other_count);

// A graph that is held by a point of its bar.
typedef struct Carry {
    Placement from;
    vec3s grip;     // In graph space.
    float distance; // Along the ray, which is how far off it floats where the ray meets no surface.
} Carry;

Placement place_carried(const Carry *carry, Ray ray, const Room *room, Pose head);

// Both keep the result within the limits of a placement.
Placement place_resized(Placement placement, float width, float rows);
// About the middle of its bar. A graph that runs round corners keeps its extent, and only its rows change.
Placement place_scaled(Placement placement, float factor);

// Where to look at a graph from. For one on a wall, that is from where the head is.
Pose place_viewpoint(const Placement *placement, Pose head);
