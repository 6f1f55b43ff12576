// PowerShell's `>` writes UTF-16.
#include "formats/io/input.h"

#include "base/utf8.h"
#include "formats/io/surrogates.h"

#include <stdlib.h>

typedef struct Utf16 {
    Input units;
    bool is_big_endian;
    Error failure; // Held back until the text before it has been given.
} Utf16;

static uint32_t unit_at(const Utf16 *utf16, size_t offset) {
    const uint8_t *bytes = (const uint8_t *)utf16->units.cursor + offset;
    return utf16->is_big_endian ? (uint32_t)bytes[0] << 8 | bytes[1] : (uint32_t)bytes[1] << 8 | bytes[0];
}

static uint32_t next_character(Utf16 *utf16) {
    uint32_t first = unit_at(utf16, 0);
    uint32_t second = input_available(&utf16->units) >= 4 ? unit_at(utf16, 2) : 0;
    if (is_surrogate_pair(first, second)) {
        utf16->units.cursor += 4;
        return join_surrogates(first, second);
    }
    utf16->units.cursor += 2;
    return is_surrogate(first) ? REPLACEMENT_CHARACTER : first;
}

static bool read_utf16(void *context, char *out, size_t capacity, size_t *out_size, Error *error) {
    Utf16 *utf16 = context;
    size_t size = 0;
    while (size + UTF8_MAX_BYTES <= capacity) {
        if (!input_fill(&utf16->units, 4, &utf16->failure)) {
            utf16->units.is_drained = true;
        }
        if (input_available(&utf16->units) < 2) {
            break;
        }
        size += utf8_encode(next_character(utf16), out + size);
    }
    *out_size = size;
    if (size == 0 && utf16->failure.code != ERROR_NONE) {
        *error = utf16->failure;
        return false;
    }
    return size > 0 || input_available(&utf16->units) == 0 || FAIL(error, ERROR_BAD_INPUT, UTF16_CUT_OFF);
}

static void close_utf16(void *context) {
    Utf16 *utf16 = context;
    input_close(&utf16->units);
    free(utf16);
}

bool input_decode_utf16(Input *input, bool is_big_endian, Error *error) {
    Utf16 *utf16 = malloc(sizeof *utf16);
    if (!utf16) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    *utf16 = (Utf16){.units = *input, .is_big_endian = is_big_endian};
    bool ok = input_open_producer((Producer){utf16, read_utf16, close_utf16}, input, error);
    input->is_decoded = true;
    return ok;
}
