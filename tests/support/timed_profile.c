#include "support/timed_profile.h"

#include "profile/builder.h"
#include "profile/samples.h"
#include "support/testing.h"

#include <stdio.h>

static uint32_t add_thread(ProfileBuilder *builder, uint32_t number) {
    char name[16];
    uint32_t thread;
    Error error;
    snprintf(name, sizeof name, "t%u", number);
    require(profile_builder_thread(builder, 1, 100 + number, text_of(name), &thread, &error));
    return thread;
}

static uint32_t add_call(ProfileBuilder *builder, uint32_t node, Text name) {
    FrameKey key = {.name = name, .kind = text_equals(name, "(idle)") ? FRAME_IDLE : FRAME_CODE};
    uint32_t frame;
    Error error;
    require(profile_builder_frame(builder, &key, &frame, &error) &&
            profile_builder_child(builder, node, frame, &node, &error));
    return node;
}

static void add_sample(ProfileBuilder *builder, uint32_t thread, uint32_t node, int64_t millisecond) {
    Sample sample = {node, 1000, .has_time = true, .time_ns = millisecond * 1000000, .thread = thread};
    Error error;
    require(profile_builder_sample(builder, sample, &error));
}

static Profile finish(ProfileBuilder *builder) {
    Profile profile = profile_builder_finish(builder, UNIT_MICROSECONDS);
    Error error;
    require(samples_order_by_time(&profile.samples, &error));
    return profile;
}

Profile scripted_profile(const char *const *threads) {
    ProfileBuilder *builder = profile_builder_create();
    require(builder);
    for (uint32_t i = 0; threads[i]; i++) {
        uint32_t thread = add_thread(builder, i + 1);
        uint32_t node = PROFILE_ROOT;
        int64_t millisecond = 0;
        for (const char *next = threads[i]; *next; next += *next != '\0') {
            Text name = {next, strcspn(next, "; ")};
            next += name.length;
            node = text_equals(name, ".") ? PROFILE_ROOT : add_call(builder, node, name);
            if (*next != ';' && node != PROFILE_ROOT) {
                add_sample(builder, thread, node, millisecond);
                node = PROFILE_ROOT;
            }
            millisecond += *next != ';';
        }
    }
    return finish(builder);
}

Profile random_timed_profile(Random *random, uint32_t thread_count, uint32_t milliseconds) {
    ProfileBuilder *builder = profile_builder_create();
    require(builder);
    for (uint32_t i = 0; i < thread_count; i++) {
        uint32_t thread = add_thread(builder, i + 1);
        uint32_t steadiness = 1 + random_below(random, 4) * random_below(random, 6);
        uint32_t node = PROFILE_ROOT;
        for (uint32_t now = 0; now < milliseconds; now++) {
            while (node != PROFILE_ROOT && random_below(random, steadiness + 1) == 0) {
                node = profile_builder_peek(builder)->nodes[node].parent;
            }
            while (node == PROFILE_ROOT || random_below(random, steadiness + 2) == 0) {
                node =
                    add_call(builder, node, (Text){(char[]){'f', (char)('0' + random_below(random, 6))}, 2});
            }
            add_sample(builder, thread, node, now);
            now += random_below(random, 8 * steadiness) == 0 ? random_below(random, 20) : 0;
        }
    }
    return finish(builder);
}
