// A temporary folder for one test's files.
#pragma once

#include <stddef.h>

typedef struct Path {
    char text[512];
} Path;

Path scratch_create(void);
void scratch_remove(const Path *folder);

Path scratch_path(const Path *folder, const char *name);
Path scratch_make_folder(const Path *folder, const char *name);
Path scratch_write(const Path *folder, const char *name, const char *text);
Path scratch_write_bytes(const Path *folder, const char *name, const void *bytes, size_t size);
// The caller frees the text.
char *scratch_read(const Path *file);
size_t scratch_count_files(const Path *folder);

// In no particular order.
void folder_visit(const char *folder, void (*visit)(void *context, const char *path), void *context);
void folder_change(const char *folder);
// For this process and those that it starts. NULL removes the variable.
void environment_change(const char *name, const char *value);
