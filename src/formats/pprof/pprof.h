// pprof's profile.proto. Everything refers to tables that may come later, so the messages are first collected
// as they are, which is also their smallest form.
#pragma once

#include "formats/pprof/protobuf.h"
#include "formats/reader.h"
#include "profile/hash_index.h"

// The numbers of Profile's fields.
typedef enum PprofField {
    PPROF_SAMPLE_TYPE = 1,
    PPROF_SAMPLE = 2,
    PPROF_MAPPING = 3,
    PPROF_LOCATION = 4,
    PPROF_FUNCTION = 5,
    PPROF_STRING = 6,
    PPROF_DEFAULT_SAMPLE_TYPE = 14,
} PprofField;

// All the entries of one repeated field.
typedef struct PprofTable {
    uint8_t *bytes;
    size_t size, capacity;
    uint32_t *ends; // Of each entry's bytes.
    size_t count, end_capacity;
    uint64_t *ids; // Of mappings, locations and functions.
    size_t id_capacity;
    HashIndex id_index;
} PprofTable;

typedef struct Pprof {
    PprofTable tables[PPROF_STRING + 1]; // By field.
    uint64_t default_type;
} Pprof;

// Free it even if this fails.
bool pprof_parse(Input *input, Pprof *out_file, Error *error);
void pprof_free(Pprof *file);

Bytes pprof_entry(const Pprof *file, PprofField table, size_t index);
// The index of the entry with this id, or NO_ITEM.
uint32_t pprof_find(const Pprof *file, PprofField table, uint64_t id);
bool pprof_string(const Pprof *file, uint64_t index, Text *out_text, Error *error);

// Which of each sample's values to take.
typedef struct PprofColumns {
    size_t weight, count; // The same, if the file has no count of samples.
    uint32_t scale;       // From the file's unit to the profile's.
} PprofColumns;

// Also gives the reading its unit and event.
bool pprof_choose_columns(const Pprof *file, Reading *reading, PprofColumns *out_columns);

#define FAIL_BAD_PPROF(error, ...) FAIL(error, ERROR_BAD_INPUT, "broken pprof: " __VA_ARGS__)
