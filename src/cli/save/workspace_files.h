// How a workspace refers to files, finds them again and tells whether they have changed.
#pragma once

#include "base/location.h"
#include "formats/load.h"
#include "scene/workspace.h"

// `workspace_path` is absolute, in all of these.
bool file_reference_make(const char *workspace_path, const char *path, Arena *strings,
                         FileReference *out_reference, Error *error);
// Finds it, and makes the reference anew. The path is NULL if it is nowhere, and the reference then stays:
// the file may be there another time.
bool file_reference_renew(const char *workspace_path, FileReference *reference, EntryKind kind,
                          Arena *strings, const char **out_path, Error *error);
// Whether the path is one of the reference's two, or where it is found.
bool file_reference_leads_to(const char *workspace_path, FileReference reference, const char *path);

typedef struct Fingerprint {
    const ProfileSource *source;
    atomic_bool is_cancelled;
    bool is_taken;
    uint64_t size;
    char hash[16];
    Error error;
} Fingerprint;

// For a thread, beside the one that loads the profile.
void fingerprint_take(void *fingerprint);
