#include "base/pose.h"
#include "viewer/draw/draw.h"
#include "viewer/threads/radar.h"

static const float LEFT = CARD_PADDING;
static const float RIGHT = CARD_WIDTH - CARD_PADDING;
static const float COLUMN_WIDTH = 0.175F;
static const float SWATCH_SIZE = 0.026F;
static const float LEADER_WIDTH = 0.003F;

static void draw_figures(const Canvas *canvas, float y, const char *title, const CardFigures *figures,
                         bool has_weight, Color color) {
    TextStyle style = {SMALL_TEXT_SIZE, color, 1};
    canvas_text(canvas, LEFT, y, ON_PLATE, (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0}, title);
    if (has_weight) {
        canvas_text(canvas, RIGHT - 2 * COLUMN_WIDTH, y, ON_PLATE, style, figures->weight.text);
    }
    canvas_text(canvas, RIGHT - COLUMN_WIDTH, y, ON_PLATE, style, figures->share.text);
    canvas_text(canvas, RIGHT, y, ON_PLATE, style, figures->samples.text);
}

static void draw_text(const Canvas *canvas, const CardText *text, Color swatch, Color stall_color) {
    float y = -CARD_PADDING - CARD_NAME_SIZE / 2;
    canvas_fill(canvas, rect_around(LEFT + SWATCH_SIZE / 2, y, SWATCH_SIZE, SWATCH_SIZE), ON_PLATE, 0.005F,
                swatch);
    for (size_t i = 0; i < text->name_lines; i++) {
        canvas_text(canvas, LEFT + CARD_NAME_INDENT, y, ON_PLATE, (TextStyle){CARD_NAME_SIZE, TEXT_COLOR, 0},
                    text->name[i].text);
        y -= CARD_NAME_PITCH;
    }
    for (size_t i = 0; i < text->place_lines; i++) {
        canvas_text(canvas, LEFT, y, ON_PLATE, (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0},
                    text->place[i].text);
        y -= CARD_LINE_PITCH;
    }
    float rule = y + (CARD_LINE_PITCH - CARD_RULE_HEIGHT) / 2;
    canvas_fill(canvas, (Rect){LEFT, rule - 0.001F, RIGHT, rule + 0.001F}, ON_PLATE, 0, BUTTON_COLOR);
    y -= CARD_RULE_HEIGHT;

    draw_figures(canvas, y, text->depth.text, &text->headings, text->has_weight, QUIET_TEXT_COLOR);
    draw_figures(canvas, y - CARD_LINE_PITCH, text->total_title, &text->total, text->has_weight, TEXT_COLOR);
    if (text->self_title) {
        draw_figures(canvas, y - 2 * CARD_LINE_PITCH, text->self_title, &text->self, text->has_weight,
                     TEXT_COLOR);
    }
    for (size_t i = 0; i < text->remark_lines; i++) {
        canvas_text(canvas, LEFT, y - (float)(3 + i) * CARD_LINE_PITCH, ON_PLATE,
                    (TextStyle){SMALL_TEXT_SIZE, GUIDE_COLOR, 0}, text->remarks[i].text);
    }
    draw_card_stalls(canvas, &text->stalls, y - (float)(3 + text->remark_lines) * CARD_LINE_PITCH,
                     stall_color);
}

enum {
    BUTTONS_A_ROW = 5
};

// Stretched to fill the card's width.
static void draw_button_row(Viewer *viewer, const Canvas *canvas, const Graph *graph, float bottom,
                            const CommandId commands[BUTTONS_A_ROW]) {
    const char *labels[BUTTONS_A_ROW];
    float spare = RIGHT - LEFT + BUTTON_GAP;
    for (size_t i = 0; i < BUTTONS_A_ROW; i++) {
        labels[i] = commands[i] == COMMAND_MENU ? "More" : command_label(commands[i], graph);
        spare -= button_width(viewer->font, labels[i]) + BUTTON_GAP;
    }
    Rect rect = {.left = LEFT, .bottom = bottom, .top = bottom + BUTTON_HEIGHT};
    for (size_t i = 0; i < BUTTONS_A_ROW; i++) {
        Action action = commands[i] == COMMAND_MENU ? (Action){COMMAND_MENU, graph->index, MENU_FRAME}
                                                    : action_of(commands[i], graph);
        rect.right = rect.left + button_width(viewer->font, labels[i]) + spare / BUTTONS_A_ROW;
        draw_button(viewer, canvas, rect, action, labels[i]);
        rect.left = rect.right + BUTTON_GAP;
    }
}

static void draw_buttons(Viewer *viewer, const Canvas *canvas, const Card *card) {
    static const CommandId moves[] = {COMMAND_ZOOM, COMMAND_PARENT, COMMAND_CHILD, COMMAND_PREVIOUS,
                                      COMMAND_NEXT};
    static const CommandId tools[] = {COMMAND_MAGNIFY, COMMAND_FIND_THIS, COMMAND_SOURCE, COMMAND_PIN,
                                      COMMAND_MENU};
    const Graph *graph = &viewer->graphs[card->graph];
    float bottom = -card->height + CARD_PADDING * 0.8F;
    draw_button_row(viewer, canvas, graph, bottom + BUTTON_HEIGHT + BUTTON_GAP, moves);
    draw_button_row(viewer, canvas, graph, bottom, tools);
    float close_size = BUTTON_HEIGHT * 0.85F;
    Rect close = rect_around(RIGHT - close_size / 2 + 0.008F, -CARD_PADDING - CARD_NAME_SIZE / 2, close_size,
                             close_size);
    draw_button(viewer, canvas, close, action_of(COMMAND_CLEAR, graph), command_get(COMMAND_CLEAR)->label);
}

// From the frame's edge to the point of the card that looks nearest to it.
static void draw_leader(Viewer *viewer, const Card *card, Color color) {
    const Graph *graph = &viewer->graphs[card->graph];
    vec3s eye = viewer->input->head.position;
    FrameBox box;
    if (!graph_box_near(graph, card->run, card->pointed_x, &box)) {
        return;
    }
    vec3s middle = floating_point(&card->panel, CARD_WIDTH / 2, -card->height / 2);
    vec3s behind = vec3_of(0, INFINITY, 0);
    ribbon_cast_ray(&graph->ribbon, ray_towards(eye, middle), 0, &behind);
    float x = glm_clamp(card->anchor_x, box.cell.left, box.cell.right);
    float y = behind.y > box.cell.top ? box.cell.top : box.cell.bottom;
    vec3s from = graph_point(graph, x, y, box.thickness + LAYER_STEP);

    Ray sight = pose_ray_to_local(card->panel.pose, ray_towards(eye, from));
    vec3s seen = sight.direction.z < 0 ? ray_point(sight, -sight.origin.z / sight.direction.z) : sight.origin;
    vec3s to = floating_point(&card->panel, glm_clamp(seen.x / card->panel.scale, CARD_PADDING, RIGHT),
                              glm_clamp(seen.y / card->panel.scale, -card->height, 0));
    draw_line(&viewer->list, from, to, eye, LEADER_WIDTH * card->panel.scale, color);
}

static Canvas draw_card(Viewer *viewer, const Card *card, Color edge, bool solid) {
    Canvas canvas = canvas_at(&viewer->list, viewer->font, card->panel.pose, card->panel.scale);
    uint32_t frame = viewer->graphs[card->graph].tree->nodes[card->run.node].frame;
    draw_leader(viewer, card, edge);
    if (solid) {
        draw_plate(viewer, &canvas, card_rect(card), edge, (Grip){0});
    } else {
        draw_backing(&canvas, card_rect(card), edge);
    }
    draw_explained_radar(&canvas, LEFT,
                         explained_radar_height(&card->text.spread) + CARD_PADDING * 0.8F - card->text.height,
                         &card->text.spread);
    draw_text(&canvas, &card->text,
              card->run.folded ? viewer->palette.folded.lit : viewer->palette.of_frame[frame].lit,
              viewer->palette.stall_bar);
    return canvas;
}

void draw_cards(Viewer *viewer) {
    if (viewer->selected_card.shown) {
        Canvas canvas = draw_card(viewer, &viewer->selected_card, SELECTION_COLOR, true);
        draw_buttons(viewer, &canvas, &viewer->selected_card);
    }
    if (viewer->inspected_card.shown) {
        draw_card(viewer, &viewer->inspected_card, QUIET_TEXT_COLOR, false);
    }
}
