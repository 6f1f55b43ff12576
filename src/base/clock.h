#pragma once

// Seconds from an arbitrary origin; never goes back.
double clock_now(void);
void clock_sleep(double seconds);
