#pragma once

// Seconds from an arbitrary origin; never goes back.
double clock_now(void);
// Seconds that the calling thread has spent running. On Windows, the time that it has waited counts too.
double clock_thread_time(void);
void clock_sleep(double seconds);
