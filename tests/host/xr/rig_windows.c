#include "base/win32.h"

#include "rig_system.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdio.h>

Rig *rig_map_new(void) {
    char name[64];
    snprintf(name, sizeof name, "Local\\flamewalk-rig-%lu", GetCurrentProcessId());
    // It stays open for the stand-in to find, and goes with the last process that has it.
    HANDLE mapping = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof(Rig), name);
    require(mapping);
    Rig *rig = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, sizeof(Rig));
    require(rig);
    environment_change(RIG_FILE_VARIABLE, name);
    return rig;
}

static bool is_wine(void) {
    return GetProcAddress(GetModuleHandleA("ntdll.dll"), "wine_get_version") != NULL;
}

// Under Wine every process looks elevated, so the loader ignores the variable. On Windows itself the registry
// names the user's real runtime, and is left alone.
void rig_activate(const char *manifest) {
    environment_change("XR_RUNTIME_JSON", manifest);
    if (!is_wine()) {
        return;
    }
    wchar_t *given = wide_from_utf8(manifest);
    WidePath path;
    DWORD length = given ? GetFullPathNameW(given, LOCATION_SIZE, path.text, NULL) : 0;
    free(given);
    require(length > 0 && length < LOCATION_SIZE);
    require(RegSetKeyValueW(HKEY_LOCAL_MACHINE, L"SOFTWARE\\Khronos\\OpenXR\\1", L"ActiveRuntime", REG_SZ,
                            path.text, (length + 1) * (DWORD)sizeof *path.text) == ERROR_SUCCESS);
}
