// The bar under a graph: its title and breadcrumbs, the toolbar, whatever is narrowing the view, and the
// legend.
#include "analysis/access_text.h"
#include "analysis/time_text.h"
#include "base/array.h"
#include "profile/gpu_stacks.h"
#include "viewer/draw.h"

#include <stdio.h>

static const float LINE_HEIGHT = BUTTON_HEIGHT + BUTTON_GAP;
static const float LEGEND_PITCH = 0.044F;
static const float GROUP_GAP = 0.028F;
static const float NARROW_BAR = 1.4F;
static const float SWATCH_SIZE = 0.026F;
static const float SWATCH_PITCH = 0.038F;
static const float LONGEST_NAME = 0.42F;
static const float LONGEST_ENTRY = 0.31F;
static const float THICKNESS_NOTE_WIDTH = 0.5F;

static Line fitted_label(const Flow *flow, uint32_t frame, float max_width) {
    Line line;
    labels_fit(&flow->viewer->labels, frame, max_width / SMALL_TEXT_SIZE, &line);
    return line;
}

static void describe_view(const Graph *graph, char *text, size_t size) {
    if (shape_compares(graph->shape)) {
        describe_scale(&graph->shape->shown, text, size);
        return;
    }
    const CallTree *tree = graph->tree;
    Figures all = shape_main_figures(graph->shape, 0, 0);
    double length = graph->navigation.target.range.length;
    // The width of parts is that of their union, so what is in view is taken from the frame that fills it.
    uint32_t zoomed = graph->crumbs[graph->crumb_count - 1];
    uint64_t shown = graph->shape->comparison     ? shape_main_figures(graph->shape, zoomed, zoomed).total
                     : length < (double)all.total ? (uint64_t)round(length)
                                                  : all.total;
    Formatted weight = format_amount(tree->profile, shown, tree->unit);
    const char *event = tree->profile->event;
    if (shown < graph->shape->whole - (graph->shaped_by.shows_idle ? 0 : graph->shape->idle)) {
        snprintf(text, size, "%s (%s)", weight.text, format_share(shown, graph->shape->whole).text);
    } else if (unit_counts_samples(tree->unit)) {
        snprintf(text, size, "%s", weight.text);
    } else {
        snprintf(text, size, "%s%s%.40s  ·  %s", weight.text, *event ? " " : "", event,
                 format_counted(all.total_samples, "sample").text);
    }
}

// As many of the nearest as fit, after the root.
static void flow_crumbs(Flow *flow, float right) {
    const Graph *graph = flow->graph;
    TextStyle arrow = {TEXT_SIZE, QUIET_TEXT_COLOR, 0};
    Line labels[MAX_CRUMBS];
    float room = right - flow->x - 2 * BUTTON_HEIGHT;
    uint32_t first = graph->crumb_count;
    while (first > 1) {
        labels[first - 1] =
            fitted_label(flow, graph->tree->nodes[graph->crumbs[first - 1]].frame, LONGEST_NAME);
        room -= button_width(flow->viewer->font, labels[first - 1].text) + BUTTON_GAP + GROUP_GAP;
        if (room < 0 && first < graph->crumb_count) {
            break;
        }
        first--;
    }
    flow_button(flow, COMMAND_CRUMB, 1, frame_display_name(graph_frame(graph, 0)));
    for (uint32_t i = first; i < graph->crumb_count; i++) {
        flow_text(flow, arrow, LINE_HEIGHT, INFINITY, "› ");
        flow_button(flow, COMMAND_CRUMB, i + 1, labels[i].text);
    }
}

static void flow_title(Flow *flow) {
    const Graph *graph = flow->graph;
    const Lens *lens = &graph->shaped_by.lens;
    char title[LINE_SIZE + 16];
    char description[256];
    StackPath path = lens->step_count > 0 ? lens->steps[lens->step_count - 1].path : (StackPath){0};
    if (!scene_is_fixed_graph(&flow->viewer->scene, graph->index) && path.length > 0) {
        snprintf(
            title, sizeof title, "%s",
            fitted_label(flow, path_frames(&flow->viewer->paths, path)[path.length - 1], LONGEST_NAME).text);
    } else {
        snprintf(title, sizeof title, "%s",
                 graph->shape->comparison && lens->split.kind == SPLIT_NONE
                     ? "Comparison"
                     : flow->viewer->options.versions[graph_file(flow->viewer, graph)].name);
    }
    flow_text(flow, (TextStyle){TITLE_SIZE, TEXT_COLOR, 0}, LINE_HEIGHT, 1.6F * LONGEST_NAME, title);
    flow_space(flow, GROUP_GAP);
    describe_view(graph, description, sizeof description);
    bool is_current = graph_is_current(flow->viewer, graph);
    flow_text(flow, (TextStyle){TEXT_SIZE, is_current ? QUIET_TEXT_COLOR : GUIDE_COLOR, 0}, LINE_HEIGHT,
              INFINITY, is_current ? description : "Working" ELLIPSIS);
    flow_space(flow, GROUP_GAP);
    if (graph->navigation.target.range.length < (double)graph_total(graph)) {
        flow_crumbs(flow, flow->right);
    }
    flow_split(flow);
    flow_break(flow);
}

static void flow_tools(Flow *flow) {
    // A narrow bar saves a line without the gaps.
    float gap = flow->right - flow->left < NARROW_BAR ? 0 : GROUP_GAP;
    static const CommandId groups[][3] = {
        {COMMAND_BACK, COMMAND_FORWARD, COMMAND_RESET},
        {COMMAND_DEEPER, COMMAND_SHALLOWER},
        {COMMAND_UNDO, COMMAND_REDO},
        {COMMAND_SEARCH, COMMAND_TABLE},
    };
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        for (size_t i = 0; i < COUNT_OF(groups[group]) && groups[group][i] != COMMAND_NONE; i++) {
            flow_command(flow, groups[group][i]);
        }
        flow_space(flow, gap);
    }
    if (shape_has_changes(flow->graph->shape)) {
        flow_command(flow, COMMAND_CHANGES);
    }
    if (flow->graph->shape->comparison) {
        flow_button(flow, COMMAND_MENU, MENU_COMPARE, "Compare");
    }
    if (roster_count(&flow->viewer->threads.roster, GROUP_THREAD) > 1) {
        flow_command(flow, COMMAND_THREADS);
    }
    flow_button(flow, COMMAND_MENU, MENU_VIEW, "View");
    flow_button(flow, COMMAND_MENU, MENU_PLACE, "Place");
    flow_button(flow, COMMAND_MENU, MENU_SAVE, "Save");
    flow_space(flow, gap);
    flow_command(flow, scene_is_fixed_graph(&flow->viewer->scene, flow->graph->index) ? COMMAND_HELP
                                                                                      : COMMAND_CLOSE);
    flow_break(flow);
}

// The commonest. The help panel lists them all.
static void flow_phrases(Flow *flow) {
    flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, TEXT_COLOR, 0}, LEGEND_PITCH, INFINITY, "Say");
    flow_space(flow, GROUP_GAP);
    flow_phrase(flow, COMMAND_ZOOM, LEGEND_PITCH);
    flow_phrase(flow, COMMAND_BACK, LEGEND_PITCH);
    flow_phrase(flow, COMMAND_PIN, LEGEND_PITCH);
    flow_phrase(flow, shape_has_changes(flow->graph->shape) ? COMMAND_CHANGES : COMMAND_FIND_THIS,
                LEGEND_PITCH);
    flow_phrase(flow, COMMAND_HELP, LEGEND_PITCH);
    flow_break(flow);
}

// Says what is narrowing or turning the view, with a button that undoes just that.
static void flow_chip(Flow *flow, const char *text, Color color, CommandId command, double number) {
    const char *label = command_get(COMMAND_CLEAR)->label;
    float button = button_width(flow->viewer->font, label) + 2 * BUTTON_GAP;
    if (flow->x + font_measure(flow->viewer->font, text) * SMALL_TEXT_SIZE + button > flow->right) {
        flow_break(flow);
    }
    flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, color, 0}, LINE_HEIGHT, flow->right - flow->left - button,
              text);
    flow_space(flow, BUTTON_GAP);
    flow_button(flow, command, number, label);
    flow_space(flow, GROUP_GAP);
}

// Side by side, each has its title under its own graph instead.
static void flow_versions(Flow *flow) {
    const ShownVersions *shown = &flow->graph->shape->shown;
    for (uint32_t i = 0; i < shown->count; i++) {
        char amount[160];
        describe_version(flow->graph, i, amount, sizeof amount);
        flow_text(flow, (TextStyle){TEXT_SIZE, QUIET_TEXT_COLOR, 0}, LEGEND_PITCH, INFINITY,
                  i > 0 ? "   →   " : "");
        flow_text(flow, (TextStyle){TEXT_SIZE, TEXT_COLOR, 0}, LEGEND_PITCH, LONGEST_NAME,
                  shown->items[i].name);
        flow_text(flow, (TextStyle){TEXT_SIZE, QUIET_TEXT_COLOR, 0}, LEGEND_PITCH, INFINITY, amount);
    }
    flow_break(flow);
}

static void flow_cut_stacks(Flow *flow) {
    const Viewer *viewer = flow->viewer;
    bool is_repaired = flow->graph->shaped_by.repairs_stacks;
    char shares[MAX_VERSIONS * 16] = "";
    uint64_t cut = 0;
    uint64_t repaired = 0;
    for (uint32_t i = 0; i < viewer->options.version_count; i++) {
        if (!split_reads(&flow->graph->shaped_by.lens.split, i, viewer->options.version_count)) {
            continue;
        }
        const ViewerVersion *version = &viewer->options.versions[i];
        size_t used = strlen(shares);
        snprintf(shares + used, sizeof shares - used, "%s%.8s", used ? " → " : "",
                 format_share(version->cuts.samples, version->profile->total_samples).text);
        cut += version->cuts.samples;
        repaired += is_repaired ? viewer->repairs.repaired_samples[i] : 0;
    }
    if (cut > 0) {
        char text[256];
        snprintf(text, sizeof text,
                 is_repaired ? "%s of stacks were cut; %s of those restored"
                             : "%s of stacks were cut by the profiler",
                 shares, format_share(repaired, cut).text);
        flow_command(flow, COMMAND_REPAIR);
        flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, FILTER_COLOR, 0}, LINE_HEIGHT, INFINITY, text);
        flow_space(flow, GROUP_GAP);
    }
}

static void flow_time_range(Flow *flow) {
    const Shape *shape = flow->graph->shape;
    TimeRange range =
        filters_window(&flow->graph->shaped_by.filters, flow->graph->shaped_by.lens.split.file)->time;
    if (time_range_is_whole(range) || shape->shown.kind == SPLIT_RANGES ||
        !shape->tree.profile->samples.time_ns) {
        return;
    }
    const AlignedVersion *first = shape_compares(shape) ? shape->comparison->versions : NULL;
    char text[256];
    snprintf(text, sizeof text, "Time %s: %s%s%s removed", format_time_range(range).text,
             first ? format_share(first->window_effect.removed_by_time, first->whole).text : "",
             first ? " → " : "", format_share(shape->window_effect.removed_by_time, shape->whole).text);
    flow_chip(flow, text, FILTER_COLOR, COMMAND_TIME, 0);
}

static void flow_access_box(Flow *flow) {
    const Shape *shape = flow->graph->shape;
    AccessBox box =
        filters_window(&flow->graph->shaped_by.filters, flow->graph->shaped_by.lens.split.file)->accesses;
    if (access_box_is_whole(box)) {
        return;
    }
    const AlignedVersion *first = shape_compares(shape) ? shape->comparison->versions : NULL;
    char which[256];
    char text[512];
    describe_access_box(box, which, sizeof which);
    snprintf(text, sizeof text, "Only %s: %s%s%s removed", which,
             first ? format_share(first->window_effect.removed_by_access, first->whole).text : "",
             first ? " → " : "", format_share(shape->window_effect.removed_by_access, shape->whole).text);
    flow_chip(flow, text, FILTER_COLOR, COMMAND_PLOT_SELECT, 0);
}

static void flow_chips(Flow *flow) {
    const Graph *graph = flow->graph;
    const ShapeKey *key = &graph->shaped_by;
    const Profile *profile = graph->tree->profile;
    char text[LINE_SIZE + 256];
    flow_cut_stacks(flow);
    flow_access_box(flow);
    flow_time_range(flow);
    if (describe_thread_filter(flow->viewer, graph, text, sizeof text)) {
        flow_chip(flow, text, FILTER_COLOR, COMMAND_THREAD, 0);
    }
    for (uint32_t i = 0; i < key->filters.count; i++) {
        const Filter *filter = &key->filters.items[i];
        const FilterEffect *effect = &graph->shape->effects[i];
        if (!filter_applies(filter, key->lens.split.file)) {
            continue;
        }
        const AlignedVersion *first =
            shape_compares(graph->shape) ? graph->shape->comparison->versions : NULL;
        snprintf(text, sizeof text, "%s %s: %s%s%s removed%s", filter->hides ? "Hiding" : "Focus on",
                 selector_label(&flow->viewer->labels, profile, &filter->selector).text,
                 first ? format_share(first->effects[i].removed, first->whole).text : "", first ? " → " : "",
                 format_share(effect->removed, graph->shape->whole).text,
                 effect->functions > 0 ? "" : " (no match)");
        flow_chip(flow, text, FILTER_COLOR, COMMAND_UNFILTER, i + 1);
    }
    if (key->lens.scope != SCOPE_WHOLE) {
        snprintf(text, sizeof text, "%s of %s", key->lens.scope == SCOPE_CALLERS ? "Callers" : "Callees",
                 fitted_label(flow, key->lens.scope_frame, LONGEST_NAME).text);
        flow_chip(flow, text, SELECTION_COLOR, COMMAND_WHOLE, 0);
    } else if (scene_is_fixed_graph(&flow->viewer->scene, graph->index) && key->lens.step_count > 0) {
        flow_chip(flow, "One subtree", SELECTION_COLOR, COMMAND_WHOLE, 0);
    }
    if (key->lens.is_inverted && key->lens.scope == SCOPE_WHOLE) {
        flow_chip(flow, "Inverted", SELECTION_COLOR, COMMAND_INVERT, 0);
    }
    if (key->lens.joins_threads) {
        flow_chip(flow, "Threads joined", SELECTION_COLOR, COMMAND_JOIN_THREADS, 0);
    }
    if (key->lens.collapses_recursion) {
        flow_chip(flow, "Recursion collapsed", SELECTION_COLOR, COMMAND_COLLAPSE, 0);
    }
    if (graph->matched_by.kind != SELECT_NOTHING) {
        flow_search_result(flow);
        flow_button(flow, COMMAND_CLEAR_SEARCH, 0, command_get(COMMAND_CLEAR)->label);
    }
    flow_break(flow);
}

static void flow_legend_entry(Flow *flow, const char *name, Color color, BoxStyle style) {
    Line line;
    fit_line(flow->viewer->font, name, strlen(name), LONGEST_ENTRY / SMALL_TEXT_SIZE, &line);
    Rect rect = flow_take(flow, SWATCH_PITCH + line.width * SMALL_TEXT_SIZE, LEGEND_PITCH);
    flow_space(flow, GROUP_GAP);
    if (flow->canvas) {
        canvas_box(flow->canvas,
                   rect_around(rect.left + SWATCH_SIZE / 2, rect_middle_y(rect), SWATCH_SIZE, SWATCH_SIZE),
                   2 * ON_PLATE, color, style);
        canvas_text(flow->canvas, rect.left + SWATCH_PITCH, rect_middle_y(rect), ON_PLATE,
                    (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0}, line.text);
    }
}

static void flow_change_legend(Flow *flow, Coloring coloring) {
    static const char *const costs[] = {"half or less", "a fifth less",   "less",         "within noise",
                                        "more",         "a quarter more", "twice or more"};
    static const char *const depths[] = {"5 shallower", "2", "1", "the same", "1", "2", "5 deeper"};
    const char *title = coloring == COLOR_BY_DEPTH_CHANGE  ? "Typical depth:"
                        : coloring == COLOR_BY_SELF_CHANGE ? "Self:"
                                                           : "Total:";
    flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, TEXT_COLOR, 0}, LEGEND_PITCH, INFINITY, title);
    flow_space(flow, GROUP_GAP);
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        flow_legend_entry(flow, (coloring == COLOR_BY_DEPTH_CHANGE ? depths : costs)[i],
                          flow->viewer->palette.changes[i].plain, BOX_FRAME);
    }
}

static void flow_legend(Flow *flow) {
    const Graph *graph = flow->graph;
    const Shape *shape = graph->shape;
    const Palette *palette = &flow->viewer->palette;
    char note[160];
    Coloring coloring = graph_coloring(graph);
    if (coloring != COLOR_BY_MODULE) {
        flow_change_legend(flow, coloring);
    }
    // Modules have the same colours on every graph, so one that was pulled out needs no legend.
    bool has_modules =
        coloring == COLOR_BY_MODULE && scene_is_fixed_graph(&flow->viewer->scene, graph->index);
    for (uint32_t i = 0; has_modules && i < palette->legend_count; i++) {
        if (graph->shaped_by.lens.split.file == 0 ||
            palette->legend[i].files >> shape->shown.items[0].file & 1) {
            flow_legend_entry(flow, palette->legend[i].name, palette->legend[i].color, BOX_FRAME);
        }
    }
    flow_legend_entry(flow, graph->shaped_by.repairs_stacks ? "thin, or inferred" : "thin frames",
                      palette->folded.plain, BOX_FOLDED);
    if (shape->comparison && graph->laid_out_as == ARRANGE_MERGED) {
        flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0}, LEGEND_PITCH, INFINITY,
                  "Green edge: its width before. White: after.");
        flow_space(flow, GROUP_GAP);
    }
    flow_radar_legend(flow, LEGEND_PITCH);
    if (shape->idle > 0 && !graph->shaped_by.shows_idle) {
        snprintf(note, sizeof note, "%s idle is hidden", format_share(shape->idle, shape->whole).text);
        flow_text(flow, (TextStyle){SMALL_TEXT_SIZE, FILTER_COLOR, 0}, LEGEND_PITCH, INFINITY, note);
        flow_space(flow, GROUP_GAP);
    }
    // A fixed width, so that the bar keeps its height as the figure changes.
    Rect rest = flow_take_rest(
        flow, THICKNESS_NOTE_WIDTH * (profile_counts_stalls(graph->tree->profile) ? 1.4F : 1), LEGEND_PITCH);
    if (flow->canvas && (graph->panes[0].is_layer || graph->panes[0].scale.self_time != SELF_UNKNOWN)) {
        double self = graph->largest_self / (shape->comparison ? shape->comparison->resolution : 1);
        snprintf(note, sizeof note, "Thickness: self%s, up to %s",
                 unit_is_time(graph->tree->unit) ? " time" : "",
                 format_amount(graph->tree->profile, (uint64_t)self, graph->tree->unit).text);
        canvas_text(flow->canvas, rest.right, rect_middle_y(rest), ON_PLATE,
                    (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 1},
                    graph->panes[0].is_layer ? layer_order_note(shape) : note);
    }
}

// Returns the y of its foot.
static float lay_out(Viewer *viewer, const Graph *graph, const Canvas *canvas) {
    Rect overview = overview_rect(graph);
    Rect inside = {graph->placement.bar_left + PLATE_PADDING, 0, overview.left - PLATE_PADDING,
                   graph_bar_top(graph) - BUTTON_GAP / 2};
    Flow flow = flow_begin(viewer, graph, canvas, inside);
    flow_title(&flow);
    flow_tools(&flow);
    if (graph->index == 0 && shows_phrases(viewer)) {
        flow_phrases(&flow);
    }
    bool has_flags = graph->panes[0].is_layer && graph->shape->shown.kind != SPLIT_NONE;
    if (graph->shape->comparison && graph->laid_out_as != ARRANGE_SIDE && !has_flags) {
        flow_versions(&flow);
    }
    flow_chips(&flow);
    flow.right = flow.top <= overview.bottom ? overview.right : flow.right;
    flow_legend(&flow);
    return fminf(flow.bottom - BUTTON_GAP, overview.bottom - PLATE_PADDING * 0.8F);
}

void draw_bar(Viewer *viewer, const Graph *graph) {
    Canvas canvas = graph_canvas(viewer, graph);
    Grip grip = {GRIP_BAR, graph->index};
    Rect plate = {graph->placement.bar_left, lay_out(viewer, graph, NULL), graph->placement.bar_right,
                  graph_bar_top(graph)};
    draw_plate(viewer, &canvas, plate, grip_is_pointed(viewer, grip) ? GUIDE_COLOR : PLATE_EDGE_COLOR, grip);
    lay_out(viewer, graph, &canvas);
    draw_overview(viewer, graph, &canvas);
}
