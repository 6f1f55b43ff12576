// A workspace's profiles: finding them again, loading them as they were, and telling what has changed.
#pragma once

#include "cli/save/workspace_session.h"

// Checks the sources against those saved, or with none finds those saved.
bool workspace_profiles_choose(WorkspaceSession *session, Sources *sources, Error *error);
// `out_change` says how they differ from when the workspace was saved, and is NULL if they do not.
bool workspace_profiles_load(WorkspaceSession *session, const Arguments *arguments, const Sources *sources,
                             Progress *progress, Subject *out_subject, const char **out_change, Error *error);
