#include "cli/program.h"

#include "support/testing.h"

Path write_small_profile(const Path *folder) {
#define WALK                                                                                                 \
    "\"callFrame\":{\"functionName\":\"walk\",\"url\":\"/app/lib/"                                           \
    "tree.js\",\"lineNumber\":9,\"columnNumber\":4}"
    return scratch_write(
        folder, "app.cpuprofile",
        "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2,5]},"
        "{\"id\":2,\"callFrame\":{\"functionName\":\"main\",\"url\":\"main.js\",\"lineNumber\":0},"
        "\"children\":[3]},"
        "{\"id\":3," WALK ",\"children\":[4]},{\"id\":4," WALK "},"
        "{\"id\":5,\"callFrame\":{\"functionName\":\"(idle)\"}}],"
        "\"samples\":[3,4,5,4],\"timeDeltas\":[70,6000,500,500]}");
}

char *output_of(const char *const *arguments, ProcessOptions options) {
    ProcessResult result = process_run_with(arguments, options);
    assert_string_equal(result.errors, "");
    assert_int_equal(result.status, 0);
    free(result.errors);
    return result.output;
}

void expect_output(const char *const *arguments, const char *expected) {
    char *output = output_of(arguments, (ProcessOptions){0});
    assert_string_equal(output, expected);
    free(output);
}

cJSON *json_output_of(const char *const *arguments) {
    char *output = output_of(arguments, (ProcessOptions){0});
    cJSON *json = cJSON_ParseWithOpts(output, NULL, true);
    if (!json) {
        fail_msg("not JSON: %s", output);
    }
    free(output);
    return json;
}

void expect_failure(const char *const *arguments, ProcessOptions options, int status, const char *part) {
    ProcessResult result = process_run_with(arguments, options);
    assert_contains(result.errors, part);
    assert_int_equal(result.status, status);
    assert_string_equal(result.output, "");
    process_result_free(&result);
}

void assert_json_equal(const cJSON *actual, const char *expected) {
    char *text = strdup(expected);
    require(text);
    for (char *cursor = text; *cursor; cursor++) {
        *cursor = (char)(*cursor == '\'' ? '"' : *cursor);
    }
    cJSON *parsed = cJSON_Parse(text);
    if (!cJSON_Compare(actual, parsed, true)) {
        fail_msg("%s is not %s", cJSON_PrintUnformatted(actual), text);
    }
    cJSON_Delete(parsed);
    free(text);
}

int folder_enter(void **state) {
    Path *folder = *state = malloc(sizeof *folder);
    require(folder);
    *folder = scratch_create();
    folder_change(folder->text);
    return 0;
}

int folder_leave(void **state) {
    folder_change("/");
    scratch_remove(*state);
    free(*state);
    return 0;
}

char *read_here(const char *name) {
    Path path = scratch_path(&(Path){"."}, name);
    return scratch_read(&path);
}

void expect_status(const char *const *arguments, int status, const char *message) {
    ProcessResult result = process_run(arguments);
    assert_contains(result.errors, message);
    if (!*message) {
        assert_string_equal(result.errors, "");
    }
    assert_int_equal(result.status, status);
    process_result_free(&result);
}
