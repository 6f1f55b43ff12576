#include "support/sample_profile.h"

#include "profile/builder.h"
#include "support/testing.h"

#include <stdio.h>

static uint32_t add_child(ProfileBuilder *builder, uint32_t parent, Text name) {
    char file[64];
    snprintf(file, sizeof file, "%.*s.js", (int)name.length, name.data);
    FrameKey key = {name, text_of(file), text_of(file), .line = 7};
    key.kind = text_equals(name, "(idle)") ? FRAME_IDLE : FRAME_CODE;
    uint32_t frame = 0;
    uint32_t node = 0;
    Error error;
    require(profile_builder_frame(builder, &key, &frame, &error));
    require(profile_builder_child(builder, parent, frame, &node, &error));
    return node;
}

static void add_sample(ProfileBuilder *builder, uint32_t node, uint64_t weight) {
    Error error;
    require(profile_builder_sample(builder, (Sample){.node = node, .weight = weight}, &error));
}

Profile sample_profile(const char *folded) {
    ProfileBuilder *builder = profile_builder_create();
    require(builder);
    while (*folded) {
        uint32_t node = PROFILE_ROOT;
        do {
            Text name = {folded, strcspn(folded, "; ")};
            node = add_child(builder, node, name);
            folded += name.length;
        } while (*folded++ == ';');
        char *end;
        add_sample(builder, node, strtoull(folded, &end, 10));
        folded = end + strspn(end, "\n");
    }
    return profile_builder_finish(builder, UNIT_MICROSECONDS);
}

Profile random_profile(Random *random, uint32_t node_count) {
    ProfileBuilder *builder = profile_builder_create();
    require(builder);
    uint32_t newest = PROFILE_ROOT;
    for (uint32_t i = 0; i < node_count; i++) {
        char name[16];
        snprintf(name, sizeof name, "f%u", random_below(random, 200));
        uint32_t parent = random_below(random, 10) < 6 ? newest : random_below(random, newest + 1);
        uint32_t node = add_child(builder, parent, text_of(name));
        newest = node > newest ? node : newest;
        if (i == 0 || random_below(random, 3) > 0) {
            add_sample(builder, node, 1 + random_below(random, 1U << random_below(random, 16)));
        }
    }
    return profile_builder_finish(builder, UNIT_MICROSECONDS);
}

Profile counted_profile(const char *folded) {
    Profile profile = sample_profile(folded);
    SampleColumns *samples = &profile.samples;
    samples->count = calloc(samples->length, sizeof *samples->count);
    require(samples->count);
    for (size_t i = 0; i < samples->length; i++) {
        samples->count[i] = samples->weight[i];
        samples->weight[i] *= 1000;
    }
    profile.total_samples = profile.total_weight;
    profile.total_weight *= 1000;
    return profile;
}
