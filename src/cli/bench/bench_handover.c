#include "cli/bench/bench_handover.h"

#include "cli/bench/bench.h"
#include "cli/print.h"

#include <stdlib.h>
#include <string.h>

static const double FRAME_MS = 1000.0 / 60;

static const struct {
    const char *key, *label;
    size_t offset;
} FIGURES[] = {
    {"frame_thread_ms", "On the frame thread", offsetof(HandoverTimes, frame_thread)},
    {"both_idle_ms", "Until both APIs idle", offsetof(HandoverTimes, both_idle)},
    {"memcpy_ms", "A memcpy of as much", offsetof(HandoverTimes, plain_copy)},
};

static void print_heading(const HandoverReport *report, uint32_t frame_count, bool as_json) {
    if (as_json) {
        printf("{\n  \"handover\": \"%s\",\n  \"description\": ", handover_name(report->in_use));
        print_json_string(stdout, report->description, strlen(report->description));
        printf(",\n  \"width\": %d,\n  \"height\": %d,\n  \"bytes\": %d,\n  \"frames\": %u",
               HANDOVER_TRIAL_WIDTH, HANDOVER_TRIAL_HEIGHT, HANDOVER_TRIAL_BYTES, frame_count);
        return;
    }
    print_harmless(stdout, report->description);
    printf("\nPictures: %u, of 2 x %d x %d with 16-bit depth, %.1f MB each\n\n%33s %10s   p50 of a 60 Hz "
           "frame\n",
           frame_count, HANDOVER_TRIAL_WIDTH, HANDOVER_TRIAL_HEIGHT, HANDOVER_TRIAL_BYTES / 1e6, "p50",
           "p99");
}

static void print_figures(const HandoverTimes *times, double *scratch, uint32_t frame_count, bool as_json) {
    for (size_t i = 0; i < sizeof FIGURES / sizeof *FIGURES; i++) {
        for (uint32_t frame = 0; frame < frame_count; frame++) {
            memcpy(&scratch[frame], (const char *)&times[frame] + FIGURES[i].offset, sizeof *scratch);
            scratch[frame] *= 1e3;
        }
        Percentiles ms = percentiles_of(scratch, frame_count);
        if (as_json) {
            printf(",\n  \"%s\": {\"p50\": %.4f, \"p99\": %.4f, \"max\": %.4f}", FIGURES[i].key, ms.p50,
                   ms.p99, ms.max);
        } else {
            printf("%-22s %7.2f ms %7.2f ms   %.0f%%\n", FIGURES[i].label, ms.p50, ms.p99,
                   100 * ms.p50 / FRAME_MS);
        }
    }
    fputs(as_json ? "\n}\n" : "", stdout);
}

bool bench_handover(Handover wanted, uint32_t frame_count, bool as_json, Error *error) {
    HandoverTimes *times = calloc(frame_count, sizeof *times);
    double *scratch = calloc(frame_count, sizeof *scratch);
    HandoverReport report;
    bool ok = ((times && scratch) || FAIL_OUT_OF_MEMORY(error)) &&
              handover_measure(wanted, frame_count, times, &report, error);
    if (ok) {
        print_heading(&report, frame_count, as_json);
        print_figures(times, scratch, frame_count, as_json);
    }
    free(times);
    free(scratch);
    return ok;
}
