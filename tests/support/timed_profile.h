// Profiles with times and threads, made without a file.
#pragma once

#include "flamewalk/profile.h"
#include "support/random.h"

// Each string is a thread, and each of its words a millisecond: a stack such as "main;parse", or "." for no
// sample. Threads are named t1, t2 and so on, with ids from 101. The list ends in NULL.
Profile scripted_profile(const char *const *threads);
// Threads run, pause and change their stacks at random, with samples a millisecond apart. Functions are f0 to
// f5.
Profile random_timed_profile(Random *random, uint32_t thread_count, uint32_t milliseconds);
