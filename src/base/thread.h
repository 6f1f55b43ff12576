#pragma once

#include "base/error.h"

typedef struct Thread Thread;

// NULL if the system has no room for one.
Thread *thread_start(void (*run)(void *context), void *context);
// Waits for the thread to end, and frees it. NULL is allowed.
void thread_join(Thread *thread);
// The cores that this process may use; at least 1.
unsigned processor_count(void);

// A lock, and a way to wait for a change to what it guards.
typedef struct Monitor Monitor;

// NULL when memory runs out.
Monitor *monitor_create(void);
void monitor_destroy(Monitor *monitor);
void monitor_lock(Monitor *monitor);
void monitor_unlock(Monitor *monitor);
// With the lock held. Waiting may end for no reason, so it belongs in a loop.
void monitor_wait(Monitor *monitor);
void monitor_wake_all(Monitor *monitor);
