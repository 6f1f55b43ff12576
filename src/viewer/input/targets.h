// What a ray hits.
#pragma once

#include "layout/chart_layout.h"
#include "viewer/ui/widgets.h"

typedef enum TargetKind {
    TARGET_NONE,
    TARGET_ROOM,  // A surface, away from the graph.
    TARGET_AREA,  // The graph, where it has no box.
    TARGET_PLATE, // A panel, beside its buttons.
    TARGET_BUTTON,
    TARGET_FRAME, // Or a folded block.
    TARGET_CHART, // The flame chart's lanes.
} TargetKind;

typedef struct Target {
    TargetKind kind;
    Pose pose; // The point, and the facing of what lies there.
    Action action;
    Grip grip;
    uint32_t graph; // These three for a frame or the area.
    NodeRun run;
    float x; // In graph space.
    ChartHit calls;
} Target;

Target target_find(const Viewer *viewer, Ray ray);

static inline bool target_is_selectable(Target target) {
    return target.kind == TARGET_FRAME || target.grip.kind == GRIP_PLOT ||
           (target.kind == TARGET_CHART && target.calls.count > 0);
}

static inline bool target_takes_pinch(Target target) {
    return target.kind == TARGET_PLATE || target.kind == TARGET_BUTTON || target_is_selectable(target);
}
