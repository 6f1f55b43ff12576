#include "cli/save/workspace_session.h"

#include "base/file.h"
#include "cli/print.h"
#include "cli/save/workspace_profiles.h"

#include <ctype.h>
#include <stdlib.h>

static bool read_saved(WorkspaceSession *session, Error *error) {
    const char *path = session->path;
    EntryKind kind = location_kind(path, NULL);
    if (kind == ENTRY_ABSENT) {
        session->saved.frame_count = 1;
        return true;
    }
    if (kind != ENTRY_FILE) {
        return FAIL(error, ERROR_IO, "%s: a workspace must be a regular file that can be read", path);
    }
    size_t size;
    if (!file_read(path, MAX_WORKSPACE_SIZE, &session->file_text, &size, error)) {
        return false;
    }
    if (workspace_parse(session->file_text, size, &session->saved, error)) {
        session->saved_text = workspace_print(&session->saved, error);
    }
    if (!session->saved_text) {
        error_add_context(error, "%s", path);
    }
    session->inputs = session->saved.inputs;
    return session->saved_text != NULL;
}

static bool refer_to(WorkspaceSession *session, const char *path, FileReference *out_reference,
                     Error *error) {
    return file_reference_make(session->location.text, path, session->strings, out_reference, error);
}

static bool find_again(WorkspaceSession *session, FileReference *reference, EntryKind kind,
                       const char **out_path, Error *error) {
    return file_reference_renew(session->location.text, reference, kind, session->strings, out_path, error);
}

static bool choose_room(WorkspaceSession *session, const char **path, Error *error) {
    FileReference *room = &session->inputs.room;
    if (*path || !room->absolute) {
        return !*path || refer_to(session, *path, room, error);
    }
    bool ok = find_again(session, room, ENTRY_FILE, path, error);
    if (!*path) {
        warnings_add(&session->warnings, "the room file %s is gone, so this is the built-in room",
                     room->absolute);
    }
    return ok;
}

static bool choose_source_roots(WorkspaceSession *session, const char **paths, Error *error) {
    WorkspaceInputs *inputs = &session->inputs;
    bool ok = true;
    uint32_t count = 0;
    if (paths[0]) {
        for (; ok && paths[count]; count++) {
            ok = refer_to(session, paths[count], &inputs->source_roots[count], error);
        }
        inputs->source_root_count = count;
        return ok;
    }
    for (uint32_t i = 0; ok && i < inputs->source_root_count; i++) {
        ok = find_again(session, &inputs->source_roots[i], ENTRY_FOLDER, &paths[count], error);
        if (paths[count]) {
            count++;
        } else {
            warnings_add(&session->warnings, "the source root %s is gone", inputs->source_roots[i].absolute);
        }
    }
    return ok;
}

bool workspace_session_open(WorkspaceSession *session, const char *path, StageInputs *inputs, Error *error) {
    if (strcmp(path, "-") == 0) {
        return FAIL(error, ERROR_USAGE, "--workspace needs a file, as it is both read and written");
    }
    session->path = path;
    session->strings = arena_create();
    snprintf(session->backup_path.text, LOCATION_SIZE, "%s.bak", path);
    return (session->strings || FAIL_OUT_OF_MEMORY(error)) && read_saved(session, error) &&
           location_absolute(path, &session->location, error) &&
           workspace_profiles_choose(session, &inputs->sources, error) &&
           choose_room(session, &inputs->room_path, error) &&
           choose_source_roots(session, inputs->source_roots, error);
}

static SceneSamples samples_of(const Subject *subject) {
    const LoadedVersions *versions = &subject->versions;
    SceneSamples samples = {.count = (uint32_t)versions->count, .measure = versions->items->measure};
    for (uint32_t i = 0; i < samples.count; i++) {
        samples.profiles[i] = &versions->items[i].profile;
        samples.cuts[i] = versions->items[i].cuts;
        samples.scalings[i] = versions->scalings[i];
    }
    return samples;
}

bool workspace_session_load(WorkspaceSession *session, const Arguments *arguments, const Sources *sources,
                            Progress *progress, Subject *out_subject, Scene *out_scene, PathStore *out_paths,
                            Error *error) {
    const char *change;
    if (!workspace_profiles_load(session, arguments, sources, progress, out_subject, &change, error)) {
        return false;
    }
    // Restoring may add frames. The last version owns the table, and the others borrow it.
    LoadedProfile *last = subject_last(out_subject);
    uint32_t frame_count = last->profile.frame_count;
    if (!workspace_restore(&session->saved, &last->profile, out_scene, out_paths, error)) {
        return false;
    }
    for (LoadedProfile *other = out_subject->versions.items; other < last; other++) {
        other->profile.frames = last->profile.frames;
        other->profile.frame_count = last->profile.frame_count;
    }
    Error search_error;
    if (!selector_check(&out_scene->search, &search_error)) {
        warnings_add(&session->warnings, "the search is cleared: %.500s", search_error.message);
        out_scene->search = (Selector){0};
    }
    session->has_profile_changed = change != NULL;
    if (!session->has_profile_changed) {
        return true;
    }
    warnings_add(&session->warnings,
                 "%s since the workspace was saved, so zooms are reset and pins measured again", change);
    SceneSamples samples = samples_of(out_subject);
    return workspace_adapt(out_scene, out_paths, &samples, frame_count, &session->warnings, error);
}

static void tell_warnings(const WorkspaceSession *session, Viewer *viewer) {
    const Warnings *warnings = &session->warnings;
    Warnings named = {0};
    char notice[MESSAGE_SIZE] = "";
    for (size_t i = 0; i < warnings->count && i < MAX_WARNINGS; i++) {
        const char *message = warnings->messages[i];
        size_t used = strlen(notice);
        warnings_add(&named, "%s: %s", session->path, message);
        snprintf(notice + used, sizeof notice - used, "%s%c%s.", used > 0 ? " " : "",
                 toupper((unsigned char)*message), message + 1);
    }
    if (session->has_profile_changed) {
        warnings_add(&named, "%s: it is kept as it was in %s", session->path, session->backup_path.text);
    }
    print_warnings(&named);
    if (*notice) {
        viewer_notify(viewer, notice);
    }
}

bool workspace_session_begin(WorkspaceSession *session, const Profile *profile, FrameLoop *loop,
                             Error *error) {
    tell_warnings(session, loop->viewer);
    SaverOptions options = {session->path,
                            &session->inputs,
                            profile,
                            session->saved_text,
                            session->has_profile_changed ? session->file_text : NULL,
                            session->backup_path.text};
    session->saver = workspace_saver_start(&options, loop, error);
    return session->saver != NULL;
}

bool workspace_session_end(WorkspaceSession *session, Error *error) {
    bool ok = workspace_saver_finish(session->saver, error);
    session->saver = NULL;
    return ok;
}

void workspace_session_free(WorkspaceSession *session) {
    workspace_free(&session->saved);
    arena_destroy(session->strings);
    free(session->saved_text);
    free(session->file_text);
}
