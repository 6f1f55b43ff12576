#include "support/scratch.h"

#include "base/file.h"
#include "support/testing.h"

#include <dirent.h>
#include <ftw.h>

Path scratch_create(void) {
    const char *parent = getenv("TMPDIR");
    Path folder;
    snprintf(folder.text, sizeof folder.text, "%s/flamewalk-test-XXXXXX", parent ? parent : "/tmp");
    require(mkdtemp(folder.text));
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void scratch_remove(const Path *folder) {
    require(nftw(folder->text, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0);
}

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
    FILE *stream = fopen(path.text, "wb");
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

size_t scratch_count_files(const Path *folder) {
    DIR *listing = opendir(folder->text);
    require(listing);
    size_t count = 0;
    while (readdir(listing)) {
        count++;
    }
    closedir(listing);
    return count - 2; // "." and ".."
}
