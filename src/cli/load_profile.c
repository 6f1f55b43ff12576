#include "cli/load_profile.h"

#include "analysis/time_text.h"
#include "cli/print.h"
#include "cli/progress_bar.h"
#include "profile/format.h"

#include <inttypes.h>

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

const Option option_time = {
    .name = "--time",
    .value_name = "FROM:TO",
    .help = "Keep these seconds of the run; either may be left out",
};

const Option option_focus = {
    .name = "--focus",
    .value_name = "PATTERN",
    .help = "Keep only stacks with this: text, /REGEX/ or module:NAME",
};

const Option option_hide = {
    .name = "--hide",
    .value_name = "PATTERN",
    .help = "Drop stacks with this; both can be repeated",
};

const Option option_repair_stacks = {
    .name = "--repair-stacks",
    .help = "Give back the callers of stacks that the profiler cut",
};

const Option option_stack_limit = {
    .name = "--stack-limit",
    .value_name = "N",
    .help = "The profiler kept N frames a stack (default: detect it)",
};

const Option option_json = {.name = "--json", .help = "Write JSON, with every row"};

static bool range_from_arguments(const Arguments *arguments, TimeRange *out_range, Error *error) {
    const char *value = arguments_value(arguments, &option_time);
    *out_range = (TimeRange){0};
    if (value && !time_range_parse(text_of(value), out_range, error)) {
        error_add_context(error, "%s", option_time.name);
        return false;
    }
    return true;
}

const Option option_merge = {
    .name = "--merge",
    .help = "Take several files as the threads of one run",
    .allows_more_files = true,
};

const Option option_binary = {
    .name = "--binary",
    .value_name = "PROGRAM",
    .help = "Name a Valgrind trace's code and data; once, or once a file",
};

bool binary_from_arguments(const Arguments *arguments, size_t index, size_t count, ProfileSource *source,
                           Error *error) {
    size_t given = 0;
    for (size_t i = 0; i < arguments->option_count; i++) {
        if (arguments->options[i].option != &option_binary) {
            continue;
        }
        if (given == 0 || given == index) {
            source->binary = arguments->options[i].value;
            source->binary_bytes = (Bytes){0};
        }
        given++;
    }
    return given <= 1 || given == count ||
           FAIL(error, ERROR_USAGE, "%s was given %zu times for %s; give it once%s", option_binary.name,
                given, format_counted(count, "profile").text, count > 1 ? " for all, or once for each" : "");
}

ProfileSource source_of_operands(const Arguments *arguments) {
    return (ProfileSource){
        .path = arguments->operands[0],
        .merged_paths = arguments->operands,
        .merged_count = arguments_has(arguments, &option_merge) ? arguments->operand_count : 0,
    };
}

bool selector_from_option(GivenOption given, Selector *out_selector, Error *error) {
    size_t length = strlen(given.value);
    if (length >= PATTERN_SIZE) {
        return FAIL(error, ERROR_USAGE, "%s takes a pattern of at most %d bytes, not %zu", given.option->name,
                    PATTERN_SIZE - 1, length);
    }
    *out_selector = (Selector){.kind = SELECT_PATTERN};
    memcpy(out_selector->pattern, given.value, length + 1);
    if (!selector_check(out_selector, error)) {
        error_add_context(error, "%s", given.option->name);
        return false;
    }
    return true;
}

bool filters_from_arguments(const Arguments *arguments, Filters *out_filters, Error *error) {
    *out_filters = (Filters){0};
    for (size_t i = 0; i < arguments->option_count; i++) {
        GivenOption given = arguments->options[i];
        if (given.option != &option_focus && given.option != &option_hide) {
            continue;
        }
        if (out_filters->count == MAX_FILTERS) {
            return FAIL(error, ERROR_USAGE, "--focus and --hide can be given %d times in all", MAX_FILTERS);
        }
        Filter *filter = &out_filters->items[out_filters->count++];
        filter->hides = given.option == &option_hide;
        if (!selector_from_option(given, &filter->selector, error)) {
            return false;
        }
    }
    return range_from_arguments(arguments, &out_filters->window.time, error);
}

static bool stack_limit_from_arguments(const Arguments *arguments, uint32_t *out_limit, Error *error) {
    uint64_t limit = 0;
    if (!arguments_count(arguments, &option_stack_limit, &limit, error)) {
        return false;
    }
    if (arguments_has(arguments, &option_stack_limit) && (limit == 0 || limit > MAX_STACK_DEPTH)) {
        return FAIL(error, ERROR_USAGE, "%s takes a number from 1 to %d, not %" PRIu64,
                    option_stack_limit.name, MAX_STACK_DEPTH, limit);
    }
    *out_limit = (uint32_t)limit;
    return true;
}

static bool find_cuts(const Arguments *arguments, uint32_t stack_limit, LoadedProfile *loaded,
                      Warnings *warnings, Error *error) {
    Profile *profile = &loaded->profile;
    const CutStacks *cuts = &loaded->cuts;
    if (!cut_stacks_find(profile, stack_limit, &loaded->cuts, error) ||
        (cuts->samples > 0 && !cut_stacks_prepare(profile, error))) {
        error_add_context(error, "%s", loaded->name);
        profile_free(profile);
        return false;
    }
    if (cuts->samples > 0) {
        warnings_add(warnings,
                     "%s: the stacks of %s (%s) were cut at a depth limit of %s, and lack their outermost "
                     "callers. %s%s",
                     loaded->name, format_amount(profile, cuts->samples, UNIT_SAMPLES).text,
                     format_share(cuts->samples, profile->total_samples).text,
                     format_counted(cuts->limit, "frame").text, cuts->advice,
                     arguments_has(arguments, &option_repair_stacks)
                         ? ""
                         : " --repair-stacks restores those that other stacks reveal.");
    }
    return true;
}

static bool check_range(const Arguments *arguments, LoadedProfile *loaded, Warnings *warnings, Error *error) {
    const SampleColumns *samples = &loaded->profile.samples;
    TimeRange range;
    if (!range_from_arguments(arguments, &range, error) ||
        (arguments_has(arguments, &option_time) && !samples->time_ns &&
         !FAIL(error, ERROR_BAD_INPUT, "%s: it has no sample times, which --time needs", loaded->name))) {
        profile_free(&loaded->profile);
        return false;
    }
    RowSpan rows = time_range_rows(range, samples);
    if (rows.first == rows.end && samples->length > 0) {
        warnings_add(warnings, "%s: --time %.100s holds no samples; they run from %s to %s s", loaded->name,
                     arguments_value(arguments, &option_time), format_seconds(samples->time_ns[0]).text,
                     format_seconds(samples->time_ns[samples->length - 1]).text);
    }
    return true;
}

void loaded_profile_measure(LoadedProfile *loaded) {
    bool counts_samples = loaded->measure == MEASURE_SAMPLES;
    loaded->unit = counts_samples ? UNIT_SAMPLES : loaded->profile.unit;
    loaded->unfiltered = counts_samples ? loaded->profile.total_samples : loaded->profile.total_weight;
}

bool loaded_profile_examine(const Arguments *arguments, LoadedProfile *loaded, Error *error) {
    uint32_t stack_limit;
    Warnings warnings = {0};
    if (!stack_limit_from_arguments(arguments, &stack_limit, error) ||
        !check_range(arguments, loaded, &warnings, error) ||
        !find_cuts(arguments, stack_limit, loaded, &warnings, error)) {
        return false;
    }
    print_warnings(&warnings);
    loaded->measure = arguments_is(arguments, &option_weight, "samples") ? MEASURE_SAMPLES : MEASURE_WEIGHT;
    loaded_profile_measure(loaded);
    return true;
}

bool load_unfiltered_profile(const Arguments *arguments, const ProfileSource *source,
                             LoadedProfile *out_loaded, Error *error) {
    *out_loaded = (LoadedProfile){.name = profile_source_name(source)};
    uint32_t stack_limit; // A wrong one is refused before a long load.
    if (!stack_limit_from_arguments(arguments, &stack_limit, error)) {
        return false;
    }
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
    return loaded_profile_examine(arguments, out_loaded, error);
}

static void print_notice_about(const LoadedProfile *loaded, const char *message) {
    char named[2 * MESSAGE_SIZE];
    snprintf(named, sizeof named, "%.1000s: %s", loaded->name, message);
    print_notice(loaded->is_among_several ? named : message);
}

static void print_effect(const LoadedProfile *loaded, uint32_t index) {
    const Filter *filter = &loaded->filters.items[index];
    const FilterEffect *effect = &loaded->effects[index];
    const char *option = filter->hides ? option_hide.name : option_focus.name;
    const char *pattern = filter->selector.pattern;
    Warnings warnings = {0};
    if (effect->functions == 0) {
        warnings_add(&warnings, "%s '%s' matches no function or module", option, pattern);
    } else {
        char message[MESSAGE_SIZE];
        snprintf(message, sizeof message, "%s '%s' matched %s by %s%s and removed %s (%s)", option, pattern,
                 format_counted(effect->functions, "function").text,
                 effect->is_of_modules ? "module" : "name",
                 effect->is_regex ? ", as a regular expression," : "",
                 format_share(effect->removed, loaded->unfiltered).text,
                 format_amount(&loaded->profile, effect->removed, loaded->unit).text);
        print_notice_about(loaded, message);
    }
    if (effect->undecided > 0) {
        warnings_add(&warnings, "%s '%s' backtracks too much, and was taken not to match %s", option, pattern,
                     format_counted(effect->undecided, "function").text);
    }
    print_warnings(&warnings);
}

static bool repair_stacks(LoadedProfile *loaded, Error *error) {
    Profile *profile = &loaded->profile;
    Profile repaired;
    if (!cut_stacks_repair(profile, &loaded->cuts, &repaired, &loaded->repaired_samples, error)) {
        error_add_context(error, "%s", loaded->name);
        return false;
    }
    // The original is not needed again, so the two change places as owner and borrower.
    repaired.borrows_tables = profile->borrows_tables;
    repaired.borrows_frames = profile->borrows_frames;
    profile->borrows_tables = true;
    profile_free(profile);
    *profile = repaired;
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s repaired %s (%s of those cut), and put %s under %s",
             option_repair_stacks.name, format_amount(profile, loaded->repaired_samples, UNIT_SAMPLES).text,
             format_share(loaded->repaired_samples, loaded->cuts.samples).text,
             format_samples(profile, loaded->cuts.samples - loaded->repaired_samples).text, TRUNCATED_NAME);
    print_notice_about(loaded, message);
    return true;
}

// Repair goes first, as it draws on the samples outside the range too.
bool loaded_profile_crop(const Arguments *arguments, TimeRange range, LoadedProfile *loaded, Error *error) {
    bool repairs = loaded->cuts.samples > 0 && arguments_has(arguments, &option_repair_stacks);
    if (repairs && !repair_stacks(loaded, error)) {
        return false;
    }
    if (!time_range_is_whole(range)) {
        loaded->time_effect = filter_by_time(&loaded->profile, range, loaded->measure);
        char message[MESSAGE_SIZE];
        snprintf(message, sizeof message, "%s kept %s and removed %s (%s)", option_time.name,
                 format_time_range(range).text,
                 format_share(loaded->time_effect.removed, loaded->unfiltered).text,
                 format_amount(&loaded->profile, loaded->time_effect.removed, loaded->unit).text);
        print_notice_about(loaded, message);
        loaded_profile_measure(loaded);
    }
    return true;
}

bool loaded_profile_narrow(const Filters *filters, LoadedProfile *loaded, Error *error) {
    loaded->filters = *filters;
    bool ok = filters_apply(&loaded->profile, filters, loaded->measure, loaded->effects, error);
    for (uint32_t i = 0; ok && i < filters->count; i++) {
        print_effect(loaded, i);
    }
    return ok;
}

bool load_profile(const Arguments *arguments, const ProfileSource *source, LoadedProfile *out_loaded,
                  Error *error) {
    ProfileSource chosen = *source;
    Filters filters;
    if (!filters_from_arguments(arguments, &filters, error) ||
        !binary_from_arguments(arguments, 0, 1, &chosen, error) ||
        !load_unfiltered_profile(arguments, &chosen, out_loaded, error)) {
        return false;
    }
    bool ok = loaded_profile_crop(arguments, filters.window.time, out_loaded, error);
    bool had_samples = out_loaded->profile.samples.length > 0;
    ok = ok && loaded_profile_narrow(&filters, out_loaded, error);
    if (ok && had_samples && out_loaded->profile.samples.length == 0) {
        ok = FAIL(error, ERROR_BAD_INPUT, "%s: the filters leave no samples", out_loaded->name);
    }
    if (!ok) {
        profile_free(&out_loaded->profile);
    }
    return ok;
}

static void print_json_filter(FILE *stream, const LoadedProfile *loaded, uint32_t index) {
    const Filter *filter = &loaded->filters.items[index];
    const FilterEffect *effect = &loaded->effects[index];
    fprintf(stream, "{\"action\": \"%s\", \"pattern\": ", filter->hides ? "hide" : "focus");
    print_json_string(stream, filter->selector.pattern, strlen(filter->selector.pattern));
    fprintf(stream, ", \"regex\": %s, \"by\": \"%s\", \"functions\": %" PRIu32,
            effect->is_regex ? "true" : "false", effect->is_of_modules ? "module" : "name",
            effect->functions);
    fprintf(stream, ", \"removed_samples\": %s, \"removed_weight\": %s}",
            format_exact(&loaded->profile, effect->removed_samples).text,
            format_exact(&loaded->profile, effect->removed).text);
}

static void print_json_range(FILE *stream, const LoadedProfile *loaded) {
    TimeRange range = loaded->filters.window.time;
    fprintf(stream, ",\n  \"time\": {\"from\": %s, \"to\": %s", format_seconds(range.from_ns).text,
            range.to_ns > 0 ? format_seconds(range.to_ns).text : "null");
    fprintf(stream, ", \"removed_samples\": %s, \"removed_weight\": %s}",
            format_exact(&loaded->profile, loaded->time_effect.removed_samples).text,
            format_exact(&loaded->profile, loaded->time_effect.removed).text);
}

void print_json_totals(FILE *stream, const LoadedProfile *loaded) {
    const Profile *profile = &loaded->profile;
    uint64_t weight = loaded->measure == MEASURE_SAMPLES ? profile->total_samples : profile->total_weight;
    fprintf(stream, "{\n  \"samples\": %s,\n  \"weight\": %s,\n  \"unit\": \"%s\",\n",
            format_exact(profile, profile->total_samples).text, format_exact(profile, weight).text,
            unit_name(loaded->unit));
    fputs("  \"event\": ", stream);
    print_json_string(stream, profile->event, strlen(profile->event));
    if (!time_range_is_whole(loaded->filters.window.time)) {
        print_json_range(stream, loaded);
    }
    fputs(",\n  \"filters\": [", stream);
    for (uint32_t i = 0; i < loaded->filters.count; i++) {
        fputs(i > 0 ? ",\n    " : "\n    ", stream);
        print_json_filter(stream, loaded, i);
    }
    fputs(loaded->filters.count > 0 ? "\n  ],\n" : "],\n", stream);
}

void print_json_costs(FILE *stream, const Profile *profile, const FunctionRow *row) {
    fprintf(stream, "\"self_samples\": %s, \"total_samples\": %s",
            format_exact(profile, row->self_samples).text, format_exact(profile, row->total_samples).text);
    fprintf(stream, ", \"self_weight\": %s, \"total_weight\": %s", format_exact(profile, row->self).text,
            format_exact(profile, row->total).text);
    fprintf(stream, ", \"min_depth\": %" PRIu32 ", \"max_depth\": %" PRIu32, row->min_depth, row->max_depth);
}
