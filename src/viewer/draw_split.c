// What a graph gains when it is split: a flag on each layer, its part of the bar, and its rows of the menu.
#include "viewer/draw.h"

#include <stdio.h>

static const float POLE_WIDTH = 0.004F;
static const float FLAG_HEIGHT = 0.054F;
static const float FLAG_PITCH = 0.066F;
static const float FLAG_PADDING = 0.016F;

static void draw_flag(const Viewer *viewer, const Graph *graph, const Canvas *canvas, uint32_t version,
                      float y) {
    const Pane *pane = &graph->panes[version];
    const Attention *subject = viewer->inspected.active ? &viewer->inspected : &viewer->selected;
    const char *name = graph->shape->shown.items[version].name;
    char amount[160];
    describe_version(graph, version, amount, sizeof amount);
    float name_width = font_measure(viewer->font, name) * TEXT_SIZE;
    float width = name_width + font_measure(viewer->font, amount) * SMALL_TEXT_SIZE + 2 * FLAG_PADDING;
    float right = graph->placement.bar_right;
    float z = pane->base + THINNEST_BOX;
    Rect flag = {right - width, y - FLAG_HEIGHT / 2, right, y + FLAG_HEIGHT / 2};
    Color color = subject->active && subject->graph == graph->index &&
                          graph_version_near(graph, subject->run, subject->x) == version
                      ? SELECTION_COLOR
                      : GUIDE_COLOR;
    float foot = graph->setup->is_icicle ? pane->scale.area.top : 0;
    canvas_fill(canvas, (Rect){0, foot - POLE_WIDTH / 2, graph->placement.width, foot + POLE_WIDTH / 2}, z, 0,
                color);
    canvas_fill(canvas, (Rect){right - POLE_WIDTH, fminf(foot, y), right, fmaxf(foot, y)}, z, 0, color);
    canvas_fill(canvas, flag, z + LAYER_STEP, BUTTON_GAP / 2, PLATE_COLOR);
    canvas_outline(canvas, flag, z + 2 * LAYER_STEP, BUTTON_GAP / 2, POLE_WIDTH * 0.7F, color);
    canvas_text(canvas, flag.left + FLAG_PADDING, y, z + 2 * LAYER_STEP,
                (TextStyle){TEXT_SIZE, TEXT_COLOR, 0}, name);
    canvas_text(canvas, flag.left + FLAG_PADDING + name_width, y, z + 2 * LAYER_STEP,
                (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0}, amount);
}

// Farther ones fly higher, over all the boxes near them, so that none hides another from the front.
void draw_layer_flags(const Viewer *viewer, const Graph *graph, const Canvas *canvas) {
    float height = placement_area(&graph->placement).top;
    float reach = 0;
    for (const Pane *pane = graph->panes; pane < graph->panes + graph->pane_count; pane++) {
        for (uint32_t row = 0; row < pane->spans.row_count; row++) {
            uint32_t end = pane->spans.row_starts[row + 1];
            if (end > pane->spans.row_starts[row] &&
                pane->boxes[end - 1].cell.right > graph->placement.bar_right - 0.6F) {
                reach = fmaxf(reach, (float)(row + 1) * ROW_HEIGHT);
            }
        }
    }
    float nearest = fminf(reach + FLAG_PITCH, height - FLAG_PITCH * (float)(graph->pane_count - 1));
    for (uint32_t version = 0; version < graph->pane_count; version++) {
        float y = fmaxf(nearest, FLAG_PITCH) + FLAG_PITCH * (float)(graph->pane_count - 1 - version);
        draw_flag(viewer, graph, canvas, version, graph->setup->is_icicle ? height - y : y);
    }
}

const char *layer_order_note(const Shape *shape) {
    static const char *const notes[] = {
        [SPLIT_NONE] = "Nearer layers are later versions",
        [SPLIT_RANGES] = "The nearer layer is the second range",
        [SPLIT_SLICES] = "Nearer layers are later",
        [SPLIT_CLUSTERS] = "Nearer layers are less busy threads",
    };
    return notes[shape->shown.kind];
}

void describe_scale(const ShownVersions *shown, char *text, size_t size) {
    snprintf(text, size,
             shown->kind != SPLIT_RANGES        ? "Scale: %s"
             : shown->scale == SCALE_PER_SECOND ? "Scale: %s, second range × %.3g"
                                                : "Scale: %s, ranges of equal length",
             scale_names[shown->scale], shown_last(shown)->scaling.factor);
}

void describe_split(const ShownVersions *shown, char *text, size_t size) {
    if (shown->kind == SPLIT_CLUSTERS && shown->count == 1) {
        snprintf(text, size, "One thread cluster: the work is even");
    } else {
        snprintf(text, size, "%u %s", shown->count,
                 shown->kind == SPLIT_RANGES   ? "time ranges"
                 : shown->kind == SPLIT_SLICES ? "time slices"
                                               : "thread clusters");
    }
}

void flow_slice_steps(Flow *flow) {
    const Split *split = &flow->graph->shaped_by.lens.split;
    if (split->kind == SPLIT_SLICES) {
        flow_command(flow, COMMAND_FEWER_SLICES);
        flow_command(flow, COMMAND_MORE_SLICES);
    }
}

void flow_split_menu(Flow *flow) {
    const Profile *profile = flow->graph->tree->profile;
    if (profile->samples.time_ns) {
        flow_heading(flow, "Time slices");
        for (int count = 1; count <= MOST_SLICES; count++) {
            flow_button(flow, COMMAND_SLICES, count, count == 1 ? "Off" : format_count((uint64_t)count).text);
        }
    }
    if (profile->samples.thread && profile->thread_count > 1) {
        flow_heading(flow, "Clusters");
        flow_command(flow, COMMAND_SPREAD_CLUSTERS);
    }
}
