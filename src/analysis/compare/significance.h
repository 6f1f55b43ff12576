// Tells real change from sampling noise.
#pragma once

#include "profile/call_tree.h"

typedef enum Scale {
    SCALE_ABSOLUTE, // The same work was done.
    SCALE_SHARE,
    SCALE_PER_SECOND,
} Scale;

// "absolute", "share", "per-second", and then NULL.
extern const char *const scale_names[];

typedef enum Verdict {
    VERDICT_NOISE,
    VERDICT_GREW,
    VERDICT_SHRANK,
    VERDICT_NEW,
    VERDICT_GONE,
    VERDICT_UNTESTED,
} Verdict;

// "noise", "grew" and so on.
extern const char *const verdict_names[];

// How one profile's figures are put on the common scale.
typedef struct Scaling {
    double factor;   // Its weights times this are on the scale of the first profile's.
    double exposure; // The samples that the same cost is expected to draw in it, relative to the others.
    uint64_t count_divisor; // Its counts are samples times this. 0 if they are not samples, and get no test.
} Scaling;

// Whether the two measure the same thing, so that more than their shares can be compared.
bool quantities_agree(const Profile *first, const Profile *second, Measure measure);
// The event, or else "time", "bytes" and so on. It is untrusted.
const char *measured_name(const Profile *profile);
// From the first sample to the end of the last; 0 if unknown.
double recorded_seconds(const Profile *profile);

// From whole, unfiltered profiles. Fails if the scale cannot be had: different quantities allow only shares,
// and a rate needs times.
bool scalings_find(const Profile *const *profiles, size_t count, Scale scale, Measure measure,
                   Scaling *out_scalings, Error *error);

typedef struct CountPair {
    uint64_t before, after;
} CountPair;

// Tests one family of counts from a single run a side, with a false discovery rate of 5%.
bool verdicts_find(const CountPair *pairs, size_t count, Scaling before, Scaling after, uint8_t *out_verdicts,
                   Error *error);

typedef struct RunCounts {
    const uint64_t *counts; // Each row has one for each run: those before, then those after.
    size_t row_count;
    const Scaling *scalings; // For each run.
    size_t before_count, after_count;
} RunCounts;

// The same for any number of runs. A change must then stand out from the spread between runs too.
bool verdicts_find_in_runs(RunCounts runs, uint8_t *out_verdicts, Error *error);

static inline bool verdict_is_significant(Verdict verdict) {
    return verdict != VERDICT_NOISE && verdict != VERDICT_UNTESTED;
}
