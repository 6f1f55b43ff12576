#include "support/scratch.h"

#include "base/file.h"
#include "support/testing.h"

Path scratch_path(const Path *folder, const char *name) {
    Path path;
    require(snprintf(path.text, sizeof path.text, "%s/%s", folder->text, name) < (int)sizeof path.text);
    return path;
}

Path scratch_write(const Path *folder, const char *name, const char *text) {
    return scratch_write_bytes(folder, name, text, strlen(text));
}

Path scratch_write_bytes(const Path *folder, const char *name, const void *bytes, size_t size) {
    Path path = scratch_path(folder, name);
    FILE *stream = file_open_to_write(path.text);
    require(stream);
    require(fwrite(bytes, 1, size, stream) == size);
    require(fclose(stream) == 0);
    return path;
}

char *scratch_read(const Path *file) {
    char *text = NULL;
    size_t size;
    Error error;
    if (!file_read(file->text, SIZE_MAX, &text, &size, &error)) {
        fail_msg("%s", error.message);
    }
    return text;
}

static void count_entry(void *count, const char *path) {
    (void)path;
    ++*(size_t *)count;
}

size_t scratch_count_files(const Path *folder) {
    size_t count = 0;
    folder_visit(folder->text, count_entry, &count);
    return count;
}
