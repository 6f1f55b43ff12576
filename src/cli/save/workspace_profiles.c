#include "cli/save/workspace_profiles.h"

#include "base/array.h"
#include "base/file.h"
#include "base/thread.h"
#include "cli/demos.h"

#include <stdio.h>
#include <stdlib.h>

static bool find_demo(const WorkspaceSession *session, const char *name, ProfileSource *out_source,
                      Error *error) {
    Sources demo;
    if (!demo_find(name, &demo, error) || demo.count != 1) {
        return FAIL(error, ERROR_BAD_INPUT, "%s: this flamewalk has no demo profile called '%s'",
                    session->path, name);
    }
    *out_source = demo.items[0];
    return true;
}

// Versions often have one name in different folders, and a lost one must not be taken for its namesake.
static bool is_another_version(const WorkspaceSession *session, uint32_t index, const char *path) {
    const WorkspaceInputs *saved = &session->saved.inputs;
    FileReference own = saved->profiles[index].file;
    if (file_is_same(own.absolute, path) ||
        file_is_same(location_beside(session->location.text, own.relative).text, path)) {
        return false;
    }
    for (const ProfileReference *other = saved->profiles; other < saved->profiles + saved->profile_count;
         other++) {
        if (!other->demo && strcmp(other->file.absolute, own.absolute) != 0 &&
            file_reference_leads_to(session->location.text, other->file, path)) {
            return true;
        }
    }
    return false;
}

// The saved list stays as it was read, so the session gets one of its own.
static bool start_merged_list(WorkspaceSession *session, size_t count, ProfileReference *profile,
                              Error *error) {
    if (count > MAX_MERGED_FILES) {
        return FAIL(error, ERROR_LIMIT, "a workspace can merge at most %d files", MAX_MERGED_FILES);
    }
    profile->merged_count = (uint32_t)count;
    profile->merged = arena_allocate(session->strings, count * sizeof(FileReference));
    return profile->merged || FAIL_OUT_OF_MEMORY(error);
}

static bool find_merged(WorkspaceSession *session, ProfileReference *profile, ProfileSource *source,
                        Error *error) {
    const FileReference *saved = profile->merged;
    const char **paths =
        (const char **)arena_allocate(session->strings, profile->merged_count * sizeof *paths);
    if (!(paths || FAIL_OUT_OF_MEMORY(error)) ||
        !start_merged_list(session, profile->merged_count, profile, error)) {
        return false;
    }
    for (uint32_t i = 0; i < profile->merged_count; i++) {
        profile->merged[i] = saved[i];
        if (!file_reference_renew(session->location.text, &profile->merged[i], ENTRY_FILE, session->strings,
                                  &paths[i], error)) {
            return false;
        }
        if (!paths[i]) {
            return FAIL(error, ERROR_IO,
                        "%s: one of its files is not at %s, at %s or beside it; name them all with --merge",
                        session->path, saved[i].relative, saved[i].absolute);
        }
    }
    *source = (ProfileSource){paths[0], .merged_paths = paths, .merged_count = profile->merged_count};
    return true;
}

static bool find_profile(WorkspaceSession *session, uint32_t index, ProfileSource *source, Error *error) {
    ProfileReference *profile = &session->inputs.profiles[index];
    if (profile->demo) {
        return find_demo(session, profile->demo, source, error);
    }
    if (profile->merged_count > 0) {
        return find_merged(session, profile, source, error);
    }
    FileReference saved = profile->file;
    if (!file_reference_renew(session->location.text, &profile->file, ENTRY_FILE, session->strings,
                              &source->path, error)) {
        return false;
    }
    return (source->path && !is_another_version(session, index, source->path)) ||
           FAIL(error, ERROR_IO, "%s: its profile is not at %s, at %s or beside it; name %s as well",
                session->path, saved.relative, saved.absolute,
                session->inputs.profile_count > 1 ? "all its profiles" : "the profile");
}

static bool is_at_same_place(const WorkspaceSession *session, uint32_t index, const ProfileSource *source) {
    const ProfileReference *saved = &session->saved.inputs.profiles[index];
    const char *demo = demo_name(source);
    if (demo || saved->demo) {
        return demo && saved->demo && strcmp(demo, saved->demo) == 0;
    }
    return file_reference_leads_to(session->location.text, saved->file, source->path) &&
           !is_another_version(session, index, source->path);
}

static bool refuse_profile(const WorkspaceSession *session, uint32_t index, const ProfileSource *source,
                           Error *error) {
    const ProfileReference *saved = &session->saved.inputs.profiles[index];
    return FAIL(
        error, ERROR_BAD_INPUT,
        "%s is the workspace of %s%s, and %s is a different profile; give that a workspace of its own",
        session->path, saved->demo ? "the demo " : "", saved->demo ? saved->demo : saved->file.absolute,
        source->path);
}

static bool take_profile(WorkspaceSession *session, uint32_t index, const ProfileSource *source,
                         Error *error) {
    ProfileReference *profile = &session->inputs.profiles[index];
    profile->demo = demo_name(source);
    uint64_t size = source->bytes.size;
    if (!start_merged_list(session, source->merged_count, profile, error)) {
        return false;
    }
    for (size_t i = 0; i < profile_source_file_count(source); i++) {
        const char *path = profile_source_file(source, i);
        uint64_t file_size = 0;
        EntryKind kind = strcmp(path, "-") == 0 ? ENTRY_OTHER : location_kind(path, &file_size);
        size += file_size;
        if (kind == ENTRY_OTHER) {
            return FAIL(error, ERROR_USAGE,
                        "a workspace could not open %s again; save the profile to a file first",
                        profile_source_name(&(ProfileSource){.path = path}));
        }
        if (kind != ENTRY_FILE) {
            return FAIL(error, ERROR_IO, "%s: there is no such file", path);
        }
        if (i < source->merged_count && !file_reference_make(session->location.text, path, session->strings,
                                                             &profile->merged[i], error)) {
            return false;
        }
    }
    // With another size, there is no need to wait for the hash.
    if (session->file_text && size != profile->size && !is_at_same_place(session, index, source)) {
        return refuse_profile(session, index, source, error);
    }
    return profile->demo ||
           file_reference_make(session->location.text, source->path, session->strings, &profile->file, error);
}

bool workspace_profiles_choose(WorkspaceSession *session, Sources *sources, Error *error) {
    uint32_t saved_count = session->saved.inputs.profile_count;
    bool are_named = sources->count > 0;
    if (!session->file_text && !are_named) {
        return FAIL(error, ERROR_IO, "%s: there is no such workspace; to start one, name a profile as well",
                    session->path);
    }
    if (session->file_text && are_named && sources->count != saved_count) {
        return FAIL(error, ERROR_BAD_INPUT,
                    "%s is the workspace of %u profile%s, not %u; name the same, or use another workspace",
                    session->path, saved_count, saved_count == 1 ? "" : "s", sources->count);
    }
    sources->count = session->inputs.profile_count = are_named ? sources->count : saved_count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < sources->count; i++) {
        ok = are_named ? take_profile(session, i, &sources->items[i], error)
                       : find_profile(session, i, &sources->items[i], error);
    }
    return ok;
}

// The saved settings come first, so that the command line overrides them.
static bool load_with_settings(LoadSettings *settings, const Arguments *arguments, const Sources *sources,
                               Progress *progress, Subject *out_subject, Error *error) {
    char limit[16];
    snprintf(limit, sizeof limit, "%u", settings->stack_limit);
    const GivenOption saved[] = {
        {&option_weight, settings->measure == MEASURE_SAMPLES ? "samples" : NULL},
        {&option_event, settings->event},
        {&option_thread, settings->thread},
        {&option_stack_limit, settings->stack_limit ? limit : NULL},
        {&option_no_compare, settings->are_unrelated ? "" : NULL},
        {&option_scale, settings->scale != SCALE_ABSOLUTE ? scale_names[settings->scale] : NULL},
    };
    Arguments merged = {.options = calloc(COUNT_OF(saved) + arguments->option_count, sizeof(GivenOption))};
    if (!merged.options) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        if (saved[i].value) {
            merged.options[merged.option_count++] = saved[i];
        }
    }
    for (size_t i = 0; i < arguments->option_count; i++) {
        merged.options[merged.option_count++] = arguments->options[i];
    }
    uint64_t stack_limit = 0;
    bool ok = subject_load(&merged, sources, progress, out_subject, error) &&
              arguments_count(&merged, &option_stack_limit, &stack_limit, error);
    if (ok) {
        *settings = (LoadSettings){subject_last(out_subject)->measure,
                                   arguments_value(&merged, &option_event),
                                   arguments_value(&merged, &option_thread),
                                   (uint32_t)stack_limit,
                                   out_subject->versions.scale,
                                   out_subject->versions.are_unrelated};
    }
    free(merged.options);
    return ok;
}

// The one that is named, or else the saved one.
static bool choose_binary(WorkspaceSession *session, const Arguments *arguments, uint32_t index,
                          Sources *sources, Error *error) {
    FileReference *binary = &session->inputs.profiles[index].binary;
    ProfileSource *source = &sources->items[index];
    if (arguments_has(arguments, &option_binary)) {
        return binary_from_arguments(arguments, index, sources->count, source, error) &&
               file_reference_make(session->location.text, source->binary, session->strings, binary, error);
    }
    if (!binary->absolute) {
        return true;
    }
    source->binary_bytes = (Bytes){0};
    return file_reference_renew(session->location.text, binary, ENTRY_FILE, session->strings, &source->binary,
                                error) &&
           (source->binary ||
            FAIL(error, ERROR_IO,
                 "%s: the traced program is not at %s, at %s or beside it; name it with --binary",
                 session->path, binary->relative, binary->absolute));
}

static bool load_and_hash(WorkspaceSession *session, const Arguments *arguments, const Sources *sources,
                          Progress *progress, Subject *out_subject, Error *error) {
    Thread *threads[MAX_VERSIONS] = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < sources->count; i++) {
        session->fingerprints[i].source = &sources->items[i];
        threads[i] = thread_start(fingerprint_take, &session->fingerprints[i]);
        ok = threads[i] || FAIL_OUT_OF_MEMORY(error);
    }
    ok =
        ok && load_with_settings(&session->inputs.settings, arguments, sources, progress, out_subject, error);
    for (uint32_t i = 0; i < sources->count; i++) {
        Fingerprint *fingerprint = &session->fingerprints[i];
        fingerprint->is_cancelled = !ok;
        thread_join(threads[i]);
        if (ok && !fingerprint->is_taken) {
            *error = fingerprint->error;
            ok = false;
        }
        session->inputs.profiles[i].size = fingerprint->size;
        session->inputs.profiles[i].hash = fingerprint->hash;
    }
    return ok;
}

static bool is_same_text(const char *first, const char *second) {
    return first && second ? strcmp(first, second) == 0 : first == second;
}

static const char *change_of_settings(const LoadSettings *then, const LoadSettings *now) {
    if (then->measure != now->measure || !is_same_text(then->event, now->event) ||
        !is_same_text(then->thread, now->thread)) {
        return "--weight, --event or --thread has changed";
    }
    if (then->stack_limit != now->stack_limit) {
        return "--stack-limit has changed";
    }
    return then->scale != now->scale ? "--scale has changed" : NULL;
}

bool workspace_profiles_load(WorkspaceSession *session, const Arguments *arguments, const Sources *sources,
                             Progress *progress, Subject *out_subject, const char **out_change,
                             Error *error) {
    *out_change = NULL;
    Sources with_binaries = *sources;
    for (uint32_t i = 0; i < sources->count; i++) {
        if (!choose_binary(session, arguments, i, &with_binaries, error)) {
            return false;
        }
    }
    if (!load_and_hash(session, arguments, &with_binaries, progress, out_subject, error)) {
        return false;
    }
    if (!session->file_text) {
        return true;
    }
    if (session->inputs.settings.are_unrelated && !session->saved.inputs.settings.are_unrelated) {
        return FAIL(error, ERROR_BAD_INPUT,
                    "%s is the workspace of a comparison; give --no-compare a workspace of its own",
                    session->path);
    }
    *out_change = change_of_settings(&session->saved.inputs.settings, &session->inputs.settings);
    for (uint32_t i = 0; i < sources->count; i++) {
        const ProfileReference *then = &session->saved.inputs.profiles[i];
        const ProfileReference *now = &session->inputs.profiles[i];
        if (!*out_change && !then->binary.absolute && now->binary.absolute) {
            *out_change = "--binary has been added";
        }
        if (then->size == now->size && is_same_text(then->hash, now->hash)) {
            continue;
        }
        if (!is_at_same_place(session, i, &sources->items[i])) {
            return refuse_profile(session, i, &sources->items[i], error);
        }
        if (sources->count > 1) {
            warnings_add(&session->warnings, "the profile %s has other content", out_subject->names[i]);
        }
        *out_change = sources->count < 2                   ? "the profile has changed"
                      : subject_is_comparison(out_subject) ? "the comparison has changed"
                                                           : "a profile has changed";
    }
    return true;
}
