#include "base/win32.h"

#include "stand_in.h"

Rig *map_rig(void) {
    char name[RIG_TEXT_SIZE];
    DWORD length = GetEnvironmentVariableA(RIG_FILE_VARIABLE, name, sizeof name);
    HANDLE mapping =
        length > 0 && length < sizeof name ? OpenFileMappingA(FILE_MAP_WRITE, FALSE, name) : NULL;
    if (!mapping) {
        return NULL;
    }
    Rig *rig = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, sizeof(Rig));
    CloseHandle(mapping);
    // The loader unloads a runtime with its instance. This one stays, as on Linux, and so maps the rig once.
    HMODULE module = NULL;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const char *)&stand_in, &module);
    return rig;
}
