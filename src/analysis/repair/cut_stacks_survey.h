// Where each stack starts and how deep it goes: what finding cut stacks and repairing them both ask.
#pragma once

#include "base/error.h"
#include "flamewalk/profile.h"

enum {
    IDENTIFYING_FRAMES = 4, // So many outermost frames are taken to tell a place in the program.
};

#define NO_DEPTH UINT32_MAX

// A label is an outermost frame that is no function, as perf's command name is. A foot is the outermost frame
// that is one.
typedef struct SurveyedNode {
    uint32_t depth;      // Without the label.
    uint32_t foot;       // A node. The root if there is no foot, or if the stack is marked as truncated.
    uint32_t opening;    // The node IDENTIFYING_FRAMES deep on this stack, or this one if it is less deep.
    uint32_t shallowest; // Of an opening: the least depth of a sample that has it, or NO_DEPTH.
} SurveyedNode;

typedef struct SurveyedFrame {
    uint32_t shallowest; // The least depth of a sample with this foot, or NO_DEPTH.
    bool is_called;      // By a function, anywhere in the profile.
    bool is_called_by_another;
} SurveyedFrame;

typedef struct StackSurvey {
    const Profile *profile;
    SurveyedNode *nodes;
    SurveyedFrame *frames;
    uint32_t max_depth; // Of a sample with a foot.
} StackSurvey;

// FRAME_THREAD is always a label. Folded stacks do not keep that kind, so `all_labelled` takes every
// outermost frame for one.
bool stack_survey_make(const Profile *profile, bool all_labelled, StackSurvey *out_survey, Error *error);
void stack_survey_free(StackSurvey *survey);

// Whether a sample on this node has lost callers: it reaches the limit, and no shorter stack starts as it
// does.
bool stack_survey_is_cut(const StackSurvey *survey, uint32_t node, uint32_t limit);

// The frame called TRUNCATED_NAME, or PROFILE_ROOT.
uint32_t truncated_frame(const Profile *profile);

// "[unknown]", or a module's name in brackets: it stands for any number of functions.
static inline bool frame_is_nameless(const ProfileFrame *frame) {
    return frame->name[0] == '[';
}

static inline const SurveyedFrame *stack_survey_foot(const StackSurvey *survey, uint32_t node) {
    return &survey->frames[survey->profile->nodes[survey->nodes[node].foot].frame];
}
