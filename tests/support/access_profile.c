#include "support/access_profile.h"

#include "profile/builder.h"
#include "support/testing.h"

static uint32_t add_stack(ProfileBuilder *builder, const char *stack) {
    Error error;
    uint32_t node = PROFILE_ROOT;
    while (*stack) {
        FrameKey key = {.name = {stack, strcspn(stack, ";")}};
        uint32_t frame;
        require(profile_builder_frame(builder, &key, &frame, &error) &&
                profile_builder_child(builder, node, frame, &node, &error));
        stack += key.name.length + (stack[key.name.length] == ';');
    }
    return node;
}

Profile access_profile(const ListedAccess *accesses, size_t count, const NamedRange *ranges,
                       size_t range_count) {
    ProfileBuilder *builder = profile_builder_create();
    require(builder);
    Error error;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = add_stack(builder, accesses[i].stack);
        Access access = access_of(accesses[i].kind, accesses[i].size);
        require(profile_builder_accesses(builder, &node, &accesses[i].address, &access, 1, &error));
    }
    for (size_t i = 0; i < range_count; i++) {
        require(profile_builder_range(builder, ranges[i].start, ranges[i].end, text_of(ranges[i].name),
                                      ranges[i].kind, &error));
    }
    return profile_builder_finish(builder, UNIT_ACCESSES);
}
