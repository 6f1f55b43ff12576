#include "stand_in.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

Rig *map_rig(void) {
    const char *path = getenv(RIG_FILE_VARIABLE);
    int file = path ? open(path, O_RDWR) : -1;
    if (file < 0) {
        return NULL;
    }
    void *rig = mmap(NULL, sizeof(Rig), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return rig == MAP_FAILED ? NULL : rig;
}
