#include "analysis/memory/access_text.h"
#include "analysis/memory/plot_level.h"
#include "base/array.h"
#include "profile/builder.h"
#include "support/access_profile.h"
#include "support/copying_profile.h"
#include "support/testing.h"

typedef struct Plot {
    Profile profile;
    PlotAxis axis;
    PlotQuery query;
    PlotLevel level;
} Plot;

static Plot *begin(Profile profile, uint64_t cell_accesses, uint32_t columns) {
    Plot *plot = calloc(1, sizeof *plot);
    Error error;
    require(plot);
    plot->profile = profile;
    plot->query = (PlotQuery){{&plot->profile}, 1, .call_rows = 3};
    plot->query.grid = (PlotGrid){0, cell_accesses, 0, (double)PLOT_AXIS_LENGTH / 50, columns, 51};
    require(plot_axis_build(plot->query.profiles, 1, &plot->axis, &error));
    return plot;
}

static void build(Plot *plot) {
    Error error;
    require(plot_level_build(&plot->axis, &plot->query, &plot->level, &error));
}

static void end(Plot *plot) {
    plot_axis_free(&plot->axis);
    profile_free(&plot->profile);
    free(plot);
}

static AccessCounts add_up(const Plot *plot) {
    AccessCounts sum = {0};
    for (uint32_t i = 0; i < plot_cell_index(&plot->query.grid, 1, 0, 0); i++) {
        sum.accesses += plot->level.cells[i].accesses;
        sum.loads += plot->level.cells[i].loads;
        sum.stores += plot->level.cells[i].stores;
    }
    return sum;
}

static const char *name_of(const Plot *plot, PlotCall call) {
    return plot->profile.frames[plot->profile.nodes[call.node].frame].name;
}

// Loads spread evenly over each of the ranges, as many as its count.
static Profile sweep(const NamedRange *ranges, const size_t *counts, size_t range_count) {
    static ListedAccess accesses[4096];
    size_t count = 0;
    for (size_t i = 0; i < range_count; i++) {
        require(count + counts[i] <= COUNT_OF(accesses));
        for (size_t k = 0; k < counts[i]; k++) {
            uint64_t offset = (ranges[i].end - ranges[i].start - 1) * k / (counts[i] - (counts[i] > 1));
            accesses[count++] = (ListedAccess){"main", ranges[i].start + offset, ACCESS_LOAD, 1};
        }
    }
    return access_profile(accesses, count, ranges, range_count);
}

static double height_share(const PlotBand *band) {
    return (band_top(band) - band->bottom) / (double)PLOT_AXIS_LENGTH;
}

TEST(the_axis_has_no_gaps_and_names_its_bands) {
    Plot *plot = begin(copying_profile(COPYING_ACCESSES), 1, 1);
    const PlotAxis *axis = &plot->axis;
    static const char *const labels[] = {"source", "copy", "stack"};
    assert_int_equal(axis->count, COUNT_OF(labels));
    for (uint32_t i = 0; i < COUNT_OF(labels); i++) {
        const PlotBand *band = &axis->bands[i];
        assert_string_equal(band->label, labels[i]);
        assert_near(band_top(band), i + 1 < axis->count ? band[1].bottom : (double)PLOT_AXIS_LENGTH, 1);
        uint64_t address = band->span.start + 100;
        double place = plot_axis_place_of(axis, address) + band->per_byte / 2;
        assert_int_equal(plot_axis_span(axis, place, place).start, address);
    }
    assert_near(axis->bands[0].per_byte, axis->bands[1].per_byte, 0);
    assert_near(plot_axis_place_of(axis, STACK_ADDRESS / 2), axis->bands[2].bottom, 1);
    end(plot);
}

TEST(a_busy_variable_beside_a_large_one_still_has_height) {
    static const NamedRange ranges[] = {{0x1000, 0x1008, "counter", RANGE_GLOBAL},
                                        {0x1008, 0x101008, "table", RANGE_GLOBAL}};
    ListedAccess accesses[512];
    for (size_t i = 0; i < COUNT_OF(accesses); i++) {
        accesses[i] = (ListedAccess){"main", i % 2 ? 0x1000 : 0x1008 + 2048 * i, ACCESS_LOAD, 8};
    }
    Plot *plot = begin(access_profile(accesses, COUNT_OF(accesses), ranges, COUNT_OF(ranges)), 1, 1);
    assert_string_equal(plot->axis.bands[0].label, "counter");
    assert_true(band_top(&plot->axis.bands[0]) > 0.04 * (double)PLOT_AXIS_LENGTH);
    end(plot);
}

TEST(every_access_is_in_one_cell_and_every_cell_in_one_patch) {
    Plot *plot = begin(copying_profile(COPYING_ACCESSES), 100, 40);
    build(plot);
    AccessCounts sum = add_up(plot);
    assert_int_equal(sum.accesses, COPYING_ACCESSES);
    assert_int_equal(sum.loads, ARRAY_LENGTH + ARRAY_LENGTH / 2 + 16);
    assert_int_equal(sum.stores, 2 * ARRAY_LENGTH + 16);
    for (uint32_t i = 0; i < plot->level.sheets[0].patch_count; i++) {
        PlotPatch patch = plot->level.patches[i];
        for (uint32_t column = patch.left; column < patch.right; column++) {
            for (uint32_t row = patch.bottom; row < patch.top; row++) {
                PlotCell *cell = &plot->level.cells[plot_cell_index(&plot->query.grid, 0, column, row)];
                assert_true(cell->accesses > 0);
                assert_int_equal(patch.shade,
                                 (cell->loads ? ACCESS_LOAD : 0) | (cell->stores ? ACCESS_STORE : 0));
                cell->accesses = 0;
            }
        }
    }
    assert_int_equal(add_up(plot).accesses, 0);
    end(plot);
}

TEST(filters_drop_accesses_and_a_selected_box_does_not) {
    Plot *plot = begin(copying_profile(COPYING_ACCESSES), 100, 40);
    plot->query.filters =
        (Filters){1, {{true, {SELECT_PATTERN, .pattern = "copy"}, .file = 0}}, .window.accesses.end = 5};
    build(plot);
    assert_int_equal(add_up(plot).accesses, COPYING_ACCESSES - 2 * ARRAY_LENGTH);
    end(plot);
}

TEST(a_level_that_is_lit_from_its_sibling_equals_one_made_afresh) {
    Plot *plot = begin(copying_profile(COPYING_ACCESSES), 100, 40);
    PlotLevel *others = calloc(2, sizeof *others);
    Error error;
    require(others && plot_level_build(&plot->axis, &plot->query, &others[0], &error));
    plot->query.light.selector = (Selector){SELECT_PATTERN, .pattern = "copy"};
    require(plot_level_build(&plot->axis, &plot->query, &others[1], &error));
    plot->query.sibling = &others[0];
    build(plot);
    assert_memory_equal(plot->level.cells, others[1].cells, sizeof others->cells);
    assert_true(plot->level.has_shade[SHADE_UNLIT] && plot->level.has_shade[ACCESS_LOAD]);
    free(others);
    end(plot);
}

TEST(a_call_that_is_shorter_than_a_column_shows_as_mixed_until_it_is_zoomed_to) {
    ListedAccess accesses[400];
    for (size_t i = 0; i < COUNT_OF(accesses); i++) {
        accesses[i] = (ListedAccess){i % 4 ? "main;sort" : "main;sort;swap", 0x1000 + i, ACCESS_LOAD, 1};
    }
    Plot *plot = begin(access_profile(accesses, COUNT_OF(accesses), NULL, 0), 100, 5);
    build(plot);
    const PlotCall *calls = plot->level.calls;
    assert_int_equal(plot->level.sheets[0].call_count, 3);
    assert_string_equal(name_of(plot, calls[0]), "swap");
    assert_true(calls[0].is_mixed && !calls[1].is_mixed && calls[1].right == 4);

    plot->query.grid = (PlotGrid){0, 1, 0, (double)PLOT_AXIS_LENGTH, 8, 1};
    build(plot);
    assert_int_equal(plot->level.sheets[0].call_count, 4);
    assert_true(!calls[1].is_mixed && calls[1].left == 4 && calls[1].right == 5);
    end(plot);
}

TEST(a_box_is_read_from_text_or_refused) {
    static const struct {
        const char *text;
        AccessBox box;
    } good[] = {{"", {0}},
                {"5:", {.first = 5}},
                {":9 0x10:", {0, 9, 16, 0}},
                {":0x20", {.high = 32}},
                {"0xffffffff81000000:0xffffffff82000000", {0, 0, 0xFFFFFFFF81000000U, 0xFFFFFFFF82000000U}}};
    static const char *const bad[] = {
        "5", "9:5", "5:5", ":0", "-1:5", "1:2 3:4", "0x20:0x10", "1:2 0x1:0x2 x", "99999999999999999999:"};
    AccessBox box;
    Error error;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(access_box_parse(good[i].text, &box, &error) && access_box_equal(box, good[i].box));
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(access_box_parse(bad[i], &box, &error));
    }
}

TEST(a_busy_heap_is_taller_than_idle_libraries_beside_it_or_apart) {
    static const NamedRange ranges[] = {{0x10000, 0x20000, "libraries", RANGE_MAPPING},
                                        {0x20000, 0x30000, "heap", RANGE_HEAP},
                                        {0x100000, 0x140000, "libraries", RANGE_MAPPING}};
    Plot *plot = begin(sweep(ranges, (size_t[]){200, 3600, 200}, COUNT_OF(ranges)), 1, 1);
    assert_string_equal(plot->axis.bands[1].label, "heap");
    assert_true(height_share(&plot->axis.bands[1]) > 0.55);
    end(plot);
}

TEST(one_stray_access_to_a_busy_mapping_takes_no_height) {
    static const NamedRange range = {0x10000, 0x1000000, "anonymous", RANGE_MAPPING};
    static ListedAccess accesses[4096];
    for (size_t i = 0; i < COUNT_OF(accesses); i++) {
        accesses[i] = (ListedAccess){"main", i == 0 ? range.start : 0x100000 + 64 * i, ACCESS_LOAD, 1};
    }
    Plot *plot = begin(access_profile(accesses, COUNT_OF(accesses), &range, 1), 1, 1);
    assert_int_equal(plot->axis.count, 2);
    assert_true(height_share(&plot->axis.bands[0]) < 0.01);
    end(plot);
}

TEST(two_traces_keep_the_labels_of_what_they_agree_on) {
    static const NamedRange before[] = {{0x1000, 0x3000, "left", RANGE_GLOBAL},
                                        {0x3000, 0x5000, "right", RANGE_GLOBAL},
                                        {0x5000, 0x7000, "old", RANGE_GLOBAL}};
    static const NamedRange after[] = {{0x1020, 0x3020, "left", RANGE_GLOBAL},
                                       {0x3020, 0x5020, "right", RANGE_GLOBAL},
                                       {0x5020, 0x7020, "new", RANGE_GLOBAL},
                                       {0x90000, 0x91000, "heap", RANGE_HEAP},
                                       {0x91000, 0x92000, "libraries", RANGE_MAPPING}};
    static const size_t counts[] = {100, 100, 100, 100, 100};
    Profile profiles[] = {sweep(before, counts, COUNT_OF(before)), sweep(after, counts, COUNT_OF(after))};
    PlotAxis axis;
    Error error;
    require(plot_axis_build((const Profile *[]){&profiles[0], &profiles[1]}, 2, &axis, &error));
    static const char *const labels[] = {"", "left", "", "right", "", "heap", "libraries"};
    assert_int_equal(axis.count, COUNT_OF(labels));
    for (uint32_t i = 0; i < COUNT_OF(labels); i++) {
        assert_string_equal(axis.bands[i].label, labels[i]);
    }
    assert_true(axis.bands[3].span.start == 0x3020 && axis.bands[3].span.end == 0x5000);
    plot_axis_free(&axis);
    profile_free(&profiles[0]);
    profile_free(&profiles[1]);
}

TEST(the_chart_starts_where_stacks_differ_and_names_those_that_end_above) {
    static const char *const stacks[] = {"loader",
                                         "loader",
                                         "loader",
                                         "start;libc;main;fill",
                                         "start;libc;main;sort;merge;swap",
                                         "start;libc;main;sort",
                                         "start;libc;main;print"};
    ListedAccess accesses[COUNT_OF(stacks)];
    for (size_t i = 0; i < COUNT_OF(stacks); i++) {
        accesses[i] = (ListedAccess){stacks[i], 0x1000, ACCESS_LOAD, 1};
    }
    Plot *plot = begin(access_profile(accesses, COUNT_OF(accesses), NULL, 0), 1, COUNT_OF(stacks));
    build(plot);
    const PlotCall *top = &plot->level.calls[plot->level.sheets[0].call_count - 2];
    assert_string_equal(name_of(plot, top[0]), "loader");
    assert_string_equal(name_of(plot, top[1]), "main");
    assert_true(top[0].is_above && !top[0].is_mixed && top[0].row == 0 && !top[1].is_above);
    end(plot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_axis_has_no_gaps_and_names_its_bands),
        cmocka_unit_test(a_busy_variable_beside_a_large_one_still_has_height),
        cmocka_unit_test(every_access_is_in_one_cell_and_every_cell_in_one_patch),
        cmocka_unit_test(filters_drop_accesses_and_a_selected_box_does_not),
        cmocka_unit_test(a_level_that_is_lit_from_its_sibling_equals_one_made_afresh),
        cmocka_unit_test(a_call_that_is_shorter_than_a_column_shows_as_mixed_until_it_is_zoomed_to),
        cmocka_unit_test(a_box_is_read_from_text_or_refused),
        cmocka_unit_test(a_busy_heap_is_taller_than_idle_libraries_beside_it_or_apart),
        cmocka_unit_test(one_stray_access_to_a_busy_mapping_takes_no_height),
        cmocka_unit_test(two_traces_keep_the_labels_of_what_they_agree_on),
        cmocka_unit_test(the_chart_starts_where_stacks_differ_and_names_those_that_end_above),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
