#include "support/threaded_profile.h"

#include "profile/builder.h"
#include "support/testing.h"

#include <stdio.h>

static uint32_t add_stack(ProfileBuilder *builder, const char *stack) {
    uint32_t node = PROFILE_ROOT;
    while (*stack) {
        FrameKey key = {.name = {stack, strcspn(stack, ";")}, .line = 1};
        char file[64];
        snprintf(file, sizeof file, "%.*s.c", (int)key.name.length, stack);
        key.file = text_of(file);
        key.kind = text_equals(key.name, "(idle)") ? FRAME_IDLE : FRAME_CODE;
        uint32_t frame;
        Error error;
        require(profile_builder_frame(builder, &key, &frame, &error));
        require(profile_builder_child(builder, node, frame, &node, &error));
        stack += key.name.length + (stack[key.name.length] == ';');
    }
    return node;
}

Profile threaded_profile(const PlantedWork *rows) {
    ProfileBuilder *builder = profile_builder_create();
    require(builder);
    Sample sample = {.has_time = true};
    for (const PlantedWork *row = rows; row->type; row++) {
        sample.node = add_stack(builder, row->stack);
        sample.weight = row->weight;
        for (uint32_t id = row->first_id; id < row->first_id + row->thread_count; id++) {
            char name[64];
            snprintf(name, sizeof name, "%s-%u", row->type, (unsigned)id);
            Error error;
            require(profile_builder_thread(builder, 1, id, text_of(name), &sample.thread, &error));
            require(profile_builder_sample(builder, sample, &error));
            sample.time_ns += 1000000;
        }
    }
    return profile_builder_finish(builder, UNIT_MICROSECONDS);
}

Profile planted_groups(void) {
    return threaded_profile((PlantedWork[]){
        {"worker", 1, 4, "run;parse", 1000},
        {"worker", 1, 1, "run;squeeze", 3000},
        {"io", 5, 12, "run;poll", 50},
        {"io", 5, 12, "(idle)", 9000},
        {0},
    });
}
