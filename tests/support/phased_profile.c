#include "support/phased_profile.h"

#include "profile/builder.h"
#include "support/testing.h"

static uint32_t add_call(ProfileBuilder *builder, uint32_t parent, const char *name) {
    FrameKey key = {text_of(name), text_of(""), text_of(name), .kind = FRAME_CODE};
    uint32_t frame = 0;
    uint32_t node = 0;
    Error error;
    require(profile_builder_frame(builder, &key, &frame, &error) &&
            profile_builder_child(builder, parent, frame, &node, &error));
    return node;
}

Profile phased_profile(void) {
    ProfileBuilder *builder = profile_builder_create();
    require(builder);
    uint32_t outer = add_call(builder, PROFILE_ROOT, "main");
    for (int64_t i = 0; i < 4000; i++) {
        uint32_t node = add_call(builder, outer, i < 1000 ? "warm" : i % 10 == 0 ? "tidy" : "serve");
        Error error;
        require(profile_builder_sample(
            builder, (Sample){node, 1000, .has_time = true, .time_ns = i * 1000000}, &error));
    }
    return profile_builder_finish(builder, UNIT_MICROSECONDS);
}
