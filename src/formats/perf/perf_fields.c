#include "formats/perf/perf_fields.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    // Offsets in the header, of 64-bit numbers.
    HEADER_SIZE_AT = 8,
    ATTRIBUTE_SIZE_AT = 16,
    ATTRIBUTES_AT = 24,
    ATTRIBUTES_SIZE_AT = 32,

    PIPED_HEADER_SIZE = 16, // Records follow it, and the first are the events'.
    RECORD_SIZE_AT = 6,
    RECORD_HEADER_SIZE = 8,
    RECORD_OF_EVENT = 64,

    SAMPLE_TYPE_AT = 24, // In an event's attributes.
    SAMPLE_ADDRESS = 1 << 3,
    SAMPLE_DATA_SOURCE = 1 << 15,
    MAX_EVENTS = 4096,
};

typedef struct Recording {
    FILE *file;
    bool is_big_endian;
} Recording;

// 0 past the end.
static uint64_t number_at(Recording recording, uint64_t offset, size_t size) {
    uint8_t bytes[sizeof(uint64_t)];
    if (offset > LONG_MAX || fseek(recording.file, (long)offset, SEEK_SET) != 0 ||
        fread(bytes, 1, size, recording.file) != size) {
        return 0;
    }
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number = number << 8 | bytes[recording.is_big_endian ? i : size - 1 - i];
    }
    return number;
}

static uint64_t common_to_piped_events(Recording recording) {
    uint64_t common = UINT64_MAX;
    uint64_t offset = PIPED_HEADER_SIZE;
    unsigned count = 0;
    for (; count < MAX_EVENTS && number_at(recording, offset, 4) == RECORD_OF_EVENT; count++) {
        common &= number_at(recording, offset + RECORD_HEADER_SIZE + SAMPLE_TYPE_AT, 8);
        offset += number_at(recording, offset + RECORD_SIZE_AT, 2);
    }
    return count > 0 ? common : 0;
}

static uint64_t common_to_events(Recording recording) {
    if (number_at(recording, HEADER_SIZE_AT, 8) == PIPED_HEADER_SIZE) {
        return common_to_piped_events(recording);
    }
    uint64_t size = number_at(recording, ATTRIBUTE_SIZE_AT, 8);
    uint64_t start = number_at(recording, ATTRIBUTES_AT, 8);
    uint64_t count = size > 0 ? number_at(recording, ATTRIBUTES_SIZE_AT, 8) / size : 0;
    uint64_t common = count > 0 && count <= MAX_EVENTS ? UINT64_MAX : 0;
    for (uint64_t i = 0; i < count && common != 0; i++) {
        common &= number_at(recording, start + i * size + SAMPLE_TYPE_AT, 8);
    }
    return common;
}

const char *perf_fields_for(FILE *recording) {
    uint64_t common = 0;
    if (recording) {
        bool is_big_endian = number_at((Recording){recording, false}, 0, 1) == '2'; // "2ELIFREP"
        common = common_to_events((Recording){recording, is_big_endian});
        // Flushing moves the descriptor back too, for a child that shares it.
        common = fseek(recording, 0, SEEK_SET) == 0 && fflush(recording) == 0 ? common : 0;
    }
    if (!(common & SAMPLE_ADDRESS)) {
        return "+pid";
    }
    return common & SAMPLE_DATA_SOURCE ? "+pid,+addr,+data_src" : "+pid,+addr";
}
