#include "cli/load_profile.h"

#include "cli/print.h"

#include <inttypes.h>

const Option option_weight = {
    .name = "--weight",
    .choices = LIST(char *, "samples", "time"),
    .help = "Count samples, or add up their time (default)",
};

const Option option_json = {.name = "--json", .help = "Write JSON, with every row"};

bool load_profile(const Arguments *arguments, const ProfileSource *source, LoadedProfile *out_loaded,
                  Error *error) {
    *out_loaded = (LoadedProfile){.name = profile_source_name(source)};
    Warnings warnings = {0};
    if (!profile_load(source, &out_loaded->profile, &warnings, error)) {
        return false;
    }
    print_warnings(&warnings);
    bool counts_samples = arguments_is(arguments, &option_weight, "samples");
    out_loaded->measure = counts_samples ? MEASURE_SAMPLES : MEASURE_WEIGHT;
    out_loaded->unit = counts_samples ? UNIT_SAMPLES : out_loaded->profile.unit;
    return true;
}

void print_json_totals(FILE *stream, const LoadedProfile *loaded) {
    const Profile *profile = &loaded->profile;
    bool is_time = loaded->unit == UNIT_MICROSECONDS;
    fprintf(stream, "{\n  \"samples\": %" PRIu64 ",\n  \"weight\": %" PRIu64 ",\n  \"unit\": \"%s\",\n",
            profile->total_samples,
            loaded->measure == MEASURE_SAMPLES ? profile->total_samples : profile->total_weight,
            is_time ? "microseconds" : "samples");
}
