// The bar under the graph: its title and totals, the toolbar and the legend.
#include "viewer/draw.h"

#include <stdio.h>
#include <string.h>

static const float BAR_GAP = 0.022F;
static const float PADDING = 0.026F;
static const float TOOLBAR_Y = -0.072F;
static const float LEGEND_Y = -0.144F;
static const float LEGEND_PITCH = 0.046F;
static const float FOOT_HEIGHT = 0.042F;
static const float BUTTON_GAP = 0.012F;
static const float SWATCH_SIZE = 0.026F;
static const float SWATCH_PITCH = 0.038F;
static const float ENTRY_GAP = 0.036F;
static const float LONGEST_ENTRY_EMS = 11;
static const float THICKNESS_NOTE_EMS = 18;
// On a narrower graph the whole bar is drawn smaller.
static const float NARROWEST_BAR = 1.9F;

typedef struct Button {
    CommandId command;
    char label[96];
} Button;

static Button plain_button(CommandId command) {
    Button button = {.command = command};
    snprintf(button.label, sizeof button.label, "%s", command_get(command)->label);
    return button;
}

// Returns the toolbar's width.
static float draw_toolbar(Viewer *viewer, const Canvas *canvas, float middle) {
    const Graph *graph = &viewer->graph;
    Button buttons[6] = {plain_button(COMMAND_BACK), plain_button(COMMAND_RESET),
                         plain_button(COMMAND_DEEPER), plain_button(COMMAND_SHALLOWER)};
    size_t count = 4;
    if (graph_can_hide_idle(graph)) {
        Button *idle = &buttons[count++];
        idle->command = COMMAND_IDLE;
        snprintf(idle->label, sizeof idle->label, "%s %s idle", graph->tree->hidden ? "Show" : "Hide",
                 format_share(graph->without_idle.hidden, graph->whole).text);
    }
    buttons[count++] = plain_button(COMMAND_HELP);

    float width = -BUTTON_GAP;
    for (size_t i = 0; i < count; i++) {
        width += button_width(viewer->font, buttons[i].label) + BUTTON_GAP;
    }
    float x = middle - width / 2;
    for (size_t i = 0; i < count; i++) {
        float right = x + button_width(viewer->font, buttons[i].label);
        Rect rect = {x, TOOLBAR_Y - BUTTON_HEIGHT / 2, right, TOOLBAR_Y + BUTTON_HEIGHT / 2};
        draw_button(viewer, canvas, rect, buttons[i].command, buttons[i].label);
        x = right + BUTTON_GAP;
    }
    return width;
}

static void draw_fitted(const Canvas *canvas, float x, float y, float width, TextStyle style,
                        const char *text) {
    Line line;
    fit_line(canvas->font, text, strlen(text), width / style.size, &line);
    canvas_text(canvas, x, y, ON_PLATE, style, line.text);
}

static void describe_view(const Graph *graph, char *text, size_t size) {
    const CallNode *root = &graph->tree->nodes[0];
    View view = graph->navigation.target;
    uint64_t shown =
        view.range.length < (double)root->total ? (uint64_t)round(view.range.length) : root->total;
    Formatted weight = format_amount(graph->tree->profile, shown, graph->tree->unit);
    int length = 0;
    if (view.scroll >= 1) {
        length = snprintf(text, size, "▼ %s below  ·  ", format_counted((uint64_t)view.scroll, "row").text);
    }
    text += length;
    size -= (size_t)length;
    if (shown < root->total) {
        snprintf(text, size, "Zoomed to %s (%s)", weight.text, format_share(shown, graph->whole).text);
    } else if (graph->tree->unit == UNIT_SAMPLES) {
        snprintf(text, size, "%s", weight.text);
    } else {
        const char *event = graph->tree->profile->event;
        snprintf(text, size, "%s%s%.40s  ·  %s", weight.text, *event ? " " : "", event,
                 format_counted(root->total_samples, "sample").text);
    }
}

// Entries flow from left to right, over as many lines as they need.
typedef struct LegendPen {
    const Canvas *canvas; // NULL only measures.
    const Font *font;
    float width;
    float x, y;
} LegendPen;

static void make_room(LegendPen *pen, float width) {
    if (pen->x + width > pen->width - PADDING) {
        pen->x = PADDING;
        pen->y -= LEGEND_PITCH;
    }
}

static void add_entry(LegendPen *pen, const char *name, Color color, BoxStyle style) {
    Line line;
    fit_line(pen->font, name, strlen(name), LONGEST_ENTRY_EMS, &line);
    float width = SWATCH_PITCH + line.width * SMALL_TEXT_SIZE;
    make_room(pen, width);
    if (pen->canvas) {
        Rect swatch = rect_around(pen->x + SWATCH_SIZE / 2, pen->y, SWATCH_SIZE, SWATCH_SIZE);
        canvas_box(pen->canvas, swatch, 2 * ON_PLATE, color, style);
        TextStyle text_style = {SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0};
        canvas_text(pen->canvas, pen->x + SWATCH_PITCH, pen->y, ON_PLATE, text_style, line.text);
    }
    pen->x += width + ENTRY_GAP;
}

// Returns the y of the last line.
static float draw_legend(const Viewer *viewer, const Canvas *canvas, float width) {
    const Graph *graph = &viewer->graph;
    const Palette *palette = &viewer->palette;
    LegendPen pen = {canvas, viewer->font, width, PADDING, LEGEND_Y};
    for (uint32_t i = 0; i < palette->legend_count; i++) {
        add_entry(&pen, palette->legend[i].name, palette->legend[i].color, BOX_FRAME);
    }
    add_entry(&pen, "thin frames", palette->folded.plain, BOX_FOLDED);

    // A fixed width, so that the bar keeps its height as the figure changes.
    make_room(&pen, THICKNESS_NOTE_EMS * SMALL_TEXT_SIZE);
    if (canvas) {
        char note[128];
        snprintf(note, sizeof note, "Thickness: self%s, up to %s",
                 unit_is_time(graph->tree->unit) ? " time" : "",
                 format_amount(graph->tree->profile, (uint64_t)graph->largest_self, graph->tree->unit).text);
        canvas_text(canvas, width - PADDING, pen.y, ON_PLATE,
                    (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 1}, note);
    }
    return pen.y;
}

void draw_bar(Viewer *viewer) {
    const Placement *placement = &viewer->graph.placement;
    float width = fmaxf(placement->width, NARROWEST_BAR);
    Canvas canvas =
        canvas_at(&viewer->list, viewer->font, placement->pose, placement->scale * placement->width / width);
    float bottom = draw_legend(viewer, NULL, width) - FOOT_HEIGHT;
    draw_plate(viewer, &canvas, (Rect){0, bottom, width, -BAR_GAP}, PLATE_EDGE_COLOR, true);

    float side = (width - draw_toolbar(viewer, &canvas, width / 2)) / 2 - 2 * PADDING;
    char description[256];
    describe_view(&viewer->graph, description, sizeof description);
    draw_fitted(&canvas, PADDING, TOOLBAR_Y, side, (TextStyle){CARD_NAME_SIZE, TEXT_COLOR, 0},
                viewer->options.title);
    draw_fitted(&canvas, width - PADDING, TOOLBAR_Y, side, (TextStyle){TEXT_SIZE, TEXT_COLOR, 1},
                description);
    draw_legend(viewer, &canvas, width);
}
