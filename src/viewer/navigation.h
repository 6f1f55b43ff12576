// Which part of the tree a graph shows, how it gets there, and the way back.
#pragma once

#include "scene/scene.h"

#define GLIDE_SECONDS 0.25

enum {
    MAX_HISTORY = 256
};

typedef struct Navigation {
    View shown;
    View target; // Differs from `shown` only during a glide.
    View glide_start;
    double glide_started_at;
    bool gliding;

    View history[MAX_HISTORY], future[MAX_HISTORY];
    uint32_t history_count, future_count;
    bool stretched; // Since the last zoom. All the stretching between two zooms is one step back.
} Navigation;

// From 0 to 1, gently at both ends.
double glide_progress(double started_at, double now);

void navigation_start(Navigation *navigation, View view);
void navigation_jump(Navigation *navigation, View view);
void navigation_glide(Navigation *navigation, View view, double now);
void navigation_advance(Navigation *navigation, double now);

// A glide that `navigation_back` undoes.
void navigation_zoom(Navigation *navigation, View view, double now);
void navigation_begin_stretch(Navigation *navigation);
// With no history left, goes to `home`.
void navigation_back(Navigation *navigation, View home, double now);
void navigation_forward(Navigation *navigation, double now);
