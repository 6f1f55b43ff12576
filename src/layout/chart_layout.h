// The visible part of a chart, as rows of intervals. The work follows the number of spans, however many lanes
// and items there are. It knows nothing of what the items stand for.
#pragma once

#include "analysis/time/chart.h"
#include "layout/rect.h"
#include "layout/weight_range.h"

// Just over a degree from where the chart was placed.
#define CHART_ROW_HEIGHT 0.038F
// In rows. A lane starts with a strip, which shows when anything in it ran.
#define LANE_HEAD 0.5
#define NO_LANE UINT32_MAX

enum {
    MAX_CHART_ROWS = 96, // In view, and so lanes too.
    MAX_CHART_SPANS = 49152,
    CHART_MARK_SETS = 2,
};

// One item, or the thin items that start in one cell of a grid. The grid is fixed in time, so panning moves
// edges and never changes them, and a gap of a cell or more is never covered.
typedef struct ChartSpan {
    float left, right; // Within 0 to 1.
    uint32_t first, count;
    uint32_t frame; // Of the first.
} ChartSpan;

// Writes at most 2 * (range.length / cell) + 5 spans, and returns how many. A cell is 2 to the `cell_bits`.
uint32_t chart_track_spans(ChartTrack track, WeightRange range, uint32_t cell_bits, ChartSpan *out_spans);

// Lanes one under the other, in rows from the top. All are equally tall, but for one that shows every depth.
typedef struct LaneStack {
    const Chart *chart;
    uint32_t closed_rows;
    uint32_t open_lane; // Or NO_LANE.
} LaneStack;

// Shares out that many rows. A chart's only lane is always open.
LaneStack lane_stack_of(const Chart *chart, double rows_in_view, uint32_t open_lane);
// Past the last lane, this is the height of them all.
double lane_top(const LaneStack *stack, uint32_t lane);
// The depth of its first row. A closed lane leaves out the callers that most of its stacks share.
uint32_t lane_first_depth(const LaneStack *stack, uint32_t lane);
uint32_t lane_row_count(const LaneStack *stack, uint32_t lane);

typedef struct SpanRun {
    uint32_t first, count;
} SpanRun;

typedef struct ChartRow {
    uint32_t lane, depth;
    float bottom, top;
    SpanRun spans;
} ChartRow;

// Its head stays in view for as long as any of the lane does.
typedef struct LaneInView {
    uint32_t lane;
    float bottom, head_bottom, top;
    SpanRun busy, marks[CHART_MARK_SETS];
} LaneInView;

typedef struct ChartQuery {
    LaneStack stack;
    const ChartMarks *marks[CHART_MARK_SETS]; // Each may be NULL.
    WeightRange range;
    double scroll; // The row at the top of the area.
    Rect area;
} ChartQuery;

// From the top down, and cut to the area.
typedef struct ChartLayout {
    ChartQuery query;
    uint32_t cell_bits;
    uint32_t lane_count, row_count, span_count;
    LaneInView lanes[MAX_CHART_ROWS];
    ChartRow rows[MAX_CHART_ROWS];
    ChartSpan spans[MAX_CHART_SPANS];
} ChartLayout;

// A call, or a block of thin ones. There is none if the count is 0.
typedef struct ChartHit {
    ChartSpot spot;
    uint32_t count;
} ChartHit;

void chart_lay_out(ChartLayout *layout, const ChartQuery *query);
// The span at the point, or else the nearest in its row that is within `reach`.
ChartHit chart_pick(const ChartLayout *layout, float x, float y, float reach);
// False if it is out of view.
bool chart_cell_of(const ChartLayout *layout, ChartHit hit, Rect *out_cell);
// The least of 1, 2, 5, 10, 20 and so on that cuts the length into at most that many parts.
uint64_t ruler_step(double length, double most_parts);
