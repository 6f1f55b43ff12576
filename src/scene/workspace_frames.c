// Carries a scene between a profile's frames and a workspace's.
#include "scene/workspace.h"

#include "base/array.h"
#include "profile/hash_index.h"

#include <stdlib.h>

enum {
    MAX_SCENE_PATHS = (MAX_GRAPHS + MAX_PINS) * (MAX_LENS_STEPS + 1)
};

typedef struct Translation {
    uint32_t *new_frames; // For each old frame. One that has 0 is given the next number when it is met.
    uint32_t next_frame;
    const PathStore *from;
    PathStore *to;
    StackPath paths[MAX_SCENE_PATHS];
    uint32_t path_count;
    bool is_out_of_memory;
} Translation;

static uint32_t translate_frame(Translation *translation, uint32_t frame) {
    if (frame != PROFILE_ROOT && translation->new_frames[frame] == 0) {
        translation->new_frames[frame] = translation->next_frame++;
    }
    return translation->new_frames[frame];
}

// Equal paths share their place in the store, as that is how lenses are compared.
static StackPath translate_path(Translation *translation, StackPath old) {
    StackPath path = {0};
    uint32_t *frames = old.length > 0 ? path_store_add(translation->to, old.length, &path) : NULL;
    if (!frames) {
        translation->is_out_of_memory = translation->is_out_of_memory || old.length > 0;
        return path;
    }
    for (uint32_t i = 0; i < old.length; i++) {
        frames[i] = translate_frame(translation, translation->from->frames[old.start + i]);
    }
    for (uint32_t i = 0; i < translation->path_count; i++) {
        StackPath other = translation->paths[i];
        if (other.length == path.length &&
            memcmp(translation->to->frames + other.start, frames, path.length * sizeof *frames) == 0) {
            translation->to->count -= path.length;
            return other;
        }
    }
    return translation->paths[translation->path_count++] = path;
}

static void translate_lens(Translation *translation, Lens *lens) {
    for (LensStep *step = lens->steps; step < lens->steps + lens->step_count; step++) {
        step->frame = translate_frame(translation, step->frame);
        step->path = translate_path(translation, step->path);
    }
    lens->scope_frame = lens->scope == SCOPE_WHOLE ? 0 : translate_frame(translation, lens->scope_frame);
}

static void translate_selector(Translation *translation, Selector *selector) {
    bool has_frame = selector->kind == SELECT_FUNCTION || selector->kind == SELECT_MODULE;
    selector->frame = has_frame ? translate_frame(translation, selector->frame) : 0;
}

static void translate_filters(Translation *translation, Filters *filters) {
    for (uint32_t i = 0; i < filters->count; i++) {
        translate_selector(translation, &filters->items[i].selector);
    }
}

static bool translate_scene(Translation *translation, Scene *scene) {
    for (GraphSetup *graph = scene->graphs; graph < scene->graphs + MAX_GRAPHS; graph++) {
        if (graph->is_open || graph == scene->graphs) {
            translate_lens(translation, &graph->lens);
        }
    }
    translate_filters(translation, &scene->filters);
    translate_selector(translation, &scene->search);
    for (size_t i = 0; i < COUNT_OF(scene->plot.aliased); i++) {
        scene->plot.aliased[i] = translate_frame(translation, scene->plot.aliased[i]);
    }
    for (Pin *pin = scene->pins; pin < scene->pins + scene->pin_count; pin++) {
        pin->path = translate_path(translation, pin->path);
        translate_lens(translation, &pin->lens);
        translate_filters(translation, &pin->filters);
    }
    return !translation->is_out_of_memory;
}

bool workspace_capture(const WorkspaceInputs *inputs, const Scene *scene, const PathStore *paths,
                       const Profile *profile, Workspace *out_workspace, Error *error) {
    *out_workspace = (Workspace){.inputs = *inputs, .scene = *scene};
    Translation translation = {calloc(profile->frame_count, sizeof(uint32_t)), 1, paths,
                               .to = &out_workspace->paths};
    if (!translation.new_frames) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    if (translate_scene(&translation, &out_workspace->scene)) {
        out_workspace->frame_count = translation.next_frame;
        out_workspace->frames = calloc(translation.next_frame, sizeof(ProfileFrame));
    }
    for (uint32_t i = 1; out_workspace->frames && i < profile->frame_count; i++) {
        if (translation.new_frames[i] != 0) {
            out_workspace->frames[translation.new_frames[i]] = profile->frames[i];
        }
    }
    free(translation.new_frames);
    return out_workspace->frames || FAIL_OUT_OF_MEMORY(error);
}

// Less any query, which servers use to tell builds apart.
static Text base_name(const char *path) {
    const char *end = path + strcspn(path, "?");
    const char *start = end;
    while (start > path && start[-1] != '/' && start[-1] != '\\') {
        start--;
    }
    return (Text){start, (size_t)(end - start)};
}

// 0 for the same function, and UINT64_MAX for one that cannot be. An edit above a function moves its line but
// seldom its column, so the column counts for more.
static uint64_t difference(const ProfileFrame *a, const ProfileFrame *b) {
    if (strcmp(a->name, b->name) != 0 || !text_same(base_name(a->file), base_name(b->file)) ||
        !text_same(base_name(a->module), base_name(b->module))) {
        return UINT64_MAX;
    }
    bool has_moved = strcmp(a->file, b->file) != 0 || strcmp(a->module, b->module) != 0;
    uint64_t lines = a->line > b->line ? a->line - b->line : b->line - a->line;
    uint64_t columns = a->column > b->column ? a->column - b->column : b->column - a->column;
    return (uint64_t)has_moved << 62 | (uint64_t)(a->kind != b->kind) << 61 | (uint64_t)(columns > 0) << 60 |
           lines << 28 | columns >> 4;
}

static uint32_t hash_of(const ProfileFrame *frame) {
    Text file = base_name(frame->file);
    return (uint32_t)hash_bytes(hash_bytes(0, frame->name, strlen(frame->name)), file.data, file.length);
}

static bool match_frames(const Workspace *workspace, const Profile *profile, uint32_t *matches) {
    HashIndex index = {0};
    uint64_t *least = malloc(workspace->frame_count * sizeof *least);
    bool ok = least && hash_index_reserve(&index);
    for (uint32_t i = 1; ok && i < workspace->frame_count; i++) {
        uint32_t hash = hash_of(&workspace->frames[i]);
        HashSlot *slot = hash_index_find(&index, hash);
        while (slot->item != NO_ITEM) {
            slot = hash_index_find_next(&index, slot, hash);
        }
        hash_index_fill(&index, slot, hash, i);
        least[i] = UINT64_MAX;
        ok = hash_index_reserve(&index);
    }
    for (uint32_t frame = 1; ok && index.count > 0 && frame < profile->frame_count; frame++) {
        uint32_t hash = hash_of(&profile->frames[frame]);
        for (HashSlot *slot = hash_index_find(&index, hash); slot->item != NO_ITEM;
             slot = hash_index_find_next(&index, slot, hash)) {
            uint64_t distance = difference(&workspace->frames[slot->item], &profile->frames[frame]);
            if (distance < least[slot->item]) {
                least[slot->item] = distance;
                matches[slot->item] = frame;
            }
        }
    }
    hash_index_free(&index);
    free(least);
    return ok;
}

static bool add_absent_frames(const Workspace *workspace, Profile *profile, uint32_t *matches) {
    size_t capacity = profile->frame_count;
    for (uint32_t i = 1; i < workspace->frame_count; i++) {
        if (matches[i] != 0) {
            continue;
        }
        ProfileFrame frame = workspace->frames[i];
        frame.name = arena_copy_string(profile->strings, frame.name, strlen(frame.name));
        frame.file = arena_copy_string(profile->strings, frame.file, strlen(frame.file));
        frame.module = arena_copy_string(profile->strings, frame.module, strlen(frame.module));
        if (!frame.name || !frame.file || !frame.module ||
            !ARRAY_RESERVE(profile->frames, capacity, (size_t)profile->frame_count + 1)) {
            return false;
        }
        matches[i] = profile->frame_count;
        profile->frames[profile->frame_count++] = frame;
    }
    return true;
}

bool workspace_restore(const Workspace *workspace, Profile *profile, Scene *out_scene, PathStore *out_paths,
                       Error *error) {
    *out_scene = workspace->scene;
    uint32_t *matches = calloc(workspace->frame_count, sizeof *matches);
    Translation translation = {matches, .from = &workspace->paths, .to = out_paths};
    bool ok = matches && match_frames(workspace, profile, matches) &&
              add_absent_frames(workspace, profile, matches) && translate_scene(&translation, out_scene);
    free(matches);
    return ok || FAIL_OUT_OF_MEMORY(error);
}
