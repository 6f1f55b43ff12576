// Where bytes come from, and which decoders their first bytes call for.
#include "formats/input.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SIGNATURE = 3
};

static bool peel_gzip(Input *input, Error *error) {
    return input_fill(input, LONGEST_SIGNATURE, error) &&
           (!input_starts_with(input, "\x1F\x8B") || input_decode_gzip(input, error));
}

static bool peel_byte_order_mark(Input *input, Error *error) {
    if (!input_fill(input, LONGEST_SIGNATURE, error)) {
        return false;
    }
    bool is_big_endian = input_starts_with(input, "\xFE\xFF");
    if (is_big_endian || input_starts_with(input, "\xFF\xFE")) {
        input->cursor += 2;
        return input_decode_utf16(input, is_big_endian, error);
    }
    if (input_starts_with(input, "\xEF\xBB\xBF")) {
        input->cursor += 3;
    }
    return true;
}

static bool open_and_peel(Producer producer, Input *out_input, Error *error) {
    if (!input_open_producer(producer, out_input, error) || !peel_gzip(out_input, error) ||
        !peel_byte_order_mark(out_input, error)) {
        input_close(out_input);
        return false;
    }
    return true;
}

static bool read_stream(void *stream, char *out, size_t capacity, size_t *out_size, Error *error) {
    // A terminal would wait for a second end of input.
    *out_size = feof((FILE *)stream) ? 0 : fread(out, 1, capacity, stream);
    return !ferror((FILE *)stream) || FAIL(error, ERROR_IO, "cannot read: %s", strerror(errno));
}

static void close_stream(void *stream) {
    if (stream != stdin) {
        fclose(stream);
    }
}

bool input_open_file(const char *path, Input *out_input, Error *error) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!stream) {
        return FAIL(error, ERROR_IO, "cannot open: %s", strerror(errno));
    }
    return open_and_peel((Producer){stream, read_stream, close_stream}, out_input, error);
}

static bool read_memory(void *context, char *out, size_t capacity, size_t *out_size, Error *error) {
    (void)error;
    Bytes *rest = context;
    *out_size = rest->size < capacity ? rest->size : capacity;
    memcpy(out, rest->data, *out_size);
    *rest = (Bytes){rest->data + *out_size, rest->size - *out_size};
    return true;
}

bool input_open_memory(Bytes bytes, Input *out_input, Error *error) {
    Bytes *rest = malloc(sizeof *rest);
    if (!rest) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    *rest = bytes;
    return open_and_peel((Producer){rest, read_memory, free}, out_input, error);
}
