#include "viewer/widgets.h"

#include "viewer/state.h"
#include "viewer/theme.h"

static const float PLATE_RADIUS = 0.02F;
static const float PLATE_EDGE = 0.003F;
static const float BUTTON_RADIUS = 0.012F;
static const float BUTTON_PADDING = 0.024F;
// Half the gap between two buttons, so that a ray between them still has one.
static const float BUTTON_REACH = 0.006F;

static void add_widget(Viewer *viewer, const Canvas *canvas, Rect rect, float z, CommandId command) {
    Widgets *widgets = &viewer->widgets;
    float scale = canvas->scale;
    if (widgets->count < MAX_WIDGETS) {
        widgets->items[widgets->count++] = (Widget){
            .pose = {canvas->pose.orientation, canvas_point(canvas, 0, 0, z)},
            .rect = {rect.left * scale, rect.bottom * scale, rect.right * scale, rect.top * scale},
            .command = command,
        };
    }
}

void draw_plate(Viewer *viewer, const Canvas *canvas, Rect rect, Color edge, bool solid) {
    canvas_fill(canvas, rect, 0, PLATE_RADIUS, PLATE_COLOR);
    canvas_outline(canvas, rect_grow(rect, PLATE_EDGE / 2), LAYER_STEP, PLATE_RADIUS, PLATE_EDGE, edge);
    if (solid) {
        add_widget(viewer, canvas, rect, 0, COMMAND_NONE);
    }
}

float button_width(const Font *font, const char *label) {
    return font_measure(font, label) * SMALL_TEXT_SIZE + 2 * BUTTON_PADDING;
}

static bool is_button(Target target, CommandId command) {
    return target.kind == TARGET_BUTTON && target.command == command;
}

void draw_button(Viewer *viewer, const Canvas *canvas, Rect rect, CommandId command, const char *label) {
    bool available = command_is_available(viewer, command);
    bool pointed = is_button(viewer->gestures.hands[HAND_LEFT].target, command) ||
                   is_button(viewer->gestures.hands[HAND_RIGHT].target, command) ||
                   is_button(viewer->gaze.target, command);
    Color fill = pointed ? POINTED_BUTTON_COLOR : BUTTON_COLOR;
    canvas_fill(canvas, rect, ON_PLATE, BUTTON_RADIUS, available ? fill : DISABLED_BUTTON_COLOR);
    TextStyle style = {SMALL_TEXT_SIZE, available ? TEXT_COLOR : DISABLED_TEXT_COLOR, 0.5F};
    canvas_text(canvas, rect_middle_x(rect), rect_middle_y(rect), ON_PLATE + LAYER_STEP, style, label);
    add_widget(viewer, canvas, rect_grow(rect, BUTTON_REACH), ON_PLATE, command);
}
