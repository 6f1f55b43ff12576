// The bar under the graph: its title and totals, the toolbar and the legend.
#include "viewer/draw.h"

#include <stdio.h>
#include <string.h>

static const float BAR_GAP = 0.022F;
static const float PADDING = 0.026F;
static const float TOOLBAR_Y = -0.072F;
static const float LEGEND_Y = -0.144F;
static const float BAR_BOTTOM = -0.186F;
static const float BUTTON_GAP = 0.012F;
static const float SWATCH_SIZE = 0.026F;
static const float SWATCH_PITCH = 0.038F;
static const float ENTRY_GAP = 0.036F;
static const float LONGEST_ENTRY_EMS = 11;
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
    Formatted weight = format_weight(shown, graph->tree->unit);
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
        snprintf(text, size, "%s  ·  %s", weight.text, format_counted(root->total_samples, "sample").text);
    }
}

static float entry_width(const Line *name) {
    return SWATCH_PITCH + name->width * SMALL_TEXT_SIZE + ENTRY_GAP;
}

static Line entry_name(const Font *font, const char *name) {
    Line line;
    fit_line(font, name, strlen(name), LONGEST_ENTRY_EMS, &line);
    return line;
}

static float draw_entry(const Canvas *canvas, float x, const Line *name, Color color, BoxStyle style) {
    Rect swatch = rect_around(x + SWATCH_SIZE / 2, LEGEND_Y, SWATCH_SIZE, SWATCH_SIZE);
    canvas_box(canvas, swatch, 2 * ON_PLATE, color, style);
    canvas_text(canvas, x + SWATCH_PITCH, LEGEND_Y, ON_PLATE,
                (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0}, name->text);
    return entry_width(name);
}

static void draw_legend(const Viewer *viewer, const Canvas *canvas, float width) {
    const Graph *graph = &viewer->graph;
    const Palette *palette = &viewer->palette;
    char z_axis[128];
    snprintf(z_axis, sizeof z_axis, "Thickness: self %s, up to %s",
             graph->tree->unit == UNIT_SAMPLES ? "cost" : "time",
             format_weight((uint64_t)graph->largest_self, graph->tree->unit).text);
    TextStyle style = {SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 1};
    float right = width - PADDING - canvas_text(canvas, width - PADDING, LEGEND_Y, ON_PLATE, style, z_axis);

    Line folded = entry_name(viewer->font, "thin frames");
    float x = PADDING;
    for (uint32_t i = 0; i < palette->legend_count; i++) {
        Line name = entry_name(viewer->font, palette->legend[i].name);
        if (x + entry_width(&name) + entry_width(&folded) > right) {
            break;
        }
        x += draw_entry(canvas, x, &name, palette->legend[i].color, BOX_FRAME);
    }
    draw_entry(canvas, x, &folded, palette->folded.plain, BOX_FOLDED);
}

void draw_bar(Viewer *viewer) {
    const Placement *placement = &viewer->graph.placement;
    float width = fmaxf(placement->width, NARROWEST_BAR);
    Canvas canvas =
        canvas_at(&viewer->list, viewer->font, placement->pose, placement->scale * placement->width / width);
    draw_plate(viewer, &canvas, (Rect){0, BAR_BOTTOM, width, -BAR_GAP}, PLATE_EDGE_COLOR, true);

    float side = (width - draw_toolbar(viewer, &canvas, width / 2)) / 2 - 2 * PADDING;
    char description[256];
    describe_view(&viewer->graph, description, sizeof description);
    draw_fitted(&canvas, PADDING, TOOLBAR_Y, side, (TextStyle){CARD_NAME_SIZE, TEXT_COLOR, 0},
                viewer->options.title);
    draw_fitted(&canvas, width - PADDING, TOOLBAR_Y, side, (TextStyle){TEXT_SIZE, TEXT_COLOR, 1},
                description);
    draw_legend(viewer, &canvas, width);
}
