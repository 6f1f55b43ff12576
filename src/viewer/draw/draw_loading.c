// The panel that stands where the graph will be, while its profile loads.
#include "viewer/draw/draw.h"

#include <stdio.h>
#include <string.h>

static const float WIDTH = 1.1F;
static const float PADDING = 0.05F;
static const float TRACK_HEIGHT = 0.024F;
static const float HEIGHT_ABOVE_ROOT = 0.4F;
static const float SHUTTLE_SHARE = 0.2F;

void draw_loading(Viewer *viewer) {
    const Graph *graph = &viewer->graphs[0];
    const Progress *progress = viewer->options.loading;
    uint64_t done = progress->bytes_done;
    uint64_t total = progress->bytes_total;
    Canvas canvas = graph_canvas(viewer, graph);
    Rect plate = rect_around(graph->placement.width / 2, HEIGHT_ABOVE_ROOT, WIDTH, 0.29F);
    Rect inside = rect_grow(plate, -PADDING);
    draw_plate(viewer, &canvas, plate, PLATE_EDGE_COLOR, (Grip){0});

    char title[LINE_SIZE];
    snprintf(title, sizeof title, "Loading %s", viewer->options.title);
    canvas_fitted_text(&canvas, inside.left, inside.top - 0.012F, ON_PLATE,
                       (TextStyle){TITLE_SIZE, TEXT_COLOR, 0}, rect_width(inside), title);

    Rect track =
        rect_around(rect_middle_x(plate), rect_middle_y(plate) + 0.015F, rect_width(inside), TRACK_HEIGHT);
    Rect filled = track;
    if (total > 0) {
        filled.right =
            track.left + fmaxf(rect_width(track) * fminf((float)done / (float)total, 1), TRACK_HEIGHT);
    } else {
        // A pipe has no known end, so a shuttle shows only that work goes on.
        filled.left +=
            rect_width(track) * (1 - SHUTTLE_SHARE) * (float)(0.5 + 0.5 * sin(2 * viewer->input->time));
        filled.right = filled.left + rect_width(track) * SHUTTLE_SHARE;
    }
    canvas_fill(&canvas, track, ON_PLATE, TRACK_HEIGHT / 2, BUTTON_COLOR);
    canvas_fill(&canvas, filled, ON_PLATE + LAYER_STEP, TRACK_HEIGHT / 2, SELECTION_COLOR);

    const char *label = command_get(COMMAND_CANCEL)->label;
    Rect button = {inside.right - button_width(viewer->font, label), inside.bottom - 0.015F, inside.right,
                   inside.bottom - 0.015F + BUTTON_HEIGHT};
    draw_button(viewer, &canvas, button, action_of(COMMAND_CANCEL, graph), label);
    Formatted amount = format_progress(done, total);
    canvas_text(&canvas, inside.left, rect_middle_y(button), ON_PLATE,
                (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0},
                progress->is_cancelled       ? "Cancelling" ELLIPSIS
                : total > 0 && done >= total ? "Building the graph" ELLIPSIS
                                             : amount.text);
}
