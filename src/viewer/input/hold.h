// Dragging something by a grip: a graph by its bar or its corner, the view on the overview, a pin or a panel.
#pragma once

#include "layout/placing.h"
#include "viewer/input/targets.h"

typedef struct Hold {
    Grip grip; // GRIP_NONE while nothing is held.
    Carry carry;
    Placement landing; // Where a graph will be when it is let go.
    vec3s offset;      // Of the ray's point from the origin of what it holds.
} Hold;

// The target and ray are those of the moment of the pinch.
void hold_begin(Viewer *viewer, Hold *hold, const Target *target, Ray ray);
void hold_move(Viewer *viewer, Hold *hold, Ray ray);
void hold_end(Viewer *viewer, Hold *hold, bool is_completed);

// The overview's place on a graph's bar.
Rect overview_rect(const Graph *graph);
