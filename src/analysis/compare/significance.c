#include "analysis/compare/significance.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

#define FALSE_DISCOVERY_RATE 0.05
#define PI 3.14159265358979323846
#define LARGEST_EXACT_COUNT 1e6 // Of the smaller expected count. Beyond it, the normal curve is as good.
#define HEAVY_SHARE 0.01        // Of the largest count in the family.

enum {
    MOST_WITNESSES = 15,
    FEWEST_WITNESSES = 5,
};

const char *const verdict_names[] = {"noise", "grew", "shrank", "new", "gone", "untested"};

// One side's runs of one function, in samples.
typedef struct Tally {
    double samples, exposure;
    double misfit; // Pearson's chi-square of the runs about their common rate.
} Tally;

typedef struct Test {
    double p, samples, deviance;
    double dispersion; // The variance between its runs, over that of sampling.
    size_t index;
} Test;

// lgamma would do, but it writes to a global.
static double log_factorial(double n) {
    double product = 1;
    while (n < 16) {
        n++;
        product *= n;
    }
    return n * log(n) - n + log(2 * PI * n) / 2 + 1 / (12 * n) - 1 / (360 * n * n * n) - log(product);
}

// The chance of at least `hits` of `trials`, which is more than expected.
static double binomial_tail(double hits, double trials, double odds) {
    double term = exp(log_factorial(trials) - log_factorial(hits) - log_factorial(trials - hits) +
                      hits * log(odds) - trials * log1p(odds));
    double sum = term;
    while (hits < trials && term > sum * 1e-10) {
        term *= (trials - hits) / (hits + 1) * odds;
        sum += term;
        hits++;
    }
    return sum;
}

static double deviance_part(double seen, double expected) {
    return seen > 0 ? 2 * seen * log(seen / expected) : 0;
}

// The square of how many standard errors of sampling the two rates are apart.
static double deviance_of(Tally before, Tally after) {
    double rate = (before.samples + after.samples) / (before.exposure + after.exposure);
    return fmax(0, deviance_part(before.samples, rate * before.exposure) +
                       deviance_part(after.samples, rate * after.exposure));
}

static double normal_p(double squared_score) {
    return erfc(sqrt(squared_score / 2));
}

static bool has_grown(Tally before, Tally after) {
    return after.samples * before.exposure > before.samples * after.exposure;
}

// Two-sided, as are the others.
static double sampling_p(Tally before, Tally after) {
    double trials = before.samples + after.samples;
    if (trials * fmin(before.exposure, after.exposure) / (before.exposure + after.exposure) >
        LARGEST_EXACT_COUNT) {
        return normal_p(deviance_of(before, after));
    }
    Tally higher = has_grown(before, after) ? after : before;
    Tally lower = has_grown(before, after) ? before : after;
    return fmin(1, 2 * binomial_tail(higher.samples, trials, higher.exposure / lower.exposure));
}

// Student's t has a finite series for whole degrees of freedom.
static double student_p(double squared_score, size_t freedom) {
    double angle = atan(sqrt(squared_score / (double)freedom));
    bool is_odd = freedom % 2 == 1;
    double term = is_odd ? cos(angle) : 1;
    double sum = 0;
    for (size_t power = is_odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (double)(power + 1) / (double)(power + 2);
    }
    return fmax(0, 1 - (is_odd ? 2 / PI * (angle + sin(angle) * sum) : sin(angle) * sum));
}

static int heaviest_first(const void *first_pointer, const void *second_pointer) {
    const Test *first = first_pointer;
    const Test *second = second_pointer;
    int order = (first->samples < second->samples) - (first->samples > second->samples);
    return order ? order : ORDER_OF(first->index, second->index);
}

static int compare_numbers(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

// The dispersion that each sample adds in a typical function, as the heaviest tell it.
static double usual_excess(Test *tests, size_t count, size_t freedom) {
    size_t witnesses = count < MOST_WITNESSES ? count : MOST_WITNESSES;
    if (witnesses < FEWEST_WITNESSES) {
        return 0;
    }
    qsort(tests, count, sizeof *tests, heaviest_first);
    double median_of_chance = pow(1 - 2 / (9 * (double)freedom), 3); // Of chi-square over its freedom.
    double excesses[MOST_WITNESSES];
    for (size_t i = 0; i < witnesses; i++) {
        excesses[i] = (tests[i].dispersion / median_of_chance - 1) / tests[i].samples;
    }
    qsort(excesses, witnesses, sizeof *excesses, compare_numbers);
    return fmax(0, excesses[witnesses / 2]);
}

// The variance of sampling is multiplied by how much more the runs scatter. A few runs can agree by luck, so
// no function is taken to be steadier than is usual. One that is clearly less steady has only its own runs to
// go by.
static void allow_for_spread(Test *tests, size_t count, size_t freedom) {
    double excess = usual_excess(tests, count, freedom);
    for (Test *test = tests; test < tests + count; test++) {
        double usual = 1 + excess * test->samples;
        double squared_score = test->deviance / fmax(usual, test->dispersion);
        bool is_erratic = test->dispersion > usual * (1 + 2 * sqrt(2 / (double)freedom));
        double p = is_erratic  ? student_p(squared_score, freedom)
                   : usual > 2 ? student_p(squared_score, 4 * freedom)
                               : normal_p(squared_score);
        test->p = fmax(test->p, p);
    }
}

static Tally tally_runs(const uint64_t *counts, const Scaling *scalings, size_t run_count) {
    Tally tally = {0};
    for (size_t i = 0; i < run_count; i++) {
        tally.samples += round((double)counts[i] / (double)scalings[i].count_divisor);
        tally.exposure += scalings[i].exposure;
    }
    for (size_t i = 0; tally.samples > 0 && i < run_count; i++) {
        double expected = tally.samples * scalings[i].exposure / tally.exposure;
        double miss = (double)counts[i] / (double)scalings[i].count_divisor - expected;
        tally.misfit += miss * miss / expected;
    }
    return tally;
}

// A few runs cannot give the tiny p that a family of thousands asks for. So the few heavy functions get half
// of the error rate, and the many light ones the other half.
static void favour_heavy(Test *tests, size_t count) {
    double most = 0;
    size_t heavy = 0;
    for (size_t i = 0; i < count; i++) {
        most = fmax(most, tests[i].samples);
    }
    for (size_t i = 0; i < count; i++) {
        heavy += tests[i].samples >= HEAVY_SHARE * most;
    }
    for (size_t i = 0; 2 * heavy < count && i < count; i++) {
        size_t peers = tests[i].samples >= HEAVY_SHARE * most ? heavy : count - heavy;
        tests[i].p *= 2 * (double)peers / (double)count;
    }
}

static int compare_tests(const void *first_pointer, const void *second_pointer) {
    const Test *first = first_pointer;
    const Test *second = second_pointer;
    return ORDER_OF(first->p, second->p);
}

// Benjamini and Hochberg's step-up procedure.
static void dismiss_noise(Test *tests, size_t count, uint8_t *verdicts) {
    size_t candidates = 0;
    for (size_t i = 0; i < count; i++) {
        if (tests[i].p <= FALSE_DISCOVERY_RATE) {
            tests[candidates++] = tests[i];
        } else {
            verdicts[tests[i].index] = VERDICT_NOISE;
        }
    }
    qsort(tests, candidates, sizeof *tests, compare_tests);
    for (size_t rank = candidates;
         rank > 0 && tests[rank - 1].p > FALSE_DISCOVERY_RATE * (double)rank / (double)count; rank--) {
        verdicts[tests[rank - 1].index] = VERDICT_NOISE;
    }
}

bool verdicts_find_in_runs(RunCounts runs, uint8_t *out_verdicts, Error *error) {
    size_t run_count = runs.before_count + runs.after_count;
    bool is_testable = true;
    for (size_t i = 0; i < run_count; i++) {
        is_testable = is_testable && runs.scalings[i].count_divisor > 0;
    }
    for (size_t i = 0; i < runs.row_count; i++) {
        out_verdicts[i] = is_testable ? VERDICT_NOISE : VERDICT_UNTESTED;
    }
    if (!is_testable) {
        return true;
    }
    Test *tests = malloc((runs.row_count + 1) * sizeof *tests);
    if (!tests) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    size_t test_count = 0;
    for (size_t i = 0; i < runs.row_count; i++) {
        const uint64_t *row = runs.counts + i * run_count;
        Tally before = tally_runs(row, runs.scalings, runs.before_count);
        Tally after =
            tally_runs(row + runs.before_count, runs.scalings + runs.before_count, runs.after_count);
        if (before.samples + after.samples == 0) {
            continue;
        }
        double dispersion = run_count > 2 ? (before.misfit + after.misfit) / (double)(run_count - 2) : 1;
        tests[test_count++] = (Test){sampling_p(before, after), before.samples + after.samples,
                                     deviance_of(before, after), dispersion, i};
        out_verdicts[i] = before.samples == 0        ? VERDICT_NEW
                          : after.samples == 0       ? VERDICT_GONE
                          : has_grown(before, after) ? VERDICT_GREW
                                                     : VERDICT_SHRANK;
    }
    if (run_count > 2) {
        allow_for_spread(tests, test_count, run_count - 2);
        favour_heavy(tests, test_count);
    }
    dismiss_noise(tests, test_count, out_verdicts);
    free(tests);
    return true;
}

bool verdicts_find(const CountPair *pairs, size_t count, Scaling before, Scaling after, uint8_t *out_verdicts,
                   Error *error) {
    _Static_assert(sizeof(CountPair) == 2 * sizeof(uint64_t), "pairs are rows of two counts");
    RunCounts runs = {(const uint64_t *)pairs, count, (Scaling[]){before, after}, 1, 1};
    return verdicts_find_in_runs(runs, out_verdicts, error);
}
