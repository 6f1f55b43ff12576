// The bar under the access plot: its buttons, what is pointed at, and the legend.
#include "analysis/memory/access_text.h"
#include "base/array.h"
#include "viewer/chart/view_parts.h"
#include "viewer/draw/draw.h"

#include <stdio.h>

static const float LEGEND_HEIGHT = 0.04F;
static const float SWATCH_WIDTH = 0.009F;
static const float SWATCH_HEIGHT = 0.022F;
static const float GROUP_GAP = 0.026F;
static const float SHORTEST_READING = 0.3F;
static const TextStyle QUIET = {SMALL_TEXT_SIZE, {172, 181, 198, 255}, 0};

static void draw_reading(const Flow *flow, float y) {
    const Viewer *viewer = flow->viewer;
    const PlotView *plot = &viewer->plot;
    const PlotSpot *spot = &plot->pointed;
    float room = flow->right - flow->x - 2 * GROUP_GAP;
    char text[LINE_SIZE + 256];
    TextStyle style = {SMALL_TEXT_SIZE, TEXT_COLOR, 0};
    if (!plot->drawn) {
        snprintf(text, sizeof text, "Working" ELLIPSIS);
    } else if (plot->drag.is_selecting) {
        describe_access_box(plot->drag.box, text, sizeof text);
    } else if (spot->kind == SPOT_CALL) {
        Line name;
        labels_fit(&viewer->labels, spot->profile->nodes[spot->node].frame, room / SMALL_TEXT_SIZE, &name);
        snprintf(text, sizeof text, "%s", name.text);
    } else if (plot->aliasing.is_unseen) {
        style.color = GUIDE_COLOR;
        snprintf(text, sizeof text, "Follow the arrow to Aliasing.");
    } else {
        style = QUIET;
        snprintf(text, sizeof text, "%s",
                 viewer->scene.plot.drag_pans ? "Drag to pan." : "Drag over accesses to see their code.");
        text[font_measure(viewer->font, text) * SMALL_TEXT_SIZE > room ? 0 : sizeof text - 1] = '\0';
    }
    if (room > SHORTEST_READING) {
        canvas_fitted_text(flow->canvas, flow->x + GROUP_GAP, y, ON_PLATE, style, room, text);
    }
}

static void flow_buttons(Flow *flow) {
    static const BarButton buttons[] = {
        {COMMAND_PLOT_RESET, 0, NULL},     {COMMAND_PLOT_ZOOM, 0, NULL},  {COMMAND_PLOT_MAGNIFY, 4, "+"},
        {COMMAND_PLOT_MAGNIFY, 0.25, "−"}, {COMMAND_ALIASING, -1, NULL},  {COMMAND_PLOT_DRAG, 0, "Select"},
        {COMMAND_PLOT_DRAG, 1, "Pan"},     {COMMAND_PLOT_TALL, -1, NULL},
    };
    bool offers_tall = flow->viewer->plot.layout.can_grow || flow->viewer->scene.plot.is_tall;
    flow_bar_buttons(flow, buttons, COUNT_OF(buttons) - !offers_tall, COMMAND_PLOT);
    draw_reading(flow, (flow->top + flow->bottom) / 2);
}

static void flow_note(Flow *flow, Color color, const char *text) {
    if (flow->x + font_measure(flow->viewer->font, text) * SMALL_TEXT_SIZE <= flow->right) {
        flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, color, 0}, LEGEND_HEIGHT, INFINITY, text);
        flow_space(flow, GROUP_GAP);
    }
}

// With a shade past the last, the swatch is that of shared addresses.
static void flow_swatch(Flow *flow, uint32_t shade, const char *text) {
    float width = DENSITY_STEPS * SWATCH_WIDTH + BUTTON_GAP;
    if (flow->x + width + font_measure(flow->viewer->font, text) * SMALL_TEXT_SIZE > flow->right) {
        return;
    }
    Rect rect = flow_take(flow, width, LEGEND_HEIGHT);
    for (uint32_t step = 0; step < DENSITY_STEPS; step++) {
        canvas_box(flow->canvas,
                   rect_around(rect.left + ((float)step + 0.5F) * SWATCH_WIDTH, rect_middle_y(rect),
                               SWATCH_WIDTH, SWATCH_HEIGHT),
                   2 * ON_PLATE, shade < SHADE_COUNT ? plot_color(shade, step) : SHARED_COLOR, BOX_CELL);
    }
    flow_note(flow, QUIET.color, text);
}

static void flow_legend(Flow *flow) {
    static const char *const names[SHADE_COUNT] = {[ACCESS_UNKNOWN] = "kind unknown",
                                                   [ACCESS_LOAD] = "loads",
                                                   [ACCESS_STORE] = "stores",
                                                   [ACCESS_MODIFY] = "both",
                                                   [SHADE_UNLIT] = "other code"};
    const PlotView *plot = &flow->viewer->plot;
    const PlotLevel *level = &plot->drawn->level;
    for (uint32_t shade = 0; shade < SHADE_COUNT; shade++) {
        if (level->has_shade[shade]) {
            flow_swatch(flow, shade, names[shade]);
        }
    }
    if (aliasing_shared(flow->viewer)) {
        flow_swatch(flow, SHADE_COUNT, "shared");
    }
    if (plot->lacks_symbols) {
        flow_note(flow, FILTER_COLOR, "No symbols: --binary gives names");
    }
    char text[160];
    snprintf(text, sizeof text, "Thickness: 1 to %s accesses a cell", format_count(level->densest).text);
    flow_note(flow, QUIET.color,
              level->densest > 1   ? text
              : level->densest > 0 ? "Each box is one access"
                                   : "No access is in view");
    flow_note(flow, QUIET.color, plot->has_cache_lines ? "Lines: 64-byte cache lines" : "");
}

void draw_plot_bar(Viewer *viewer, const Canvas *canvas) {
    Rect plate = viewer->plot.layout.bar;
    draw_plate(viewer, canvas, plate, PLATE_EDGE_COLOR, (Grip){GRIP_BAR, 0});
    Rect inside = {plate.left + PLATE_PADDING, 0, plate.right - PLATE_PADDING, plate.top - BUTTON_GAP / 3};
    Flow flow = flow_begin(viewer, viewer->graphs, canvas, inside);
    flow_buttons(&flow);
    flow_break(&flow);
    flow.right = inside.right;
    if (viewer->plot.drawn) {
        flow_legend(&flow);
    }
}
