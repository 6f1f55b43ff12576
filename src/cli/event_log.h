// The viewer's events as JSON, one flushed line each. docs/manual.md lists the keys.
#pragma once

#include "viewer/viewer.h"

#include <stdio.h>

typedef struct EventLog {
    FILE *stream; // NULL drops the events.
    const char *name;
    const char *profile_path;
} EventLog;

// A NULL path gives a log that drops its events, and "-" is standard output.
bool event_log_open(const char *path, const char *profile_path, EventLog *out_log, Error *error);
bool event_log_write(const EventLog *log, const Event *event, Error *error);
void event_log_close(EventLog *log);
