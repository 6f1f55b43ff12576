// Where a board goes that belongs to a graph and is looked down on, such as the heat map.
#pragma once

#include "flamewalk/room.h"
#include "layout/placement.h"

typedef struct Board {
    Pose pose;   // Of its middle.
    float scale; // Metres a unit.
} Board;

// `size` is the board's in its own units, which are those of a graph. `foot` is the y of the graph's lowest
// edge. It lies on a desk that stands under the graph, or else floats below it like a lectern. Behind a
// graph that lies flat, it stands upright.
Board board_under(const Placement *graph, float foot, const Room *room, Pose head, vec2s size);
// On the nearest desk but the graph's own. False if there is none.
bool board_on_desk(const Placement *graph, const Room *room, Pose head, vec2s size, Board *out_board);
// Its middle is at `point`. Low down it leans back, so that what is raised on it shows.
Board board_in_air(vec3s point, vec3s eye);
// Flat on the desk, as near to `point` as it fits.
Board board_at_desk(const Surface *desk, vec3s point, vec3s eye, vec2s size);
