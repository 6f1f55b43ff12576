#include "viewer/graph.h"

#include <cglm/util.h>

static const double THICKNESS_EASING_SECONDS = 0.06;
static const double CALLERS_KEPT_IN_VIEW = 3;
// A frame that a folded block is opened for gets at least this share of the width.
static const double OPENED_FRAME_SHARE = 0.02;

static uint64_t total_of(const CallTree *tree) {
    return tree->nodes[0].total;
}

bool graph_build(Graph *graph, const Profile *profile, Measure measure, Error *error) {
    if (!call_tree_build(profile, (CallTreeOptions){measure, .hide_idle = true}, &graph->without_idle,
                         error)) {
        return false;
    }
    graph->tree = &graph->without_idle;
    graph->whole = total_of(graph->tree) + graph->tree->hidden;
    if (graph->whole == 0) {
        return FAIL(error, ERROR_BAD_INPUT,
                    "its samples have no weight; --weight samples draws them by count");
    }
    if (graph->tree->hidden > 0 &&
        !call_tree_build(profile, (CallTreeOptions){.measure = measure}, &graph->with_idle, error)) {
        return false;
    }
    if (total_of(graph->tree) == 0) {
        graph->tree = &graph->with_idle;
    }
    navigation_start(&graph->navigation, graph_home(graph));
    return true;
}

void graph_free(Graph *graph) {
    call_tree_free(&graph->without_idle);
    call_tree_free(&graph->with_idle);
}

void graph_place(Graph *graph, Placement placement) {
    graph->placement = placement;
    graph->detail = (Detail){.area = placement_area(&placement)};
    graph->laid_out = false;
}

bool graph_can_hide_idle(const Graph *graph) {
    return graph->without_idle.hidden > 0 && total_of(&graph->without_idle) > 0;
}

void graph_toggle_idle(Graph *graph) {
    graph->tree = graph->tree == &graph->with_idle ? &graph->without_idle : &graph->with_idle;
    navigation_start(&graph->navigation, graph_home(graph));
    graph->laid_out = false;
}

static SpanQuery query_for(const Graph *graph, View view) {
    uint32_t first_row = (uint32_t)view.scroll;
    return (SpanQuery){
        .range = view.range,
        .fold_widths = detail_fold_widths(&graph->detail),
        .first_row = first_row,
        .row_count = graph->placement.rows + (view.scroll > first_row ? 1 : 0),
    };
}

static void find_spans(Graph *graph, View view) {
    spans_find(&graph->spans, graph->tree, query_for(graph, view));
    graph->largest_self = boxes_largest_self(&graph->spans, graph->tree, view.range);
    bool reaches_top = graph->spans.row_starts[graph->spans.row_count - 1] < graph->spans.count;
    double above = reaches_top ? graph_scroll_limit(graph, view.range) - view.scroll : 0;
    graph->rows_above = (uint32_t)ceil(fmax(above, 0));
    graph->laid_out_view = view;
}

static void ease_thickness(Graph *graph, double seconds) {
    double ratio = graph->full_self / graph->largest_self;
    if (graph->laid_out && ratio > 0 && isfinite(ratio) && fabs(ratio - 1) > 0.02) {
        graph->full_self = graph->largest_self * pow(ratio, exp(-seconds / THICKNESS_EASING_SECONDS));
    } else {
        graph->full_self = graph->largest_self;
    }
}

bool graph_update(Graph *graph, vec3s head, double now) {
    if (!graph->tree) {
        return false;
    }
    navigation_advance(&graph->navigation, now);
    View view = graph->navigation.shown;
    bool head_moved = detail_update(&graph->detail, placement_point_to_graph(&graph->placement, head));
    bool stale = head_moved || !graph->laid_out || !view_equal(view, graph->laid_out_view);
    double seconds = now - graph->updated_at;
    graph->updated_at = now;
    if (stale) {
        find_spans(graph, view);
    } else if (graph->full_self == graph->largest_self) {
        return false;
    }
    ease_thickness(graph, seconds);
    BoxScale scale = {placement_area(&graph->placement), view.scroll, graph->full_self, view.range};
    boxes_from_spans(&graph->spans, graph->tree, scale, graph->boxes);
    graph->laid_out = true;
    return true;
}

View graph_home(const Graph *graph) {
    return (View){.range = weight_range_of(0, total_of(graph->tree))};
}

double graph_scroll_limit(const Graph *graph, WeightRange range) {
    SpanQuery query = query_for(graph, (View){.range = range});
    return fmax((double)spans_count_rows(graph->tree, &query) - graph->placement.rows, 0);
}

View graph_tidy_view(const Graph *graph, View view) {
    view.scroll = fmin(fmax(round(view.scroll), 0), graph_scroll_limit(graph, view.range));
    return view;
}

View graph_view_of(const Graph *graph, NodeRun run, float x) {
    const CallTree *tree = graph->tree;
    const CallNode *first = &tree->nodes[run.node];
    uint64_t total = node_run_total(tree, run);
    View view = {weight_range_of(first->start, total > 0 ? total : 1), first->depth - CALLERS_KEPT_IN_VIEW};
    if (run.folded) {
        uint64_t weight = weight_range_weight_at(graph->navigation.shown.range, x / graph->placement.width);
        const CallNode *pointed = &tree->nodes[node_run_at(tree, run, weight)];
        double factor = OPENED_FRAME_SHARE * view.range.length / fmax((double)pointed->total, 1);
        // Stretching about the pointed frame keeps the range within the block.
        double pivot = weight_range_position(view.range, pointed->start);
        view.range = weight_range_stretch(view.range, fmax(factor, 1), pivot, total_of(tree));
    }
    return graph_tidy_view(graph, view);
}

View graph_view_revealing(const Graph *graph, uint32_t node) {
    const CallNode *call = &graph->tree->nodes[node];
    View view = graph->navigation.target;
    if (weight_range_position(view.range, call->start) >= 1 ||
        weight_range_position(view.range, call->start + call->total) <= 0) {
        view.range = graph_view_of(graph, (NodeRun){.node = call->parent}, 0).range;
    }
    view.scroll = fmin(fmax(view.scroll, (double)call->depth + 1 - graph->placement.rows), call->depth);
    // A frame that is folded away may lie above every box, where there would be nothing to see.
    if (view.scroll > graph_scroll_limit(graph, view.range) &&
        view.scroll > graph->navigation.target.scroll) {
        return graph_view_of(graph, (NodeRun){.node = node}, 0);
    }
    return view;
}

bool graph_box_of(const Graph *graph, NodeRun run, FrameBox *out_box) {
    const CallNode *first = &graph->tree->nodes[run.node];
    View view = graph->laid_out_view;
    double left = weight_range_position(view.range, first->start);
    double right = weight_range_position(view.range, first->start + node_run_total(graph->tree, run));
    double row = first->depth - view.scroll;
    double rows = graph->placement.rows;
    float width = graph->placement.width;
    int index = spans_index_of(&graph->spans, graph->tree, run.node);
    *out_box = (FrameBox){
        .cell = {glm_clamp_zo((float)left) * width, (float)fmin(fmax(row, 0), rows) * ROW_HEIGHT,
                 glm_clamp_zo((float)right) * width, (float)fmin(fmax(row + 1, 0), rows) * ROW_HEIGHT},
        .thickness = index < 0 ? THINNEST_BOX : graph->boxes[index].thickness,
    };
    return right > 0 && left < 1 && row > -1 && row < rows;
}
