// Writes a workspace after each change, on a thread of its own.
#pragma once

#include "cli/view/frame_loop.h"
#include "scene/workspace.h"

// All that it points to must outlive the saver.
typedef struct SaverOptions {
    const char *path;
    const WorkspaceInputs *inputs;
    const Profile *profile;
    const char *saved_text;  // What the file stands for now, as workspace_print gives it; or NULL.
    const char *backup_text; // Goes to `backup_path` before the first write; or NULL.
    const char *backup_path;
} SaverOptions;

typedef struct WorkspaceSaver WorkspaceSaver;

// Adds itself to the loop's observers.
WorkspaceSaver *workspace_saver_start(const SaverOptions *options, FrameLoop *loop, Error *error);
// Saves the viewer's scene as it now is, and frees the saver. NULL is allowed.
bool workspace_saver_finish(WorkspaceSaver *saver, Error *error);
