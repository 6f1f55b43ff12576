// What `flamewalk memory` has found, and its two forms.
#pragma once

#include "analysis/memory/memory_patterns.h"
#include "analysis/memory/memory_use.h"
#include "cli/load_profile.h"

typedef struct MemoryReport {
    LoadedProfile loaded;
    MemoryRegions regions;
    MemoryPatterns patterns;

    const char *range; // As it was given, or NULL. Then there is no window, and there are no users.
    AccessWindow window;
    MemoryUsers users;

    bool has_sharing;
    SharingQuery query;
    MemorySharing sharing;
} MemoryReport;

// A limit of 0 leaves out no row.
bool memory_report_print(const MemoryReport *report, uint64_t limit, Error *error);
void memory_report_print_json(const MemoryReport *report);
