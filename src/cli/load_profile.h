// What every command that reads a profile shares.
#pragma once

#include "cli/command.h"
#include "formats/load.h"
#include "profile/builder.h"
#include "profile/call_tree.h"

#include <stdio.h>

extern const Option option_weight, option_event, option_thread, option_json;

// For a command's list of options.
#define PROFILE_OPTIONS &option_weight, &option_event, &option_thread

typedef struct LoadedProfile {
    Profile profile; // Free it with profile_free.
    const char *name;
    Measure measure;
    WeightUnit unit; // Of that measure.
} LoadedProfile;

// Applies PROFILE_OPTIONS, and prints any warnings.
bool load_profile(const Arguments *arguments, const ProfileSource *source, LoadedProfile *out_loaded,
                  Error *error);

// Opens a JSON report with the keys that all of them have. The caller writes the next key.
void print_json_totals(FILE *stream, const LoadedProfile *loaded);
