#include "viewer/ui/flow.h"

#include "viewer/state.h"

#include <stdio.h>

static const float HEADING_WIDTH = 0.2F;
static const float LINE_PITCH_EMS = 1.45F;

enum {
    MAX_PARAGRAPH_LINES = 8
};

Flow flow_begin(Viewer *viewer, const Graph *graph, const Canvas *canvas, Rect bounds) {
    return (Flow){viewer, graph, canvas, bounds.left, bounds.right, bounds.left, bounds.top, bounds.top};
}

void flow_break(Flow *flow) {
    flow->x = flow->left;
    flow->top = flow->bottom;
}

void flow_space(Flow *flow, float width) {
    flow->x += width;
}

Rect flow_take(Flow *flow, float width, float height) {
    if (flow->x > flow->left && flow->x + width > flow->right + 1e-4F) {
        flow_break(flow);
    }
    Rect rect = {flow->x, flow->top - height, flow->x + width, flow->top};
    flow->x = rect.right;
    flow->bottom = fminf(flow->bottom, rect.bottom);
    return rect;
}

Rect flow_take_rest(Flow *flow, float least_width, float height) {
    if (flow->right - flow->x < least_width) {
        flow_break(flow);
    }
    return flow_take(flow, flow->right - flow->x, height);
}

void flow_text(Flow *flow, TextStyle style, float height, float max_width, const char *text) {
    Line line;
    fit_line(flow->viewer->font, text, strlen(text), fminf(max_width, flow->right - flow->left) / style.size,
             &line);
    Rect rect = flow_take(flow, line.width * style.size, height);
    if (flow->canvas) {
        canvas_text(flow->canvas, rect.left, rect_middle_y(rect), ON_PLATE, style, line.text);
    }
}

void flow_paragraph(Flow *flow, TextStyle style, size_t max_lines, const char *text) {
    Line lines[MAX_PARAGRAPH_LINES];
    max_lines = max_lines < MAX_PARAGRAPH_LINES ? max_lines : MAX_PARAGRAPH_LINES;
    size_t count =
        *text ? fit_lines(flow->viewer->font, text, (flow->right - flow->left) / style.size, max_lines, lines)
              : 0;
    for (size_t i = 0; i < count; i++) {
        flow_break(flow);
        flow_text(flow, style, style.size * LINE_PITCH_EMS, INFINITY, lines[i].text);
    }
    flow_break(flow);
}

void flow_heading(Flow *flow, const char *text) {
    flow_break(flow);
    flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0}, BUTTON_HEIGHT + BUTTON_GAP,
              HEADING_WIDTH - BUTTON_GAP, text);
    flow->x = flow->left + HEADING_WIDTH;
}

void flow_button(Flow *flow, CommandId command, double number, const char *label) {
    Rect rect =
        flow_take(flow, button_width(flow->viewer->font, label) + BUTTON_GAP, BUTTON_HEIGHT + BUTTON_GAP);
    if (flow->canvas) {
        Rect button = {rect.left, rect.bottom + BUTTON_GAP / 2, rect.right - BUTTON_GAP,
                       rect.top - BUTTON_GAP / 2};
        draw_button(flow->viewer, flow->canvas, button, (Action){command, flow->graph->index, number}, label);
    }
}

void flow_command(Flow *flow, CommandId command) {
    flow_button(flow, command, command_get(command)->number, command_label(command, flow->graph));
}

void flow_phrase(Flow *flow, CommandId id, float height) {
    char text[64];
    snprintf(text, sizeof text, "“%s”", command_get(id)->phrase);
    Color color = id == flow->viewer->last_spoken ? SELECTION_COLOR : QUIET_TEXT_COLOR;
    flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, color, 0}, height, INFINITY, text);
    flow_space(flow, 2 * BUTTON_GAP);
}
