// What a long job and those who wait for it tell each other, from any thread. Starts as all zeros.
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>

typedef struct Progress {
    _Atomic uint64_t bytes_done;
    _Atomic uint64_t bytes_total; // 0 while unknown, as with a pipe.
    atomic_bool is_cancelled;     // The job then fails soon, with ERROR_CANCELLED.
} Progress;

#define FAIL_CANCELLED(error) FAIL(error, ERROR_CANCELLED, "cancelled")
