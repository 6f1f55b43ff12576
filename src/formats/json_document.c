// Tells the JSON formats apart while reading them.
#include "base/array.h"
#include "formats/cpuprofile.h"
#include "formats/reader.h"

// Something that people try to open, and what to tell them.
typedef struct NearMiss {
    const char *sign;
    const char *description;
} NearMiss;

static const NearMiss near_misses_by_key[] = {
    {"traceEvents", "a Chrome trace"},
    {"profiles", "a speedscope file"},
    {"snapshot", "a heap snapshot; record with `node --cpu-prof`"},
};

static const char *near_miss_for_key(Text key) {
    for (size_t i = 0; i < COUNT_OF(near_misses_by_key); i++) {
        if (text_equals(key, near_misses_by_key[i].sign)) {
            return near_misses_by_key[i].description;
        }
    }
    return NULL;
}

// Keys come in any order and cannot be read twice, so each is offered to the reader that knows it. What the
// file is shows only at the end.
static bool read_members(JsonReader *json, CpuProfile *file) {
    const char *description = "JSON with neither \"nodes\" nor \"head\"";
    bool is_near_miss = false;
    json_enter(json, JSON_OBJECT);
    while (json->depth > 0 && !json->failed) {
        Text key;
        if (!json_next_key(json, &key)) {
            continue;
        }
        const char *near_miss = file->has_tree ? NULL : near_miss_for_key(key);
        if (near_miss) {
            description = near_miss;
            is_near_miss = true;
        }
        if (text_equals(key, "profile")) {
            // The inspector's Profiler.stop returns this wrapper, and people save it as it is.
            json_peek(json) == JSON_OBJECT ? json_enter(json, JSON_OBJECT) : json_skip(json);
        } else if (is_near_miss || !cpuprofile_read_member(file, json, key)) {
            json_skip(json);
        }
    }
    return json_finish(json) && (file->has_tree || FAIL_FOREIGN(json->error, description));
}

bool json_document_read(Reading *reading) {
    CpuProfile file = {.builder = reading->builder};
    JsonReader json = {.input = reading->input, .error = reading->error};
    bool ok = read_members(&json, &file) && cpuprofile_build_tree(&file, reading->warnings, reading->error) &&
              cpuprofile_add_samples(&file, &reading->unit, reading->warnings, reading->error);
    cpuprofile_free(&file);
    return ok;
}

// A folded stack can start with a bracket too, but not with a bracket and then a quote.
bool json_document_detect(Text head) {
    static const char space[] = " \t\r\n";
    const char *cursor = head.data + strspn(head.data, space);
    if (*cursor != '{') {
        return false;
    }
    cursor += 1 + strspn(cursor + 1, space);
    return *cursor == '"' || *cursor == '}' || *cursor == '\0';
}
