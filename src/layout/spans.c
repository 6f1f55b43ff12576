#include "layout/spans.h"

#include "base/memory.h"

#include <string.h>

// A little less than their number, so that the right edge lies in the last.
static const double COLUMNS_A_WIDTH = DETAIL_COLUMNS - 0.001;

// A run of nodes in one row, from `next` up to `end`.
typedef struct Scan {
    const CallTree *tree;
    const CallNode *nodes;
    const SpanQuery *query;
    uint32_t next, end;
} Scan;

static double left_of(const Scan *scan, uint32_t node) {
    return weight_range_position(scan->query->range, scan->nodes[node].start);
}

static double right_of(const Scan *scan, uint32_t node) {
    return weight_range_position(scan->query->range, scan->nodes[node].start + scan->nodes[node].total);
}

static double clip(double position) {
    return position < 0 ? 0 : position > 1 ? 1 : position;
}

static int column_at(double position) {
    return (int)(clip(position) * COLUMNS_A_WIDTH);
}

static double fold_width_at(const Scan *scan, double position) {
    return scan->query->fold_widths.of_column[column_at(position)];
}

static bool is_wide(const Scan *scan, uint32_t node) {
    double left = left_of(scan, node);
    double right = right_of(scan, node);
    return right - left >= fold_width_at(scan, left) || right - left >= fold_width_at(scan, right);
}

// The first node that reaches past the position, or `end`. It gallops, as that node is usually near.
static uint32_t first_past(const Scan *scan, double position) {
    uint32_t low = scan->next;
    uint32_t high = low;
    for (uint32_t step = 1; high < scan->end && right_of(scan, high) <= position; step *= 2) {
        low = high + 1;
        high = scan->end - high > step ? high + step : scan->end;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (right_of(scan, middle) <= position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Scan scan_visible(const CallTree *tree, const SpanQuery *query, uint32_t first, uint32_t end) {
    Scan scan = {tree, tree->nodes, query, first, end};
    if (first < end && right_of(&scan, end - 1) > 1) {
        uint32_t at_edge = first_past(&scan, 1);
        scan.end = left_of(&scan, at_edge) < 1 ? at_edge + 1 : at_edge;
    }
    scan.next = first_past(&scan, 0);
    return scan;
}

// Where the first column after the position starts that folds less than the position's own, or infinity.
static double next_finer_column(const Scan *scan, double position) {
    const FoldWidths *widths = &scan->query->fold_widths;
    for (int own = column_at(position), column = own + 1; column < DETAIL_COLUMNS; column++) {
        if (widths->of_column[column] < widths->of_column[own]) {
            return column / COLUMNS_A_WIDTH;
        }
    }
    return INFINITY;
}

// Thin nodes are passed by whole blocks, up to a column that has another idea of thin.
static void skip_thin(Scan *scan) {
    while (scan->next < scan->end && !is_wide(scan, scan->next)) {
        double left = left_of(scan, scan->next);
        double finer = next_finer_column(scan, left);
        double least = fold_width_at(scan, left) * scan->query->range.length;
        uint32_t heavy = call_tree_next_as_heavy(scan->tree, ++scan->next, scan->end,
                                                 (uint64_t)fmin(least * 0.999999, 0x1p62));
        // The node that reaches into that column is judged by it too.
        bool has_passed = finer < 1 && heavy > scan->next && right_of(scan, heavy - 1) > finer;
        scan->next = has_passed ? first_past(scan, finer) : heavy;
    }
}

static bool add_span(Spans *spans, const Scan *scan, NodeRun run) {
    if (spans->count == MAX_SPANS) {
        return false;
    }
    spans->items[spans->count++] =
        (Span){run, (float)clip(left_of(scan, run.node)), (float)clip(right_of(scan, node_run_last(run))),
               run.folded ? 0 : scan->nodes[run.node].frame};
    return true;
}

static bool add_spans(Spans *spans, Scan scan, bool with_folds) {
    while (scan.next < scan.end) {
        uint32_t first = scan.next;
        skip_thin(&scan);
        if (with_folds && scan.next > first && !add_span(spans, &scan, (NodeRun){first, scan.next - first})) {
            return false;
        }
        if (scan.next < scan.end && !add_span(spans, &scan, (NodeRun){.node = scan.next++})) {
            return false;
        }
    }
    return true;
}

static Scan scan_row(const CallTree *tree, const SpanQuery *query, uint32_t row) {
    return scan_visible(tree, query, tree->row_starts[row], tree->row_starts[row + 1]);
}

// In a large tree each caller's children are a wait for memory. Asked for together, the waits overlap.
static void prefetch_children(const Spans *spans, const CallTree *tree, uint32_t first_parent) {
    for (uint32_t i = first_parent; i < spans->count; i++) {
        const CallNode *parent = &tree->nodes[spans->items[i].run.node];
        if (!spans->items[i].run.folded && parent->child_count > 0) {
            const CallNode *children = &tree->nodes[parent->first_child];
            PREFETCH(children);
            PREFETCH(children + (parent->child_count > 1));
            PREFETCH(children + parent->child_count - 1);
            PREFETCH(call_tree_block_of(tree, parent->first_child));
        }
    }
}

static bool add_children(Spans *spans, const CallTree *tree, const SpanQuery *query, uint32_t first_parent) {
    prefetch_children(spans, tree, first_parent);
    for (uint32_t i = first_parent, end = spans->count; i < end; i++) {
        const CallNode *parent = &tree->nodes[spans->items[i].run.node];
        uint32_t first = parent->first_child;
        if (!spans->items[i].run.folded && parent->child_count > 0 &&
            !add_spans(spans, scan_visible(tree, query, first, first + parent->child_count), true)) {
            return false;
        }
    }
    return true;
}

static bool add_first_row(Spans *spans, const CallTree *tree, const SpanQuery *query) {
    if (query->first_row == 0) {
        return add_spans(spans, scan_row(tree, query, 0), true);
    }
    if (query->first_row >= tree->row_count) {
        return true;
    }
    // The callers come straight from their row, so that the rows below cost nothing.
    if (!add_spans(spans, scan_row(tree, query, query->first_row - 1), false)) {
        return false;
    }
    uint32_t callers = spans->count;
    if (!add_children(spans, tree, query, 0)) {
        return false;
    }
    spans->count -= callers;
    memmove(spans->items, spans->items + callers, spans->count * sizeof(Span));
    return true;
}

static bool add_rows(Spans *spans, const CallTree *tree, const SpanQuery *query) {
    spans->count = 0;
    spans->first_row = query->first_row;
    spans->row_count = query->row_count;
    for (uint32_t row = 0; row < query->row_count; row++) {
        spans->row_starts[row] = spans->count;
        if (row == 0 ? !add_first_row(spans, tree, query)
                     : !add_children(spans, tree, query, spans->row_starts[row - 1])) {
            return false;
        }
    }
    spans->row_starts[query->row_count] = spans->count;
    return true;
}

void spans_find(Spans *spans, const CallTree *tree, SpanQuery query) {
    // Folding more keeps the picture true, where leaving spans out would not.
    while (!add_rows(spans, tree, &query)) {
        for (int column = 0; column < DETAIL_COLUMNS; column++) {
            query.fold_widths.of_column[column] *= 2;
        }
    }
}

static bool row_has_spans(const CallTree *tree, const SpanQuery *query, uint32_t row) {
    Scan callers = scan_row(tree, query, row - 1);
    for (skip_thin(&callers); callers.next < callers.end; callers.next++, skip_thin(&callers)) {
        const CallNode *caller = &tree->nodes[callers.next];
        if (caller->child_count > 0) {
            Scan children =
                scan_visible(tree, query, caller->first_child, caller->first_child + caller->child_count);
            if (children.next < children.end) {
                return true;
            }
        }
    }
    return false;
}

uint32_t spans_count_rows(const CallTree *tree, const SpanQuery *query) {
    uint32_t low = 1;
    uint32_t high = tree->row_count;
    while (low < high) {
        uint32_t row = low + (high - low) / 2;
        if (row_has_spans(tree, query, row)) {
            low = row + 1;
        } else {
            high = row;
        }
    }
    return low;
}

int spans_index_of(const Spans *spans, const CallTree *tree, uint32_t node) {
    uint32_t depth = tree->nodes[node].depth;
    if (depth < spans->first_row || depth - spans->first_row >= spans->row_count) {
        return -1;
    }
    uint32_t low = spans->row_starts[depth - spans->first_row];
    uint32_t high = spans->row_starts[depth - spans->first_row + 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        NodeRun run = spans->items[middle].run;
        if (node < run.node) {
            high = middle;
        } else if (node > node_run_last(run)) {
            low = middle + 1;
        } else {
            return (int)middle;
        }
    }
    return -1;
}

uint32_t node_run_at(const CallTree *tree, NodeRun run, uint64_t weight) {
    SpanQuery query = {.range = weight_range_of(weight, 1)};
    Scan scan = {tree, tree->nodes, &query, run.node, node_run_last(run)};
    return first_past(&scan, 0);
}
