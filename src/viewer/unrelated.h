// Files that are not compared each have a graph of their own. Until the user moves them, they stand in a row.
#pragma once

#include "viewer/commands/commands.h"

// The first graph's place, in a row that takes the place of `whole` and starts in view.
Placement unrelated_first_place(const Viewer *viewer, Placement whole);
// Where a graph is until the user places it.
Placement automatic_place(const Viewer *viewer, const Graph *graph);
// After the viewer has found the first graph a new place.
void unrelated_follow_first(Viewer *viewer);

// Whether the two show the same files, so that a function in one is also in the other.
bool graphs_are_related(const Graph *a, const Graph *b);
