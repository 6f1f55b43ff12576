#include "formats/protobuf_writer.h"

void put_varint(FILE *stream, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        fputc((int)(value & 0x7F) | 0x80, stream);
    }
    fputc((int)value, stream);
}

void put_number(FILE *stream, uint64_t field, uint64_t value) {
    put_varint(stream, field << 3);
    put_varint(stream, value);
}

void put_bytes(FILE *stream, uint64_t field, Bytes bytes) {
    put_varint(stream, field << 3 | 2);
    put_varint(stream, bytes.size);
    fwrite(bytes.data, 1, bytes.size, stream);
}

void put_buffer(FILE *stream, uint64_t field, Buffer *content) {
    put_bytes(stream, field, buffer_bytes(content));
    buffer_free(content);
}

void put_list(FILE *stream, uint64_t field, bool is_packed, const uint64_t *values, size_t count) {
    if (!is_packed) {
        for (size_t i = 0; i < count; i++) {
            put_number(stream, field, values[i]);
        }
        return;
    }
    Buffer list;
    buffer_open(&list);
    for (size_t i = 0; i < count; i++) {
        put_varint(list.stream, values[i]);
    }
    put_buffer(stream, field, &list);
}

void put_message(FILE *stream, uint64_t field, const uint64_t *pairs, size_t count) {
    Buffer message;
    buffer_open(&message);
    for (size_t i = 0; i + 1 < count; i += 2) {
        put_number(message.stream, pairs[i], pairs[i + 1]);
    }
    put_buffer(stream, field, &message);
}
