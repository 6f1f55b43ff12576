#include "formats/lackey/symbols.h"

#include "base/arena.h"
#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>

enum {
    SIGN_SIZE = 16
};

static bool read_binary(const ProfileSource *source, Input *input, Symbols *symbols, Error *error) {
    if (!input_fill(input, SIGN_SIZE, error)) {
        return false;
    }
    symbols->is_listing = input_starts_with(input, "ELF Header:");
    if (symbols->is_listing) {
        return symbols_parse(symbols, input, error);
    }
    if (input_starts_with(input, "#!")) {
        return FAIL(error, ERROR_BAD_INPUT, "it is a script; name the interpreter that ran it");
    }
    if (!input_starts_with(input, "\177ELF")) {
        return FAIL(error, ERROR_BAD_INPUT,
                    "it is neither an ELF program nor the output of `LC_ALL=C " LISTING_COMMAND "`");
    }
    // Only a regular file is the same as itself.
    if (input->is_decoded || !file_is_same(source->binary, source->binary)) {
        return FAIL(error, ERROR_BAD_INPUT, "a program must be a plain file, and not packed or piped");
    }
    return symbols_run_readelf(source, symbols, error);
}

bool symbols_load(const ProfileSource *source, Symbols *out_symbols, Error *error) {
    *out_symbols = (Symbols){.strings = arena_create(), .start = UINT64_MAX};
    Input input;
    bool ok = (out_symbols->strings || FAIL_OUT_OF_MEMORY(error)) &&
              (strcmp(source->binary, "-") != 0 || FAIL(error, ERROR_USAGE, "it cannot be standard input")) &&
              (source->binary_bytes.data ? input_open_memory(source->binary_bytes, &input, error)
                                         : input_open_file(source->binary, NULL, &input, error));
    if (ok) {
        ok = read_binary(source, &input, out_symbols, error) &&
             (out_symbols->start < out_symbols->end ||
              FAIL(error, ERROR_BAD_INPUT, "it is not a linked program, as it has no segments to load"));
        input_close(&input);
    }
    if (!ok) {
        error_add_context(error, "--binary %.400s", source->binary);
    }
    return ok;
}

bool symbols_locate(const ProfileSource *source, Symbols *symbols, Error *error) {
    return symbols->is_listing || symbols_run_addr2line(source, symbols, error);
}

void symbols_free(Symbols *symbols) {
    free(symbols->functions.items);
    free(symbols->variables.items);
    free(symbols->imports.items);
    free(symbols->sections.items);
    arena_destroy(symbols->strings);
    *symbols = (Symbols){0};
}

Symbol *symbol_at(const SymbolTable *table, uint64_t address) {
    size_t low = 0;
    for (size_t high = table->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (table->items[middle].start <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 && address < table->items[low - 1].end ? &table->items[low - 1] : NULL;
}

bool symbols_is_stub(const Symbols *symbols, uint64_t address) {
    const Symbol *section = symbol_at(&symbols->sections, address);
    return section &&
           (text_starts_with(text_of(section->name), ".plt") || strcmp(section->name, ".iplt") == 0);
}
