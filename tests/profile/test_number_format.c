#include "base/array.h"
#include "profile/format.h"
#include "support/testing.h"

TEST(counts_have_separators_and_plurals) {
    assert_string_equal(format_count(0).text, "0");
    assert_string_equal(format_count(999).text, "999");
    assert_string_equal(format_count(1000).text, "1,000");
    assert_string_equal(format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(format_counted(1, "node").text, "1 node");
    assert_string_equal(format_counted(0, "node").text, "0 nodes");
    assert_string_equal(format_weight(1204, UNIT_SAMPLES).text, "1,204 samples");
}

TEST(times_keep_three_digits_across_each_change_of_unit) {
    static const struct {
        uint64_t microseconds;
        const char *text;
    } cases[] = {
        {0, "0 µs"},
        {999, "999 µs"},
        {1000, "1.00 ms"},
        {9994, "9.99 ms"},
        {9995, "10.0 ms"},
        {99949, "99.9 ms"},
        {99950, "100 ms"},
        {999499, "999 ms"},
        {999500, "1.00 s"},
        {1240000, "1.24 s"},
        {999499999, "999 s"},
        {999500000, "1,000 s"},
        {INT64_MAX, "9,223,372,036,855 s"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(format_weight(cases[i].microseconds, UNIT_MICROSECONDS).text, cases[i].text);
    }
}

TEST(a_share_never_rounds_to_nothing_or_everything) {
    assert_string_equal(format_share(0, 0).text, "0%");
    assert_string_equal(format_share(0, 5).text, "0%");
    assert_string_equal(format_share(1, 1000000).text, "<0.01%");
    assert_string_equal(format_share(45, 10000).text, "0.45%");
    assert_string_equal(format_share(123, 1000).text, "12.3%");
    assert_string_equal(format_share(9994, 10000).text, "99.9%");
    assert_string_equal(format_share(INT64_MAX - 1, INT64_MAX).text, ">99.9%");
    assert_string_equal(format_share(5, 5).text, "100%");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_have_separators_and_plurals),
        cmocka_unit_test(times_keep_three_digits_across_each_change_of_unit),
        cmocka_unit_test(a_share_never_rounds_to_nothing_or_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
