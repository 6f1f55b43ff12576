// Shows parts of one run as if they were versions.
#include "viewer/actions.h"

#include <stdlib.h>

enum {
    USUAL_SLICES = 4
};

static const Profile *profile_of(const Viewer *viewer, const Graph *graph) {
    return viewer->options.versions[graph_file(viewer, graph)].profile;
}

// A new kind of split starts in the arrangement that suits it.
static bool set_split(Viewer *viewer, const Graph *graph, Split split) {
    GraphSetup *setup = graph->setup;
    Error problem;
    split.file = setup->lens.split.file;
    if (!split_check(&split, profile_of(viewer, graph), viewer->scene.filters.window.time, &problem)) {
        notify(viewer, "The graph cannot be split, as %s.", problem.message);
        return false;
    }
    if (split.kind != setup->lens.split.kind) {
        setup->arrangement = split_makes_parts(split.kind) ? ARRANGE_LAYERS : ARRANGE_SIDE;
        setup->coloring = COLOR_USUAL;
    }
    if (!split_equal(&split, &setup->lens.split)) {
        setup->lens.split = split;
        setup->view = (View){0};
        viewer->changes.is_pending = true;
    }
    return true;
}

bool is_sliced_so(Invocation invocation) {
    const Split *split = &invocation.graph->setup->lens.split;
    return split->kind == SPLIT_SLICES ? invocation.number == 0 || split->slice_count == invocation.number
                                       : invocation.number == 1;
}

// One slice is the whole.
void act_slices(Invocation invocation) {
    uint32_t count = invocation.number > 0 ? (uint32_t)invocation.number : USUAL_SLICES;
    if (count > MOST_SLICES) {
        notify(invocation.viewer, "There can be %d time slices at most.", MOST_SLICES);
    } else if (count >= FEWEST_SLICES) {
        set_split(invocation.viewer, invocation.graph, (Split){.kind = SPLIT_SLICES, .slice_count = count});
    } else if (invocation.graph->setup->lens.split.kind == SPLIT_SLICES) {
        act_unsplit(invocation);
    }
}

bool can_step_slices(Invocation invocation) {
    const Split *split = &invocation.graph->setup->lens.split;
    double count = split->slice_count + invocation.number;
    return split->kind == SPLIT_SLICES && count >= FEWEST_SLICES && count <= MOST_SLICES;
}

void act_step_slices(Invocation invocation) {
    invocation.number += invocation.graph->setup->lens.split.slice_count;
    act_slices(invocation);
}

static bool parse_seconds(const char **cursor, int64_t *out_ns) {
    const char *text = *cursor;
    char *end = NULL;
    bool is_left_out = *text == '\0' || *text == ':' || *text == ' ' || *text == '\t';
    double seconds = is_left_out ? 0 : strtod(text, &end);
    *cursor = is_left_out ? text : end;
    *out_ns = seconds >= 0 && seconds < 9e9 ? llround(seconds * 1e9) : -1;
    return *out_ns >= 0 && end != text;
}

bool ranges_parse(const char *text, TimeRange out_ranges[2], Error *error) {
    bool ok = true;
    for (TimeRange *range = out_ranges; ok && range < out_ranges + 2; range++) {
        ok = parse_seconds(&text, &range->from_ns) && *text++ == ':';
        const char *end = text;
        ok = ok && parse_seconds(&text, &range->to_ns) && (text == end || range->to_ns > range->from_ns);
        text += ok ? strspn(text, " \t") : 0;
    }
    return (ok && !*text) || FAIL(error, ERROR_BAD_INPUT,
                                  "`compare-ranges` needs two ranges FROM:TO in seconds, such as 0:1.5 4:6");
}

// The graph's own ranges take the place of the one that was chosen.
void compare_ranges(Viewer *viewer, const Graph *graph, TimeRange before, TimeRange after) {
    TimeRange *chosen = &viewer->scene.filters.window.time;
    if (set_split(viewer, graph, (Split){.kind = SPLIT_RANGES, .ranges = {before, after}}) &&
        !time_range_is_whole(*chosen)) {
        *chosen = (TimeRange){0};
        reshape_all(viewer);
    }
}

void act_compare_ranges(Invocation invocation) {
    TimeRange ranges[2];
    Error problem;
    if (ranges_parse(invocation.text, ranges, &problem)) {
        compare_ranges(invocation.viewer, invocation.graph, ranges[0], ranges[1]);
    }
}

bool spreads_clusters(Invocation invocation) {
    return invocation.graph->setup->lens.split.kind == SPLIT_CLUSTERS;
}

void act_spread_clusters(Invocation invocation) {
    if (switched(invocation, spreads_clusters(invocation))) {
        set_split(invocation.viewer, invocation.graph, (Split){.kind = SPLIT_CLUSTERS});
    } else if (spreads_clusters(invocation)) {
        act_unsplit(invocation);
    }
}

bool is_split(Invocation invocation) {
    return invocation.graph->setup->lens.split.kind != SPLIT_NONE;
}

void act_unsplit(Invocation invocation) {
    set_split(invocation.viewer, invocation.graph, (Split){.kind = SPLIT_NONE});
}
