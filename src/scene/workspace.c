#include "scene/workspace_scene.h"

#include "profile/builder.h"

#include <stdlib.h>

#define FORMAT_NAME "flamewalk-workspace"

enum {
    MAX_WORKSPACE_FRAMES = 1000000
};

static const char *const measure_names[] = {[MEASURE_WEIGHT] = "time", [MEASURE_SAMPLES] = "samples", NULL};
static const char *const frame_kind_names[] = {[FRAME_CODE] = "code",
                                               [FRAME_ROOT] = "root",
                                               [FRAME_IDLE] = "idle",
                                               [FRAME_GARBAGE_COLLECTOR] = "gc",
                                               [FRAME_RUNTIME] = "runtime",
                                               [FRAME_KERNEL] = "kernel",
                                               [FRAME_JIT] = "jit",
                                               [FRAME_INLINED] = "inlined",
                                               [FRAME_GPU] = "gpu",
                                               [FRAME_THREAD] = "thread",
                                               [FRAME_OVERHEAD] = "overhead",
                                               [FRAME_GPU_STALL] = "gpu-stall",
                                               NULL};

static void code_name(Field field, const char **name) {
    code_string(field, name);
    field_require(field, **name != '\0', "not be empty");
}

static void code_optional_name(Field field, const char **name) {
    if (field_is_there(field, *name != NULL)) {
        code_name(field, name);
    }
}

static void code_file(Field object, FileReference *file) {
    code_name(field_member(&object, "path"), &file->relative);
    code_name(field_member(&object, "absolute_path"), &file->absolute);
}

static void code_merged_files(Field field, ProfileReference *profile) {
    Codec *codec = field.codec;
    Field list = code_list(field, &profile->merged_count, 1, MAX_MERGED_FILES);
    if (!codec->is_writing) {
        profile->merged = arena_allocate(codec->strings, profile->merged_count * sizeof(FileReference));
        codec_require_memory(codec, profile->merged != NULL);
    }
    for (uint32_t i = 0; profile->merged && i < profile->merged_count && !codec->has_failed; i++) {
        code_file(code_object(field_next_item(&list)), &profile->merged[i]);
        profile->file = profile->merged[0];
    }
}

static void code_profile(Field object, ProfileReference *profile) {
    code_optional_name(field_member(&object, "demo"), &profile->demo);
    if (!profile->demo && field_is_there(field_member(&object, "merged"), profile->merged_count > 0)) {
        code_merged_files(field_member(&object, "merged"), profile);
    } else if (!profile->demo) {
        code_file(object, &profile->file);
    }
    if (field_is_there(field_member(&object, "binary"), profile->binary.absolute != NULL)) {
        code_file(code_object(field_member(&object, "binary")), &profile->binary);
    }
    code_weight(field_member(&object, "size"), &profile->size);
    code_name(field_member(&object, "hash"), &profile->hash);
}

static void code_settings(Field object, LoadSettings *settings) {
    settings->measure =
        (Measure)code_choice(field_member(&object, "weight"), measure_names, settings->measure);
    code_optional_name(field_member(&object, "event"), &settings->event);
    code_optional_name(field_member(&object, "thread"), &settings->thread);
    if (field_is_there(field_member(&object, "stack_limit"), settings->stack_limit > 0)) {
        code_count(field_member(&object, "stack_limit"), &settings->stack_limit, 1, MAX_STACK_DEPTH);
    }
}

static void code_inputs(const Field *root, WorkspaceInputs *inputs) {
    Field profiles = code_list(field_member(root, "profiles"), &inputs->profile_count, 1, MAX_VERSIONS);
    for (uint32_t i = 0; i < inputs->profile_count; i++) {
        Field object = code_object(field_next_item(&profiles));
        code_profile(object, &inputs->profiles[i]);
        if (i == 0) {
            code_settings(object, &inputs->settings);
        }
    }
    inputs->settings.scale =
        (Scale)code_optional_choice(field_member(root, "scale"), scale_names, inputs->settings.scale);
    code_optional_flag(field_member(root, "no_compare"), &inputs->settings.are_unrelated);
    if (field_is_there(field_member(root, "room"), inputs->room.absolute != NULL)) {
        code_file(code_object(field_member(root, "room")), &inputs->room);
    }
    Field roots =
        code_list(field_member(root, "source_roots"), &inputs->source_root_count, 0, MAX_SOURCE_ROOTS);
    for (uint32_t i = 0; i < inputs->source_root_count; i++) {
        code_file(code_object(field_next_item(&roots)), &inputs->source_roots[i]);
    }
}

static void code_frames(const Field *root, Workspace *workspace) {
    uint32_t count = workspace->frame_count - 1;
    Field list = code_list(field_member(root, "frames"), &count, 0, MAX_WORKSPACE_FRAMES);
    if (!root->codec->is_writing) {
        workspace->frames = calloc((size_t)count + 1, sizeof(ProfileFrame));
        workspace->frame_count = count + 1;
        codec_require_memory(root->codec, workspace->frames != NULL);
    }
    for (uint32_t id = 1; workspace->frames && id <= count && !root->codec->has_failed; id++) {
        ProfileFrame *frame = &workspace->frames[id];
        Field object = code_object(field_next_item(&list));
        code_count(field_member(&object, "id"), &id, id, id);
        code_name(field_member(&object, "name"), &frame->name);
        code_string(field_member(&object, "file"), &frame->file);
        code_string(field_member(&object, "module"), &frame->module);
        code_count(field_member(&object, "line"), &frame->line, 0, UINT32_MAX);
        code_count(field_member(&object, "column"), &frame->column, 0, UINT32_MAX);
        frame->kind = (FrameKind)code_choice(field_member(&object, "kind"), frame_kind_names, frame->kind);
    }
}

static bool code_workspace(Codec *codec, cJSON *json, Workspace *workspace) {
    Field root = {codec, .json = json};
    code_choice(field_member(&root, "format"), (const char *const[]){FORMAT_NAME, NULL}, 0);
    code_count(field_member(&root, "version"), &(uint32_t){WORKSPACE_VERSION}, 1, WORKSPACE_VERSION);
    code_inputs(&root, &workspace->inputs);
    code_frames(&root, workspace);
    code_scene(&root, workspace);
    return !codec->has_failed;
}

static bool check_format(const cJSON *json, Error *error) {
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, "format"));
    double version = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(json, "version"));
    if (!format || strcmp(format, FORMAT_NAME) != 0) {
        return FAIL(error, ERROR_BAD_INPUT, "not a workspace: it lacks \"format\": \"" FORMAT_NAME "\"");
    }
    return !(version > WORKSPACE_VERSION) ||
           FAIL(error, ERROR_BAD_INPUT,
                "workspace version %g needs a newer flamewalk; this one reads up to %d", version,
                WORKSPACE_VERSION);
}

// cJSON would end a string there without a word.
static const char *find_escaped_zero(const char *text) {
    const char *escape = strchr(text, '\\');
    while (escape && escape[1] && strncmp(escape, "\\u0000", 6) != 0) {
        escape = strchr(escape + 2, '\\');
    }
    return escape && escape[1] ? escape : NULL;
}

bool workspace_parse(const char *text, size_t size, Workspace *out_workspace, Error *error) {
    *out_workspace = (Workspace){.strings = arena_create()};
    if (!out_workspace->strings) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    if (size == 0 || memchr(text, 0, size)) {
        return FAIL(error, ERROR_BAD_INPUT, "not a workspace: it is %s",
                    size == 0 ? "empty" : "binary or UTF-16, and a workspace is UTF-8 JSON");
    }
    const char *zero = find_escaped_zero(text);
    const char *fault = zero;
    cJSON *json = zero ? NULL : cJSON_ParseWithOpts(text, &fault, true);
    if (!json) {
        size_t line = 1;
        for (const char *cursor = text; cursor < fault; cursor++) {
            line += *cursor == '\n';
        }
        return FAIL(error, ERROR_BAD_INPUT, "line %zu: %s", line,
                    zero ? "text cannot hold \\u0000" : "not valid JSON, or cut off");
    }
    Codec codec = {.error = error, .strings = out_workspace->strings};
    bool ok = check_format(json, error) && code_workspace(&codec, json, out_workspace);
    cJSON_Delete(json);
    return ok;
}

char *workspace_print(Workspace *workspace, Error *error) {
    Codec codec = {.is_writing = true, .error = error};
    cJSON *json = cJSON_CreateObject();
    char *text = code_workspace(&codec, json, workspace) ? cJSON_Print(json) : NULL;
    codec_require_memory(&codec, text != NULL);
    cJSON_Delete(json);
    return text;
}

void workspace_free(Workspace *workspace) {
    path_store_free(&workspace->paths);
    free(workspace->frames);
    arena_destroy(workspace->strings);
    *workspace = (Workspace){0};
}
