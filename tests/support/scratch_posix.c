#include "support/scratch.h"

#include "base/location.h"
#include "support/testing.h"

#include <dirent.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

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

Path scratch_make_folder(const Path *folder, const char *name) {
    Path path = scratch_path(folder, name);
    require(mkdir(path.text, 0777) == 0);
    return path;
}

Path scratch_link(const Path *folder, const char *name, const Path *target) {
    Path path = scratch_path(folder, name);
    require(symlink(target->text, path.text) == 0);
    return path;
}

void scratch_resize(const Path *file, uint64_t size) {
    require(truncate(file->text, (off_t)size) == 0);
}

uint64_t scratch_identity(const Path *file) {
    struct stat status;
    require(stat(file->text, &status) == 0);
    return status.st_ino;
}

FILE *scratch_stream(void) {
    FILE *stream = tmpfile();
    require(stream);
    return stream;
}

void folder_visit(const char *folder, void (*visit)(void *context, const char *path), void *context) {
    DIR *listing = opendir(folder);
    require(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            char path[LOCATION_SIZE];
            snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
            visit(context, path);
        }
    }
    closedir(listing);
}

void folder_change(const char *folder) {
    require(chdir(folder) == 0);
}

void environment_change(const char *name, const char *value) {
    require((value ? setenv(name, value, 1) : unsetenv(name)) == 0);
}
