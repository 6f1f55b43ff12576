#include "analysis/repair/cut_stacks_survey.h"

#include "analysis/repair/cut_stacks.h"

#include <stdlib.h>
#include <string.h>

uint32_t truncated_frame(const Profile *profile) {
    for (uint32_t i = 1; i < profile->frame_count; i++) {
        if (strcmp(profile->frames[i].name, TRUNCATED_NAME) == 0) {
            return i;
        }
    }
    return PROFILE_ROOT;
}

static void survey_callers(StackSurvey *survey, bool all_labelled) {
    const Profile *profile = survey->profile;
    uint32_t truncated = truncated_frame(profile);
    survey->nodes[PROFILE_ROOT] = (SurveyedNode){.shallowest = NO_DEPTH};
    for (uint32_t i = 1; i < profile->node_count; i++) {
        ProfileNode node = profile->nodes[i];
        SurveyedNode surveyed = survey->nodes[node.parent];
        bool is_label =
            node.parent == PROFILE_ROOT && (all_labelled || profile->frames[node.frame].kind == FRAME_THREAD);
        surveyed.depth += !is_label;
        if (surveyed.depth > 1) {
            SurveyedFrame *frame = &survey->frames[node.frame];
            frame->is_called = true;
            frame->is_called_by_another |= profile->nodes[node.parent].frame != node.frame;
        }
        if (node.frame == truncated) {
            surveyed.foot = PROFILE_ROOT;
        } else if (surveyed.depth == 1 &&
                   profile->nodes[node.parent].frame != (truncated ? truncated : NO_DEPTH)) {
            surveyed.foot = i;
        }
        if (surveyed.depth <= IDENTIFYING_FRAMES) {
            surveyed.opening = i;
        }
        survey->nodes[i] = surveyed;
    }
}

static void lower(uint32_t *least, uint32_t value) {
    *least = value < *least ? value : *least;
}

// Only feet and openings are asked for their shallowest sample, which saves a pass over the nodes.
static void survey_samples(StackSurvey *survey) {
    const Profile *profile = survey->profile;
    for (uint32_t i = 0; i < profile->frame_count; i++) {
        survey->frames[i].shallowest = NO_DEPTH;
    }
    for (size_t i = 0; i < profile->samples.length; i++) {
        SurveyedNode node = survey->nodes[profile->samples.node[i]];
        if (node.foot != PROFILE_ROOT) {
            lower(&survey->nodes[node.opening].shallowest, node.depth);
            lower(&survey->frames[profile->nodes[node.foot].frame].shallowest, node.depth);
            survey->max_depth = node.depth > survey->max_depth ? node.depth : survey->max_depth;
        }
    }
}

bool stack_survey_make(const Profile *profile, bool all_labelled, StackSurvey *out_survey, Error *error) {
    *out_survey = (StackSurvey){
        .profile = profile,
        .nodes = malloc(profile->node_count * sizeof(SurveyedNode)),
        .frames = calloc(profile->frame_count, sizeof(SurveyedFrame)),
    };
    if (!out_survey->nodes || !out_survey->frames) {
        stack_survey_free(out_survey);
        return FAIL_OUT_OF_MEMORY(error);
    }
    survey_callers(out_survey, all_labelled);
    survey_samples(out_survey);
    return true;
}

void stack_survey_free(StackSurvey *survey) {
    free(survey->nodes);
    free(survey->frames);
    *survey = (StackSurvey){0};
}

bool stack_survey_is_cut(const StackSurvey *survey, uint32_t node, uint32_t limit) {
    const SurveyedNode *surveyed = &survey->nodes[node];
    if (surveyed->depth < limit || surveyed->foot == PROFILE_ROOT) {
        return false;
    }
    const SurveyedFrame *foot = stack_survey_foot(survey, node);
    return foot->shallowest >= limit ||
           (foot->is_called && survey->nodes[surveyed->opening].shallowest >= limit);
}
