#include "support/handle_windows.h"

#include "base/file_system.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <fcntl.h>
#include <io.h>

static WidePath widen(const char *path) {
    WidePath wide;
    require(wide_path(path, &wide));
    return wide;
}

HANDLE handle_open(const char *path, DWORD access, DWORD creation, DWORD flags) {
    HANDLE handle =
        CreateFileW(widen(path).text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    creation, flags, NULL);
    require(handle != INVALID_HANDLE_VALUE); // NOLINT(*-int-to-ptr)
    return handle;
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

Path scratch_link(const Path *folder, const char *name, const Path *target) {
    Path path = scratch_path(folder, name);
    require(CreateHardLinkW(widen(path.text).text, widen(target->text).text, NULL));
    return path;
}

void scratch_resize(const Path *file, uint64_t size) {
    HANDLE handle = handle_open(file->text, GENERIC_WRITE, OPEN_EXISTING, 0);
    require(SetFilePointerEx(handle, (LARGE_INTEGER){.QuadPart = (LONGLONG)size}, NULL, FILE_BEGIN) &&
            SetEndOfFile(handle) && CloseHandle(handle));
}

uint64_t scratch_identity(const Path *file) {
    HANDLE handle = handle_open(file->text, 0, OPEN_EXISTING, 0);
    BY_HANDLE_FILE_INFORMATION facts;
    require(GetFileInformationByHandle(handle, &facts) && CloseHandle(handle));
    return (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow;
}

// tmpfile() would write to the root of the drive.
FILE *scratch_stream(void) {
    char folder[MAX_PATH + 1];
    char path[MAX_PATH];
    require(GetTempPathA(sizeof folder, folder) && GetTempFileNameA(folder, "fw", 0, path));
    HANDLE handle = handle_open(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE);
    FILE *stream = _fdopen(_open_osfhandle((intptr_t)handle, _O_RDWR), "r+b");
    require(stream);
    return stream;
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
