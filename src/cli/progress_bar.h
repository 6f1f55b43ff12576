// Shows a long load on standard error, if that is a terminal.
#pragma once

#include "base/progress.h"
#include "base/thread.h"

// A quicker load shows nothing.
#define PROGRESS_DELAY_SECONDS 0.5

typedef struct ProgressBar {
    const Progress *progress;
    Thread *thread;
    atomic_bool is_stopping;
} ProgressBar;

// The bar must stay where it is until it is stopped, which erases it.
void progress_bar_start(ProgressBar *bar, const Progress *progress);
void progress_bar_stop(ProgressBar *bar);
