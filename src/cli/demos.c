#include "cli/demos.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

extern const Bytes demo_site_builder, demo_invoices;

typedef struct Demo {
    const char *name;
    const char *file_name;
    const Bytes *profile;
} Demo;

static const Demo demos[] = {
    {"site-builder", "site-builder.cpuprofile", &demo_site_builder},
    {"invoices", "invoices.cpuprofile", &demo_invoices},
};

bool demo_find(const char *name, ProfileSource *out_source, Error *error) {
    char names[256] = "";
    for (size_t i = 0; i < COUNT_OF(demos); i++) {
        if (!name || strcmp(name, demos[i].name) == 0) {
            *out_source = (ProfileSource){.path = demos[i].file_name, .bytes = *demos[i].profile};
            return true;
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", demos[i].name);
    }
    return FAIL(error, ERROR_USAGE, "there is no demo called '%s'; choose from: %s", name, names);
}

const char *demo_name(const ProfileSource *source) {
    for (size_t i = 0; i < COUNT_OF(demos); i++) {
        if (source->bytes.data == demos[i].profile->data) {
            return demos[i].name;
        }
    }
    return NULL;
}
