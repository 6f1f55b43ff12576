#include "cli/output/diff_report.h"

#include "analysis/time/time_text.h"
#include "base/array.h"
#include "cli/output/diff_sheet.h"
#include "profile/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    NOISE_ROWS = 5 // Shown when nothing else is.
};

typedef struct Section {
    const char *title;
    bool (*has)(const DiffReport *report, const FunctionChange *row);
    bool is_of_depths;
    const uint32_t *order; // NULL for that of the rows.
    size_t order_count;
} Section;

static const Column COST_COLUMNS[] = {
    {"Self before", 11}, {"after", 9},         {"change", 10},
    {"verdict", -8},     {"Total before", 12}, {"after", 9},
    {"change", 10},      {"verdict", -8},      {0},
};

static const Column DEPTH_COLUMNS[] = {
    {"Depth before", 14}, {"after", 14}, {"change", 6}, {"Total after", 11}, {"At limit", -8}, {0},
};

// An amount on the common scale.
static Formatted format_scaled(const DiffReport *report, double value, bool is_change) {
    const LoadedProfile *first = report->versions.items;
    Scale scale = report->versions.scale;
    double size = fabs(value) / (scale == SCALE_PER_SECOND ? report->seconds : 1);
    uint64_t rounded = (uint64_t)fmin(size + 0.5, 0x1p63);
    Formatted amount;
    if (scale == SCALE_SHARE) {
        double percent = 100 * size / fmax(1, (double)first->unfiltered);
        snprintf(amount.text, sizeof amount.text, "%.*f%%", percent >= 9.995 ? 1 : 2, percent);
    } else if (!unit_counts_samples(first->unit)) {
        amount = format_weight(rounded, first->unit);
    } else if (first->profile.decimals == 0 && size < 100 && fabs(size - (double)rounded) > 0.05) {
        snprintf(amount.text, sizeof amount.text, "%.1f", size);
    } else {
        amount = format_samples(&first->profile, rounded);
    }
    Formatted result = {"0"};
    if (size > 1e-9) {
        const char *sign = value < 0 ? "-" : "+";
        snprintf(result.text, sizeof result.text, "%s%.50s%s", is_change ? sign : "", amount.text,
                 scale == SCALE_PER_SECOND ? "/s" : "");
    }
    return result;
}

static void print_cost(Sheet *sheet, const DiffReport *report, double before, double after, Verdict verdict) {
    sheet_cell(sheet, format_scaled(report, before, false).text);
    sheet_cell(sheet, format_scaled(report, after, false).text);
    sheet_cell(sheet, format_scaled(report, after - before, true).text);
    sheet_cell(sheet, before > 0 || after > 0 ? verdict_names[verdict] : "");
}

static Formatted format_depths(const FunctionSide *side) {
    Formatted depths = {"-"};
    if (side->row.total_samples > 0) {
        snprintf(depths.text, sizeof depths.text, "%" PRIu32 "/%" PRIu32 "/%" PRIu32, side->row.min_depth,
                 side->typical_depth, side->row.max_depth);
    }
    return depths;
}

static void print_row(Sheet *sheet, const DiffReport *report, const FunctionChange *row, bool is_of_depths) {
    static const char *const limits[2][2] = {{"", "after"}, {"before", "both"}};
    if (is_of_depths) {
        char change[16];
        snprintf(change, sizeof change, "%+" PRId32, row->depth_change);
        sheet_cell(sheet, format_depths(&row->before).text);
        sheet_cell(sheet, format_depths(&row->after).text);
        sheet_cell(sheet, row->depth_change != 0 ? change : "");
        sheet_cell(sheet, format_scaled(report, row->after.scaled_total, false).text);
        sheet_cell(sheet, limits[row->before.reaches_limit][row->after.reaches_limit]);
    } else {
        print_cost(sheet, report, row->before.scaled_self, row->after.scaled_self, row->self_verdict);
        print_cost(sheet, report, row->before.scaled_total, row->after.scaled_total, row->total_verdict);
    }
    sheet_function(sheet, diff_frame(report, row));
}

static void print_section(Sheet *sheet, const DiffReport *report, Section section, uint64_t limit) {
    const Changes *changes = &report->changes;
    uint64_t found = 0;
    for (size_t i = 0; i < (section.order ? section.order_count : changes->row_count); i++) {
        const FunctionChange *row = &changes->rows[section.order ? section.order[i] : i];
        if (!section.has(report, row)) {
            continue;
        }
        if (found++ == 0) {
            sheet_heading(sheet, section.title);
            sheet_table(sheet, section.is_of_depths ? DEPTH_COLUMNS : COST_COLUMNS);
        }
        if (limit == 0 || found <= limit) {
            print_row(sheet, report, row, section.is_of_depths);
        }
    }
    if (limit > 0 && found > limit) {
        printf(sheet->is_markdown ? "\n%s more.\n" : "%s more; --limit 0 lists all.\n",
               format_count(found - limit).text);
    }
}

static bool changed_itself(const DiffReport *report, const FunctionChange *row) {
    (void)report;
    return verdict_is_significant(row->self_verdict);
}

static bool changed_below(const DiffReport *report, const FunctionChange *row) {
    return !changed_itself(report, row) && verdict_is_significant(row->total_verdict);
}

static bool merely_differs(const DiffReport *report, const FunctionChange *row) {
    return (size_t)(row - report->changes.rows) >= report->changes.significant_count &&
           fabs(row->self_change) + fabs(row->total_change) > 1e-9;
}

static bool moved_deeper(const DiffReport *report, const FunctionChange *row) {
    (void)report;
    return row->depth_change > 0;
}

static bool moved_shallower(const DiffReport *report, const FunctionChange *row) {
    (void)report;
    return row->depth_change < 0;
}

static bool newly_reaches_limit(const DiffReport *report, const FunctionChange *row) {
    (void)report;
    return row->after.reaches_limit && !row->before.reaches_limit;
}

static bool reached_limit(const DiffReport *report, const FunctionChange *row) {
    (void)report;
    return row->before.reaches_limit;
}

static void print_runs(const Sheet *sheet, const DiffReport *report, const char *label, size_t start,
                       size_t end) {
    for (const LoadedProfile *run = &report->versions.items[start]; run < report->versions.items + end;
         run++) {
        const Profile *profile = &run->profile;
        sheet_label(sheet, label);
        sheet_untrusted(sheet, run->name);
        bool has_only_weights =
            profile->is_traced || profile->unit == UNIT_ACCESSES ||
            (profile->unit == UNIT_BYTES && profile->total_samples == profile->total_weight);
        fputs(": ", stdout);
        if (!has_only_weights) {
            printf("%s%s", format_amount(profile, profile->total_samples, UNIT_SAMPLES).text,
                   profile->unit != UNIT_SAMPLES ? ", " : "");
        }
        if (profile->unit != UNIT_SAMPLES) {
            fputs(format_weight(profile->total_weight, profile->unit).text, stdout);
        }
        if (*event_beyond_noun(profile)) {
            fputs(" of ", stdout);
            sheet_untrusted(sheet, profile->event);
        }
        if (!time_range_is_whole(run->filters.window.time)) {
            printf(" (%s)", format_time_range(run->filters.window.time).text);
        }
        puts(run->filters.count > 0 ? ", after filters" : "");
    }
}

static void print_note(const Sheet *sheet, const char *label, Sentence note) {
    if (*note.text) {
        sheet_label(sheet, label);
        puts(note.text);
    }
}

static void print_summary(const Sheet *sheet, const DiffReport *report) {
    const Changes *changes = &report->changes;
    print_runs(sheet, report, "Before:", 0, report->before_count);
    print_runs(sheet, report, "After:", report->before_count, report->versions.count);
    print_note(sheet, "Scale:", diff_scale_note(report));
    print_note(sheet, "Note:", diff_scale_advice(report));
    print_note(sheet, "Test:", diff_test_note(report));
    sheet_label(sheet, "Result:");
    double change = changes->after_total - changes->before_total;
    if (changes->before_total > 0 && fabs(change) > 1e-9 * changes->before_total) {
        printf("%s in all (%+.1f%%); ", format_scaled(report, change, true).text,
               100 * change / changes->before_total);
    }
    Formatted functions = format_counted(changes->row_count, "function");
    if (!diff_is_tested(report)) {
        printf("%s, untested.\n", functions.text);
    } else {
        printf("%s of %s changed by more than noise.\n",
               changes->significant_count > 0 ? format_count(changes->significant_count).text : "none",
               functions.text);
    }
}

void diff_print_text(const DiffReport *report, uint64_t limit, bool is_markdown) {
    const Changes *changes = &report->changes;
    Sheet sheet = {.is_markdown = is_markdown};
    fputs(is_markdown ? "## Profile comparison\n\n" : "", stdout);
    print_summary(&sheet, report);
    char gate_title[100];
    snprintf(gate_title, sizeof gate_title, "Grew by more than %g%% of the earlier total",
             report->gate_percent);
    print_section(&sheet, report, (Section){gate_title, .has = diff_fails_gate}, limit);
    print_section(&sheet, report, (Section){"Changed in their own code", .has = changed_itself}, limit);
    print_section(&sheet, report, (Section){"Changed in what they call", .has = changed_below}, limit);
    if (!diff_is_tested(report)) {
        print_section(&sheet, report, (Section){"Differences, untested", .has = merely_differs}, limit);
    } else if (changes->significant_count == 0 || limit == 0) {
        print_section(&sheet, report, (Section){"Differences within noise", .has = merely_differs},
                      limit < NOISE_ROWS ? limit : NOISE_ROWS);
    }
    const Section depth_sections[] = {
        {"Moved deeper (least/typical/greatest depth)", moved_deeper, true, changes->moved,
         changes->moved_count},
        {"Moved shallower (least/typical/greatest depth)", moved_shallower, true, changes->moved,
         changes->moved_count},
        {"Newly at the profiler's depth limit", newly_reaches_limit, true, changes->moved,
         changes->moved_count},
        {"Already at the profiler's depth limit", reached_limit, true, NULL, 0},
    };
    for (size_t i = 0; i < COUNT_OF(depth_sections); i++) {
        print_section(&sheet, report, depth_sections[i], limit);
    }
}
