#include "analysis/significance.h"

#include <math.h>
#include <stdlib.h>

#define FALSE_DISCOVERY_RATE 0.05
#define PI 3.14159265358979323846
#define LARGEST_EXACT_COUNT 1e6 // Of the smaller expected count. Beyond it, the normal curve is as good.
#define HEAVY_SHARE 0.01        // Of the largest count in the family.

const char *const verdict_names[] = {"noise", "grew", "shrank", "new", "gone", "untested"};

// One side's runs of one function, in samples.
typedef struct Tally {
    double samples, exposure;
    double misfit; // Pearson's chi-square of the runs about their common rate.
} Tally;

typedef struct Test {
    double p, samples;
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

// The variance of sampling is multiplied by how much more the runs scatter. Where that is clearly more, the
// factor is known only as well as a few runs can tell it.
static double spread_p(Tally before, Tally after, size_t freedom) {
    double dispersion = (before.misfit + after.misfit) / (double)freedom;
    double squared_score = deviance_of(before, after) / fmax(1, dispersion);
    bool exceeds_sampling = dispersion > 1 + 2 * sqrt(2 / (double)freedom);
    return exceeds_sampling ? student_p(squared_score, freedom) : normal_p(squared_score);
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
    return (first->p > second->p) - (first->p < second->p);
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
        double p = sampling_p(before, after);
        p = run_count > 2 ? fmax(p, spread_p(before, after, run_count - 2)) : p;
        tests[test_count++] = (Test){p, before.samples + after.samples, i};
        out_verdicts[i] = before.samples == 0        ? VERDICT_NEW
                          : after.samples == 0       ? VERDICT_GONE
                          : has_grown(before, after) ? VERDICT_GREW
                                                     : VERDICT_SHRANK;
    }
    if (run_count > 2) {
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
