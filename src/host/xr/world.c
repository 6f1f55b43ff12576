#include "host/xr/world.h"

#include "base/array.h"
#include "base/pose.h"

// LOCAL's origin is where the head was at the start, so this is a standing adult's eye height.
static const float GUESSED_ORIGIN_HEIGHT = 1.6F;
static const XrTime AT_ONCE = 1;

static bool create_space(XrSession session, XrReferenceSpaceType type, XrSpace *out_space, Error *error) {
    XrReferenceSpaceCreateInfo info = {
        .type = XR_TYPE_REFERENCE_SPACE_CREATE_INFO,
        .referenceSpaceType = type,
        .poseInReferenceSpace = XR_POSE_IDENTITY,
    };
    return XR_CALL(error, xrCreateReferenceSpace, session, &info, out_space);
}

bool xr_world_open(World *out_world, XrSession session, Error *error) {
    *out_world = (World){.origin_height = GUESSED_ORIGIN_HEIGHT, .floor_time = AT_ONCE};
    XrReferenceSpaceType types[32];
    uint32_t count = 0;
    if (!create_space(session, XR_REFERENCE_SPACE_TYPE_LOCAL, &out_world->local, error) ||
        !XR_CALL(error, xrEnumerateReferenceSpaces, session, COUNT_OF(types), &count, types)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (types[i] == XR_REFERENCE_SPACE_TYPE_STAGE) {
            return create_space(session, XR_REFERENCE_SPACE_TYPE_STAGE, &out_world->stage, error);
        }
    }
    return true;
}

void xr_world_expect_change(World *world, const XrEventDataReferenceSpaceChangePending *event) {
    XrTime time = event->changeTime > 0 ? event->changeTime : AT_ONCE;
    if (event->referenceSpaceType == XR_REFERENCE_SPACE_TYPE_LOCAL) {
        world->recentre_time = time;
    } else if (event->referenceSpaceType == XR_REFERENCE_SPACE_TYPE_STAGE) {
        world->floor_time = time;
    }
}

static bool is_due(XrTime change_time, XrTime now) {
    return change_time != 0 && change_time <= now;
}

// Not done every frame, because the two spaces may drift against each other and the graph must not.
static bool measure_floor(World *world, XrTime time, Error *error) {
    XrSpaceLocation origin = {.type = XR_TYPE_SPACE_LOCATION};
    XrResult result = xrLocateSpace(world->local, world->stage, time, &origin);
    if (XR_FAILED(result)) {
        return xr_check_not_lost(result, "xrLocateSpace", error);
    }
    if (origin.locationFlags & XR_SPACE_LOCATION_POSITION_VALID_BIT) {
        world->origin_height = origin.pose.position.y;
        world->floor_time = 0;
    }
    return true;
}

bool xr_world_update(World *world, XrTime time, bool *out_recentred, Error *error) {
    *out_recentred = is_due(world->recentre_time, time);
    if (*out_recentred) {
        world->recentre_time = 0;
        world->floor_time = AT_ONCE;
    }
    return !world->stage || !is_due(world->floor_time, time) || measure_floor(world, time, error);
}

bool xr_world_locate(const World *world, XrSpace space, XrTime time, Location *out_location, Error *error) {
    XrSpaceLocation location = {.type = XR_TYPE_SPACE_LOCATION};
    *out_location = (Location){0};
    XrResult result = xrLocateSpace(space, world->local, time, &location);
    if (XR_FAILED(result)) {
        return xr_check_not_lost(result, "xrLocateSpace", error);
    }
    if (xr_has_flags(location.locationFlags,
                     XR_SPACE_LOCATION_ORIENTATION_VALID_BIT | XR_SPACE_LOCATION_POSITION_VALID_BIT)) {
        *out_location = (Location){
            .valid = true,
            .tracked = xr_has_flags(location.locationFlags, XR_SPACE_LOCATION_ORIENTATION_TRACKED_BIT),
            .pose = xr_world_pose(world, location.pose),
        };
    }
    return true;
}

Pose xr_world_pose(const World *world, XrPosef in_local_space) {
    XrQuaternionf turn = in_local_space.orientation;
    XrVector3f place = in_local_space.position;
    return (Pose){
        .orientation = glms_quat_init(turn.x, turn.y, turn.z, turn.w),
        .position = vec3_of(place.x, place.y + world->origin_height, place.z),
    };
}
