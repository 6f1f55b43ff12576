// Reads folded stacks: "outer;inner COUNT", or "outer;inner BEFORE AFTER" from a comparison.
#pragma once

#include "formats/io/lines.h"

bool folded_detect(Text head);
// Takes the second of two counts. The first go to the source's `out_earlier`, or else there is a warning.
bool folded_read(Reading *reading);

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
