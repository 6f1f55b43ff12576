#include "analysis/window.h"

#include "profile/samples.h"

#include <string.h>

static size_t first_row_from(const SampleColumns *samples, int64_t time_ns) {
    size_t low = 0;
    for (size_t high = samples->length; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (samples->time_ns[middle] < time_ns) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

RowSpan time_range_rows(TimeRange range, const SampleColumns *samples) {
    if (!samples->time_ns) {
        return (RowSpan){0, samples->length};
    }
    size_t first = first_row_from(samples, range.from_ns);
    size_t end = range.to_ns == 0 ? samples->length : first_row_from(samples, range.to_ns);
    return (RowSpan){first, end > first ? end : first};
}

Profile profile_within(const Profile *profile, TimeRange range) {
    const SampleColumns *samples = &profile->samples;
    RowSpan rows = time_range_rows(range, samples);
    Profile part = *profile;
    if (rows.end - rows.first == samples->length) {
        return part;
    }
    part.samples = samples_slice(samples, rows.first, rows.end);
    part.total_samples = part.total_weight = 0;
    for (size_t i = rows.first; i < rows.end; i++) {
        part.total_samples += samples_in_row(samples, i);
        part.total_weight += samples->weight[i];
    }
    return part;
}

void thread_set_put(ThreadSet *set, uint32_t thread, bool is_kept) {
    uint32_t place = thread_set_place(thread);
    uint64_t bit = (uint64_t)1 << place % 64;
    uint64_t *word = &set->dropped[place / 64];
    *word = is_kept ? *word & ~bit : *word | bit;
}

bool thread_set_keeps_all(const ThreadSet *set) {
    static const ThreadSet all = {{0}};
    return thread_set_equal(set, &all);
}

bool thread_set_equal(const ThreadSet *a, const ThreadSet *b) {
    return memcmp(a->dropped, b->dropped, sizeof a->dropped) == 0;
}

bool window_equal(const SampleWindow *a, const SampleWindow *b) {
    return time_range_equal(a->time, b->time) && thread_set_equal(&a->threads, &b->threads) &&
           access_box_equal(a->accesses, b->accesses);
}
