#include "cli/output/memory_report.h"
#include "cli/output/profile_json.h"
#include "cli/print.h"

#include <inttypes.h>

static void print_text(const char *key, const char *text) {
    printf("\"%s\": ", key);
    print_json_string(stdout, text, strlen(text));
    fputs(", ", stdout);
}

static void print_span(MemorySpan span) {
    printf("\"start\": \"0x%" PRIx64 "\", \"end\": \"0x%" PRIx64 "\", ", span.start, span.end);
}

static void print_counts(AccessCounts counts) {
    printf("\"accesses\": %" PRIu64 ", \"loads\": %" PRIu64 ", \"stores\": %" PRIu64, counts.accesses,
           counts.loads, counts.stores);
}

static void print_walk(const Walk *walk) {
    print_counts(walk->counts);
    printf(", \"stride\": %" PRId64 ", \"stride_steps\": %" PRIu64 ", \"steps\": %" PRIu64,
           walk->stride.bytes, walk->stride.count, walk->steps);
}

static void open_item(size_t index, int indent) {
    printf("%s\n%*s{", index > 0 ? "," : "", indent, "");
}

static void print_function(const MemoryReport *report, uint32_t frame) {
    print_text("name", report->loaded.profile.frames[frame].name);
    print_text("module", report->loaded.profile.frames[frame].module);
}

static void print_pattern(const MemoryReport *report, const MemoryPattern *pattern, int indent) {
    print_span(pattern->span);
    print_walk(&pattern->walk);
    printf(", \"cache_lines\": %" PRIu64 ", \"functions\": [", pattern->lines);
    for (size_t i = 0; i < pattern->function_count; i++) {
        const FunctionWalk *function = &report->patterns.functions[pattern->first_function + i];
        open_item(i, indent);
        print_function(report, function->frame);
        print_walk(&function->walk);
        putchar('}');
    }
    putchar(']');
}

static void print_region(const MemoryReport *report, uint32_t index) {
    static const char *const kinds[] = {[RANGE_GLOBAL] = "global",
                                        [RANGE_STACK] = "stack",
                                        [RANGE_HEAP] = "heap",
                                        [RANGE_MAPPING] = "mapping"};
    const RegionPattern *region = &report->patterns.regions[index];
    open_item(index, 4);
    print_text("label", report->regions.items[index].label);
    print_pattern(report, &region->pattern, 6);
    fputs(", \"parts\": [", stdout);
    for (size_t i = 0; i < region->part_count; i++) {
        const RegionPart *part = &report->patterns.parts[region->first_part + i];
        open_item(i, 6);
        print_text("name", part->range ? part->range->name : "");
        print_text("kind", part->range ? kinds[part->range->kind] : "unknown");
        print_pattern(report, &part->pattern, 8);
        putchar('}');
    }
    fputs("]}", stdout);
}

static void print_users(const MemoryReport *report) {
    fputs(",\n  \"range\": {", stdout);
    print_span(report->window.addresses);
    print_counts(report->users.counts);
    fputs(", \"functions\": [", stdout);
    for (uint32_t i = 0; i < report->users.count; i++) {
        const MemoryUser *user = &report->users.items[i];
        open_item(i, 4);
        print_function(report, user->frame);
        print_span(user->span);
        print_counts(user->counts);
        putchar('}');
    }
    fputs("\n  ]}", stdout);
}

static void print_sharing(const MemoryReport *report) {
    const MemorySharing *sharing = &report->sharing;
    fputs(",\n  \"shared\": {", stdout);
    print_text("first", report->query.functions[0].pattern);
    print_text("second", report->query.functions[1].pattern);
    printf("\"first_bytes\": %" PRIu64 ", \"second_bytes\": %" PRIu64 ", \"bytes\": %" PRIu64
           ", \"ranges\": [",
           sharing->touched_bytes[0], sharing->touched_bytes[1], sharing->bytes);
    for (uint32_t i = 0; i < sharing->count; i++) {
        const SharedRange *range = &sharing->items[i];
        open_item(i, 4);
        print_text("label", memory_span_label(&report->loaded.profile, range->span).text);
        print_span(range->span);
        printf("\"bytes\": %" PRIu64 ", \"first\": {", range->bytes);
        print_counts(range->counts[0]);
        fputs("}, \"second\": {", stdout);
        print_counts(range->counts[1]);
        fputs("}}", stdout);
    }
    fputs("\n  ]}", stdout);
}

void memory_report_print_json(const MemoryReport *report) {
    print_json_totals(stdout, &report->loaded);
    fputs("  ", stdout);
    print_counts(report->regions.counts);
    fputs(",\n  \"regions\": [", stdout);
    for (uint32_t i = 0; i < report->regions.count; i++) {
        print_region(report, i);
    }
    fputs("\n  ]", stdout);
    if (report->range) {
        print_users(report);
    }
    if (report->has_sharing) {
        print_sharing(report);
    }
    fputs("\n}\n", stdout);
}
