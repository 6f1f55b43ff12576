// Which part of the tree a graph shows, how it gets there, and the way back.
#pragma once

#include "layout/weight_range.h"

#include <stdbool.h>

enum {
    MAX_HISTORY = 256
};

typedef struct View {
    WeightRange range;
    double scroll; // The lowest row.
} View;

typedef struct Navigation {
    View shown;
    View target; // Differs from `shown` only during a glide.
    View glide_start;
    double glide_started_at;
    bool gliding;

    View history[MAX_HISTORY];
    uint32_t history_count;
    bool stretched; // Since the last zoom. All the stretching between two zooms is one step back.
} Navigation;

bool view_equal(View a, View b);

void navigation_start(Navigation *navigation, View view);
void navigation_jump(Navigation *navigation, View view);
void navigation_glide(Navigation *navigation, View view, double now);
void navigation_advance(Navigation *navigation, double now);

// A glide that `navigation_back` undoes.
void navigation_zoom(Navigation *navigation, View view, double now);
void navigation_begin_stretch(Navigation *navigation);
// With no history left, goes to `home`.
void navigation_back(Navigation *navigation, View home, double now);
