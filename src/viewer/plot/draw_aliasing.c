#include "analysis/memory/access_text.h"
#include "viewer/draw/draw.h"

#include <stdio.h>

static const float WIDTH = 0.94F;
static const float PITCH = 0.046F;
static const float COLUMN_WIDTH = 0.19F;
static const float LONGEST_NAME = 0.3F;
static const float Z = ON_PLATE + LAYER_STEP;
static const TextStyle QUIET = {SMALL_TEXT_SIZE, {172, 181, 198, 255}, 0};

static Line name_of(const Flow *flow, uint32_t frame, float width) {
    Line name;
    labels_fit(&flow->viewer->labels, frame, width / SMALL_TEXT_SIZE, &name);
    return name;
}

// Two columns on the left, and the rest of the line for a name.
static void draw_columns(const Flow *flow, Rect rect, const Color *colors, const char *const *texts) {
    float y = rect_middle_y(rect);
    for (int i = 0; i < 2; i++) {
        canvas_fitted_text(flow->canvas, rect.left + COLUMN_WIDTH * (float)(i + 1), y, Z,
                           (TextStyle){SMALL_TEXT_SIZE, colors[i], 1}, COLUMN_WIDTH - BUTTON_GAP / 2,
                           texts[i]);
    }
    float x = rect.left + 2 * COLUMN_WIDTH + 3 * BUTTON_GAP;
    canvas_fitted_text(flow->canvas, x, y, Z, (TextStyle){SMALL_TEXT_SIZE, colors[2], 0},
                       rect.right - x - BUTTON_GAP, texts[2]);
}

static void flow_headings(Flow *flow, const char *first, const char *second, const char *third) {
    Rect rect = flow_take_rest(flow, INFINITY, PITCH);
    if (flow->canvas) {
        draw_columns(flow, rect, (Color[]){QUIET.color, QUIET.color, QUIET.color},
                     (const char *[]){first, second, third});
    }
}

static void draw_row_button(const Flow *flow, Rect rect, CommandId command, uint32_t index,
                            const Color *edge) {
    if (add_button(flow->viewer, flow->canvas, rect, (Action){command, 0, index + 1})) {
        canvas_fill(flow->canvas, rect, ON_PLATE, BUTTON_GAP, BUTTON_COLOR);
    }
    if (edge) {
        canvas_outline(flow->canvas, rect, Z, BUTTON_GAP, 0.003F, *edge);
    }
}

static void draw_user(const Flow *flow, Rect rect, uint32_t index) {
    const UserList *users = &flow->viewer->plot.aliasing.users;
    const MemoryUser *user = &users->items[index];
    const uint32_t *aliased = flow->viewer->scene.plot.aliased;
    bool is_chosen = user->frame != PROFILE_ROOT && (user->frame == aliased[0] || user->frame == aliased[1]);
    bool has_kinds = users->counts.loads + users->counts.stores > 0;
    draw_row_button(flow, rect, COMMAND_ALIAS_ROW, index, is_chosen ? &SHARED_COLOR : NULL);
    draw_columns(flow, rect,
                 (Color[]){user->counts.loads ? plot_color(ACCESS_LOAD, DENSITY_STEPS - 1) : QUIET.color,
                           user->counts.stores ? plot_color(ACCESS_STORE, DENSITY_STEPS - 1) : QUIET.color,
                           TEXT_COLOR},
                 (const char *[]){has_kinds ? format_count(user->counts.loads).text : "",
                                  format_count(has_kinds ? user->counts.stores : user->counts.accesses).text,
                                  name_of(flow, user->frame, rect_width(rect) - 2.3F * COLUMN_WIDTH).text});
}

static void flow_position(Flow *flow, CommandId command, uint32_t first, uint32_t page, uint32_t count) {
    char position[160];
    if (count > page) {
        snprintf(position, sizeof position, "%u to %u of %s", first + 1, first + page,
                 format_count(count).text);
        flow_paging(flow, command, (int)page - 1, position);
    }
}

static void flow_users(Flow *flow) {
    const Aliasing *aliasing = &flow->viewer->plot.aliasing;
    const UserList *users = &aliasing->users;
    AccessBox box = users->filters.window.accesses;
    char which[256];
    char text[384];
    describe_access_box(box, which, sizeof which);
    snprintf(text, sizeof text, *users->label.text ? "Who touches %s (%s)" : "Who touches %s",
             access_box_is_whole(box) ? "any address" : which, users->label.text);
    flow_paragraph(flow, (TextStyle){SMALL_TEXT_SIZE, TEXT_COLOR, 0}, 2,
                   users->profile ? text : "Working" ELLIPSIS);
    bool has_kinds = users->counts.loads + users->counts.stores > 0;
    if (users->count > 0) {
        flow_headings(flow, has_kinds ? "Loads" : "", has_kinds ? "Stores" : "Accesses", "Function");
    } else if (users->profile) {
        flow_paragraph(flow, QUIET, 1, "No access falls there.");
    }
    for (uint32_t i = aliasing->first_user; i < aliasing->first_user + USER_ROWS && i < users->listed_count;
         i++) {
        Rect rect = flow_take_rest(flow, INFINITY, PITCH);
        if (flow->canvas) {
            draw_user(flow, rect, i);
        }
    }
    flow_position(flow, COMMAND_ALIASING_SCROLL, aliasing->first_user, USER_ROWS, users->listed_count);
    flow_break(flow);
}

static const char *verb_for(AccessCounts counts) {
    return counts.loads > 0    ? (counts.stores > 0 ? "both" : "reads")
           : counts.stores > 0 ? "writes"
                               : "touches";
}

static Color color_for(AccessCounts counts) {
    return plot_color((counts.loads > 0 ? ACCESS_LOAD : 0U) | (counts.stores > 0 ? ACCESS_STORE : 0U),
                      DENSITY_STEPS - 1);
}

static void draw_range(const Flow *flow, Rect rect, const SharedList *shared, uint32_t index) {
    const SharedRange *range = &shared->items[index];
    bool is_selected = access_box_equal(plot_selection(flow->viewer),
                                        (AccessBox){.low = range->span.start, .high = range->span.end});
    char text[256];
    snprintf(text, sizeof text, "%s  %s  %s", format_address(range->span.start).text,
             format_weight(range->bytes, UNIT_BYTES).text, shared->labels[index].text);
    draw_row_button(flow, rect, COMMAND_ALIAS_RANGE, index, is_selected ? &SELECTION_COLOR : NULL);
    draw_columns(flow, rect, (Color[]){color_for(range->counts[0]), color_for(range->counts[1]), TEXT_COLOR},
                 (const char *[]){verb_for(range->counts[0]), verb_for(range->counts[1]), text});
}

static void flow_shared(Flow *flow) {
    const Viewer *viewer = flow->viewer;
    const uint32_t *aliased = viewer->scene.plot.aliased;
    const SharedList *shared = aliasing_shared(viewer);
    char text[2 * LINE_SIZE + 128];
    if (aliased[0] == 0) {
        if (viewer->plot.aliasing.users.count > 0) {
            flow_text(flow, QUIET, PITCH, INFINITY, "Choose two functions to see the addresses they share.");
        }
        return;
    }
    Line first = name_of(flow, aliased[0], LONGEST_NAME);
    if (shared) {
        snprintf(text, sizeof text, "%s and %s share %s", first.text,
                 name_of(flow, aliased[1], LONGEST_NAME).text,
                 shared->bytes > 0 ? format_weight(shared->bytes, UNIT_BYTES).text : "nothing");
    } else {
        snprintf(text, sizeof text, aliased[1] ? "Working" ELLIPSIS : "Choose a function to go with %s.",
                 first.text);
    }
    flow_button(flow, COMMAND_ALIAS_CLEAR, 0, command_get(COMMAND_CLEAR)->label);
    flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, SHARED_COLOR, 0}, BUTTON_HEIGHT + BUTTON_GAP,
              flow->right - flow->x, text);
    if (!shared || shared->count == 0) {
        return;
    }
    uint32_t top = viewer->plot.aliasing.first_range;
    flow_headings(flow, first.text, name_of(flow, aliased[1], LONGEST_NAME).text, "Shared from");
    for (uint32_t i = top; i < top + SHARED_ROWS && i < shared->count; i++) {
        Rect rect = flow_take_rest(flow, INFINITY, PITCH);
        if (flow->canvas) {
            draw_range(flow, rect, shared, i);
        }
    }
    flow_position(flow, COMMAND_SHARED_SCROLL, top, SHARED_ROWS, shared->count);
}

static void fill_aliasing(Flow *flow) {
    const Viewer *viewer = flow->viewer;
    for (uint32_t pane = 0; viewer->plot.file_count > 1 && pane < viewer->plot.file_count; pane++) {
        const char *name = viewer->options.versions[viewer->plot.first_file + pane].name;
        Line label;
        fit_line(viewer->font, name, strlen(name), LONGEST_NAME / SMALL_TEXT_SIZE, &label);
        flow_button(flow, COMMAND_ALIAS_OF, pane + 1, label.text);
    }
    flow_users(flow);
    flow_shared(flow);
}

void draw_aliasing(Viewer *viewer) {
    static const PanelDesign design = {PANEL_ALIASING,        "Aliasing",     WIDTH, {{1, -1}}, false,
                                       .fill = fill_aliasing, .tallest = 0.8F};
    aliasing_place(viewer, design.width, design.tallest);
    panel_draw(viewer, viewer->graphs, &design);
    aliasing_show_way(viewer);
}
