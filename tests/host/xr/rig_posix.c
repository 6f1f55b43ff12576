#include "rig_system.h"

#include "support/testing.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

Rig *rig_map_new(void) {
    FILE *file = tmpfile();
    require(file && ftruncate(fileno(file), sizeof(Rig)) == 0);
    Rig *rig = mmap(NULL, sizeof(Rig), PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    require(rig != MAP_FAILED);

    // The file has no name, so that a failed test leaves nothing behind. It stays open for this.
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd/%d", (long)getpid(), fileno(file));
    setenv(RIG_FILE_VARIABLE, path, 1);
    return rig;
}

void rig_activate(const char *manifest) {
    setenv("XR_RUNTIME_JSON", manifest, 1);
}
