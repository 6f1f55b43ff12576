// What commands and gestures do to the flame chart.
#include "viewer/commands/actions.h"

#include <cglm/util.h>

// A call that is zoomed to leaves this much of the width on either side, for its neighbours.
static const double ZOOM_MARGIN = 0.04;
static const double CALLERS_KEPT_IN_VIEW = 2;
static const double SHORT_LIFE_SHARE = 0.5;
static const double SHORTEST_RANGE_NS = 100;

static void move(Viewer *viewer, View view) {
    navigation_glide(&viewer->chart.navigation, chart_tidy_view(viewer, view), viewer->input->time);
    viewer->chart.has_moved = true;
}

static void zoom(Viewer *viewer, View view) {
    navigation_zoom(&viewer->chart.navigation, chart_tidy_view(viewer, view), viewer->input->time);
    viewer->chart.has_moved = true;
}

static double whole_length(const Viewer *viewer) {
    return (double)(viewer->chart.data->end - viewer->chart.data->begin);
}

static View stretched(Viewer *viewer, View view, double factor, double pivot) {
    if (factor != 1) {
        factor = fmax(fmin(factor, view.range.length / SHORTEST_RANGE_NS),
                      view.range.length / whole_length(viewer));
        view.range = weight_range_stretch(view.range, factor, pivot, viewer->chart.data->end);
        view.range.length =
            view.range.length + 1 > whole_length(viewer) ? whole_length(viewer) : view.range.length;
        navigation_begin_stretch(&viewer->chart.navigation);
    }
    return view;
}

static double position_at(const Viewer *viewer, float x) {
    Rect area = chart_area(viewer);
    return glm_clamp_zo((x - area.left) / rect_width(area));
}

void chart_drag(Viewer *viewer, vec3s from, vec3s to, double factor) {
    ChartView *chart = &viewer->chart;
    View view = stretched(viewer, chart->navigation.shown, factor, position_at(viewer, from.x));
    view.range =
        weight_range_pan(view.range, (from.x - to.x) / rect_width(chart_area(viewer)), chart->data->end);
    view.scroll += (to.y - from.y) / CHART_ROW_HEIGHT;
    navigation_jump(&chart->navigation, chart_tidy_view(viewer, view));
    chart->has_moved = true;
}

void chart_turn_wheel(Viewer *viewer, float x, double factor, double rows) {
    View view = stretched(viewer, viewer->chart.navigation.target, factor, position_at(viewer, x));
    view.scroll -= rows;
    move(viewer, view);
}

static void open_lane(Viewer *viewer, uint32_t lane) {
    viewer->scene.chart.open_thread = lane == NO_LANE ? 0 : viewer->chart.data->lanes[lane].thread + 1;
    viewer->changes.is_pending = true;
}

static WeightRange range_around(const Viewer *viewer, ChartItem item) {
    return weight_range_stretch(weight_range_of(item.start, item.end - item.start), 1 - 2 * ZOOM_MARGIN, 0.5,
                                viewer->chart.data->end);
}

// Its lane opens, so that its callees show.
void chart_zoom_to(Viewer *viewer, ChartHit calls) {
    const Chart *data = viewer->chart.data;
    ChartItem extent = chart_extent_of(data, calls);
    open_lane(viewer, calls.spot.lane);
    LaneStack lanes = chart_lanes(viewer);
    View view = {range_around(viewer, extent),
                 lane_top(&lanes, calls.spot.lane) + fmax(calls.spot.depth - 1 - CALLERS_KEPT_IN_VIEW, 0), 0};
    zoom(viewer, view);
}

// Of a block, it takes the first call.
void chart_select(Viewer *viewer, ChartHit calls, Source source) {
    ChartView *chart = &viewer->chart;
    if (select_stack(viewer, viewer->graphs, chart->data->profile, chart_extent_of(chart->data, calls).node,
                     source)) {
        chart->picked = (ChartHit){calls.spot, 1};
        chart->picked_node = viewer->selected.run.node;
    }
}

bool shows_chart(Invocation invocation) {
    return invocation.viewer->scene.chart.is_open == (invocation.number != 0);
}

bool has_chart(Invocation invocation) {
    return invocation.viewer->scene.chart.is_open && invocation.viewer->chart.data;
}

void act_chart(Invocation invocation) {
    Viewer *viewer = invocation.viewer;
    bool opens = switched(invocation, viewer->scene.chart.is_open);
    viewer->panels[PANEL_MENU].is_open = false;
    if (opens && !chart_has_times(viewer)) {
        notify(viewer, NO_CHART_MESSAGE);
    } else if (opens != viewer->scene.chart.is_open) {
        viewer->scene.chart = (ChartSetup){.is_open = opens};
        viewer->changes.is_pending = true;
    }
}

bool is_chart_tall(Invocation invocation) {
    return invocation.viewer->scene.chart.is_tall;
}

void act_chart_tall(Invocation invocation) {
    invocation.viewer->scene.chart.is_tall = switched(invocation, is_chart_tall(invocation));
    invocation.viewer->changes.is_pending = true;
}

bool has_lane(Invocation invocation) {
    return has_chart(invocation) && invocation.number <= invocation.viewer->chart.data->lane_count;
}

// Opening it also narrows the view to the thread's life, or goes there.
void act_chart_lane(Invocation invocation) {
    Viewer *viewer = invocation.viewer;
    uint32_t lane = (uint32_t)invocation.number - 1;
    LaneStack lanes = chart_lanes(viewer);
    open_lane(viewer, lanes.open_lane == lane ? NO_LANE : lane);
    lanes = chart_lanes(viewer);
    View view = {viewer->chart.navigation.target.range, lane_top(&lanes, lane), 0};
    ChartItem life = chart_extent_of(
        viewer->chart.data, (ChartHit){{lane, 0, 0}, chart_track(viewer->chart.data, lane, 0).count});
    double from = weight_range_position(view.range, life.start);
    double to = weight_range_position(view.range, life.end);
    if (lanes.open_lane == lane && (to - from < SHORT_LIFE_SHARE || to <= 0 || from >= 1)) {
        view.range = range_around(viewer, life);
    }
    zoom(viewer, view);
}

// Of the selected function, or else of the search's.
static const ChartMarks *leading_marks(const Viewer *viewer) {
    ChartMarks *const *marks = viewer->chart.marks;
    return marks[marks[MARKS_OF_SELECTION] ? MARKS_OF_SELECTION : MARKS_OF_SEARCH];
}

bool has_marked_call(Invocation invocation) {
    const ChartMarks *marks = leading_marks(invocation.viewer);
    return has_chart(invocation) && marks && marks->count > 0;
}

void act_chart_call(Invocation invocation) {
    ChartHit call = {leading_marks(invocation.viewer)->longest, 1};
    chart_zoom_to(invocation.viewer, call);
    chart_select(invocation.viewer, call, invocation.source);
}

bool can_reset_chart(Invocation invocation) {
    const Viewer *viewer = invocation.viewer;
    return has_chart(invocation) && !view_equal(viewer->chart.navigation.target, chart_home(viewer));
}

void act_chart_reset(Invocation invocation) {
    open_lane(invocation.viewer, NO_LANE);
    zoom(invocation.viewer, chart_home(invocation.viewer));
}

bool can_chart_go_back(Invocation invocation) {
    return can_reset_chart(invocation) ||
           (has_chart(invocation) && invocation.viewer->chart.navigation.history_count > 0);
}

void act_chart_back(Invocation invocation) {
    Viewer *viewer = invocation.viewer;
    navigation_back(&viewer->chart.navigation, chart_home(viewer), viewer->input->time);
    viewer->chart.has_moved = true;
}

bool is_chart_zoomed(Invocation invocation) {
    return has_chart(invocation) &&
           invocation.viewer->chart.navigation.target.range.length < whole_length(invocation.viewer);
}

bool can_stretch_chart(Invocation invocation) {
    return invocation.number < 1 ? is_chart_zoomed(invocation) : has_chart(invocation);
}

// About the selected call, if it is in view.
void act_chart_stretch(Invocation invocation) {
    Viewer *viewer = invocation.viewer;
    const ChartView *chart = &viewer->chart;
    Rect cell;
    double pivot =
        chart_cell_of(&chart->layout, chart->picked, &cell) ? position_at(viewer, rect_middle_x(cell)) : 0.5;
    move(viewer, stretched(viewer, chart->navigation.target, invocation.number, pivot));
}

void act_chart_pan(Invocation invocation) {
    View view = invocation.viewer->chart.navigation.target;
    view.range = weight_range_pan(view.range, invocation.number, invocation.viewer->chart.data->end);
    move(invocation.viewer, view);
}

static View scrolled_view(Invocation invocation) {
    View view = invocation.viewer->chart.navigation.target;
    view.scroll += invocation.number;
    return chart_tidy_view(invocation.viewer, view);
}

bool can_scroll_chart(Invocation invocation) {
    return has_chart(invocation) &&
           scrolled_view(invocation).scroll != invocation.viewer->chart.navigation.target.scroll;
}

void act_chart_scroll(Invocation invocation) {
    move(invocation.viewer, scrolled_view(invocation));
}

void act_chart_range(Invocation invocation) {
    Viewer *viewer = invocation.viewer;
    WeightRange range = viewer->chart.navigation.target.range;
    invocation.graph = &viewer->graphs[0];
    keep_range(invocation, (TimeRange){(int64_t)range.origin, (int64_t)weight_range_weight_at(range, 1)});
    viewer->scene.chart.view = (View){0};
    viewer->changes.is_pending = true;
}
