#include "analysis/function_table.h"

#include <stdlib.h>
#include <string.h>

static void add_node(FunctionRow *row, const CallNode *node, bool is_outermost_call) {
    row->self += node->self;
    row->self_samples += node->self_samples;
    if (is_outermost_call) {
        row->total += node->total;
        row->total_samples += node->total_samples;
    }
    if (row->min_depth == 0 || node->depth < row->min_depth) {
        row->min_depth = node->depth;
    }
    if (node->depth > row->max_depth) {
        row->max_depth = node->depth;
    }
}

// Depth first. `open_calls` counts each frame's calls on the current stack.
static void add_nodes(const CallTree *tree, FunctionRow *rows, uint32_t *open_calls) {
    const CallNode *nodes = tree->nodes;
    uint32_t index = nodes[0].child_count > 0 ? nodes[0].first_child : 0;
    while (index != 0) {
        const CallNode *node = &nodes[index];
        add_node(&rows[node->frame], node, open_calls[node->frame]++ == 0);
        if (node->child_count > 0) {
            index = node->first_child;
            continue;
        }
        for (; index != 0; index = nodes[index].parent) {
            open_calls[nodes[index].frame]--;
            const CallNode *parent = &nodes[nodes[index].parent];
            if (index + 1 < parent->first_child + parent->child_count) {
                index++;
                break;
            }
        }
    }
}

static int compare_numbers(uint64_t first, uint64_t second) {
    return (first > second) - (first < second);
}

static int compare_rows(const void *first_pointer, const void *second_pointer) {
    const FunctionRow *first = first_pointer;
    const FunctionRow *second = second_pointer;
    int order = compare_numbers(second->self, first->self);
    order = order ? order : compare_numbers(second->total, first->total);
    order = order ? order : strcmp(first->frame->name, second->frame->name);
    order = order ? order : strcmp(first->frame->file, second->frame->file);
    order = order ? order : compare_numbers(first->frame->line, second->frame->line);
    order = order ? order : compare_numbers(first->frame->column, second->frame->column);
    return order ? order : (first->frame > second->frame) - (first->frame < second->frame);
}

bool function_table_build(const CallTree *tree, FunctionTable *out_table, Error *error) {
    const Profile *profile = tree->profile;
    *out_table = (FunctionTable){0};
    FunctionRow *rows = calloc(profile->frame_count, sizeof *rows);
    uint32_t *open_calls = calloc(profile->frame_count, sizeof *open_calls);
    if (!rows || !open_calls) {
        free(rows);
        free(open_calls);
        return FAIL_OUT_OF_MEMORY(error);
    }
    add_nodes(tree, rows, open_calls);
    free(open_calls);

    size_t row_count = 0;
    for (uint32_t frame = 0; frame < profile->frame_count; frame++) {
        if (rows[frame].total_samples > 0) {
            rows[frame].frame = &profile->frames[frame];
            rows[row_count++] = rows[frame];
        }
    }
    qsort(rows, row_count, sizeof *rows, compare_rows);
    *out_table = (FunctionTable){rows, row_count};
    return true;
}

void function_table_free(FunctionTable *table) {
    free(table->rows);
    *table = (FunctionTable){0};
}
