#include "support/scheduled_profile.h"

#include "profile/builder.h"
#include "profile/samples.h"
#include "support/testing.h"

static uint32_t add_call(ProfileBuilder *builder, uint32_t caller, const char *name, FrameKind kind) {
    Error error;
    uint32_t frame;
    uint32_t node;
    require(profile_builder_frame(builder, &(FrameKey){text_of(name), .kind = kind}, &frame, &error) &&
            profile_builder_child(builder, caller, frame, &node, &error));
    return node;
}

Profile scheduled_profile(const Phase *phases, size_t count) {
    ProfileBuilder *builder = profile_builder_create();
    require(builder);
    Error error;
    for (const Phase *phase = phases; phase < phases + count; phase++) {
        Sample sample = {.weight = 1000, .has_time = true};
        sample.node = strcmp(phase->function, "(idle)") == 0
                          ? add_call(builder, PROFILE_ROOT, phase->function, FRAME_IDLE)
                          : add_call(builder, add_call(builder, PROFILE_ROOT, "main", FRAME_CODE),
                                     phase->function, FRAME_CODE);
        require(profile_builder_thread(builder, 0, phase->thread_id, (Text){0}, &sample.thread, &error));
        for (int64_t ms = phase->from_ms; ms < phase->to_ms; ms++) {
            sample.time_ns = ms * 1000000;
            require(profile_builder_sample(builder, sample, &error));
        }
    }
    Profile profile = profile_builder_finish(builder, UNIT_MICROSECONDS);
    require(samples_order_by_time(&profile.samples, &error));
    return profile;
}
