// Turns rays and pinches into inspecting, selecting, zooming, dragging and stretching.
#pragma once

#include "viewer/targets.h"

enum {
    AIM_HISTORY = 32
};

typedef struct Aim {
    Ray ray;
    double time;
} Aim;

typedef enum PinchState {
    PINCH_OPEN,
    PINCH_UNDECIDED, // Selects if it ends in place, and drags if it moves.
    PINCH_DRAGGING,
    PINCH_SPENT, // Does no more until it opens.
} PinchState;

typedef struct Pinch {
    PinchState state;
    Target target;
    Source source;
    vec3s direction; // Of the ray or gaze that took the target.
    double started_at;
    bool has_selected;
    bool holds_graph;
    vec3s grip; // The point of the graph's plane that follows the ray.
} Pinch;

typedef struct Hand {
    Target target;
    Pinch pinch;
    Aim aims[AIM_HISTORY]; // A ring.
    uint32_t aim_count;
} Hand;

typedef struct Gestures {
    Hand hands[HAND_COUNT];
    bool left_leads; // It pinched last, so its ray counts when both are on frames.
    Pinch last_tap;  // PINCH_OPEN if there is none to make a double pinch with.
    float unscrolled_rows;
    double updated_at;
} Gestures;

void gestures_update(Viewer *viewer);
// Finds what the rays are on and inspects it. Call after the boxes have moved.
void gestures_inspect(Viewer *viewer);

bool gestures_dragging(const Gestures *gestures);
// Whether time alone may yet decide a pinch.
bool gestures_undecided(const Gestures *gestures);
void gestures_forget_targets(Gestures *gestures);
