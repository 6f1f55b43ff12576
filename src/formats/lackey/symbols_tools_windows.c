// Windows has no binutils to ask about a Linux program.
#include "formats/lackey/symbols.h"

bool symbols_run_readelf(const ProfileSource *source, Symbols *symbols, Error *error) {
    (void)source;
    (void)symbols;
    return FAIL(error, ERROR_UNAVAILABLE,
                "a program's symbols cannot be read on Windows; on Linux, run `LC_ALL=C " LISTING_COMMAND
                " PROGRAM > symbols.txt`, and give that file to --binary");
}

bool symbols_run_addr2line(const ProfileSource *source, Symbols *symbols, Error *error) {
    return symbols_run_readelf(source, symbols, error);
}
