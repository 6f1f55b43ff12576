// Moves that the viewer makes by itself in a real room: onto a scanned surface, and along with an anchor.
#pragma once

#include "viewer/commands/commands.h"

// Puts a first graph that floats onto the best scanned surface, and keeps it flush with that wall.
void settling_update(Viewer *viewer);

// Makes no step of the history. Only a long way is glided and reported.
void graph_carry(Viewer *viewer, Graph *graph, Pose motion, bool glides);
// The turn and the walk that would bring the graph squarely before the head, at its reading distance.
Pose motion_into_view(const Placement *placement, Pose head);
// Says "The graph is STATE", and which way to turn. Unless `always`, only if it is out of view.
void tell_place(Viewer *viewer, const char *state, bool always);
