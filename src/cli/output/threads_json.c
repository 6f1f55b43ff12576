#include "cli/output/profile_json.h"
#include "cli/output/threads_report.h"
#include "cli/print.h"
#include "profile/format.h"

#include <inttypes.h>

static void print_text(const char *key, const char *text) {
    printf("\"%s\": ", key);
    print_json_string(stdout, text, strlen(text));
}

static double share_of(uint64_t part, uint64_t whole) {
    return whole > 0 ? (double)part / (double)whole : 0;
}

static void print_shares(const ThreadClusters *clusters, uint32_t index) {
    double sum = share_of(clusters->items[index].sum, clusters->total);
    printf("\"mean\": %.9g, \"sum\": %.9g", sum / clusters->items[index].thread_count, sum);
}

static void print_clusters(const ThreadsReport *report) {
    const Profile *profile = &report->loaded.profile;
    const ThreadCost *cost = report->costs;
    fputs("  \"clusters\": [", stdout);
    for (uint32_t i = 0; i < report->clusters.count; i++) {
        printf("%s\n    {\"name\": \"%s\", \"threads\": [", i > 0 ? "," : "",
               thread_cluster_name(&report->clusters, i));
        for (uint32_t member = 0; member < report->clusters.items[i].thread_count; member++) {
            printf("%s%" PRId64, member > 0 ? ", " : "", profile->threads[cost++->thread].id);
        }
        fputs("], ", stdout);
        print_shares(&report->clusters, i);
        printf(", \"weight\": %s}", format_exact(profile, report->clusters.items[i].sum).text);
    }
    fputs("\n  ],\n", stdout);
}

static void print_threads(const ThreadsReport *report) {
    const Profile *profile = &report->loaded.profile;
    fputs("  \"threads\": [", stdout);
    for (uint32_t i = 0; i < report->clusters.thread_count; i++) {
        ThreadCost cost = report->costs[i];
        const ProfileThread *thread = &profile->threads[cost.thread];
        printf("%s\n    {\"tid\": %" PRId64 ", \"pid\": %" PRId64 ", ", i > 0 ? "," : "", thread->id,
               thread->process_id);
        print_text("name", thread->name);
        fputs(", ", stdout);
        print_text("type", report->types.names[report->types.of_thread[cost.thread]]);
        printf(", \"weight\": %s, \"share\": %.9g}", format_exact(profile, cost.cost).text,
               share_of(cost.cost, report->clusters.total));
    }
    fputs("\n  ]", stdout);
}

static void print_spread(const Profile *profile, const Spread *spread) {
    printf(", \"weight\": %s, \"excess\": %s, \"thread_count\": %" PRIu32 ", \"type_count\": %" PRIu32
           ", \"peer_count\": %" PRIu32 ", \"clusters\": [",
           format_exact(profile, spread->clusters.total).text, format_exact(profile, spread->excess).text,
           spread->clusters.thread_count, spread->type_count, spread->peer_count);
    for (uint32_t i = 0; i < spread->clusters.count; i++) {
        printf("%s{\"thread_count\": %" PRIu32 ", ", i > 0 ? ", " : "",
               spread->clusters.items[i].thread_count);
        print_shares(&spread->clusters, i);
        putchar('}');
    }
    putchar(']');
}

static void print_ranking(const ThreadsReport *report, const ThreadSpreads *spreads) {
    const Profile *profile = &report->loaded.profile;
    bool of_units = spreads == &report->of_units;
    printf(",\n  \"%s\": [", of_units ? "modules" : "functions");
    for (uint32_t i = 0; i < spreads->ranked_count; i++) {
        uint32_t artifact = spreads->ranked[i];
        fputs(i > 0 ? ",\n    {" : "\n    {", stdout);
        print_text("name", of_units ? report->units.names[artifact] : profile->frames[artifact].name);
        if (!of_units) {
            fputs(", ", stdout);
            print_text("file", profile->frames[artifact].file);
            printf(", \"line\": %" PRIu32, profile->frames[artifact].line);
        }
        printf(", \"ranked\": %s", i < spreads->uneven_count ? "true" : "false");
        print_spread(profile, &spreads->items[artifact]);
        putchar('}');
    }
    fputs("\n  ]", stdout);
}

void threads_report_print_json(const ThreadsReport *report) {
    print_json_totals(stdout, &report->loaded);
    if (report->function) {
        fputs("  ", stdout);
        print_text("function", report->function);
        fputs(",\n", stdout);
    }
    print_clusters(report);
    print_threads(report);
    if (!report->function) {
        print_ranking(report, &report->of_functions);
        print_ranking(report, &report->of_units);
    }
    fputs("\n}\n", stdout);
}
