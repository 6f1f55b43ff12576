// Reads one line of a script, a word at a time. Errors say what was expected and what stood there.
#pragma once

#include "base/error.h"
#include "flamewalk/space.h"

typedef struct Words {
    const char *next; // The start of a word, or the end of the line.
    Error *error;
} Words;

Words words_of(const char *line, Error *error);

// Steps past the next word if it is this one.
bool words_take(Words *words, const char *word);
// The same for a word that is a single character.
bool words_take_character(Words *words, uint32_t *out_code_point);

bool words_fail(const Words *words, const char *expected);
bool words_expect(Words *words, const char *word);
bool words_expect_end(const Words *words);
// The choices end with NULL.
bool words_choice(Words *words, const char *const *choices, int *out_index);
bool words_number(Words *words, const char *what, float low, float high, float *out_number);
bool words_vector(Words *words, vec3s *out_vector);
