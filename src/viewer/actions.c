#include "viewer/actions.h"

#include <string.h>

// A page keeps a third of its rows, so that the eye can follow.
static const double PAGE_SHARE = 2.0 / 3;

void report(Viewer *viewer, EventKind kind, Source source, NodeRun run) {
    const Graph *graph = &viewer->graph;
    const View *view = &graph->navigation.target;
    if (viewer->event_count < MAX_EVENTS_PER_FRAME) {
        viewer->events[viewer->event_count++] =
            (Event){kind, source, graph->tree, run, graph->placement, view->range, view->scroll};
    }
}

static bool same_subject(Attention a, Attention b) {
    return a.active == b.active && (!a.active || node_run_equal(a.run, b.run));
}

void action_inspect(Viewer *viewer, Attention attention) {
    if (attention.active && !same_subject(viewer->inspected, attention)) {
        report(viewer, EVENT_INSPECT, attention.source, attention.run);
    }
    viewer->inspected = attention;
}

void action_select(Viewer *viewer, Attention attention) {
    viewer->selected = attention;
    // The card that was being read gains its buttons where it is.
    viewer->selected_card = viewer->inspected_card;
    viewer->selected_card.placed =
        viewer->inspected_card.placed && same_subject(viewer->inspected, attention);
    report(viewer, EVENT_SELECT, attention.source, attention.run);
}

static void step_to(Viewer *viewer, uint32_t node, Source source) {
    Graph *graph = &viewer->graph;
    View view = graph_view_revealing(graph, node);
    if (view.range.length != graph->navigation.target.range.length) {
        navigation_zoom(&graph->navigation, view, viewer->input->time);
    } else {
        navigation_glide(&graph->navigation, view, viewer->input->time);
    }
    const CallNode *call = &graph->tree->nodes[node];
    double left = fmax(weight_range_position(view.range, call->start), 0);
    double right = fmin(weight_range_position(view.range, call->start + call->total), 1);
    float x = (float)(left + right) / 2 * graph->placement.width;
    viewer->selected = (Attention){true, {.node = node}, x, source};
    // A card whose button was pressed stays under the ray, ready for the next step.
    viewer->selected_card.placed = viewer->selected_card.placed && source != SOURCE_COMMAND;
    report(viewer, EVENT_SELECT, source, viewer->selected.run);
}

static bool stack_ends_with(const CallTree *tree, uint32_t node, const char *names, size_t length) {
    for (;; node = tree->nodes[node].parent) {
        const char *name = frame_display_name(&tree->profile->frames[tree->nodes[node].frame]);
        size_t name_length = strlen(name);
        if (name_length > length || memcmp(names + length - name_length, name, name_length) != 0) {
            return false;
        }
        length -= name_length;
        if (length == 0 || node == 0 || names[--length] != ';') {
            return length == 0 && names[0] != ';';
        }
    }
}

bool action_select_named(Viewer *viewer, const char *name) {
    const CallTree *tree = viewer->graph.tree;
    size_t length = strlen(name);
    bool found = false;
    uint32_t heaviest = 0;
    for (uint32_t node = 0; node < tree->node_count; node++) {
        if ((!found || tree->nodes[node].total > tree->nodes[heaviest].total) &&
            stack_ends_with(tree, node, name, length)) {
            heaviest = node;
            found = true;
        }
    }
    if (found) {
        step_to(viewer, heaviest, SOURCE_COMMAND);
    }
    return found;
}

void action_clear(Viewer *viewer, Invocation invocation) {
    if (viewer->help.open && invocation.source == SOURCE_COMMAND) {
        viewer->help.open = false;
    } else if (viewer->selected.active) {
        viewer->selected.active = false;
        report(viewer, EVENT_CLEAR, invocation.source, (NodeRun){0});
    }
}

void action_zoom_to(Viewer *viewer, Attention attention) {
    Graph *graph = &viewer->graph;
    navigation_zoom(&graph->navigation, graph_view_of(graph, attention.run, attention.x),
                    viewer->input->time);
    report(viewer, EVENT_ZOOM, attention.source, attention.run);
}

bool can_zoom(const Viewer *viewer) {
    return viewer->selected.active || viewer->inspected.active;
}

void action_zoom(Viewer *viewer, Invocation invocation) {
    Attention subject = viewer->selected.active ? viewer->selected : viewer->inspected;
    subject.source = invocation.source;
    action_zoom_to(viewer, subject);
}

bool can_go_back(const Viewer *viewer) {
    return viewer->graph.navigation.history_count > 0 || can_reset(viewer);
}

void action_back(Viewer *viewer, Invocation invocation) {
    navigation_back(&viewer->graph.navigation, graph_home(&viewer->graph), viewer->input->time);
    report(viewer, EVENT_BACK, invocation.source, (NodeRun){0});
}

bool can_reset(const Viewer *viewer) {
    return !view_equal(viewer->graph.navigation.target, graph_home(&viewer->graph));
}

void action_reset(Viewer *viewer, Invocation invocation) {
    navigation_zoom(&viewer->graph.navigation, graph_home(&viewer->graph), viewer->input->time);
    report(viewer, EVENT_RESET, invocation.source, (NodeRun){0});
}

static const CallNode *selected_node(const Viewer *viewer) {
    return &viewer->graph.tree->nodes[viewer->selected.run.node];
}

bool has_parent(const Viewer *viewer) {
    return viewer->selected.active && selected_node(viewer)->depth > 0;
}

void action_parent(Viewer *viewer, Invocation invocation) {
    step_to(viewer, selected_node(viewer)->parent, invocation.source);
}

// With nothing selected, the way in is the root.
bool has_child(const Viewer *viewer) {
    return !viewer->selected.active ||
           (!viewer->selected.run.folded && selected_node(viewer)->child_count > 0);
}

void action_child(Viewer *viewer, Invocation invocation) {
    step_to(viewer, viewer->selected.active ? selected_node(viewer)->first_child : 0, invocation.source);
}

bool has_previous(const Viewer *viewer) {
    return has_parent(viewer) &&
           viewer->selected.run.node > viewer->graph.tree->nodes[selected_node(viewer)->parent].first_child;
}

// From a folded block, the next step is to the first frame inside it.
bool has_next(const Viewer *viewer) {
    if (!has_parent(viewer)) {
        return false;
    }
    const CallNode *parent = &viewer->graph.tree->nodes[selected_node(viewer)->parent];
    return viewer->selected.run.folded ||
           viewer->selected.run.node + 1 < parent->first_child + parent->child_count;
}

void action_sibling(Viewer *viewer, Invocation invocation) {
    NodeRun run = viewer->selected.run;
    step_to(viewer, invocation.number < 0 ? run.node - 1 : run.node + (run.folded ? 0 : 1),
            invocation.source);
}

void action_move_to(Viewer *viewer, View view, Source source) {
    Navigation *navigation = &viewer->graph.navigation;
    navigation_glide(navigation, graph_tidy_view(&viewer->graph, view), viewer->input->time);
    report(viewer, EVENT_MOVE, source, (NodeRun){0});
}

bool has_rows_above(const Viewer *viewer) {
    return viewer->graph.rows_above > 0;
}

bool has_rows_below(const Viewer *viewer) {
    return viewer->graph.navigation.target.scroll > 0;
}

void action_page(Viewer *viewer, Invocation invocation) {
    invocation.number *= round(viewer->graph.placement.rows * PAGE_SHARE);
    action_scroll(viewer, invocation);
}

void action_scroll(Viewer *viewer, Invocation invocation) {
    View view = viewer->graph.navigation.target;
    view.scroll += invocation.number;
    action_move_to(viewer, view, invocation.source);
}

void action_pan(Viewer *viewer, Invocation invocation) {
    View view = viewer->graph.navigation.target;
    view.range = weight_range_pan(view.range, invocation.number, viewer->graph.tree->nodes[0].total);
    action_move_to(viewer, view, invocation.source);
}

void action_stretch_about(Viewer *viewer, double factor, double pivot, Source source) {
    View view = viewer->graph.navigation.target;
    view.range = weight_range_stretch(view.range, factor, pivot, viewer->graph.tree->nodes[0].total);
    if (!view_equal(view, viewer->graph.navigation.target)) {
        navigation_begin_stretch(&viewer->graph.navigation);
        action_move_to(viewer, view, source);
    }
}

void action_stretch(Viewer *viewer, Invocation invocation) {
    double pivot = viewer->inspected.active ? viewer->inspected.x / viewer->graph.placement.width : 0.5;
    action_stretch_about(viewer, invocation.number, pivot, invocation.source);
}

bool can_toggle_idle(const Viewer *viewer) {
    return graph_can_hide_idle(&viewer->graph);
}

void action_toggle_idle(Viewer *viewer, Invocation invocation) {
    if (viewer->selected.active) {
        report(viewer, EVENT_CLEAR, invocation.source, (NodeRun){0});
    }
    graph_toggle_idle(&viewer->graph);
    graph_update(&viewer->graph, viewer->input->head.position, viewer->input->time);
    // Node numbers mean nothing in the other tree.
    viewer->selected.active = false;
    viewer->inspected.active = false;
    gestures_forget_targets(&viewer->gestures);
    viewer->gaze = (Gaze){0};
    report(viewer, EVENT_RESET, invocation.source, (NodeRun){0});
}

void action_toggle_help(Viewer *viewer, Invocation invocation) {
    (void)invocation;
    viewer->help = (Help){.open = !viewer->help.open};
}

void action_cancel(Viewer *viewer, Invocation invocation) {
    (void)invocation;
    viewer->options.loading->is_cancelled = true;
}
