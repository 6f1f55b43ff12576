#include "support/copying_profile.h"

#include "support/access_profile.h"
#include "support/testing.h"

static ListedAccess access_at(uint64_t row) {
    if (row < FIRST_OF_COPY) {
        return (ListedAccess){"main;fill", SOURCE_ADDRESS + 8 * row, ACCESS_STORE, 8};
    }
    if (row < FIRST_OF_SUM) {
        uint64_t offset = (row - FIRST_OF_COPY) / 2 * 8;
        return row % 2 ? (ListedAccess){"main;copy", COPY_ADDRESS + offset, ACCESS_STORE, 8}
                       : (ListedAccess){"main;copy", SOURCE_ADDRESS + offset, ACCESS_LOAD, 8};
    }
    return row < FIRST_OF_MAIN
               ? (ListedAccess){"main;sum", COPY_ADDRESS + 8 * (row - FIRST_OF_SUM), ACCESS_LOAD, 8}
               : (ListedAccess){"main", STACK_ADDRESS + 16 * (row - FIRST_OF_MAIN), ACCESS_MODIFY, 4};
}

Profile copying_profile(size_t count) {
    static const NamedRange ranges[] = {{SOURCE_ADDRESS, COPY_ADDRESS, "source", RANGE_GLOBAL},
                                        {COPY_ADDRESS, COPY_ADDRESS + 8 * ARRAY_LENGTH, "copy", RANGE_GLOBAL},
                                        {STACK_ADDRESS, STACK_ADDRESS + 4096, "stack", RANGE_STACK}};
    ListedAccess *accesses = calloc(count, sizeof *accesses);
    require(accesses);
    for (size_t row = 0; row < count; row++) {
        accesses[row] = access_at(row);
    }
    Profile profile = access_profile(accesses, count, ranges, sizeof ranges / sizeof *ranges);
    free(accesses);
    return profile;
}
