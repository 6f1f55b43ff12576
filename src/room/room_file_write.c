#include "room/room_file.h"

#include "base/file.h"
#include "base/pose.h"

static void write_vector(FILE *stream, const char *key, vec3s vector) {
    fprintf(stream, "\"%s\": [%.4f, %.4f, %.4f]", key, (double)vector.x, (double)vector.y, (double)vector.z);
}

static void write_surface(FILE *stream, const Surface *surface) {
    vec3s normal = pose_direction_to_world(surface->pose, vec3_of(0, 0, 1));
    // The last digits of a level surface's normal would decide which way it is turned when it is read.
    if (surface->kind != SURFACE_WALL && fabsf(normal.y) > 0.999F) {
        normal = vec3_of(0, normal.y > 0 ? 1.0F : -1.0F, 0);
    }
    fprintf(stream, "    {\"kind\": \"%s\", ", surface_kind_names[surface->kind]);
    write_vector(stream, "center", surface->pose.position);
    fputs(", ", stream);
    write_vector(stream, "normal", normal);
    fprintf(stream, ", \"size\": [%.3f, %.3f]", (double)surface->width, (double)surface->height);
    if (surface->kind != SURFACE_WALL) {
        vec3s across = pose_point_to_local(pose_facing(vec3_of(0, 0, 0), normal),
                                           pose_direction_to_world(surface->pose, vec3_of(1, 0, 0)));
        fprintf(stream, ", \"turn\": %.2f", (double)glm_deg(atan2f(across.y, across.x)));
    }
    fputs("}", stream);
}

bool room_file_save(const RoomFile *file, const char *path, Error *error) {
    OutputFile output;
    if (!output_file_open(path, &output, error)) {
        return false;
    }
    FILE *stream = output.stream;
    fprintf(stream, "{\n  \"version\": %d,\n  \"start\": {", ROOM_FORMAT_VERSION);
    write_vector(stream, "position", file->start.position);
    fputs(", ", stream);
    write_vector(stream, "looking_at", ray_point(pose_ray(file->start), 2));
    fputs("},\n  \"surfaces\": [", stream);
    for (uint32_t i = 0; i < file->room.surface_count; i++) {
        fputs(i > 0 ? ",\n" : "\n", stream);
        write_surface(stream, &file->room.surfaces[i]);
    }
    fputs("\n  ]\n}\n", stream);
    return output_file_commit(&output, error);
}
