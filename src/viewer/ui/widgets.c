#include "viewer/ui/widgets.h"

#include "viewer/state.h"

static const float PLATE_RADIUS = 0.02F;
static const float PLATE_EDGE = 0.003F;
static const float BUTTON_RADIUS = 0.012F;
static const float BUTTON_PADDING = 0.022F;

static void add_widget(Viewer *viewer, const Canvas *canvas, Rect rect, float z, Action action, Grip grip) {
    Widgets *widgets = &viewer->widgets;
    float scale = canvas->scale;
    const CanvasFacet *last = canvas_facet_at(canvas, rect.right);
    for (const CanvasFacet *facet = canvas_facet_at(canvas, rect.left);
         facet <= last && widgets->count < MAX_WIDGETS; facet++) {
        Rect piece = {fmaxf(rect.left, facet->left), rect.bottom, fminf(rect.right, facet->right), rect.top};
        widgets->items[widgets->count++] = (Widget){
            .pose = {facet->pose.orientation, facet_point(facet, 0, 0, z)},
            .rect = {piece.left * scale, piece.bottom * scale, piece.right * scale, piece.top * scale},
            .action = action,
            .grip = grip,
        };
    }
}

void draw_backing(const Canvas *canvas, Rect rect, Color edge) {
    canvas_fill(canvas, rect, 0, PLATE_RADIUS, PLATE_COLOR);
    canvas_outline(canvas, rect_grow(rect, PLATE_EDGE / 2), LAYER_STEP, PLATE_RADIUS, PLATE_EDGE, edge);
}

void draw_plate(Viewer *viewer, const Canvas *canvas, Rect rect, Color edge, Grip grip) {
    draw_backing(canvas, rect, edge);
    add_widget(viewer, canvas, rect, 0, (Action){0}, grip);
    viewer->widgets.plate = grip;
}

void add_grip(Viewer *viewer, const Canvas *canvas, Rect rect, Grip grip) {
    add_widget(viewer, canvas, rect, ON_PLATE, (Action){0}, grip);
}

bool grip_is_pointed(const Viewer *viewer, Grip grip) {
    for (const Hand *hand = viewer->gestures.hands; hand < viewer->gestures.hands + HAND_COUNT; hand++) {
        if (hand->target.kind == TARGET_PLATE && hand->target.grip.kind == grip.kind &&
            hand->target.grip.index == grip.index) {
            return true;
        }
    }
    return false;
}

float button_width(const Font *font, const char *label) {
    return font_measure(font, label) * SMALL_TEXT_SIZE + 2 * BUTTON_PADDING;
}

static bool is_button(const Target *target, Action action) {
    return target->kind == TARGET_BUTTON && target->action.command == action.command &&
           target->action.graph == action.graph && target->action.number == action.number;
}

bool add_button(Viewer *viewer, const Canvas *canvas, Rect rect, Action action) {
    add_widget(viewer, canvas, rect, ON_PLATE, action, viewer->widgets.plate);
    const Hand *hands = viewer->gestures.hands;
    return is_button(&hands[HAND_LEFT].target, action) || is_button(&hands[HAND_RIGHT].target, action) ||
           is_button(&viewer->gaze.target, action);
}

void draw_button(Viewer *viewer, const Canvas *canvas, Rect rect, Action action, const char *label) {
    bool is_available = action_is_available(viewer, action);
    // It reaches half way to the next, so that a ray between two still has one.
    bool is_pointed = add_button(viewer, canvas, rect_grow(rect, BUTTON_GAP / 2), action);
    Color fill = is_pointed ? POINTED_BUTTON_COLOR : BUTTON_COLOR;
    canvas_fill(canvas, rect, ON_PLATE, BUTTON_RADIUS, is_available ? fill : DISABLED_BUTTON_COLOR);
    TextStyle style = {SMALL_TEXT_SIZE, is_available ? TEXT_COLOR : DISABLED_TEXT_COLOR, 0.5F};
    if (is_available && action_is_on(viewer, action)) {
        style.color = SELECTION_COLOR;
        canvas_outline(canvas, rect, ON_PLATE + LAYER_STEP, BUTTON_RADIUS, PLATE_EDGE, SELECTION_COLOR);
    }
    canvas_text(canvas, rect_middle_x(rect), rect_middle_y(rect), ON_PLATE + LAYER_STEP, style, label);
}
