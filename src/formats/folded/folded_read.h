// Reads folded stacks: "outer;inner COUNT", or "outer;inner BEFORE AFTER" from a comparison.
#pragma once

#include "formats/io/lines.h"

typedef enum FoldedSide {
    FOLDED_BEFORE,
    FOLDED_AFTER,
} FoldedSide;

bool folded_detect(Text head);
// Takes the second of two counts, with a warning.
bool folded_read(Reading *reading);
// A file with one count a line gives that for either side.
bool folded_read_side(Reading *reading, FoldedSide side, bool *out_has_two_counts);

enum {
    FOLDED_DECIMALS = 9
};

typedef struct FoldedCount {
    uint64_t whole;    // UINT64_MAX if it is too large.
    uint32_t fraction; // In FOLDED_DECIMALS digits.
    bool is_rounded;
} FoldedCount;

// Takes the last word off a line without trailing blanks, if it is a count.
bool folded_take_count(Text *line, FoldedCount *out_count);
bool folded_is_comment(Text line);
