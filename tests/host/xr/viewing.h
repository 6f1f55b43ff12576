// The real program in a headset, on a profile of known shape:
//
//     row 3   lex (40%)                    fill (20%)
//     row 2   parse (70%)                  draw (30%)
//     row 1   main
//     row 0   the root
#pragma once

#include "base/pose.h"
#include "support/process.h"
#include "support/scratch.h"

typedef struct Viewing {
    Path folder, events;
    Process process;
} Viewing;

// The script may be NULL.
Viewing viewing_start(const char *script);
Viewing viewing_start_with_mirror(const char *script);
// With these further options, which end with NULL. It has a mirror unless they say otherwise.
Viewing viewing_start_with(const char *script, const char *const *options);
// Waits for the program to end, and expects it to end well. Returns its stderr, for the caller to free.
char *viewing_finish(Viewing *viewing);
// A cmocka teardown, for a state that is a Viewing.
int viewing_stop(void **state);

// How often an event has been written. NULL matches any source or name.
int viewing_count(const Viewing *viewing, const char *event, const char *source, const char *name);

// The middle of a row, for a head that started at this height above the origin and looked along -Z.
vec3s viewing_point(float eye_height, float share, int row);
