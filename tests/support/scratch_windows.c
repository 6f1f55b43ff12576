#include "base/win32.h"

#include "base/file_system.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdio.h>

static WidePath widen(const char *path) {
    WidePath wide;
    require(wide_path(path, &wide));
    return wide;
}

Path scratch_create(void) {
    // The manifest makes this UTF-8.
    char parent[MAX_PATH + 1];
    require(GetTempPathA(sizeof parent, parent));
    char *plain = path_resolve(parent);
    require(plain);
    Path folder;
    for (unsigned attempt = 0;; attempt++) {
        snprintf(folder.text, sizeof folder.text, "%s/flamewalk-test-%lx-%u", plain, own_process_id(),
                 attempt);
        if (CreateDirectoryW(widen(folder.text).text, NULL)) {
            break;
        }
        require(GetLastError() == ERROR_ALREADY_EXISTS);
    }
    free(plain);
    return folder;
}

static void remove_entry(void *context, const char *path) {
    if (location_kind(path, NULL) == ENTRY_FOLDER) {
        folder_visit(path, remove_entry, context);
        require(RemoveDirectoryW(widen(path).text));
    } else {
        require(DeleteFileW(widen(path).text));
    }
}

void scratch_remove(const Path *folder) {
    remove_entry(NULL, folder->text);
}

Path scratch_make_folder(const Path *folder, const char *name) {
    Path path = scratch_path(folder, name);
    require(CreateDirectoryW(widen(path.text).text, NULL));
    return path;
}

void folder_visit(const char *folder, void (*visit)(void *context, const char *path), void *context) {
    char path[LOCATION_SIZE];
    snprintf(path, sizeof path, "%s/*", folder);
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(widen(path).text, &entry);
    require(listing != INVALID_HANDLE_VALUE); // NOLINT(*-int-to-ptr)
    do {
        char *name = wide_to_utf8(entry.cFileName);
        require(name);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            snprintf(path, sizeof path, "%s/%s", folder, name);
            visit(context, path);
        }
        free(name);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
}

void folder_change(const char *folder) {
    require(SetCurrentDirectoryW(widen(folder).text));
}

void environment_change(const char *name, const char *value) {
    require(_putenv_s(name, value ? value : "") == 0);
}
