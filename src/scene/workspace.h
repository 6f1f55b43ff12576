// A scene with all that it takes to open it again, apart from any loaded profile. docs/workspace.md describes
// the file.
#pragma once

#include "analysis/repair/cut_stacks.h"
#include "base/arena.h"
#include "scene/scene.h"

enum {
    WORKSPACE_VERSION = 1,
    MAX_WORKSPACE_SIZE = 64 * 1024 * 1024,
    MAX_SOURCE_ROOTS = 16,
    MAX_MERGED_FILES = 100000,
};

// Both are NULL if there is none.
typedef struct FileReference {
    const char *relative; // To the workspace's folder.
    const char *absolute;
} FileReference;

typedef struct ProfileReference {
    const char *demo; // Or NULL, and then there is a file.
    FileReference file;
    uint32_t merged_count; // With --merge: all the files, of which `file` is the first.
    FileReference *merged;
    FileReference binary; // Of a memory trace; its paths may be NULL.
    uint64_t size;
    const char *hash; // "ALGORITHM:DIGITS"
} ProfileReference;

// The same for every profile.
typedef struct LoadSettings {
    Measure measure;
    const char *event, *thread; // Or NULL.
    uint32_t stack_limit;       // 0 if it is to be detected.
    Scale scale;
    bool are_unrelated;
} LoadSettings;

typedef struct WorkspaceInputs {
    uint32_t profile_count; // A folded file with two counts is one.
    ProfileReference profiles[MAX_VERSIONS];
    LoadSettings settings;
    FileReference room;
    uint32_t source_root_count;
    FileReference source_roots[MAX_SOURCE_ROOTS];
} WorkspaceInputs;

typedef struct Workspace {
    WorkspaceInputs inputs;
    Scene scene; // Its frames are indices of `frames`, not of a profile's.
    PathStore paths;
    ProfileFrame *frames; // The first stands for the root.
    uint32_t frame_count;
    Arena *strings; // Of one that was parsed.
} Workspace;

// The text is followed by a zero byte. A scene that passes is safe to give to the viewer. Free the workspace
// even if this fails.
bool workspace_parse(const char *text, size_t size, Workspace *out_workspace, Error *error);
// Numbers that have strayed past the format's limits are brought within them. The caller frees the text.
char *workspace_print(Workspace *workspace, Error *error);
void workspace_free(Workspace *workspace);

// The workspace borrows its strings from the inputs and the profile. Free it even if this fails.
bool workspace_capture(const WorkspaceInputs *inputs, const Scene *scene, const PathStore *paths,
                       const Profile *profile, Workspace *out_workspace, Error *error);
// Gives the workspace's scene in terms of the profile, each function as the one most like it. Those that the
// profile lacks are added to it, with no samples, so that a pin keeps its stack.
bool workspace_restore(const Workspace *workspace, Profile *profile, Scene *out_scene, PathStore *out_paths,
                       Error *error);

// The samples that a scene is shown on. Several versions have one table of frames.
typedef struct SceneSamples {
    uint32_t count;
    const Profile *profiles[MAX_VERSIONS];
    CutStacks cuts[MAX_VERSIONS];
    Scaling scalings[MAX_VERSIONS];
    Measure measure;
} SceneSamples;

// Fits a restored scene to samples other than those it was made on, and says what did not carry over. Frames
// from `first_absent` on are those that restoring added.
bool workspace_adapt(Scene *scene, const PathStore *paths, const SceneSamples *samples, uint32_t first_absent,
                     Warnings *warnings, Error *error);
