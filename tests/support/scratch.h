// A temporary folder for one test's files.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Path {
    char text[512];
} Path;

Path scratch_create(void);
void scratch_remove(const Path *folder);

Path scratch_path(const Path *folder, const char *name);
Path scratch_make_folder(const Path *folder, const char *name);
Path scratch_write(const Path *folder, const char *name, const char *text);
Path scratch_write_bytes(const Path *folder, const char *name, const void *bytes, size_t size);
// Another name for a file: a symbolic link, or on Windows, where those need a privilege, a hard one.
Path scratch_link(const Path *folder, const char *name, const Path *target);
// What it grows by reads as zeros, and takes no room where the file system can help it.
void scratch_resize(const Path *file, uint64_t size);
// It changes when the file is replaced.
uint64_t scratch_identity(const Path *file);
// A file with no name, for writing and reading.
FILE *scratch_stream(void);
// The caller frees the text.
char *scratch_read(const Path *file);
size_t scratch_count_files(const Path *folder);

// In no particular order.
void folder_visit(const char *folder, void (*visit)(void *context, const char *path), void *context);
void folder_change(const char *folder);
// For this process and those that it starts. NULL removes the variable.
void environment_change(const char *name, const char *value);
