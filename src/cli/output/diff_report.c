#include "cli/output/diff_report.h"

#include "profile/format.h"

#include <math.h>
#include <stdio.h>

static void append(Sentence *sentence, const char *text) {
    size_t used = strlen(sentence->text);
    snprintf(sentence->text + used, sizeof sentence->text - used, "%s", text);
}

bool diff_is_tested(const DiffReport *report) {
    for (size_t i = 0; i < report->versions.count; i++) {
        if (report->versions.scalings[i].count_divisor == 0) {
            return false;
        }
    }
    return true;
}

Sentence diff_scale_note(const DiffReport *report) {
    static const char *const notes[] = {
        [SCALE_ABSOLUTE] = "absolute, which assumes that both sides did the same work.",
        [SCALE_SHARE] = "share of each profile's total; changes are in percentage points.",
        [SCALE_PER_SECOND] = "per-second, over the length of each recording.",
    };
    Sentence note = {""};
    append(&note, notes[report->versions.scale]);
    append(&note, report->versions.is_share_forced ? " The profiles measure different things." : "");
    append(&note, report->versions.count > 2 ? " Figures are the mean of a side's runs." : "");
    return note;
}

static void append_divisors(const LoadedVersions *versions, Sentence *note) {
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < versions->count; i++) {
        uint64_t divisor = versions->scalings[i].count_divisor;
        least = divisor < least ? divisor : least;
        most = divisor > most ? divisor : most;
    }
    if (most > 1) {
        append(note, least == most ? " Counts were divided by " : " Counts were divided by up to ");
        append(note, format_count(most).text);
        append(note, ", their common divisor, to give samples.");
    }
}

Sentence diff_test_note(const DiffReport *report) {
    if (!diff_is_tested(report)) {
        return (Sentence){"none, as the counts are not samples. Any difference may be noise."};
    }
    size_t after_count = report->versions.count - report->before_count;
    Sentence note = {""};
    if (report->versions.count == 2) {
        append(&note, "sampling noise, at a false discovery rate of 5%. A single run a side cannot show "
                      "variation between runs; --before and --after take several.");
    } else {
        append(&note, "sampling noise and the variation between runs, at a false discovery rate of 5%.");
        append(&note, report->before_count == 1 || after_count == 1
                          ? " The side with a single run is taken to vary as the other does."
                          : "");
    }
    append_divisors(&report->versions, &note);
    return note;
}

Sentence diff_scale_advice(const DiffReport *report) {
    Sentence advice = {""};
    double ratio = fmax(report->size_ratio, 1 / report->size_ratio);
    if (report->versions.scale != SCALE_ABSOLUTE || !(ratio >= 2) || isinf(ratio)) {
        return advice;
    }
    bool have_times = true;
    for (size_t i = 0; i < report->versions.count; i++) {
        have_times = have_times && report->versions.items[i].profile.samples.time_ns;
    }
    snprintf(advice.text, sizeof advice.text,
             "The totals differ %.1f-fold. If the runs did not do the same work, try --scale share%s.", ratio,
             have_times ? " or --scale per-second" : "");
    return advice;
}

// Growth with no test counts in full, or the gate could never fail.
static bool counts_as_growth(Verdict verdict) {
    return verdict == VERDICT_GREW || verdict == VERDICT_NEW || verdict == VERDICT_UNTESTED;
}

double diff_growth_percent(const DiffReport *report, const FunctionChange *row) {
    const Changes *changes = &report->changes;
    if (diff_frame(report, row)->kind == FRAME_IDLE) {
        return 0;
    }
    double self = counts_as_growth(row->self_verdict) ? row->self_change : 0;
    double total = counts_as_growth(row->total_verdict) ? row->total_change : 0;
    // A new caller of old code has a large total and costs nothing.
    if (row->before.row.total_samples == 0) {
        total = fmin(total, changes->after_total - changes->before_total);
    }
    double earlier =
        changes->before_total > 0 ? changes->before_total : (double)report->versions.items->unfiltered;
    return 100 * fmax(0, fmax(self, total)) / fmax(earlier, 1e-9);
}

bool diff_fails_gate(const DiffReport *report, const FunctionChange *row) {
    // The margin is for rounding in the scale's factor.
    return report->has_gate && diff_growth_percent(report, row) > report->gate_percent + 1e-9;
}
