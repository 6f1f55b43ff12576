// Lays out a plate's contents from left to right, over as many lines as they need. The plate must be drawn
// first, so the same code runs twice: once with no canvas, to measure.
#pragma once

#include "viewer/ui/widgets.h"

typedef struct Flow {
    Viewer *viewer;
    const Graph *graph;   // That its buttons act on.
    const Canvas *canvas; // NULL only measures.
    float left, right;
    float x, top, bottom; // The pen, and the line that it is on.
} Flow;

Flow flow_begin(Viewer *viewer, const Graph *graph, const Canvas *canvas, Rect bounds);
// The next place of this size, on a new line if need be.
Rect flow_take(Flow *flow, float width, float height);
// The rest of the line, or a whole new one if less than `least_width` is left.
Rect flow_take_rest(Flow *flow, float least_width, float height);
void flow_break(Flow *flow);
void flow_space(Flow *flow, float width);

// Cut in the middle if it is wider than a line or than `max_width`.
void flow_text(Flow *flow, TextStyle style, float height, float max_width, const char *text);
// Wrapped, on lines of its own.
void flow_paragraph(Flow *flow, TextStyle style, size_t max_lines, const char *text);
// Starts a line of a menu.
void flow_heading(Flow *flow, const char *text);

void flow_command(Flow *flow, CommandId command);
void flow_button(Flow *flow, CommandId command, double number, const char *label);
// What to say for it, lit if it was the last to be heard.
void flow_phrase(Flow *flow, CommandId id, float height);
