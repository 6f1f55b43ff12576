#include "analysis/repair_evidence.h"

#include "profile/hash_index.h"

#include <stdlib.h>

// Where the whole stacks of a thread that hold a function first meet recursion.
typedef struct CycleEntry {
    uint32_t round;
    uint32_t node; // The last caller before it; the root if they differ.
} CycleEntry;

static uint32_t label_of(const StackSurvey *survey, uint32_t node) {
    return survey->profile->nodes[survey->nodes[node].foot].parent;
}

static uint32_t hash_ending(const StackSurvey *survey, uint32_t node) {
    uint64_t hash = label_of(survey, node);
    for (int i = 0; i < IDENTIFYING_FRAMES; i++, node = survey->profile->nodes[node].parent) {
        hash = hash_number(hash << 1, survey->profile->nodes[node].frame);
    }
    return (uint32_t)hash;
}

static bool can_be_sighting(const StackSurvey *survey, uint32_t node) {
    return survey->nodes[node].depth >= IDENTIFYING_FRAMES && survey->nodes[node].foot != PROFILE_ROOT;
}

static bool find_sightings(RepairEvidence *evidence) {
    const StackSurvey *survey = evidence->survey;
    const Profile *profile = survey->profile;
    HashIndex index = {0};
    bool ok = hash_index_reserve(&index);
    for (uint32_t gap = 1; ok && gap <= evidence->gap_count; gap++) {
        ok = hash_index_reserve(&index);
        if (ok && can_be_sighting(survey, evidence->gaps[gap].opening)) {
            uint32_t hash = hash_ending(survey, evidence->gaps[gap].opening);
            HashSlot *slot = hash_index_find(&index, hash);
            while (slot->item != NO_ITEM) {
                slot = hash_index_find_next(&index, slot, hash);
            }
            hash_index_fill(&index, slot, hash, gap);
        }
    }
    for (uint32_t i = 1; ok && i < profile->node_count; i++) {
        if (!can_be_sighting(survey, i)) {
            continue;
        }
        uint32_t hash = hash_ending(survey, i);
        for (HashSlot *slot = hash_index_find(&index, hash); slot->item != NO_ITEM;
             slot = hash_index_find_next(&index, slot, hash)) {
            uint32_t opening = evidence->gaps[slot->item].opening;
            if (label_of(survey, i) == label_of(survey, opening) &&
                path_ends_with(&evidence->paths, i, opening)) {
                evidence->sighted[i] = slot->item;
            }
        }
    }
    hash_index_free(&index);
    return ok;
}

static bool find_gaps(RepairEvidence *evidence, uint32_t limit) {
    const StackSurvey *survey = evidence->survey;
    const Profile *profile = survey->profile;
    for (size_t i = 0; i < profile->samples.length; i++) {
        uint32_t node = profile->samples.node[i];
        uint32_t *gap = &evidence->gap_of[survey->nodes[node].opening];
        if (*gap == 0 && stack_survey_is_cut(survey, node, limit)) {
            *gap = ++evidence->gap_count;
        }
    }
    evidence->gaps = calloc((size_t)evidence->gap_count + 1, sizeof *evidence->gaps);
    evidence->chain = calloc((size_t)evidence->gap_count + 1, sizeof *evidence->chain);
    for (uint32_t i = 1; evidence->gaps && i < profile->node_count; i++) {
        evidence->gaps[evidence->gap_of[i]].opening = i;
    }
    return evidence->gaps && evidence->chain;
}

bool repair_evidence_start(const StackSurvey *survey, uint32_t limit, RepairEvidence *out_evidence,
                           Error *error) {
    size_t node_count = survey->profile->node_count;
    RepairEvidence *evidence = out_evidence;
    *evidence = (RepairEvidence){
        .survey = survey,
        .gap_of = calloc(node_count, sizeof(uint32_t)),
        .sighted = calloc(node_count, sizeof(uint32_t)),
        .visited = calloc(node_count, sizeof(uint32_t)),
        .list = calloc(node_count, sizeof(uint32_t)),
        .entries = calloc(survey->profile->frame_count, sizeof(CycleEntry)),
    };
    bool ok = evidence->gap_of && evidence->sighted && evidence->visited && evidence->list &&
              evidence->entries && path_index_make(survey, &evidence->paths, error) &&
              find_gaps(evidence, limit) && find_sightings(evidence);
    return ok || FAIL_OUT_OF_MEMORY(error);
}

void repair_evidence_free(RepairEvidence *evidence) {
    path_index_free(&evidence->paths);
    free(evidence->gaps);
    free(evidence->gap_of);
    free(evidence->sighted);
    free(evidence->visited);
    free(evidence->list);
    free(evidence->chain);
    free(evidence->entries);
    *evidence = (RepairEvidence){0};
}

static size_t list_nodes(RepairEvidence *evidence, const uint32_t *rows, size_t row_count) {
    const Profile *profile = evidence->survey->profile;
    size_t count = 0;
    evidence->visited[PROFILE_ROOT] = evidence->round;
    for (size_t i = 0; i < row_count; i++) {
        uint32_t node = profile->samples.node[rows[i]];
        for (; evidence->visited[node] != evidence->round; node = profile->nodes[node].parent) {
            evidence->visited[node] = evidence->round;
            evidence->list[count++] = node;
            if (evidence->gap_of[node] > 0) {
                evidence->gaps[evidence->gap_of[node]] =
                    (Gap){node, evidence->round, GAP_OPEN, .donor = node};
            }
        }
    }
    return count;
}

// Sightings agree if each is the end of the longest. A whole stack has no more callers to agree with.
static void weigh_sighting(const RepairEvidence *evidence, Gap *gap, uint32_t sighting) {
    const SurveyedNode *surveyed = evidence->survey->nodes;
    bool is_longer = surveyed[sighting].depth > surveyed[gap->donor].depth;
    uint32_t longer = is_longer ? sighting : gap->donor;
    uint32_t shorter = is_longer ? gap->donor : sighting;
    if (repair_evidence_gap(evidence, shorter) && path_ends_with(&evidence->paths, longer, shorter)) {
        gap->donor = longer;
    } else {
        gap->state = GAP_AMBIGUOUS;
    }
}

static void note_cycle_entry(RepairEvidence *evidence, uint32_t node) {
    const ProfileNode *nodes = evidence->survey->profile->nodes;
    CycleEntry *entry = &evidence->entries[nodes[node].frame];
    uint32_t caller = nodes[evidence->paths.nodes[node].cycle].parent;
    bool differs = entry->round == evidence->round && entry->node != caller;
    *entry = (CycleEntry){evidence->round, differs ? PROFILE_ROOT : caller};
}

// A donor may itself be on a cut stack. A chain of such that returns to its start is recursion.
static void follow_donors(const RepairEvidence *evidence, Gap *gap) {
    size_t length = 0;
    for (; gap && gap->state == GAP_OPEN; gap = repair_evidence_gap(evidence, gap->donor)) {
        gap->state = GAP_FOLLOWED;
        evidence->chain[length++] = (uint32_t)(gap - evidence->gaps);
    }
    GapState outcome = !gap || gap->state == GAP_FILLED ? GAP_FILLED : GAP_AMBIGUOUS;
    while (length > 0) {
        evidence->gaps[evidence->chain[--length]].state = outcome;
    }
}

static uint32_t find_entry(const RepairEvidence *evidence, const Gap *gap) {
    const StackSurvey *survey = evidence->survey;
    CycleEntry entry = evidence->entries[survey->profile->nodes[survey->nodes[gap->opening].foot].frame];
    bool is_known = entry.round == evidence->round && survey->nodes[entry.node].depth > 0 &&
                    label_of(survey, entry.node) == label_of(survey, gap->opening);
    return is_known ? entry.node : PROFILE_ROOT;
}

void repair_evidence_weigh(RepairEvidence *evidence, const uint32_t *rows, size_t row_count) {
    evidence->round++;
    size_t count = list_nodes(evidence, rows, row_count);
    for (size_t i = 0; i < count; i++) {
        uint32_t node = evidence->list[i];
        Gap *gap = &evidence->gaps[evidence->sighted[node]];
        if (gap->round == evidence->round && gap->state == GAP_OPEN && node != gap->opening) {
            weigh_sighting(evidence, gap, node);
        }
        if (can_be_sighting(evidence->survey, node) && !repair_evidence_gap(evidence, node)) {
            note_cycle_entry(evidence, node);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (evidence->gap_of[evidence->list[i]] > 0) {
            Gap *gap = &evidence->gaps[evidence->gap_of[evidence->list[i]]];
            follow_donors(evidence, gap);
            gap->entry = find_entry(evidence, gap);
        }
    }
}
