// cmocka, after the headers that it needs.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_SKIPPED = 77
};

#ifdef _WIN32
#define ON_WINDOWS 1
#else
#define ON_WINDOWS 0
#endif

// For a test of something that Windows does not have, or that Wine cannot show.
#define skip_on_windows()                                                                                    \
    do {                                                                                                     \
        if (ON_WINDOWS) {                                                                                    \
            skip();                                                                                          \
        }                                                                                                    \
    } while (0)

// Defines a test that takes no state.
#ifdef _MSC_VER
#define TEST(name) static void name(__pragma(warning(suppress : 4100)) void **state)
#else
#define TEST(name) static void name(void **state __attribute__((unused)))
#endif

// cmocka's failures jump out of the test, which the static analyser cannot see. It can see this.
#define require(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fail_msg("%s", #condition);                                                                      \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

#define assert_near(actual, expected, tolerance)                                                             \
    do {                                                                                                     \
        double actual_value = (actual);                                                                      \
        double expected_value = (expected);                                                                  \
        if (!(fabs(actual_value - expected_value) <= (tolerance))) {                                         \
            fail_msg("%s is %.9g, not %.9g", #actual, actual_value, expected_value);                         \
        }                                                                                                    \
    } while (0)

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        if (!strstr(text, part)) {                                                                           \
            fail_msg("\"%s\" is not in \"%s\"", part, text);                                                 \
        }                                                                                                    \
    } while (0)
