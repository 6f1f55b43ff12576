#include "cli/load_profile.h"

#include "cli/print.h"
#include "cli/progress_bar.h"
#include "profile/format.h"

const Option option_weight = {
    .name = "--weight",
    .choices = LIST(char *, "samples", "time"),
    .help = "Count samples, or add up their time or period (default)",
};

const Option option_event = {
    .name = "--event",
    .value_name = "NAME",
    .help = "The perf event or pprof sample type to show",
};

const Option option_thread = {.name = "--thread", .value_name = "ID|NAME", .help = "Keep only this thread"};

const Option option_json = {.name = "--json", .help = "Write JSON, with every row"};

bool load_profile(const Arguments *arguments, const ProfileSource *source, LoadedProfile *out_loaded,
                  Error *error) {
    *out_loaded = (LoadedProfile){.name = profile_source_name(source)};
    Warnings warnings = {0};
    ProfileSource chosen = *source;
    chosen.event = arguments_value(arguments, &option_event);
    chosen.thread = arguments_value(arguments, &option_thread);
    Progress own_progress = {0};
    chosen.progress = source->progress ? source->progress : &own_progress;
    ProgressBar bar;
    progress_bar_start(&bar, chosen.progress);
    bool ok = profile_load(&chosen, &out_loaded->profile, &warnings, error);
    progress_bar_stop(&bar);
    if (!ok) {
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
    uint64_t weight = loaded->measure == MEASURE_SAMPLES ? profile->total_samples : profile->total_weight;
    fprintf(stream, "{\n  \"samples\": %s,\n  \"weight\": %s,\n  \"unit\": \"%s\",\n",
            format_exact(profile, profile->total_samples).text, format_exact(profile, weight).text,
            unit_name(loaded->unit));
    fputs("  \"event\": ", stream);
    print_json_string(stream, profile->event, strlen(profile->event));
    fputs(",\n", stream);
}
