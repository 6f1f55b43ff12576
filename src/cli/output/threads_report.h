// What `flamewalk threads` has found, and its two forms.
#pragma once

#include "analysis/threads/thread_spread.h"
#include "analysis/threads/thread_types.h"
#include "cli/load_profile.h"

typedef struct ThreadsReport {
    LoadedProfile loaded;
    ThreadTypes types;
    ProgramClusters program;
    const char *function; // NULL for the program, which alone has `units` and `of_units`.
    ThreadSpreads of_functions;
    CodeUnits units;
    ThreadSpreads of_units;

    // Of the function or the program.
    ThreadClusters clusters;
    const ThreadCost *costs;
} ThreadsReport;

// At most `limit` rows a list; 0 for all.
bool threads_report_print(const ThreadsReport *report, uint64_t limit, Error *error);
void threads_report_print_json(const ThreadsReport *report);
