#include "profile/builder.h"
#include "profile/call_tree.h"
#include "support/sample_profile.h"
#include "support/testing.h"

static CallTree tree_of(const Profile *profile, CallTreeOptions options) {
    CallTree tree;
    require(call_tree_build(profile, options, &tree, &(Error){0}));
    return tree;
}

static const char *name_of(const CallTree *tree, uint32_t node) {
    return tree->profile->frames[tree->nodes[node].frame].name;
}

static void check_children(const CallTree *tree, uint32_t index) {
    const CallNode *node = &tree->nodes[index];
    uint64_t end = node->start;
    uint64_t samples = node->self_samples;
    for (uint32_t i = node->first_child; i < node->first_child + node->child_count; i++) {
        const CallNode *child = &tree->nodes[i];
        assert_int_equal(child->parent, index);
        assert_int_equal(child->depth, node->depth + 1);
        assert_int_equal(child->start, end);
        assert_true(i == node->first_child || child[-1].total > child->total ||
                    (child[-1].total == child->total && strcmp(name_of(tree, i - 1), name_of(tree, i)) < 0));
        end += child->total;
        samples += child->total_samples;
    }
    assert_int_equal(end + node->self, node->start + node->total);
    assert_int_equal(samples, node->total_samples);
    assert_true(samples > 0);
}

static void check_rows(const CallTree *tree) {
    assert_int_equal(tree->row_starts[0], 0);
    assert_int_equal(tree->row_starts[tree->row_count], tree->node_count);
    for (uint32_t row = 0; row < tree->row_count; row++) {
        uint64_t end = 0;
        for (uint32_t i = tree->row_starts[row]; i < tree->row_starts[row + 1]; i++) {
            assert_int_equal(tree->nodes[i].depth, row);
            assert_true(tree->nodes[i].start >= end);
            end = tree->nodes[i].start + tree->nodes[i].total;
        }
    }
}

// Takes each sample from the self weight of the node that has its stack, which must leave nothing.
static void check_self_weights(CallTree *tree, Measure measure) {
    const Profile *profile = tree->profile;
    uint32_t *places = calloc(profile->node_count, sizeof *places);
    require(places);
    for (uint32_t i = 1; i < profile->node_count; i++) {
        const CallNode *parent = &tree->nodes[places[profile->nodes[i].parent]];
        for (uint32_t child = parent->first_child; child < parent->first_child + parent->child_count;
             child++) {
            places[i] = tree->nodes[child].frame == profile->nodes[i].frame ? child : places[i];
        }
    }
    for (size_t i = 0; i < profile->samples.length; i++) {
        CallNode *node = &tree->nodes[places[profile->samples.node[i]]];
        node->self -= measure == MEASURE_SAMPLES ? 1 : profile->samples.weight[i];
        node->self_samples--;
    }
    for (uint32_t i = 0; i < tree->node_count; i++) {
        assert_true(tree->nodes[i].self == 0 && tree->nodes[i].self_samples == 0);
    }
    free(places);
}

TEST(random_trees_keep_every_invariant_in_both_measures) {
    for (uint32_t seed = 0; seed < 100; seed++) {
        Profile profile = random_profile(&(Random){seed}, 1 + seed * 20);
        Measure measure = seed % 2 ? MEASURE_SAMPLES : MEASURE_WEIGHT;
        CallTree tree = tree_of(&profile, (CallTreeOptions){.measure = measure});
        assert_int_equal(tree.unit, seed % 2 ? UNIT_SAMPLES : UNIT_MICROSECONDS);
        assert_int_equal(tree.nodes[0].total, seed % 2 ? profile.total_samples : profile.total_weight);
        for (uint32_t i = 0; i < tree.node_count; i++) {
            check_children(&tree, i);
        }
        check_rows(&tree);
        check_self_weights(&tree, measure);
        call_tree_free(&tree);
        profile_free(&profile);
    }
}

TEST(the_measure_decides_the_order_and_names_break_ties) {
    Profile profile = sample_profile("slow 900\nb 1\nb 1\na 1\na 1\n");
    CallTree by_time = tree_of(&profile, (CallTreeOptions){.measure = MEASURE_WEIGHT});
    CallTree by_samples = tree_of(&profile, (CallTreeOptions){.measure = MEASURE_SAMPLES});
    assert_string_equal(name_of(&by_time, 1), "slow");
    assert_string_equal(name_of(&by_samples, 1), "a");
    assert_string_equal(name_of(&by_samples, 3), "slow");
    call_tree_free(&by_time);
    call_tree_free(&by_samples);
    profile_free(&profile);
}

TEST(hidden_idle_time_is_counted_apart) {
    Profile profile = sample_profile("(idle) 50\n(idle);poll 7\nmain;(idle) 3\nmain 10\n");
    CallTree tree = tree_of(&profile, (CallTreeOptions){.hide_idle = true});
    assert_int_equal(tree.hidden, 60);
    assert_int_equal(tree.nodes[0].total, 10);
    assert_int_equal(tree.node_count, 2);
    call_tree_free(&tree);
    profile_free(&profile);
}

TEST(hiding_everything_leaves_the_root) {
    Profile profile = sample_profile("(idle) 50\n");
    CallTree tree = tree_of(&profile, (CallTreeOptions){.hide_idle = true});
    assert_int_equal(tree.node_count, 1);
    assert_int_equal(tree.nodes[0].total, 0);
    check_rows(&tree);
    call_tree_free(&tree);
    profile_free(&profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_trees_keep_every_invariant_in_both_measures),
        cmocka_unit_test(the_measure_decides_the_order_and_names_break_ties),
        cmocka_unit_test(hidden_idle_time_is_counted_apart),
        cmocka_unit_test(hiding_everything_leaves_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
