// Turns a window's events into one FrameInput a frame. It knows no window system, GPU or clock.
//
// Clicks, keys and the wheel wait in one queue, each with the place at which it happened, so that the
// viewer sees all of them in order however slow the frames are.
#pragma once

#include "host/window/stroke.h"
#include "host/window/window_host.h"

typedef struct Simulator Simulator;

typedef enum Modifier {
    MODIFIER_HURRY, // Shift, which also makes the wheel scroll.
    MODIFIER_GAZE,  // Alt.
    MODIFIER_COUNT,
} Modifier;

// Events carry no time of their own: all that is known is when they were last looked for, and now.
typedef struct EventTime {
    double earliest, latest;
} EventTime;

// NULL when memory runs out.
Simulator *simulator_create(const WindowOptions *options);
void simulator_destroy(Simulator *simulator);

// Sizes and places are in the window's own units, from its top left corner.
void simulator_resize(Simulator *simulator, float width, float height);
void simulator_move_cursor(Simulator *simulator, float x, float y);
void simulator_cursor_left(Simulator *simulator);
void simulator_pinch_button(Simulator *simulator, bool down, EventTime time);
void simulator_look_button(Simulator *simulator, bool down);
void simulator_wheel(Simulator *simulator, float notches);
void simulator_modifier(Simulator *simulator, Modifier modifier, bool down);
void simulator_stroke(Simulator *simulator, Stroke stroke);
void simulator_lose_focus(Simulator *simulator);

// Whether the next frame's input may differ from the last.
bool simulator_has_news(const Simulator *simulator);
// `is_typing` is how the last frame left the viewer. Fails if an event was lost for want of memory.
bool simulator_next_frame(Simulator *simulator, double now, bool is_typing, FrameInput *out_input,
                          Error *error);
