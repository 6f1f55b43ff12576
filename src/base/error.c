#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(Error *error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_add_context(Error *error, const char *format, ...) {
    // A long path must not push the cause out of the message.
    char context[MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);

    Error cause = *error;
    error_format(error, cause.code, "%s: %s", context, cause.message);
}

void warnings_add(Warnings *warnings, const char *format, ...) {
    if (warnings->count < MAX_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(warnings->messages[warnings->count], MESSAGE_SIZE, format, arguments);
        va_end(arguments);
    }
    warnings->count++;
}
