// Collects a .cpuprofile's JSON into arrays. A null member counts as absent.
#include "formats/cpuprofile.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

typedef struct Span {
    size_t start, length;
} Span;

// A node whose closing brace is still to come. Its name may follow its children.
typedef struct OpenNode {
    uint32_t index;
    size_t text_start;
    Span name, url;
    uint32_t line, column;
    bool is_in_children;
} OpenNode;

typedef struct TreeReader {
    CpuProfile *file;
    JsonReader *json;
    OpenNode *open;
    size_t open_count, open_capacity;
    char *text; // The open nodes' strings, which the input's window leaves behind.
    size_t text_size, text_capacity;
} TreeReader;

// For calls that report through the reader's error.
static bool check(JsonReader *json, bool ok) {
    if (!ok) {
        json_fail_here(json);
    }
    return ok;
}

static bool check_memory(JsonReader *json, bool ok) {
    return ok || JSON_FAIL(json, ERROR_OUT_OF_MEMORY, "out of memory");
}

static bool skip_if_null(JsonReader *json) {
    return json_peek(json) == JSON_NULL && json_skip(json);
}

static bool read_id(JsonReader *json, uint64_t *out_id) {
    JsonNumber number;
    if (!json_read_number(json, &number)) {
        return false;
    }
    *out_id = number.value < 0 ? 0 - number.magnitude : number.magnitude;
    return number.is_whole ||
           JSON_FAIL(json, ERROR_BAD_INPUT, "the node id %g is not a whole number of 64 bits", number.value);
}

static void read_span(TreeReader *reader, Span *out_span) {
    JsonReader *json = reader->json;
    Text text;
    if (skip_if_null(json) || !json_read_string(json, &text) ||
        !check(json, text.length <= MAX_NAME_SIZE || FAIL_NAME_TOO_LONG(json->error)) ||
        !check_memory(json,
                      ARRAY_RESERVE(reader->text, reader->text_capacity, reader->text_size + text.length))) {
        return;
    }
    *out_span = (Span){reader->text_size, text.length};
    if (text.length > 0) {
        memcpy(reader->text + reader->text_size, text.data, text.length);
        reader->text_size += text.length;
    }
}

static Text span_text(const TreeReader *reader, Span span) {
    return span.length ? (Text){reader->text + span.start, span.length} : (Text){0};
}

// A line or column counted from 1, or 0 if it is unknown.
static uint32_t read_position(JsonReader *json, int first) {
    JsonNumber number;
    if (skip_if_null(json) || !json_read_number(json, &number)) {
        return 0;
    }
    double position = number.value + 1 - first;
    return number.is_whole && position >= 1 && position <= UINT32_MAX ? (uint32_t)position : 0;
}

// Positions count from 0 in a "callFrame", and from 1 on the node itself.
static void read_frame_member(TreeReader *reader, OpenNode *node, Text key, int first_position) {
    if (text_equals(key, "functionName")) {
        read_span(reader, &node->name);
    } else if (text_equals(key, "url")) {
        read_span(reader, &node->url);
    } else if (text_equals(key, "lineNumber")) {
        node->line = read_position(reader->json, first_position);
    } else if (text_equals(key, "columnNumber")) {
        node->column = read_position(reader->json, first_position);
    } else {
        json_skip(reader->json);
    }
}

static void read_link(TreeReader *reader, uint32_t node, bool other_is_parent) {
    CpuProfile *file = reader->file;
    JsonReader *json = reader->json;
    FileLink link = {.node = node, .other_is_parent = other_is_parent};
    // A node can be linked from both of its ends.
    if (read_id(json, &link.other_id) &&
        check(json, file->link_count < (size_t)2 * MAX_NODES || FAIL_TOO_MANY_NODES(json->error)) &&
        check_memory(json, ARRAY_RESERVE(file->links, file->link_capacity, file->link_count + 1))) {
        file->links[file->link_count++] = link;
    }
}

static uint64_t read_hit_count(JsonReader *json) {
    JsonNumber number;
    if (skip_if_null(json) || !json_read_number(json, &number)) {
        return 0;
    }
    return number.is_whole && number.value >= 0 ? number.magnitude : INVALID_HIT_COUNT;
}

static void read_node_member(TreeReader *reader, OpenNode *node, Text key) {
    JsonReader *json = reader->json;
    FileNode *file_node = &reader->file->nodes[node->index];
    if (text_equals(key, "id")) {
        file_node->has_id = !skip_if_null(json) && read_id(json, &file_node->id);
    } else if (text_equals(key, "callFrame")) {
        json_enter(json, JSON_OBJECT);
        while (json_next_key(json, &key)) {
            read_frame_member(reader, node, key, 0);
        }
    } else if (text_equals(key, "hitCount")) {
        file_node->hit_count = read_hit_count(json);
    } else if (text_equals(key, "children")) {
        node->is_in_children = !skip_if_null(json) && json_enter(json, JSON_ARRAY);
    } else if (text_equals(key, "parent")) {
        if (!skip_if_null(json)) {
            read_link(reader, node->index, true);
        }
    } else if (text_equals(key, "selfSize")) {
        json->failed = !FAIL(json->error, ERROR_BAD_INPUT,
                             "not a profile: it is a heap profile; record with `node --cpu-prof`");
    } else {
        read_frame_member(reader, node, key, 1);
    }
}

static void open_node(TreeReader *reader, uint32_t parent) {
    CpuProfile *file = reader->file;
    JsonReader *json = reader->json;
    if (json_enter(json, JSON_OBJECT) &&
        check(json, file->node_count <= MAX_NODES || FAIL_TOO_MANY_NODES(json->error)) &&
        check(json, reader->open_count <= MAX_STACK_DEPTH || FAIL_STACK_TOO_DEEP(json->error)) &&
        check_memory(json, ARRAY_RESERVE(file->nodes, file->node_capacity, file->node_count + 1) &&
                               ARRAY_RESERVE(reader->open, reader->open_capacity, reader->open_count + 1))) {
        reader->open[reader->open_count++] =
            (OpenNode){.index = (uint32_t)file->node_count, .text_start = reader->text_size};
        file->nodes[file->node_count++] = (FileNode){.parent = parent};
    }
}

static FrameKind kind_of(Text name, Text url) {
    if (url.length > 0) {
        return FRAME_CODE;
    }
    return text_equals(name, "(idle)")                ? FRAME_IDLE
           : text_equals(name, "(garbage collector)") ? FRAME_GARBAGE_COLLECTOR
           : text_equals(name, "(program)")           ? FRAME_RUNTIME
                                                      : FRAME_CODE;
}

static void close_node(TreeReader *reader) {
    JsonReader *json = reader->json;
    const OpenNode *node = &reader->open[--reader->open_count];
    FileNode *file_node = &reader->file->nodes[node->index];
    Text name = span_text(reader, node->name);
    Text url = span_text(reader, node->url);
    FrameKey key = {name, url, url, node->line, node->column, kind_of(name, url)};
    if (!file_node->has_id && !reader->file->is_nested) {
        (void)JSON_FAIL(json, ERROR_BAD_INPUT, "a node has no \"id\"");
    } else if (text_equals(name, "(root)")) {
        file_node->frame = PROFILE_ROOT;
    } else {
        check(json, profile_builder_frame(reader->file->builder, &key, &file_node->frame, json->error));
    }
    reader->text_size = node->text_start;
}

// Reads one node, and all that are nested in it.
static void read_node(TreeReader *reader) {
    JsonReader *json = reader->json;
    open_node(reader, NO_ITEM);
    while (reader->open_count > 0 && !json->failed) {
        OpenNode *node = &reader->open[reader->open_count - 1];
        Text key;
        if (node->is_in_children) {
            node->is_in_children = json_next_item(json);
            if (node->is_in_children && json_peek(json) == JSON_OBJECT) {
                open_node(reader, node->index);
            } else if (node->is_in_children) {
                read_link(reader, node->index, false);
            }
        } else if (json_next_key(json, &key)) {
            read_node_member(reader, node, key);
        } else if (!json->failed) {
            close_node(reader);
        }
    }
}

static void read_tree(CpuProfile *file, JsonReader *json, bool is_nested) {
    TreeReader reader = {.file = file, .json = json};
    file->has_tree = true;
    file->is_nested = is_nested;
    if (is_nested) {
        read_node(&reader);
    } else {
        json_enter(json, JSON_ARRAY);
        while (json_next_item(json)) {
            read_node(&reader);
        }
    }
    free(reader.open);
    free(reader.text);
}

static void read_samples(CpuProfile *file, JsonReader *json) {
    json_enter(json, JSON_ARRAY);
    uint64_t id = 0;
    while (
        json_next_item(json) && read_id(json, &id) &&
        check(json, file->sample_count < MAX_SAMPLES || FAIL_TOO_MANY_SAMPLES(json->error)) &&
        check_memory(json, ARRAY_RESERVE(file->sample_ids, file->sample_capacity, file->sample_count + 1))) {
        file->sample_ids[file->sample_count++] = id;
    }
}

// Adds a number of microseconds to `origin_ns`.
static bool read_time(JsonReader *json, int64_t origin_ns, int64_t *out_time_ns) {
    JsonNumber number;
    if (!json_read_number(json, &number)) {
        return false;
    }
    double size = fabs(number.value);
    if (size * 1000 < (double)MAX_TIME_NS) {
        // Apart, because a double cannot hold a Unix time in nanoseconds.
        int64_t size_ns = (int64_t)size * 1000 + llround((size - floor(size)) * 1000);
        *out_time_ns = number.value < 0 ? origin_ns - size_ns : origin_ns + size_ns;
        if (llabs(*out_time_ns) < MAX_TIME_NS) {
            return true;
        }
    }
    return JSON_FAIL(json, ERROR_LIMIT, "a time of %g microseconds passes the limit of 146 years",
                     number.value);
}

static void read_times(CpuProfile *file, JsonReader *json, bool are_timestamps) {
    // Some writers give both lists. Either one says it all.
    if (file->time_count > 0 && !file->is_chunked) {
        json_skip(json);
        return;
    }
    file->has_timestamps = are_timestamps;
    json_enter(json, JSON_ARRAY);
    int64_t time_ns = file->time_count > 0 ? file->times_ns[file->time_count - 1] : 0;
    while (json_next_item(json) && read_time(json, are_timestamps ? 0 : time_ns, &time_ns) &&
           check(json, file->time_count <= MAX_SAMPLES || FAIL_TOO_MANY_SAMPLES(json->error)) &&
           check_memory(json, ARRAY_RESERVE(file->times_ns, file->time_capacity, file->time_count + 1))) {
        file->times_ns[file->time_count++] = time_ns;
    }
}

static bool read_double(JsonReader *json, double *out_value) {
    JsonNumber number;
    bool ok = json_read_number(json, &number);
    *out_value = number.value;
    return ok;
}

typedef enum Member {
    MEMBER_NODES,
    MEMBER_HEAD,
    MEMBER_SAMPLES,
    MEMBER_TIME_DELTAS,
    MEMBER_TIMESTAMPS,
    MEMBER_START_TIME,
    MEMBER_END_TIME,
    MEMBER_COUNT,
} Member;

bool cpuprofile_read_member(CpuProfile *file, JsonReader *json, Text key) {
    static const char *const keys[MEMBER_COUNT] = {"nodes",      "head",      "samples", "timeDeltas",
                                                   "timestamps", "startTime", "endTime"};
    Member member = 0;
    while (member < MEMBER_COUNT && !text_equals(key, keys[member])) {
        member++;
    }
    if (member == MEMBER_COUNT) {
        return false;
    }
    if (skip_if_null(json) || json->failed) {
        return true;
    }
    bool is_tree = member == MEMBER_NODES || member == MEMBER_HEAD;
    if (!file->is_chunked && (file->members_seen & 1U << member || (is_tree && file->has_tree))) {
        (void)JSON_FAIL(json, ERROR_BAD_INPUT, "\"%s\" repeats what the file has already given",
                        keys[member]);
    } else if (is_tree) {
        read_tree(file, json, member == MEMBER_HEAD);
    } else if (member == MEMBER_SAMPLES) {
        read_samples(file, json);
    } else if (member == MEMBER_START_TIME) {
        file->has_start_time = read_double(json, &file->start_time);
    } else if (member == MEMBER_END_TIME) {
        file->has_end_time = read_double(json, &file->end_time);
    } else {
        read_times(file, json, member == MEMBER_TIMESTAMPS);
    }
    file->members_seen |= 1U << member;
    return true;
}

void cpuprofile_free(CpuProfile *file) {
    free(file->nodes);
    free(file->links);
    free(file->sample_ids);
    free(file->times_ns);
    hash_index_free(&file->id_index);
    *file = (CpuProfile){0};
}
