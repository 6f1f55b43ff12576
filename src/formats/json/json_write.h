// Pieces of JSON, for documents too large to build in memory.
#pragma once

#include "base/text.h"

#include <stdint.h>
#include <stdio.h>

enum {
    JSON_MAX_ITEM_SIZE = 21 // A comma and 64 bits.
};

// In quotes, as valid UTF-8 with every control character escaped. A zero byte comes at or after the end.
void json_write_string(FILE *stream, Text string);
// A number in a list, after a comma unless it is the first.
void json_write_item(FILE *stream, uint64_t number, bool is_first);
// Returns where the digits start.
char *json_put_number_before(char *end, uint64_t number);
