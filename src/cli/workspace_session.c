#include "cli/workspace_session.h"

#include "base/file.h"
#include "base/thread.h"
#include "cli/demos.h"
#include "cli/print.h"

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

// The path is NULL if it is nowhere, and the reference then stays: the file may be there another time.
static bool find_again(WorkspaceSession *session, FileReference *reference, EntryKind kind,
                       const char **out_path, Error *error) {
    Location found;
    bool is_found = file_reference_find(session->location.text, *reference, kind, &found);
    bool ok = !is_found || refer_to(session, found.text, reference, error);
    *out_path = is_found ? reference->absolute : NULL;
    return ok;
}

static bool find_profile(WorkspaceSession *session, ProfileSource *source, Error *error) {
    ProfileReference *profile = &session->inputs.profile;
    if (!session->file_text) {
        return FAIL(error, ERROR_IO, "%s: there is no such workspace; to start one, name a profile as well",
                    session->path);
    }
    if (profile->demo) {
        Sources demo = {0};
        bool is_found = demo_find(profile->demo, &demo, error);
        *source = demo.items[0];
        return is_found || FAIL(error, ERROR_BAD_INPUT, "%s: this flamewalk has no demo called '%s'",
                                session->path, profile->demo);
    }
    return find_again(session, &profile->file, ENTRY_FILE, &source->path, error) &&
           (source->path || FAIL(error, ERROR_IO,
                                 "%s: its profile is not at %s, at %s or beside it; name the profile as well",
                                 session->path, profile->file.relative, profile->file.absolute));
}

static bool is_at_same_place(const WorkspaceSession *session, const ProfileSource *source) {
    const ProfileReference *saved = &session->saved.inputs.profile;
    const char *demo = demo_name(source);
    if (demo || saved->demo) {
        return demo && saved->demo && strcmp(demo, saved->demo) == 0;
    }
    return file_reference_leads_to(session->location.text, saved->file, source->path);
}

static bool refuse_profile(const WorkspaceSession *session, const ProfileSource *source, Error *error) {
    const ProfileReference *saved = &session->saved.inputs.profile;
    return FAIL(
        error, ERROR_BAD_INPUT,
        "%s is the workspace of %s%s, and %s is a different profile; give that a workspace of its own",
        session->path, saved->demo ? "the demo " : "", saved->demo ? saved->demo : saved->file.absolute,
        source->path);
}

static bool take_profile(WorkspaceSession *session, const ProfileSource *source, Error *error) {
    ProfileReference *profile = &session->inputs.profile;
    profile->demo = demo_name(source);
    uint64_t size = source->bytes.size;
    if (!profile->demo) {
        EntryKind kind = strcmp(source->path, "-") == 0 ? ENTRY_OTHER : location_kind(source->path, &size);
        if (kind == ENTRY_OTHER) {
            return FAIL(error, ERROR_USAGE,
                        "a workspace could not open %s again; save the profile to a file first",
                        profile_source_name(source));
        }
        if (kind != ENTRY_FILE) {
            return FAIL(error, ERROR_IO, "%s: there is no such file", source->path);
        }
    }
    // With another size, there is no need to wait for the hash.
    if (session->file_text && size != profile->size && !is_at_same_place(session, source)) {
        return refuse_profile(session, source, error);
    }
    return profile->demo || refer_to(session, source->path, &profile->file, error);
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
    if (inputs->sources.count > 1) {
        return FAIL(error, ERROR_USAGE, "--workspace does not go with a comparison");
    }
    inputs->sources.count = 1;
    session->path = path;
    session->strings = arena_create();
    snprintf(session->backup_path.text, LOCATION_SIZE, "%s.bak", path);
    return (session->strings || FAIL_OUT_OF_MEMORY(error)) && read_saved(session, error) &&
           location_absolute(path, &session->location, error) &&
           (inputs->sources.items->path ? take_profile(session, inputs->sources.items, error)
                                        : find_profile(session, inputs->sources.items, error)) &&
           choose_room(session, &inputs->room_path, error) &&
           choose_source_roots(session, inputs->source_roots, error);
}

static const char *given_or(const Arguments *arguments, const Option *option, const char *saved) {
    return arguments_has(arguments, option) ? arguments_value(arguments, option) : saved;
}

static bool load_and_hash(WorkspaceSession *session, const Arguments *arguments, const Sources *sources,
                          Progress *progress, Subject *out_subject, Error *error) {
    ProfileReference *profile = &session->inputs.profile;
    profile->event = given_or(arguments, &option_event, profile->event);
    profile->thread = given_or(arguments, &option_thread, profile->thread);
    GivenOption options[3] = {
        {&option_weight,
         given_or(arguments, &option_weight, profile->measure == MEASURE_SAMPLES ? "samples" : "time")}};
    Arguments merged = {.options = options, .option_count = 1};
    if (profile->event) {
        options[merged.option_count++] = (GivenOption){&option_event, profile->event};
    }
    if (profile->thread) {
        options[merged.option_count++] = (GivenOption){&option_thread, profile->thread};
    }
    Fingerprint *fingerprint = &session->fingerprint;
    fingerprint->source = sources->items;
    Thread *thread = thread_start(fingerprint_take, fingerprint);
    bool ok =
        thread ? subject_load(&merged, sources, progress, out_subject, error) : FAIL_OUT_OF_MEMORY(error);
    fingerprint->is_cancelled = !ok;
    thread_join(thread);
    if (ok && !fingerprint->is_taken) {
        *error = fingerprint->error;
        return false;
    }
    profile->measure = ok ? subject_last(out_subject)->measure : profile->measure;
    profile->size = fingerprint->size;
    profile->hash = fingerprint->hash;
    return ok;
}

static bool is_same_text(const char *first, const char *second) {
    return first && second ? strcmp(first, second) == 0 : first == second;
}

bool workspace_session_load(WorkspaceSession *session, const Arguments *arguments, const Sources *sources,
                            Progress *progress, Subject *out_subject, Scene *out_scene, PathStore *out_paths,
                            Error *error) {
    if (!load_and_hash(session, arguments, sources, progress, out_subject, error)) {
        return false;
    }
    if (subject_is_comparison(out_subject)) {
        return FAIL(error, ERROR_USAGE, "--workspace does not go with a comparison");
    }
    const ProfileSource *source = sources->items;
    const ProfileReference *then = &session->saved.inputs.profile;
    const ProfileReference *now = &session->inputs.profile;
    bool has_new_content =
        session->file_text && (then->size != now->size || !is_same_text(then->hash, now->hash));
    bool has_new_options =
        session->file_text && (then->measure != now->measure || !is_same_text(then->event, now->event) ||
                               !is_same_text(then->thread, now->thread));
    if (has_new_content && !is_at_same_place(session, source)) {
        return refuse_profile(session, source, error);
    }
    Profile *profile = &subject_last(out_subject)->profile;
    uint32_t frame_count = profile->frame_count;
    if (!workspace_restore(&session->saved, profile, out_scene, out_paths, error)) {
        return false;
    }
    Error search_error;
    if (!selector_check(&out_scene->search, &search_error)) {
        warnings_add(&session->warnings, "the search is cleared: %.500s", search_error.message);
        out_scene->search = (Selector){0};
    }
    session->has_profile_changed = has_new_content || has_new_options;
    if (!session->has_profile_changed) {
        return true;
    }
    warnings_add(&session->warnings,
                 "%s since the workspace was saved, so zooms are reset and pins measured again",
                 has_new_content ? "the profile has changed" : "--weight, --event or --thread has changed");
    return workspace_adapt(out_scene, out_paths, profile, frame_count, now->measure, &session->warnings,
                           error);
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
