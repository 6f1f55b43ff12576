// Recognises what `perf record` writes.
#include "base/file.h"
#include "formats/perf/perf_read.h"
#include "formats/perf/perf_syntax.h"

#include <stdlib.h>

bool perf_data_detect(Text head) {
    return (text_starts_with(head, "PERFILE2") || text_starts_with(head, "2ELIFREP") ||
            text_starts_with(head, "PERFFILE")) &&
           (head.length == strlen("PERFILE2") || !is_blank(head.data[strlen("PERFILE2")]));
}

bool perf_data_is_folder(const char *path) {
    size_t size = strlen(path) + sizeof "/data";
    char *header_path = malloc(size);
    if (!header_path) {
        return false;
    }
    snprintf(header_path, size, "%s/data", path);
    Input header;
    Error ignored;
    bool is_recording = false;
    // Only a regular file is the same as itself, and opening a pipe would wait.
    if (file_is_same(header_path, header_path) && input_open_file(header_path, NULL, &header, &ignored)) {
        is_recording = perf_data_detect((Text){header.cursor, input_available(&header)});
        input_close(&header);
    }
    free(header_path);
    return is_recording;
}
