#include "base/thread.h"

#include "base/win32.h"

#include <process.h>
#include <stdlib.h>

struct Thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

struct Monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
};

static unsigned __stdcall enter(void *pointer) {
    Thread *thread = pointer;
    thread->run(thread->context);
    return 0;
}

Thread *thread_start(void (*run)(void *context), void *context) {
    Thread *thread = malloc(sizeof *thread);
    if (!thread) {
        return NULL;
    }
    *thread = (Thread){.run = run, .context = context};
    // Its stack is as large as the main thread's.
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL); // NOLINT(*-int-to-ptr)
    if (!thread->handle) {
        free(thread);
        return NULL;
    }
    return thread;
}

void thread_join(Thread *thread) {
    if (thread) {
        WaitForSingleObject(thread->handle, INFINITE);
        CloseHandle(thread->handle);
        free(thread);
    }
}

unsigned processor_count(void) {
    DWORD_PTR allowed;
    DWORD_PTR present;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) || allowed == 0) {
        return 1;
    }
    unsigned count = 0;
    for (; allowed; allowed &= allowed - 1) {
        count++;
    }
    return count;
}

Monitor *monitor_create(void) {
    Monitor *monitor = malloc(sizeof *monitor);
    if (monitor) {
        InitializeSRWLock(&monitor->lock);
        InitializeConditionVariable(&monitor->changed);
    }
    return monitor;
}

void monitor_destroy(Monitor *monitor) {
    free(monitor);
}

void monitor_lock(Monitor *monitor) {
    AcquireSRWLockExclusive(&monitor->lock);
}

void monitor_unlock(Monitor *monitor) {
    ReleaseSRWLockExclusive(&monitor->lock);
}

void monitor_wait(Monitor *monitor) {
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock, INFINITE, 0);
}

void monitor_wake_all(Monitor *monitor) {
    WakeAllConditionVariable(&monitor->changed);
}
