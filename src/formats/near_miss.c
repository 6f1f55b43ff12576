#include "base/array.h"
#include "formats/reader.h"

typedef struct NearMiss {
    const char *start;
    const char *description;
} NearMiss;

static const NearMiss near_misses[] = {
    {"<?xml", "an SVG flame graph or other XML; open the profile or folded stacks that it was made from"},
    {"<svg", "an SVG flame graph; open the profile or folded stacks that it was made from"},
    {"<!DOCTYPE svg", "an SVG flame graph; open the profile or folded stacks that it was made from"},
    {"<!", "a web page; open the profile that it was made from, or download the raw file and not its page"},
    {"<html",
     "a web page; open the profile that it was made from, or download the raw file and not its page"},
    {"\x89PNG", "a picture; open the profile that it was made from"},
    {"%PDF-", "a PDF document; open the profile that it was made from"},
    {"PK\x03\x04", "a zip archive; unpack it first"},
    {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
    {"\xFD\x37zXZ", "compressed with xz; unpack it first"},
    {"BZh91AY", "compressed with bzip2; unpack it first"},
    {"\x1F\x8B", "gzipped twice; unpack it first"},
    {"\177ELF", "a program; record a profile of it first, as with `perf record -g`"},
    {"MZ\x90", "a program; record a profile of it first"},
    {"v8-version,", "a log from `node --prof`; record with `node --cpu-prof`"},
    {"Statistical profiling result", "a summary from `node --prof-process`; record with `node --cpu-prof`"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the file with `git lfs pull`"},
    {"# callgrind format", "a Callgrind file, which holds no whole stacks; record with `perf record -g`"},
    {"# To display the perf.data header",
     "the output of `perf report`; open perf.data itself, or the output of `perf script`"},
    {"JAVA PROFILE 1.0", "a Java heap dump; record a CPU profile as folded stacks"},
    {"go 1.", "a Go execution trace; record with runtime/pprof"},
};

// For signs that are, or are followed by, zero bytes.
static bool has_bytes_at(Text head, size_t offset, const char *sign, size_t size) {
    return head.length >= offset + size && memcmp(head.data + offset, sign, size) == 0;
}

static bool is_wide_text(Text head) {
    return head.length >= 4 && ((head.data[0] && !head.data[1] && !head.data[3]) ||
                                (!head.data[0] && !head.data[2] && head.data[3]));
}

const char *near_miss_describe(Text head) {
    if (has_bytes_at(head, 257, "ustar", 5) && memchr(head.data, '\0', 257)) {
        return "a tar archive; unpack it first";
    }
    if (has_bytes_at(head, 0, "FLR", 4)) {
        return "a Java Flight Recorder file; convert it to folded stacks, as with async-profiler's jfrconv";
    }
    if (is_wide_text(head)) {
        return "UTF-16 or UTF-32 without a byte order mark; save it as UTF-8";
    }
    while (head.length > 0 && (*head.data == ' ' || *head.data == '\n' || *head.data == '\r')) {
        head = (Text){head.data + 1, head.length - 1};
    }
    for (size_t i = 0; i < COUNT_OF(near_misses); i++) {
        if (text_starts_with(head, near_misses[i].start)) {
            return near_misses[i].description;
        }
    }
    return NULL;
}
