// Turns rays and pinches into inspecting, selecting, zooming, dragging and stretching.
#pragma once

#include "viewer/input/aim.h"
#include "viewer/input/hold.h"

typedef enum PinchState {
    PINCH_OPEN,
    PINCH_UNDECIDED, // Selects if it ends in place, and drags if it moves.
    PINCH_DRAGGING,
    PINCH_HOLDING, // A grip.
    PINCH_SPENT,   // Does no more until it opens.
} PinchState;

typedef struct Pinch {
    PinchState state;
    Target target;
    Source source;
    Ray aim; // The ray or gaze that took the target.
    double started_at;
    bool has_selected;
    bool holds_graph;
    bool holds_chart; // On the same plane, in place of the graph itself.
    uint32_t graph;
    vec3s grip; // The point of the graph's plane that follows the ray.
} Pinch;

typedef struct Hand {
    Target target;
    Pinch pinch;
    Aims aims;
} Hand;

typedef struct Gestures {
    Hand hands[HAND_COUNT];
    bool left_leads; // It pinched last, so its ray counts when both are on frames.
    Pinch last_tap;  // PINCH_OPEN if there is none to make a double pinch with.
    Hold hold;
    float unscrolled_rows;
    double wheel_turned_at;
    uint64_t wheel_step; // Where it left the history.
    double updated_at;
} Gestures;

void gestures_update(Viewer *viewer);
// Finds what the rays are on and inspects it. Call after the boxes have moved.
void gestures_inspect(Viewer *viewer);

bool gestures_dragging(const Gestures *gestures);
// Whether time alone may yet decide a pinch.
bool gestures_undecided(const Gestures *gestures);
void gestures_forget_targets(Gestures *gestures);
// For when the pins are renumbered.
void gestures_drop_pin(Gestures *gestures);
