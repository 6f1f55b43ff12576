// A slow call to the runtime, made on a thread of its own while the frames go on.
#pragma once

#include "base/thread.h"

#include <stdatomic.h>

// Starts as zero, and must not move while it runs.
typedef struct Errand {
    Thread *thread;
    atomic_bool has_returned;
    void (*run)(void *context);
    void *context;
} Errand;

// False if the system has no room for a thread. Until it has ended, all that it uses is its own.
bool errand_start(Errand *errand, void (*run)(void *context), void *context);
// True if none is running any more. It never waits.
bool errand_has_ended(Errand *errand);
void errand_wait(Errand *errand);
