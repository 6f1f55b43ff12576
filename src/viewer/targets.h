// What a ray hits.
#pragma once

#include "viewer/commands.h"

typedef enum TargetKind {
    TARGET_NONE,
    TARGET_ROOM,  // A surface, away from the graph.
    TARGET_AREA,  // The graph, where it has no box.
    TARGET_PLATE, // A panel, beside its buttons.
    TARGET_BUTTON,
    TARGET_FRAME, // Or a folded block.
} TargetKind;

typedef struct Target {
    TargetKind kind;
    Pose pose; // The point, and the facing of what lies there.
    CommandId command;
    NodeRun run;
    float x; // In graph space, for a frame or the area.
} Target;

Target target_find(const Viewer *viewer, Ray ray);

static inline bool target_takes_pinch(Target target) {
    return target.kind == TARGET_PLATE || target.kind == TARGET_BUTTON || target.kind == TARGET_FRAME;
}

// In radians. Unlike an arc cosine, it is exact for the small angles that matter here.
float angle_between(vec3s a, vec3s b);
