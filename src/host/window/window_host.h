// The desktop simulator: a window in which the keyboard is the legs and the mouse is a hand.
#pragma once

#include "host/host.h"

typedef struct WindowOptions {
    const char *title;
    uint32_t width, height; // Before the monitor's scale.
    const Room *room;       // Must outlive the host; may be NULL.
    Pose head;              // Where the user starts.
    float horizontal_fov;   // The whole angle.
    // Zero follows the window's shape. Otherwise this is a device's display, and the window keeps its shape.
    float vertical_fov;
    BlendMode blend;
} WindowOptions;

// Only one may exist at a time, on the main thread.
Host *window_host_create(const WindowOptions *options, Error *error);

// Fails, with what to do, when there is no display. Not while a window host exists.
bool window_host_probe(Error *error);
