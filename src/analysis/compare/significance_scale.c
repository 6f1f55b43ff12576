// Puts profiles on one scale, and finds out whether their counts are samples.
#include "analysis/compare/significance.h"

#include "profile/format.h"

#include <math.h>
#include <string.h>

enum {
    MANY_STACKS = 20,           // So many counts have no common divisor by chance, or from being round.
    LEAST_PERIOD = 100,         // Of the counts of many stacks.
    LEAST_ROUND_PERIOD = 10000, // Of the counts of few.
    CYCLES = 100000,            // No profile has this many samples in most of its stacks.
    PILE_STACKS = 50,
    LARGE_PILE_STACKS = 1000,
    SHORTEST_INTERVAL = 30,
    ODD_PERIOD = 1000, // Of the counts of few stacks, if it is not a round number.
    STEPS_AN_OCTAVE = 8,
    STEP_COUNT = 66 * STEPS_AN_OCTAVE,
};

const char *const scale_names[] = {"absolute", "share", "per-second", NULL};

static uint64_t common_divisor(uint64_t first, uint64_t second) {
    while (second != 0) {
        uint64_t rest = first % second;
        first = second;
        second = rest;
    }
    return first;
}

// As folded stacks have: the file does not say what it counts.
static bool has_bare_counts(const Profile *profile) {
    return profile->samples.count && profile->total_samples == profile->total_weight &&
           (profile->unit == UNIT_SAMPLES || profile->unit == UNIT_EVENTS) && profile->decimals == 0;
}

static uint64_t divisor_of_counts(const Profile *profile) {
    uint64_t divisor = 0;
    for (size_t i = 0; i < profile->samples.length && divisor != 1; i++) {
        divisor = common_divisor(profile->samples.count[i], divisor);
    }
    return divisor;
}

static size_t rows_around(const size_t *rows, size_t step) {
    return rows[step - 1] + rows[step] + rows[step + 1];
}

// Cycles are huge. Microseconds pile up around one interval, as most stacks were seen once. A pile could also
// be many functions of equal cost, so there must be a second at two intervals, or a very long tail.
static bool look_like_amounts(const SampleColumns *samples) {
    size_t rows[STEP_COUNT] = {0}; // By the logarithm of their count.
    size_t huge = 0;
    size_t last_step = 0;
    for (size_t i = 0; i < samples->length; i++) {
        size_t step = (size_t)(log2((double)samples->count[i]) * STEPS_AN_OCTAVE);
        rows[step]++;
        last_step = step > last_step ? step : last_step;
        huge += samples->count[i] >= CYCLES;
    }
    size_t first_step = (size_t)(log2(SHORTEST_INTERVAL) * STEPS_AN_OCTAVE);
    for (size_t step = first_step; samples->length >= PILE_STACKS && step <= last_step; step++) {
        size_t twice = rows_around(rows, step + STEPS_AN_OCTAVE);
        size_t between = rows_around(rows, step + STEPS_AN_OCTAVE / 2);
        bool has_second_pile = twice > samples->length / 50 && twice > 2 * between;
        bool has_long_tail =
            samples->length >= LARGE_PILE_STACKS && (last_step - step) / STEPS_AN_OCTAVE >= 7;
        if (rows_around(rows, step) > samples->length / 3 && (has_second_pile || has_long_tail)) {
            return true;
        }
    }
    return huge > samples->length / 2;
}

// `shared` divides the counts of all the profiles that have bare ones.
static uint64_t count_divisor_of(const Profile *profile, uint64_t shared) {
    const SampleColumns *samples = &profile->samples;
    if (!has_bare_counts(profile)) {
        // pprof's rows are sums. Without a count of samples, or with one of objects, there is nothing to
        // test.
        bool has_only_sums = profile->unit != UNIT_SAMPLES && !samples->time_ns && !samples->thread &&
                             (!samples->count || profile->unit == UNIT_BYTES);
        return profile->decimals == 0 && !profile->is_traced && !has_only_sums;
    }
    uint64_t own = divisor_of_counts(profile);
    if (own >= LEAST_PERIOD && samples->length >= MANY_STACKS) {
        return own;
    }
    if (own >= CYCLES && samples->length > 2 && shared < LEAST_ROUND_PERIOD) {
        return own;
    }
    if (shared >= LEAST_ROUND_PERIOD || (shared >= ODD_PERIOD && shared % 100 != 0)) {
        return shared;
    }
    return !look_like_amounts(samples);
}

// perf's modifiers for precision do not change what is counted.
static size_t event_length(const char *event) {
    size_t length = strlen(event);
    const char *colon = strrchr(event, ':');
    size_t modifiers = colon ? strspn(colon + 1, "ukhpPGH") : 0;
    if (!colon || colon[1 + modifiers] != '\0') {
        return length;
    }
    while (event[length - 1] == 'p' || event[length - 1] == 'P') {
        length--;
    }
    return length - (event[length - 1] == ':');
}

bool quantities_agree(const Profile *first, const Profile *second, Measure measure) {
    if (unit_is_time(first->unit) && unit_is_time(second->unit)) {
        return measure == MEASURE_WEIGHT || first->is_traced == second->is_traced;
    }
    size_t length = event_length(first->event);
    bool may_be_one_event =
        !*first->event || !*second->event ||
        (length == event_length(second->event) && strncmp(first->event, second->event, length) == 0);
    bool counts_either = first->unit == UNIT_SAMPLES || second->unit == UNIT_SAMPLES;
    return may_be_one_event && (first->unit == second->unit || (measure == MEASURE_SAMPLES && counts_either));
}

// The last sample lasts as long as the others do on average.
double recorded_seconds(const Profile *profile) {
    const SampleColumns *samples = &profile->samples;
    if (!samples->time_ns || samples->length < 2) {
        return 0;
    }
    double span = (double)(samples->time_ns[samples->length - 1] - samples->time_ns[0]);
    return (span + span / (double)(samples->length - 1)) / 1e9;
}

static double total_of(const Profile *profile, Measure measure) {
    return fmax(1, (double)(measure == MEASURE_SAMPLES ? profile->total_samples : profile->total_weight));
}

static double factor_of(const Profile *profile, const Profile *first, Scale scale, Measure measure) {
    if (scale == SCALE_SHARE) {
        return total_of(first, measure) / total_of(profile, measure);
    }
    double digits = pow(10, (double)first->decimals - (double)profile->decimals);
    return scale == SCALE_PER_SECOND ? digits * recorded_seconds(first) / recorded_seconds(profile) : digits;
}

static bool check_scale(const Profile *const *profiles, size_t index, Scale scale, Measure measure,
                        Error *error) {
    const Profile *profile = profiles[index];
    for (size_t i = 0; scale != SCALE_SHARE && i < index; i++) {
        if (!quantities_agree(profiles[i], profile, measure)) {
            return FAIL(
                error, ERROR_BAD_INPUT,
                "profile %zu measures %.200s and profile %zu %.200s, so only their shares can be compared",
                i + 1, measured_name(profiles[i]), index + 1, measured_name(profile));
        }
    }
    return scale != SCALE_PER_SECOND || recorded_seconds(profile) > 0 ||
           FAIL(error, ERROR_BAD_INPUT, "profile %zu has no times, so it has no rate per second", index + 1);
}

const char *measured_name(const Profile *profile) {
    return *profile->event ? profile->event : quantity_name(profile, profile->unit);
}

bool scalings_find(const Profile *const *profiles, size_t count, Scale scale, Measure measure,
                   Scaling *out_scalings, Error *error) {
    uint64_t shared = 0;
    for (size_t i = 0; i < count; i++) {
        if (!check_scale(profiles, i, scale, measure, error)) {
            return false;
        }
        shared =
            has_bare_counts(profiles[i]) ? common_divisor(divisor_of_counts(profiles[i]), shared) : shared;
    }
    double first_rate = 1;
    for (size_t i = 0; i < count; i++) {
        const Profile *profile = profiles[i];
        Scaling *scaling = &out_scalings[i];
        scaling->factor = factor_of(profile, profiles[0], scale, measure);
        scaling->count_divisor = count_divisor_of(profile, shared);
        double samples = total_of(profile, MEASURE_SAMPLES) / fmax(1, (double)scaling->count_divisor);
        double rate = samples / (total_of(profile, measure) * scaling->factor);
        first_rate = i == 0 ? rate : first_rate;
        scaling->exposure = rate / first_rate;
    }
    return true;
}
