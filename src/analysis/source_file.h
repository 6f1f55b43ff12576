// Finds and reads the file that a profile names. The name is untrusted.
#pragma once

#include "analysis/source.h"
#include "base/text.h"

typedef struct SourceFile {
    char path[SOURCE_PATH_SIZE];
    char *contents; // Zero-ended, with no other zero byte. The caller frees it.
} SourceFile;

// `name` is a path or a URL. On failure there is nothing to free.
bool source_file_read(const char *name, const char *const *roots, SourceFile *out_file, Error *error);
