#include "viewer/ui/panels.h"

#include "base/pose.h"
#include "viewer/state.h"

static const float POINTER_GAP = 0.09F;
static const float FURTHEST_PANEL = 1.6F;
// In a wide headset, the eyes reach this far with ease: 42 degrees to the side and 24 up or down.
static const vec2s EASY_VIEW = {{1.8F, 0.9F}};
static const float DEPTH_STEP = 0.012F;
static const float GIVE_WAY_STEP = 0.02F;
static const float LONGEST_CARD_STEP = 0.12F;
// A row has little area, so covering any of the selected frame costs as much as standing this far off.
static const float TOUCHING_THE_FRAME = 0.6F;

enum {
    GIVE_WAY_STEPS = 40,
    PLACES_ACROSS = 13,
    PLACES_UP = 9,
};

void panel_open(Viewer *viewer, PanelId panel) {
    viewer->panels[panel].is_placed = viewer->panels[panel].is_placed && viewer->panels[panel].is_open;
    viewer->panels[panel].is_open = true;
}

void panel_close(Viewer *viewer, PanelId panel) {
    viewer->panels[panel].is_open = false;
    if (panel == PANEL_FIND || panel == PANEL_NOTE) {
        typing_end(viewer);
    }
    viewer->marking.is_active = viewer->marking.is_active && panel != PANEL_NOTICE;
}

float panels_overlap(const Viewer *viewer, const Viewpoint *viewpoint, Rect rect) {
    float area = 0;
    for (const Panel *panel = viewer->panels; panel < viewer->panels + PANEL_COUNT; panel++) {
        area += panel->is_open && panel->is_placed
                    ? rect_overlap_area(rect, floating_as_seen(viewpoint, &panel->place, panel->rect))
                    : 0;
    }
    return area;
}

void panels_give_way(Viewer *viewer, const Viewpoint *viewpoint, Rect rect) {
    Pose pivot = pose_from_angles(viewpoint->pose.position, 0, 0);
    for (Panel *panel = viewer->panels; panel < viewer->panels + PANEL_COUNT; panel++) {
        if (!panel->gives_way || !panel->is_open || !panel->is_placed) {
            continue;
        }
        Rect seen = floating_as_seen(viewpoint, &panel->place, panel->rect);
        float step = rect_middle_x(seen) < rect_middle_x(rect) ? GIVE_WAY_STEP : -GIVE_WAY_STEP;
        Pose turn = pose_compose(pose_from_angles(pivot.position, step, 0), pose_inverse(pivot));
        for (int i = 0; i < GIVE_WAY_STEPS && rect_overlap_area(seen, rect_grow(rect, BUTTON_GAP)) > 0; i++) {
            panel->place.pose = pose_compose(turn, panel->place.pose);
            seen = floating_as_seen(viewpoint, &panel->place, panel->rect);
        }
        panel->gives_way = false;
    }
}

static Rect chart_as_seen(const Viewer *viewer, const Viewpoint *viewpoint) {
    Rect area = chart_area(viewer);
    area = (Rect){0, area.bottom - CHART_BAR_HEIGHT, area.right, area.top};
    return viewer->scene.chart.is_open ? ribbon_as_seen(viewpoint, &viewer->graphs[0].ribbon, area)
                                       : RECT_OF_NOTHING;
}

void panels_leave_chart(Viewer *viewer) {
    Viewpoint viewpoint = viewpoint_of(viewer->input);
    Rect chart = chart_as_seen(viewer, &viewpoint);
    for (Panel *panel = viewer->panels; panel < viewer->panels + PANEL_FIND; panel++) {
        panel->is_placed =
            panel->is_placed &&
            rect_overlap_area(chart, floating_as_seen(&viewpoint, &panel->place, panel->rect)) == 0;
    }
}

static float nearness_of(PanelId panel) {
    return 1 - DEPTH_STEP * (float)(panel + 1);
}

void panels_come_before(Viewer *viewer, const Graph *graph) {
    for (PanelId id = 0; id < PANEL_COUNT; id++) {
        Panel *panel = &viewer->panels[id];
        if (panel->is_open && panel->is_placed) {
            floating_come_before(&panel->place, panel->rect, graph, viewer->input->head.position,
                                 nearness_of(id));
        }
    }
}

// What a panel should leave in view.
typedef struct Surrounds {
    Viewpoint viewpoint;
    Rect card, frame, callers, bar, chart, rows, plot, plot_controls;
    vec2s wanted;
} Surrounds;

static float cost_of(const Viewer *viewer, const Surrounds *around, Rect rect) {
    Rect spaced = rect_grow(rect, BUTTON_GAP);
    float hidden_frame = rect_overlap_area(spaced, around->frame);
    return hypotf(rect_middle_x(rect) - around->wanted.x, rect_middle_y(rect) - around->wanted.y) +
           40 * (panels_overlap(viewer, &around->viewpoint, spaced) +
                 rect_overlap_area(spaced, around->card)) +
           (hidden_frame > 0 ? TOUCHING_THE_FRAME : 0) + 15 * hidden_frame +
           2 * rect_overlap_area(spaced, around->callers) + 6 * rect_overlap_area(spaced, around->bar) +
           12 * (rect_overlap_area(spaced, around->chart) + rect_overlap_area(spaced, around->rows) +
                 rect_overlap_area(spaced, around->plot) + rect_overlap_area(spaced, around->plot_controls));
}

static Surrounds surrounds_of(const Viewer *viewer, const Graph *graph, const PanelDesign *design,
                              float height) {
    const Placement *placement = &graph->placement;
    const Card *card = &viewer->selected_card;
    Surrounds around = {.viewpoint = viewpoint_of(viewer->input)};
    const Viewpoint *viewpoint = &around.viewpoint;
    if (!viewer->input->on_desktop) {
        Rect *bounds = &around.viewpoint.bounds;
        *bounds = (Rect){fmaxf(bounds->left, -EASY_VIEW.x), fmaxf(bounds->bottom, -EASY_VIEW.y),
                         fminf(bounds->right, EASY_VIEW.x), fminf(bounds->top, EASY_VIEW.y)};
    }
    around.bar = ribbon_as_seen(viewpoint, &graph->ribbon,
                                (Rect){placement->bar_left, -BAR_HEIGHT, placement->bar_right, 0});
    if (plot_is_open(viewer)) {
        around.plot = ribbon_as_seen(viewpoint, &viewer->graphs[0].ribbon, viewer->plot.layout.whole);
        around.plot_controls =
            ribbon_as_seen(viewpoint, &viewer->graphs[0].ribbon, viewer->plot.layout.controls);
    }
    around.card = card->shown ? floating_as_seen(viewpoint, &card->panel, card_rect(card)) : around.card;
    around.chart = design->id < PANEL_FIND ? chart_as_seen(viewer, viewpoint) : RECT_OF_NOTHING;
    // The few rows that the chart leaves to the graph are all in use.
    if (design->id < PANEL_FIND && viewer->scene.chart.is_open) {
        around.rows = ribbon_as_seen(viewpoint, &viewer->graphs[0].ribbon,
                                     placement_area(&viewer->graphs[0].placement));
    }
    FrameBox box;
    const Graph *selected = &viewer->graphs[viewer->selected.graph];
    if (viewer->selected.active && graph_box_near(selected, viewer->selected.run, viewer->selected.x, &box)) {
        around.frame = ribbon_as_seen(viewpoint, &selected->ribbon, box.cell);
        float root_y = selected->setup->is_icicle ? placement_area(&selected->placement).top : 0;
        around.callers =
            ribbon_as_seen(viewpoint, &selected->ribbon, rect_including(box.cell, box.cell.left, root_y));
    }
    Rect view = viewpoint->bounds;
    around.wanted = (vec2s){{rect_middle_x(view) + design->wanted.x * rect_width(view) / 2,
                             rect_middle_y(view) + design->wanted.y * rect_height(view) / 2}};
    const Target *pointed =
        &viewer->gestures.hands[viewer->gestures.left_leads ? HAND_LEFT : HAND_RIGHT].target;
    vec2s pointer;
    if (design->is_by_pointer && pointed->kind == TARGET_BUTTON &&
        viewpoint_project(viewpoint, pointed->pose.position, &pointer)) {
        around.wanted = (vec2s){{pointer.x, pointer.y + POINTER_GAP + height / 2}};
    }
    return around;
}

// If a small step clears the panel, the button that opened it stays about where the ray is.
static void move_card_aside(Viewer *viewer, const Surrounds *around, Rect panel) {
    Card *card = &viewer->selected_card;
    Rect seen = around->card;
    float step = rect_middle_x(seen) > rect_middle_x(panel) ? panel.right + BUTTON_GAP - seen.left
                                                            : panel.left - BUTTON_GAP - seen.right;
    Rect moved = {seen.left + step, seen.bottom, seen.right + step, seen.top};
    card->panel.pose.position = floating_point(&card->panel, step, 0);
    card->placed = fabsf(step) < LONGEST_CARD_STEP &&
                   panels_overlap(viewer, &around->viewpoint, moved) == 0 &&
                   rect_overlap_area(moved, around->viewpoint.bounds) >
                       0.999F * rect_overlap_area(seen, around->viewpoint.bounds);
}

static void place(Viewer *viewer, const Graph *graph, const PanelDesign *design, Panel *panel) {
    float width = rect_width(panel->rect);
    float height = fmaxf(rect_height(panel->rect), design->tallest);
    Surrounds around = surrounds_of(viewer, graph, design, height);
    Rect view = around.viewpoint.bounds;
    Rect best = rect_around(rect_middle_x(view), rect_middle_y(view), width, height);
    float best_cost = INFINITY;
    Rect wanted = rect_around(around.wanted.x, around.wanted.y, width, height);
    if (rect_overlap_area(wanted, view) > 0.999F * width * height) {
        best = wanted;
        best_cost = cost_of(viewer, &around, wanted);
    }
    for (int column = 0; column < PLACES_ACROSS; column++) {
        for (int row = 0; row < PLACES_UP; row++) {
            float left = view.left + (rect_width(view) - width) * (float)column / (PLACES_ACROSS - 1);
            float bottom = view.bottom + (rect_height(view) - height) * (float)row / (PLACES_UP - 1);
            Rect rect = {left, bottom, left + width, bottom + height};
            float cost = cost_of(viewer, &around, rect);
            best = cost < best_cost ? rect : best;
            best_cost = fminf(cost, best_cost);
        }
    }
    float distance = floating_distance(viewer, &around.viewpoint, best) * nearness_of(design->id);
    // Before the furniture, which rays do not know of.
    panel->place = floating_at(&around.viewpoint, best,
                               fminf(distance, FURTHEST_PANEL - 2 * DEPTH_STEP * (float)design->id));
    panel->is_placed = true;
    // The card makes way for a panel that stays.
    if (design->id < PANEL_FIND && rect_overlap_area(best, around.card) > 0) {
        move_card_aside(viewer, &around, best);
    }
}

static float lay_out(Viewer *viewer, const Graph *graph, const PanelDesign *design, const Canvas *canvas) {
    Rect inside = {PLATE_PADDING, 0, design->width - PLATE_PADDING, -BUTTON_GAP};
    Rect close = {inside.right - BUTTON_HEIGHT + BUTTON_GAP, inside.top - BUTTON_HEIGHT,
                  inside.right + BUTTON_GAP, inside.top};
    Flow flow = flow_begin(viewer, graph, canvas, inside);
    if (canvas) {
        draw_button(viewer, canvas, close, (Action){COMMAND_DISMISS, graph->index, design->id},
                    command_get(COMMAND_DISMISS)->label);
    }
    if (design->title) {
        flow_text(&flow, (TextStyle){TITLE_SIZE, TEXT_COLOR, 0}, BUTTON_HEIGHT + BUTTON_GAP / 2,
                  close.left - inside.left - BUTTON_GAP, design->title);
        flow_break(&flow);
    } else {
        flow.right = close.left - BUTTON_GAP;
        flow.top = flow.bottom = inside.top - BUTTON_GAP;
    }
    design->fill(&flow);
    return fminf(flow.bottom - PLATE_PADDING / 2, close.bottom - BUTTON_GAP);
}

void panel_draw(Viewer *viewer, const Graph *graph, const PanelDesign *design) {
    Panel *panel = &viewer->panels[design->id];
    if (!panel->is_open) {
        return;
    }
    panel->rect = (Rect){0, lay_out(viewer, graph, design, NULL), design->width, 0};
    if (!panel->is_placed) {
        place(viewer, graph, design, panel);
    }
    Canvas canvas = canvas_at(&viewer->list, viewer->font, panel->place.pose, panel->place.scale);
    draw_plate(viewer, &canvas, panel->rect, design->id == PANEL_NOTICE ? GUIDE_COLOR : PLATE_EDGE_COLOR,
               (Grip){GRIP_PANEL, design->id});
    lay_out(viewer, graph, design, &canvas);
}
