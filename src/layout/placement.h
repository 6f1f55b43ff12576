// Where a graph hangs.
//
// Graph space has its origin at the lower left corner of the lowest row, on the surface: x is cost, y depth
// and z self time. Its unit is a metre when the graph was placed from 2 m, and grows with that distance,
// so that rows and text have the same visual angle from wherever it was placed.
#pragma once

#include "flamewalk/room.h"
#include "layout/rect.h"

#define ROW_HEIGHT 0.048F
#define BAR_HEIGHT 0.24F   // Kept free below the rows.
#define HEADER_HEIGHT 0.1F // Kept free above them.

enum {
    MAX_ROWS = 64
};

typedef struct Placement {
    Pose pose;
    float scale; // Metres a unit.
    float width;
    uint32_t rows;
} Placement;

// On the wall ahead. If the room has none, the graph stands where a wall at WALL_DISTANCE would be.
Placement placement_ahead(const Room *room, Pose head);

static inline Rect placement_area(const Placement *placement) {
    return (Rect){0, 0, placement->width, (float)placement->rows * ROW_HEIGHT};
}

vec3s placement_point_to_world(const Placement *placement, vec3s point);
vec3s placement_point_to_graph(const Placement *placement, vec3s point);
Ray placement_ray_to_graph(const Placement *placement, Ray ray);
// Where a world ray meets the plane at `z` from the front, in graph space.
bool placement_cast_ray(const Placement *placement, Ray ray, float z, vec3s *out_point);
