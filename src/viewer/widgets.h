// Plates and buttons. Drawing one also records where it is, for the next frame's rays.
#pragma once

#include "viewer/canvas.h"
#include "viewer/commands.h"

enum {
    MAX_WIDGETS = 64
};

typedef struct Widget {
    Pose pose; // Of its plane.
    Rect rect; // In metres.
    CommandId command;
} Widget;

typedef struct Widgets {
    Widget items[MAX_WIDGETS];
    uint32_t count;
} Widgets;

// The plate lies at z = 0 and what is on it at ON_PLATE.
#define ON_PLATE (2 * LAYER_STEP)
// Rays pass through a plate that is not solid.
void draw_plate(Viewer *viewer, const Canvas *canvas, Rect rect, Color edge, bool solid);

float button_width(const Font *font, const char *label);
void draw_button(Viewer *viewer, const Canvas *canvas, Rect rect, CommandId command, const char *label);
