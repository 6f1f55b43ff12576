#include "base/program.h"

#include <stdlib.h>
#include <unistd.h>

bool program_path(char *out_path, size_t size) {
    ssize_t length = readlink("/proc/self/exe", out_path, size);
    bool fits = length > 0 && (size_t)length < size;
    out_path[fits ? length : 0] = 0;
    return fits;
}

bool program_is_elevated(void) {
    return false;
}

void program_set_variable(const char *name, const char *value) {
    setenv(name, value, 1);
}

void program_seek_libraries_beside(const char *file) {
    (void)file;
}

void program_keep_awake(bool is_awake) {
    (void)is_awake;
}

bool program_join_apartment(void) {
    return false;
}

void program_leave_apartment(void) {
}

void program_end_now(int status) {
    _Exit(status);
}
