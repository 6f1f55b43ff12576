#include "profile/samples.h"

#include "profile/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREADS_LISTED = 8
};

static size_t end_of_run(const int64_t *times, const uint32_t *order, size_t start, size_t length) {
    size_t end = start + (start < length);
    while (end < length && times[order[end - 1]] <= times[order[end]]) {
        end++;
    }
    return end;
}

// Samples come in a few sorted runs, such as one a thread, so merging those beats a general sort. Returns the
// one of the two arrays that holds the result.
static uint32_t *merge_runs(const int64_t *times, uint32_t *order, uint32_t *spare, size_t length) {
    for (size_t runs = 2; runs > 1;) {
        runs = 0;
        for (size_t out = 0; out < length; runs++) {
            size_t left = out;
            size_t middle = end_of_run(times, order, left, length);
            size_t end = end_of_run(times, order, middle, length);
            for (size_t right = middle; out < end; out++) {
                bool takes_left =
                    right == end || (left < middle && times[order[left]] <= times[order[right]]);
                spare[out] = order[takes_left ? left++ : right++];
            }
        }
        uint32_t *merged = spare;
        spare = order;
        order = merged;
    }
    return order;
}

static inline void rearrange(void *column, size_t item_size, const uint32_t *order, size_t length,
                             char *room) {
    if (column) {
        memcpy(room, column, length * item_size);
        for (size_t i = 0; i < length; i++) {
            memcpy((char *)column + i * item_size, room + order[i] * item_size, item_size);
        }
    }
}

static bool sort_rows(SampleColumns *samples) {
    size_t length = samples->length;
    uint32_t *orders = calloc(2 * length, sizeof *orders);
    void *room = malloc(length * sizeof(uint64_t));
    bool ok = orders && room;
    if (ok) {
        for (uint32_t i = 0; i < length; i++) {
            orders[i] = i;
        }
        const uint32_t *order = merge_runs(samples->time_ns, orders, orders + length, length);
        rearrange(samples->node, sizeof *samples->node, order, length, room);
        rearrange(samples->weight, sizeof *samples->weight, order, length, room);
        rearrange(samples->count, sizeof *samples->count, order, length, room);
        rearrange(samples->time_ns, sizeof *samples->time_ns, order, length, room);
        rearrange(samples->thread, sizeof *samples->thread, order, length, room);
        rearrange(samples->restored, sizeof *samples->restored, order, length, room);
    }
    free(orders);
    free(room);
    return ok;
}

bool samples_order_by_time(SampleColumns *samples, Error *error) {
    int64_t *times = samples->time_ns;
    if (!times) {
        return true;
    }
    size_t sorted = 1;
    while (sorted < samples->length && times[sorted - 1] <= times[sorted]) {
        sorted++;
    }
    if (sorted < samples->length && !sort_rows(samples)) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    samples->origin_ns += samples->length > 0 ? times[0] : 0;
    for (size_t i = samples->length; i-- > 0;) {
        times[i] -= times[0];
    }
    return true;
}

bool thread_is(const ProfileThread *thread, const char *wanted) {
    char ids[48];
    snprintf(ids, sizeof ids, "%" PRId64 "/%" PRId64, thread->process_id, thread->id);
    return strcmp(wanted, thread->name) == 0 || strcmp(wanted, ids) == 0 ||
           strcmp(wanted, strchr(ids, '/') + 1) == 0;
}

// Uses up the tallies.
static bool fail_listing_threads(const Profile *profile, uint64_t *tallies, const char *wanted,
                                 Error *error) {
    char list[MESSAGE_SIZE] = "";
    for (int listed = 0; listed <= THREADS_LISTED; listed++) {
        uint32_t busiest = 0;
        for (uint32_t i = 1; i < profile->thread_count; i++) {
            busiest = tallies[i] > tallies[busiest] ? i : busiest;
        }
        const ProfileThread *thread = &profile->threads[busiest];
        size_t used = strlen(list);
        if (tallies[busiest] > 0) {
            snprintf(list + used, sizeof list - used,
                     listed == THREADS_LISTED ? "%sand more" : "%s%" PRId64 "%s%.40s (%s)", used ? ", " : "",
                     thread->id, *thread->name ? " " : "", thread->name,
                     format_counted(tallies[busiest], "sample").text);
        }
        tallies[busiest] = 0;
    }
    return FAIL(error, ERROR_BAD_INPUT, "no thread with samples has the id or name '%.100s'; it has %s",
                wanted, list);
}

static void keep_rows(Profile *profile, const uint64_t *tallies) {
    SampleColumns *samples = &profile->samples;
    size_t kept = 0;
    profile->total_samples = profile->total_weight = 0;
    for (size_t i = 0; i < samples->length; i++) {
        if (tallies[samples->thread[i]] == 0) {
            continue;
        }
        profile->total_samples += samples_in_row(samples, i);
        profile->total_weight += samples->weight[i];
        samples->node[kept] = samples->node[i];
        samples->weight[kept] = samples->weight[i];
        samples->thread[kept] = samples->thread[i];
        if (samples->count) {
            samples->count[kept] = samples->count[i];
        }
        if (samples->time_ns) {
            samples->time_ns[kept] = samples->time_ns[i];
        }
        if (samples->restored) {
            samples->restored[kept] = samples->restored[i];
        }
        kept++;
    }
    samples->length = kept;
}

bool samples_keep_thread(Profile *profile, const char *wanted, Error *error) {
    const SampleColumns *samples = &profile->samples;
    if (!samples->thread) {
        return FAIL(error, ERROR_BAD_INPUT, "it does not record threads, so --thread cannot pick one");
    }
    uint64_t *tallies = calloc(profile->thread_count, sizeof *tallies);
    if (!tallies) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < samples->length; i++) {
        tallies[samples->thread[i]] += samples_in_row(samples, i);
    }
    bool found = false;
    for (uint32_t i = 0; i < profile->thread_count; i++) {
        found = found || (tallies[i] > 0 && thread_is(&profile->threads[i], wanted));
    }
    if (found) {
        for (uint32_t i = 0; i < profile->thread_count; i++) {
            tallies[i] = thread_is(&profile->threads[i], wanted) ? tallies[i] : 0;
        }
        keep_rows(profile, tallies);
    } else {
        fail_listing_threads(profile, tallies, wanted, error);
    }
    free(tallies);
    return found;
}
