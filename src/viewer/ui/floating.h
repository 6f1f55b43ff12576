// Panels that float between the user and the graph. Each is put where the user is looking, at a size that
// reads well from there, and then stays fixed in the room.
#pragma once

#include "flamewalk/frame_input.h"
#include "viewer/graph.h"
#include "viewer/viewer.h"

// Its own space has the origin at its top left corner.
typedef struct FloatingPanel {
    Pose pose;
    float scale;
} FloatingPanel;

// The picture from the head, flattened to a plane 2 m away. A panel there has its own units.
typedef struct Viewpoint {
    Pose pose;   // Level, whatever the roll of the head.
    Rect bounds; // What both eyes see well.
} Viewpoint;

Viewpoint viewpoint_of(const FrameInput *input);
// False if the point is behind the head.
bool viewpoint_project(const Viewpoint *viewpoint, vec3s point, vec2s *out_position);
Ray viewpoint_ray(const Viewpoint *viewpoint, float x, float y);

// A panel that fills the rectangle from `distance` metres.
FloatingPanel floating_at(const Viewpoint *viewpoint, Rect rect, float distance);
// The furthest that such a panel can be, and stay clear of the graphs and the room.
float floating_distance(const Viewer *viewer, const Viewpoint *viewpoint, Rect rect);
// If the graph hides the panel, this brings it along the line of sight to `clearance` of the furthest that it
// can be. It looks the same from the head.
void floating_come_before(FloatingPanel *panel, Rect rect, const Graph *graph, vec3s head, float clearance);
// The part of the view that a rectangle of a panel or a graph takes up. It has no area if that is behind the
// head.
Rect floating_as_seen(const Viewpoint *viewpoint, const FloatingPanel *panel, Rect rect);
Rect ribbon_as_seen(const Viewpoint *viewpoint, const Ribbon *ribbon, Rect rect);

bool floating_is_hit(const FloatingPanel *panel, Rect rect, Ray ray);
vec3s floating_point(const FloatingPanel *panel, float x, float y);
