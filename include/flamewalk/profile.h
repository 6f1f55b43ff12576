// A loaded profile: every distinct stack once, and every sample. Read-only once built, so any thread may
// read it. Weighted trees and tables are derived from it.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    PROFILE_ROOT = 0, // Node 0 is the empty stack, and frame 0 its frame.
};

// What ran, where that decides a colour or whether the time counts as work.
typedef enum FrameKind {
    FRAME_CODE,
    FRAME_ROOT,
    FRAME_IDLE,
    FRAME_GARBAGE_COLLECTOR,
    FRAME_RUNTIME, // V8's (program).
    FRAME_KERNEL,
    FRAME_JIT,
    FRAME_GPU,
} FrameKind;

// One function. Strings are never NULL. They are the file's own bytes, and untrusted.
typedef struct ProfileFrame {
    const char *name;   // Never empty.
    const char *file;   // Source file or URL, or "".
    const char *module; // The script or binary that holds the code, or "".
    uint32_t line;      // Of the definition, from 1; 0 if unknown.
    uint32_t column;
    FrameKind kind;
} ProfileFrame;

// One distinct stack. A parent comes before its children, and no two siblings have the same frame.
typedef struct ProfileNode {
    uint32_t frame;
    uint32_t parent; // The root is its own.
} ProfileNode;

typedef enum WeightUnit {
    UNIT_SAMPLES,
    UNIT_MICROSECONDS,
} WeightUnit;

// Columns of equal length, in order of time where there are times.
typedef struct SampleColumns {
    size_t length;
    uint32_t *node;
    uint64_t *weight; // The sum fits in 63 bits.
    uint64_t *count;  // Samples that a row stands for; NULL if every row is one sample.
    int64_t *time_ns; // From the first sample; NULL if the file has no times.
} SampleColumns;

typedef struct Profile {
    ProfileFrame *frames;
    ProfileNode *nodes;
    uint32_t frame_count;
    uint32_t node_count;
    SampleColumns samples;
    WeightUnit unit;
    uint64_t total_weight;
    uint64_t total_samples;
    struct Arena *strings;
} Profile;
