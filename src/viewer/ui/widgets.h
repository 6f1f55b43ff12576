// Plates, buttons and handles. Drawing one also records where it is, for the next frame's rays.
#pragma once

#include "viewer/commands/commands.h"
#include "viewer/ui/canvas.h"
#include "viewer/ui/theme.h"

enum {
    MAX_WIDGETS = 512
};

// What dragging a plate moves.
typedef enum GripKind {
    GRIP_NONE,
    GRIP_BAR,
    GRIP_CORNER,
    GRIP_OVERVIEW,
    GRIP_PIN,
    GRIP_PANEL,
    GRIP_PLOT,
    GRIP_HEAT_BOARD,
    GRIP_HEAT_CELLS,
} GripKind;

typedef struct Grip {
    GripKind kind;
    uint32_t index; // Of the graph, pin or panel.
} Grip;

typedef struct Widget {
    Pose pose; // Of its plane.
    Rect rect; // In metres.
    Action action;
    Grip grip; // Of the plate, also for a button on it.
} Widget;

typedef struct Widgets {
    Widget items[MAX_WIDGETS];
    uint32_t count;
    Grip plate; // The last that was drawn.
} Widgets;

// The plate lies at z = 0 and what is on it at ON_PLATE.
#define ON_PLATE (2 * LAYER_STEP)

// Rays pass through it.
void draw_backing(const Canvas *canvas, Rect rect, Color edge);
void draw_plate(Viewer *viewer, const Canvas *canvas, Rect rect, Color edge, Grip grip);
// A part of a plate, or a bare handle, that drags something of its own.
void add_grip(Viewer *viewer, const Canvas *canvas, Rect rect, Grip grip);
bool grip_is_pointed(const Viewer *viewer, Grip grip);

float button_width(const Font *font, const char *label);
void draw_button(Viewer *viewer, const Canvas *canvas, Rect rect, Action action, const char *label);
// A button that the caller draws. Returns whether a ray or the gaze is on it.
bool add_button(Viewer *viewer, const Canvas *canvas, Rect rect, Action action);
