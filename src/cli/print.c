#include "cli/print.h"

#include "base/utf8.h"

#include <unistd.h>

bool stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) != 0;
}

// These would turn the rest of a line round, and its figures with it.
static bool is_direction_control(uint32_t character) {
    return (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

void print_harmless(FILE *stream, const char *text) {
    while (*text) {
        const char *start = text;
        uint32_t character = utf8_next(&text);
        size_t length = (size_t)(text - start);
        if (length == 1 && (character == REPLACEMENT_CHARACTER || is_control_character(character))) {
            fprintf(stream, "\\x%02x", (unsigned char)*start);
        } else if (is_control_character(character) || is_direction_control(character)) {
            fprintf(stream, "\\u%04x", (unsigned)character);
        } else {
            fwrite(start, 1, length, stream);
        }
    }
}

void print_json_string(FILE *stream, const char *text, size_t length) {
    const char *end = text + length;
    const char *unwritten = text;
    fputc('"', stream);
    while (text < end) {
        const char *start = text;
        uint32_t character = utf8_next(&text);
        bool needs_backslash = character == '"' || character == '\\';
        if (needs_backslash || character == REPLACEMENT_CHARACTER || is_control_character(character) ||
            is_direction_control(character)) {
            fwrite(unwritten, 1, (size_t)(start - unwritten), stream);
            fprintf(stream, needs_backslash ? "\\%c" : "\\u%04x", (int)character);
            unwritten = text;
        }
    }
    fwrite(unwritten, 1, (size_t)(end - unwritten), stream);
    fputc('"', stream);
}

static void print_message(const char *prefix, const char *message) {
    fputs(prefix, stderr);
    print_harmless(stderr, message);
    fputc('\n', stderr);
}

void print_notice(const char *message) {
    // A progress bar may be showing.
    print_message(stream_is_terminal(stderr) ? ERASE_LINE "flamewalk: " : "flamewalk: ", message);
}

void print_failure(const Error *error) {
    print_message("flamewalk: ", error->message);
}

void print_warnings(const Warnings *warnings) {
    for (size_t i = 0; i < warnings->count && i < MAX_WARNINGS; i++) {
        print_message("flamewalk: warning: ", warnings->messages[i]);
    }
    if (warnings->count > MAX_WARNINGS) {
        fprintf(stderr, "flamewalk: warning: and %zu more\n", warnings->count - MAX_WARNINGS);
    }
}
