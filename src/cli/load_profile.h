// What every command that reads a profile shares.
#pragma once

#include "analysis/cut_stacks.h"
#include "analysis/filter.h"
#include "analysis/function_table.h"
#include "cli/command.h"
#include "formats/load.h"
#include "profile/builder.h"
#include "profile/call_tree.h"

#include <stdio.h>

extern const Option option_weight, option_event, option_thread, option_focus, option_hide, option_json;
extern const Option option_time, option_repair_stacks, option_stack_limit, option_merge, option_binary;

#define FORMATS_HELP                                                                                         \
    "FILE is a .cpuprofile, perf.data, the text of `perf script`, folded stacks, a Chrome or Node\n"         \
    "trace, a speedscope file, pprof or a Valgrind trace. It may be gzipped; - is standard input."

// For a command's list of options.
#define PROFILE_OPTIONS                                                                                      \
    &option_weight, &option_event, &option_thread, &option_time, &option_focus, &option_hide,                \
        &option_repair_stacks, &option_stack_limit, &option_merge, &option_binary

// For one of `count` files: --binary is given once for all, or once for each. Without it, nothing changes.
bool binary_from_arguments(const Arguments *arguments, size_t index, size_t count, ProfileSource *source,
                           Error *error);

typedef struct LoadedProfile {
    Profile profile; // Free it with profile_free.
    const char *name;
    Measure measure;
    WeightUnit unit; // Of that measure.
    Filters filters; // Those that have been applied to the profile.
    FilterEffect effects[MAX_FILTERS];
    uint64_t unfiltered; // The whole before them, but within their time range, in the measure.
    FilterEffect time_effect;
    CutStacks cuts; // Of the profile before repair and filters.
    uint64_t repaired_samples;
    bool is_among_several; // Notices about it then give its name.
} LoadedProfile;

// The first operand, or with --merge all of them.
ProfileSource source_of_operands(const Arguments *arguments);

// The option's value, as a pattern. What is wrong with it is an ERROR_USAGE.
bool selector_from_option(GivenOption given, Selector *out_selector, Error *error);
// --time, and --focus and --hide in the order given. What is wrong with them is an ERROR_USAGE.
bool filters_from_arguments(const Arguments *arguments, Filters *out_filters, Error *error);

// Applies PROFILE_OPTIONS, and prints any warnings and what the filters did. It fails if they leave no
// samples, but a time range may hold none.
bool load_profile(const Arguments *arguments, const ProfileSource *source, LoadedProfile *out_loaded,
                  Error *error);
// The same without --time, --focus, --hide and --repair-stacks, for a caller that applies them itself. A
// profile with cut stacks is ready for cut_stacks_repair.
bool load_unfiltered_profile(const Arguments *arguments, const ProfileSource *source,
                             LoadedProfile *out_loaded, Error *error);

// The steps after reading, for a caller with several profiles. The first looks for cut stacks and sets the
// measure; the second sets `unit` and `unfiltered` again; the third repairs and keeps the time range;
// the fourth filters.
bool loaded_profile_examine(const Arguments *arguments, LoadedProfile *loaded, Error *error);
void loaded_profile_measure(LoadedProfile *loaded);
bool loaded_profile_crop(const Arguments *arguments, TimeRange range, LoadedProfile *loaded, Error *error);
bool loaded_profile_narrow(const Filters *filters, LoadedProfile *loaded, Error *error);

// Opens a JSON report with the keys that all of them have. The caller writes the next key.
void print_json_totals(FILE *stream, const LoadedProfile *loaded);
// A function's costs and depths, as the keys of an object.
void print_json_costs(FILE *stream, const Profile *profile, const FunctionRow *row);
