// Events are never added up, and which has most samples shows only at the end. So each gets its own builder.
#pragma once

#include "formats/perf/perf_memo.h"
#include "formats/reader.h"

typedef struct PerfEvent {
    Text name;
    ProfileBuilder *builder;
    bool has_periods, has_chains;
} PerfEvent;

// Starts as all zeros.
typedef struct PerfEvents {
    Memo names;
    PerfEvent *items;
    size_t count, capacity;
} PerfEvents;

// Finds or adds one.
bool perf_events_find(PerfEvents *events, Text name, uint32_t *out_event, Error *error);
// Hands the reading the builder and unit of the event that it asks for, or else of the one with most samples.
bool perf_events_choose(PerfEvents *events, Reading *reading);
void perf_events_free(PerfEvents *events);
