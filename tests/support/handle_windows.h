#pragma once

#include "base/win32.h"

// CreateFileW, which shares the file and fails the test.
HANDLE handle_open(const char *path, DWORD access, DWORD creation, DWORD flags);
