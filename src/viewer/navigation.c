#include "viewer/navigation.h"

#include <string.h>

double glide_progress(double started_at, double now) {
    double time = fmin((now - started_at) / GLIDE_SECONDS, 1);
    return time * time * (3 - 2 * time);
}

void navigation_start(Navigation *navigation, View view) {
    navigation->history_count = navigation->future_count = 0;
    navigation->stretched = false;
    navigation_jump(navigation, view);
}

void navigation_jump(Navigation *navigation, View view) {
    navigation->shown = view;
    navigation->target = view;
    navigation->gliding = false;
}

void navigation_glide(Navigation *navigation, View view, double now) {
    navigation->glide_start = navigation->shown;
    navigation->target = view;
    navigation->glide_started_at = now;
    navigation->gliding = !view_equal(navigation->shown, view);
}

void navigation_advance(Navigation *navigation, double now) {
    double progress = glide_progress(navigation->glide_started_at, now);
    if (!navigation->gliding || progress >= 1) {
        navigation_jump(navigation, navigation->target);
        return;
    }
    const View *from = &navigation->glide_start;
    const View *to = &navigation->target;
    navigation->shown = (View){weight_range_mix(from->range, to->range, progress),
                               from->scroll + (to->scroll - from->scroll) * progress, to->depth};
}

static void remember(Navigation *navigation) {
    if (navigation->history_count == MAX_HISTORY) {
        navigation->history_count--;
        memmove(navigation->history, navigation->history + 1, navigation->history_count * sizeof(View));
    }
    navigation->history[navigation->history_count++] = navigation->target;
}

void navigation_zoom(Navigation *navigation, View view, double now) {
    if (!view_equal(view, navigation->target)) {
        remember(navigation);
        navigation->future_count = 0;
        navigation->stretched = false;
        navigation_glide(navigation, view, now);
    }
}

void navigation_begin_stretch(Navigation *navigation) {
    if (!navigation->stretched) {
        remember(navigation);
        navigation->future_count = 0;
        navigation->stretched = true;
    }
}

void navigation_back(Navigation *navigation, View home, double now) {
    View view = navigation->target;
    // Stretching there and back again leaves a step that would change nothing.
    while (navigation->history_count > 0 && view_equal(view, navigation->target)) {
        view = navigation->history[--navigation->history_count];
    }
    navigation->stretched = false;
    if (navigation->future_count < MAX_HISTORY) {
        navigation->future[navigation->future_count++] = navigation->target;
    }
    navigation_glide(navigation, view_equal(view, navigation->target) ? home : view, now);
}

void navigation_forward(Navigation *navigation, double now) {
    if (navigation->future_count > 0) {
        remember(navigation);
        navigation->stretched = false;
        navigation_glide(navigation, navigation->future[--navigation->future_count], now);
    }
}
