// --workspace, from opening the file to its last save.
#pragma once

#include "cli/save/workspace_files.h"
#include "cli/save/workspace_saver.h"
#include "cli/view/subject.h"

// What a stage reads: what the command line names, or else the workspace.
typedef struct StageInputs {
    Sources sources;
    const char *room_path;
    const char *source_roots[MAX_SOURCE_ROOTS + 1];
} StageInputs;

typedef struct WorkspaceSession {
    const char *path;
    Location location, backup_path;
    char *file_text;  // NULL if the file is yet to be made.
    char *saved_text; // The same as it would be written.
    Workspace saved;  // Flags may change its scene before the profile is loaded.
    WorkspaceInputs inputs;
    Arena *strings;
    Fingerprint fingerprints[MAX_VERSIONS];
    bool has_profile_changed;
    Warnings warnings;
    WorkspaceSaver *saver;
} WorkspaceSession;

// Reads the file if there is one, and fills in the inputs that were not named. A session starts as all zeros.
bool workspace_session_open(WorkspaceSession *session, const char *path, StageInputs *inputs, Error *error);
// Loads the profiles as the workspace and the arguments say, and gives the saved scene in their terms.
bool workspace_session_load(WorkspaceSession *session, const Arguments *arguments, const Sources *sources,
                            Progress *progress, Subject *out_subject, Scene *out_scene, PathStore *out_paths,
                            Error *error);
// Tells the user what did not carry over, and saves each change from now on.
bool workspace_session_begin(WorkspaceSession *session, const Profile *profile, FrameLoop *loop,
                             Error *error);
// Saves for the last time. The viewer must still be there.
bool workspace_session_end(WorkspaceSession *session, Error *error);
void workspace_session_free(WorkspaceSession *session);
