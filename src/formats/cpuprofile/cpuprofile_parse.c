// Collects a .cpuprofile's JSON into arrays. A null member counts as absent.
#include "formats/cpuprofile/cpuprofile_private.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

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
        cpuprofile_read_tree(file, json, member == MEMBER_HEAD);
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
    free(file->node_of_small_id);
    hash_index_free(&file->id_index);
    json_memo_free(&file->call_frames);
    *file = (CpuProfile){0};
}
