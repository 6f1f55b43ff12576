// Groups threads by their share of a cost, after ThreadRadar (Moseler, Kreber, Diehl).
#pragma once

#include "profile/call_tree.h"
#include "profile/format.h"

enum {
    MAX_THREAD_CLUSTERS = 3,
    NO_THREAD_CLUSTER = 0xFF,
};

typedef struct ThreadCost {
    uint64_t cost;
    uint32_t thread;
} ThreadCost;

typedef struct ThreadCluster {
    uint64_t sum;
    uint32_t thread_count;
} ThreadCluster;

typedef struct ThreadClusters {
    uint64_t total;
    uint32_t thread_count;
    uint32_t count;                           // 0 only if there are no threads.
    ThreadCluster items[MAX_THREAD_CLUSTERS]; // The busiest threads first.
} ThreadClusters;

// Moves the largest cost first, and each cluster into a run. The sum must fit in 63 bits.
// Of n threads, two whose shares are within max(1/(2n), 0.01) stay together. Among the wider gaps, the split
// with the least squared error is found exactly.
ThreadClusters thread_clusters_find(ThreadCost *costs, uint32_t count);
// Largest first, which keeps the clusters in their runs.
void thread_costs_sort(ThreadCost *costs, uint32_t count);

// The whole program's clusters. Idle time is no cost, whether it is shown or not.
typedef struct ProgramClusters {
    ThreadClusters clusters;
    ThreadCost *costs;  // Of the threads that have samples, largest first.
    uint8_t *of_thread; // For each of the profile's threads; NO_THREAD_CLUSTER if it has no samples.
} ProgramClusters;

// A profile that records no threads has no clusters. On failure there is nothing to free.
bool program_clusters_find(const Profile *profile, Measure measure, ProgramClusters *out_program,
                           Error *error);
void program_clusters_free(ProgramClusters *program);

// "all", or "busy", "middling" and "light".
const char *thread_cluster_name(const ThreadClusters *clusters, uint32_t index);
// The share of the total that each of its threads has, on average.
Formatted format_cluster_mean(const ThreadClusters *clusters, uint32_t index);
