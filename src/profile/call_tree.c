#include "profile/call_tree.h"

#include <stdlib.h>
#include <string.h>

// What the samples say about one node of the profile.
typedef struct Tally {
    uint64_t total, self;
    uint64_t total_samples, self_samples;
    uint32_t first_child, next_sibling; // Among nodes with samples. The root ends the list.
    bool is_hidden;
} Tally;

typedef struct Sibling {
    uint64_t total;
    const char *name;
    uint32_t node; // Of the profile.
} Sibling;

static uint64_t add_samples(const Profile *profile, CallTreeOptions options, Tally *tallies) {
    for (uint32_t i = 1; options.hide_idle && i < profile->node_count; i++) {
        ProfileNode node = profile->nodes[i];
        tallies[i].is_hidden =
            tallies[node.parent].is_hidden || profile->frames[node.frame].kind == FRAME_IDLE;
    }
    const SampleColumns *samples = &profile->samples;
    uint64_t hidden = 0;
    for (size_t i = 0; i < samples->length; i++) {
        Tally *tally = &tallies[samples->node[i]];
        uint64_t count = samples->count ? samples->count[i] : 1;
        uint64_t weight = options.measure == MEASURE_SAMPLES ? count : samples->weight[i];
        if (tally->is_hidden) {
            hidden += weight;
        } else {
            tally->self += weight;
            tally->self_samples += count;
        }
    }
    return hidden;
}

// Children come after their parents, so one backward pass is enough. Returns how many nodes the tree needs.
static uint32_t add_up_and_link(const Profile *profile, Tally *tallies) {
    uint32_t used = 1;
    for (uint32_t i = profile->node_count; i-- > 0;) {
        Tally *tally = &tallies[i];
        tally->total += tally->self;
        tally->total_samples += tally->self_samples;
        if (i != PROFILE_ROOT && tally->total_samples > 0) {
            Tally *parent = &tallies[profile->nodes[i].parent];
            parent->total += tally->total;
            parent->total_samples += tally->total_samples;
            tally->next_sibling = parent->first_child;
            parent->first_child = i;
            used++;
        }
    }
    return used;
}

static int compare_siblings(const void *first_pointer, const void *second_pointer) {
    const Sibling *first = first_pointer;
    const Sibling *second = second_pointer;
    if (first->total != second->total) {
        return first->total > second->total ? -1 : 1;
    }
    int by_name = strcmp(first->name, second->name);
    return by_name ? by_name : (first->node > second->node) - (first->node < second->node);
}

static CallNode call_node_of(const Tally *tally, uint32_t frame) {
    return (CallNode){
        .total = tally->total,
        .self = tally->self,
        .total_samples = tally->total_samples,
        .self_samples = tally->self_samples,
        .frame = frame,
    };
}

// `order` has the profile's node for each node of the tree.
static void append_children(CallTree *tree, uint32_t parent_index, const Tally *tallies, Sibling *order) {
    const Profile *profile = tree->profile;
    CallNode *parent = &tree->nodes[parent_index];
    parent->first_child = tree->node_count;
    Sibling *siblings = order + tree->node_count;
    for (uint32_t child = tallies[order[parent_index].node].first_child; child != PROFILE_ROOT;
         child = tallies[child].next_sibling) {
        const char *name = profile->frames[profile->nodes[child].frame].name;
        siblings[parent->child_count++] = (Sibling){tallies[child].total, name, child};
    }
    if (parent->child_count > 1) {
        qsort(siblings, parent->child_count, sizeof *siblings, compare_siblings);
    }
    uint64_t start = parent->start;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        CallNode child = call_node_of(&tallies[siblings[i].node], profile->nodes[siblings[i].node].frame);
        child.start = start;
        child.parent = parent_index;
        child.depth = parent->depth + 1;
        tree->nodes[tree->node_count++] = child;
        start += child.total;
    }
}

static bool place_nodes(CallTree *tree, const Tally *tallies, uint32_t used) {
    tree->nodes = malloc(used * sizeof(CallNode));
    Sibling *order = calloc(used, sizeof(Sibling));
    bool ok = tree->nodes && order;
    if (ok) {
        tree->nodes[tree->node_count++] = call_node_of(&tallies[PROFILE_ROOT], PROFILE_ROOT);
        for (uint32_t i = 0; i < tree->node_count; i++) {
            append_children(tree, i, tallies, order);
        }
    }
    free(order);
    return ok;
}

static bool index_rows(CallTree *tree) {
    tree->row_count = tree->nodes[tree->node_count - 1].depth + 1;
    tree->row_starts = calloc((size_t)tree->row_count + 1, sizeof(uint32_t));
    for (uint32_t i = 0; tree->row_starts && i < tree->node_count; i++) {
        tree->row_starts[tree->nodes[i].depth + 1] = i + 1;
    }
    return tree->row_starts != NULL;
}

bool call_tree_build(const Profile *profile, CallTreeOptions options, CallTree *out_tree, Error *error) {
    *out_tree = (CallTree){
        .profile = profile,
        .unit = options.measure == MEASURE_SAMPLES ? UNIT_SAMPLES : profile->unit,
    };
    Tally *tallies = calloc(profile->node_count, sizeof(Tally));
    if (!tallies) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    out_tree->hidden = add_samples(profile, options, tallies);
    bool ok = place_nodes(out_tree, tallies, add_up_and_link(profile, tallies)) && index_rows(out_tree);
    free(tallies);
    if (!ok) {
        call_tree_free(out_tree);
        return FAIL_OUT_OF_MEMORY(error);
    }
    return true;
}

void call_tree_free(CallTree *tree) {
    free(tree->nodes);
    free(tree->row_starts);
    *tree = (CallTree){0};
}
