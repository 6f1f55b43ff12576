// Eyes dart and jitter, so only a gaze that has rested counts as attention.
#pragma once

#include "viewer/input/targets.h"

typedef struct Gaze {
    bool tracked;
    bool resting;
    vec3s rest_direction; // Where the present rest began.
    double rest_started_at;
    vec3s smoothed_direction;
    double updated_at;
    Target target; // Of the last rest: it holds while the gaze travels, so that nothing flickers.
} Gaze;

void gaze_update(Viewer *viewer);
// What a pinch takes, which does not wait for a rest.
Target gaze_pinch_target(const Viewer *viewer);
