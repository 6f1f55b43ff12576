#include "formats/load.h"

#include "base/array.h"
#include "formats/cpuprofile.h"

enum {
    SNIFF_SIZE = 4096,
    DAMAGE_SEARCH_SIZE = 256 * 1024 * 1024, // About a second of unpacking.
};

// Something that people try to open, and what to tell them.
typedef struct NearMiss {
    const char *sign;
    const char *description;
} NearMiss;

static const NearMiss near_misses_by_start[] = {
    {"PERFILE2", "a perf.data recording"},
    {"<", "an SVG, HTML or XML page; open the profile that it was made from"},
    {"PK\x03\x04", "a zip archive; unpack it first"},
    {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
    {"\xFD\x37zXZ", "compressed with xz; unpack it first"},
    {"BZh", "compressed with bzip2; unpack it first"},
    {"\x1F\x8B", "gzipped twice; unpack it first"},
    {"\177ELF", "a program; record a profile of it first"},
    {"v8-version,", "a log from `node --prof`; record with `node --cpu-prof`"},
};

static const NearMiss near_misses_by_key[] = {
    {"traceEvents", "a Chrome trace"},
    {"profiles", "a speedscope file"},
    {"snapshot", "a heap snapshot; record with `node --cpu-prof`"},
};

static bool fail_foreign(Error *error, const char *description) {
    return FAIL(error, ERROR_BAD_INPUT, "not a .cpuprofile: it is %s", description);
}

static bool fail_not_an_object(const Input *input, Error *error) {
    for (size_t i = 0; i < COUNT_OF(near_misses_by_start); i++) {
        if (input_starts_with(input, near_misses_by_start[i].sign)) {
            return fail_foreign(error, near_misses_by_start[i].description);
        }
    }
    if (memchr(input->cursor, '\0', input_available(input))) {
        bool is_wide = input_available(input) > 1 && (input->cursor[0] == '{' || input->cursor[1] == '{');
        return fail_foreign(error, is_wide ? "UTF-16 or UTF-32 without a byte order mark; save it as UTF-8"
                                           : "binary data");
    }
    return fail_foreign(error, "text that does not start with a JSON object");
}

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
    return json_finish(json) && (file->has_tree || fail_foreign(json->error, description));
}

static bool read_json_object(Input *input, Profile *out_profile, Warnings *warnings, Error *error) {
    CpuProfile file = {.builder = profile_builder_create()};
    if (!file.builder) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    JsonReader json = {.input = input, .error = error};
    WeightUnit unit = UNIT_SAMPLES;
    bool ok = read_members(&json, &file) && cpuprofile_build_tree(&file, warnings, error) &&
              cpuprofile_add_samples(&file, &unit, warnings, error);
    if (ok) {
        *out_profile = profile_builder_finish(file.builder, unit);
    } else {
        profile_builder_destroy(file.builder);
    }
    cpuprofile_free(&file);
    return ok;
}

static bool read_any_format(Input *input, Profile *out_profile, Warnings *warnings, Error *error) {
    static const char space[] = " \t\r\n";
    do {
        input->cursor += strspn(input->cursor, space);
        if (!input_fill(input, SNIFF_SIZE, error)) {
            return false;
        }
    } while (strspn(input->cursor, space) > 0);

    if (input_available(input) == 0) {
        return FAIL(error, ERROR_BAD_INPUT, "the file is empty");
    }
    bool is_wide_text = input_available(input) > 1 && input->cursor[1] == '\0';
    if (*input->cursor == '{' && !is_wide_text) {
        return read_json_object(input, out_profile, warnings, error);
    }
    return fail_not_an_object(input, error);
}

// Damaged gzip unpacks to nonsense long before its checksum says why. That is the better message.
static void blame_decoder_if_it_fails(Input *input, Error *error) {
    uint64_t limit = input_offset(input) + DAMAGE_SEARCH_SIZE;
    while (!input->is_drained && input_offset(input) < limit) {
        input->cursor = input->end;
        if (!input_fill(input, 1, error)) {
            return;
        }
    }
}

const char *profile_source_name(const ProfileSource *source) {
    return !source->bytes.data && strcmp(source->path, "-") == 0 ? "standard input" : source->path;
}

bool profile_load(const ProfileSource *source, Profile *out_profile, Warnings *warnings, Error *error) {
    *out_profile = (Profile){0};
    Warnings found = {0};
    Input input;
    bool ok = source->bytes.data ? input_open_memory(source->bytes, &input, error)
                                 : input_open_file(source->path, &input, error);
    if (ok) {
        ok = read_any_format(&input, out_profile, &found, error);
        if (!ok && error->code == ERROR_BAD_INPUT && input.is_decoded) {
            blame_decoder_if_it_fails(&input, error);
        }
        input_close(&input);
    }
    const char *name = profile_source_name(source);
    if (!ok) {
        error_add_context(error, "%s", name);
        return false;
    }
    for (size_t i = 0; i < found.count && i < MAX_WARNINGS; i++) {
        warnings_add(warnings, "%.500s: %s", name, found.messages[i]);
    }
    return true;
}
