#include "formats/json/json_write.h"

#include "base/utf8.h"

void json_write_string(FILE *stream, Text string) {
    const char *text = string.data;
    const char *end = text + string.length;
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

// printf would take most of the time of a conversion.
char *json_put_number_before(char *end, uint64_t number) {
    do {
        *--end = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return end;
}

void json_write_item(FILE *stream, uint64_t number, bool is_first) {
    char text[JSON_MAX_ITEM_SIZE];
    char *start = json_put_number_before(text + sizeof text, number);
    if (!is_first) {
        *--start = ',';
    }
    fwrite(start, 1, (size_t)(text + sizeof text - start), stream);
}
