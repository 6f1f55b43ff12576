#include "cli/report_figures.h"

#include "cli/report_markdown.h"
#include "profile/format.h"
#include "viewer/card_text.h"

typedef struct Cost {
    uint64_t amount, samples, whole;
} Cost;

static void write_total(FILE *stream, const Profile *profile) {
    fputs(format_amount(profile, profile->total_samples, UNIT_SAMPLES).text, stream);
    if (profile->unit != UNIT_SAMPLES) {
        fprintf(stream, " in %s", format_weight(profile->total_weight, profile->unit).text);
    }
    if (*profile->event) {
        fputs(" of ", stream);
        markdown_code(stream, text_of(profile->event));
    }
}

static void write_versions(FILE *stream, const Subject *subject) {
    static const char *const scales[] = {
        [SCALE_ABSOLUTE] = "amounts are compared as they are",
        [SCALE_SHARE] = "each amount is compared as a share of its own version",
        [SCALE_PER_SECOND] = "amounts are compared as if each version had run as long as the first",
    };
    const LoadedVersions *versions = &subject->versions;
    for (size_t i = 0; i < versions->count; i++) {
        fprintf(stream, "%u. ", (unsigned)i + 1);
        markdown_code(stream, text_of(subject->names[i]));
        fputs(": ", stream);
        write_total(stream, &versions->items[i].profile);
        fputc('\n', stream);
    }
    fprintf(stream,
            "\nScale: %s, so %s. Before is the first version and after is the last. Verdicts test sampling "
            "noise only; "
            "one run a side cannot show variation between runs.\n\n",
            scale_names[versions->scale], scales[versions->scale]);
}

void report_write_totals(FILE *stream, const Subject *subject, uint32_t pin_count) {
    if (subject_is_comparison(subject)) {
        write_versions(stream, subject);
    } else {
        write_total(stream, &subject_last(subject)->profile);
        fputs(", ", stream);
    }
    fprintf(stream, "%s. Shares are of the whole %s.\n", format_counted(pin_count, "pin").text,
            subject_is_comparison(subject) ? "version" : "profile");
}

static void write_cost(FILE *stream, const LoadedProfile *loaded, Cost cost) {
    fprintf(stream, "%s, %s", format_amount(&loaded->profile, cost.amount, loaded->unit).text,
            format_share(cost.amount, cost.whole).text);
    if (loaded->unit != UNIT_SAMPLES) {
        fprintf(stream, ", %s", format_amount(&loaded->profile, cost.samples, UNIT_SAMPLES).text);
    }
    fputc('\n', stream);
}

static Cost cost_of(const PinFigures *figures, bool is_self) {
    return is_self ? (Cost){figures->self, figures->self_samples, figures->whole}
                   : (Cost){figures->total, figures->total_samples, figures->whole};
}

static void write_figure(FILE *stream, const Subject *subject, const Pin *pin, const char *title,
                         bool is_self) {
    Cost after = cost_of(&pin->figures, is_self);
    fprintf(stream, "- **%s:** ", title);
    if (subject_is_comparison(subject)) {
        const LoadedVersions *versions = &subject->versions;
        Cost before = cost_of(&pin->before, is_self);
        double change = (double)after.amount * versions->scalings[versions->count - 1].factor -
                        (double)before.amount * versions->scalings[0].factor;
        ViewerOptions options = subject_fill_options(subject, (ViewerOptions){0});
        Verdict verdict = is_self ? pin->self_verdict : pin->total_verdict;
        fprintf(stream, "%s%s, %s%s\n  - Before: ", format_change(&options, change).text,
                versions->scale != SCALE_SHARE && versions->items->unit == UNIT_SAMPLES ? " samples" : "",
                verdict == VERDICT_NOISE ? "within " : "", verdict_names[verdict]);
        write_cost(stream, versions->items, before);
        fputs("  - After: ", stream);
    }
    write_cost(stream, subject_last(subject), after);
}

void report_write_figures(FILE *stream, const Subject *subject, const Pin *pin) {
    write_figure(stream, subject, pin, pin->is_reversed ? "On this path" : "Total", false);
    if (!pin->is_reversed) {
        write_figure(stream, subject, pin, "Self", true);
    }
}
