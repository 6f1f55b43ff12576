// Keeps or drops samples by when they were taken, and on which thread.
#pragma once

#include "flamewalk/profile.h"

enum {
    THREAD_SET_SIZE = 4096, // Any further threads stay or go with the last of these.
};

// From the profile's first sample. It holds `from_ns` but not `to_ns`. All zeros is the whole run.
typedef struct TimeRange {
    int64_t from_ns;
    int64_t to_ns; // 0 for no end.
} TimeRange;

// A bit for each index of Profile.threads. It lists those left out, so that all zeros keeps them all.
typedef struct ThreadSet {
    uint64_t dropped[THREAD_SET_SIZE / 64];
} ThreadSet;

// A rectangle of the access plot: the rows from `first` up to `end` that touch a byte from `low` up to
// `high`. An end of 0 is no end, so all zeros is everything.
typedef struct AccessBox {
    uint64_t first, end;
    uint64_t low, high;
} AccessBox;

// A profile with no times, no threads or no addresses passes that part of it whole.
typedef struct SampleWindow {
    TimeRange time;
    ThreadSet threads;
    AccessBox accesses;
} SampleWindow;

// In the measure that was asked for. A sample that fails several counts for the first.
typedef struct WindowEffect {
    uint64_t removed_by_time, removed_by_thread, removed_by_access;
    uint64_t idle_within; // What was hidden of the rest.
} WindowEffect;

typedef struct RowSpan {
    size_t first, end;
} RowSpan;

static inline bool time_range_is_whole(TimeRange range) {
    return range.from_ns == 0 && range.to_ns == 0;
}

static inline bool time_range_equal(TimeRange a, TimeRange b) {
    return a.from_ns == b.from_ns && a.to_ns == b.to_ns;
}

static inline bool time_range_holds(TimeRange range, int64_t time_ns) {
    return time_ns >= range.from_ns && (range.to_ns == 0 || time_ns < range.to_ns);
}

static inline uint32_t thread_set_place(uint32_t thread) {
    return thread < THREAD_SET_SIZE ? thread : THREAD_SET_SIZE - 1;
}

static inline bool thread_set_keeps(const ThreadSet *set, uint32_t thread) {
    uint32_t place = thread_set_place(thread);
    return !(set->dropped[place / 64] >> place % 64 & 1);
}

static inline bool access_box_equal(AccessBox a, AccessBox b) {
    return a.first == b.first && a.end == b.end && a.low == b.low && a.high == b.high;
}

static inline bool access_box_is_whole(AccessBox box) {
    return (box.first | box.end | box.low | box.high) == 0;
}

static inline bool access_box_holds(AccessBox box, const SampleColumns *samples, size_t row) {
    if (!samples->address || access_box_is_whole(box)) {
        return true;
    }
    uint64_t address = samples->address[row];
    return row >= box.first && (box.end == 0 || row < box.end) && address != 0 &&
           (box.high == 0 || address < box.high) &&
           (address >= box.low || box.low - address < access_size(samples->access[row]));
}

static inline bool window_keeps(const SampleWindow *window, const SampleColumns *samples, size_t row) {
    return (!samples->time_ns || time_range_holds(window->time, samples->time_ns[row])) &&
           (!samples->thread || thread_set_keeps(&window->threads, samples->thread[row])) &&
           access_box_holds(window->accesses, samples, row);
}

// The rows within the range, found by search. All of them if there are no times.
RowSpan time_range_rows(TimeRange range, const SampleColumns *samples);
// The part of a profile within the range, with totals of its own. It borrows everything, and is not freed.
Profile profile_within(const Profile *profile, TimeRange range);

void thread_set_put(ThreadSet *set, uint32_t thread, bool is_kept);
bool thread_set_keeps_all(const ThreadSet *set);
bool thread_set_equal(const ThreadSet *a, const ThreadSet *b);

bool window_equal(const SampleWindow *a, const SampleWindow *b);
