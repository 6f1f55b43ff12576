// The code around a function, for the source card.
#pragma once

#include "base/error.h"
#include "flamewalk/profile.h"

enum {
    MAX_SOURCE_SIZE = 32 * 1024 * 1024,
    SOURCE_PATH_SIZE = 1024,
    SOURCE_LINE_SIZE = 200,
    MAX_EXCERPT_LINES = 400,
};

typedef struct SourceLine {
    char text[SOURCE_LINE_SIZE]; // Valid UTF-8 with tabs expanded and no control characters; cut if long.
    uint64_t samples;            // Of this function's own code.
    uint32_t function; // That is defined here or, if the profile does not say where, has its first hot line.
} SourceLine;

// From a few lines before the function's definition, or its first hot line, to past its last hot line.
typedef struct SourceExcerpt {
    char path[SOURCE_PATH_SIZE]; // The file that was read.
    uint32_t first_line;         // The number of lines[0], from 1.
    uint32_t line_count;
    uint32_t hottest_line; // 0 if the profile has no line figures for the function.
    uint64_t samples;      // Over all its lines.
    char note[200];        // What the reader should know, such as that the file has changed. Often empty.
    SourceLine lines[MAX_EXCERPT_LINES];
} SourceExcerpt;

// `roots` is a NULL-ended list of folders, and may be NULL. The error is a short sentence for the card, which
// says what was looked for and what to do.
bool source_excerpt_read(const Profile *profile, uint32_t frame, const char *const *roots,
                         SourceExcerpt *out_excerpt, Error *error);
