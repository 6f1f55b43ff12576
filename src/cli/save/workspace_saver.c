#include "cli/save/workspace_saver.h"

#include "base/file.h"
#include "base/thread.h"
#include "cli/print.h"

#include <stdlib.h>

struct WorkspaceSaver {
    SaverOptions options;
    const Viewer *viewer;
    Thread *thread;

    // The monitor guards these. A scene that is still waiting is replaced by a newer one.
    Monitor *monitor;
    Scene scene;
    PathStore paths;
    bool is_waiting, is_ending;
    char notice[MESSAGE_SIZE];
    atomic_bool has_notice, is_busy;

    // These are the thread's own.
    Scene taken_scene;
    Workspace workspace;
    char *written_text;
    bool is_failing;
};

static bool write_file(const char *path, const char *text, const char *ending, Error *error) {
    OutputFile file;
    if (!output_file_open(path, &file, error)) {
        return false;
    }
    fputs(text, file.stream);
    fputs(ending, file.stream);
    return output_file_commit(&file, error);
}

// A file that opens is never replaced by one that would not.
static char *print_readable(WorkspaceSaver *saver, const Scene *scene, const PathStore *paths, Error *error) {
    Workspace *workspace = &saver->workspace;
    bool ok =
        workspace_capture(saver->options.inputs, scene, paths, saver->options.profile, workspace, error);
    char *text = ok ? workspace_print(workspace, error) : NULL;
    workspace_free(workspace);
    ok = text &&
         (strlen(text) < MAX_WORKSPACE_SIZE ||
          FAIL(error, ERROR_LIMIT, "it would pass the limit of %d MiB", MAX_WORKSPACE_SIZE >> 20)) &&
         workspace_parse(text, strlen(text), workspace, error);
    workspace_free(workspace);
    if (!ok) {
        error_add_context(error, "%s", saver->options.path);
        free(text);
    }
    return ok ? text : NULL;
}

static bool save(WorkspaceSaver *saver, const Scene *scene, const PathStore *paths, Error *error) {
    SaverOptions *options = &saver->options;
    char *text = print_readable(saver, scene, paths, error);
    bool ok = text != NULL;
    if (ok && !(options->saved_text && strcmp(text, options->saved_text) == 0)) {
        ok = (!options->backup_text || write_file(options->backup_path, options->backup_text, "", error)) &&
             write_file(options->path, text, "\n", error);
    }
    if (!ok) {
        free(text);
        error_add_context(error, "the workspace was not saved");
        return false;
    }
    free(saver->written_text);
    options->saved_text = saver->written_text = text;
    options->backup_text = NULL;
    return true;
}

static void save_and_tell(WorkspaceSaver *saver, const PathStore *paths) {
    Error error;
    bool has_failed = !save(saver, &saver->taken_scene, paths, &error);
    if (has_failed == saver->is_failing) {
        return;
    }
    saver->is_failing = has_failed;
    char message[MESSAGE_SIZE] = "the workspace is being saved again";
    if (has_failed) {
        snprintf(message, sizeof message, "%.900s; trying again at the next change", error.message);
    }
    print_notice(message);
    monitor_lock(saver->monitor);
    snprintf(saver->notice, sizeof saver->notice, "T%.1000s.", message + 1);
    saver->has_notice = true;
    monitor_unlock(saver->monitor);
}

static void run(void *context) {
    WorkspaceSaver *saver = context;
    monitor_lock(saver->monitor);
    while (!saver->is_ending) {
        if (!saver->is_waiting) {
            monitor_wait(saver->monitor);
            continue;
        }
        PathStore paths = saver->paths;
        saver->taken_scene = saver->scene;
        saver->paths = (PathStore){0};
        saver->is_waiting = false;
        monitor_unlock(saver->monitor);
        save_and_tell(saver, &paths);
        path_store_free(&paths);
        monitor_lock(saver->monitor);
        saver->is_busy = saver->is_waiting;
    }
    monitor_unlock(saver->monitor);
}

static bool observe(void *context, FrameLoop *loop, Error *error) {
    WorkspaceSaver *saver = context;
    // Until a save has ended, there may be a failure to show.
    loop->wants_frame = loop->wants_frame || saver->is_busy || saver->has_notice || loop->frame.scene_changed;
    if (!loop->frame.scene_changed && !saver->has_notice) {
        return true;
    }
    bool ok = true;
    monitor_lock(saver->monitor);
    if (saver->has_notice) {
        saver->has_notice = false;
        viewer_notify(loop->viewer, saver->notice);
    }
    if (loop->frame.scene_changed) {
        path_store_free(&saver->paths);
        saver->scene = *viewer_scene(loop->viewer);
        ok = saver->is_waiting = path_store_copy(viewer_paths(loop->viewer), &saver->paths);
        saver->is_busy = ok;
        monitor_wake_all(saver->monitor);
    }
    monitor_unlock(saver->monitor);
    return ok || FAIL_OUT_OF_MEMORY(error);
}

WorkspaceSaver *workspace_saver_start(const SaverOptions *options, FrameLoop *loop, Error *error) {
    WorkspaceSaver *saver = calloc(1, sizeof *saver);
    Monitor *monitor = saver ? monitor_create() : NULL;
    if (monitor) {
        saver->options = *options;
        saver->viewer = loop->viewer;
        saver->monitor = monitor;
        saver->thread = thread_start(run, saver);
        if (saver->thread) {
            loop->observers[loop->observer_count++] = (FrameObserver){saver, observe};
            return saver;
        }
        monitor_destroy(monitor);
    }
    free(saver);
    (void)FAIL_OUT_OF_MEMORY(error);
    return NULL;
}

bool workspace_saver_finish(WorkspaceSaver *saver, Error *error) {
    if (!saver) {
        return true;
    }
    monitor_lock(saver->monitor);
    saver->is_ending = true;
    monitor_wake_all(saver->monitor);
    monitor_unlock(saver->monitor);
    thread_join(saver->thread);
    // This also takes a note that is still being typed.
    bool ok = save(saver, viewer_scene(saver->viewer), viewer_paths(saver->viewer), error);
    monitor_destroy(saver->monitor);
    path_store_free(&saver->paths);
    free(saver->written_text);
    free(saver);
    return ok;
}
