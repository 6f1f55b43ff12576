#include "cli/stage.h"

#include "base/array.h"
#include "base/file.h"
#include "base/pose.h"
#include "layout/placing.h"
#include "viewer/labels.h"

#include <stdlib.h>

enum {
    SMALLEST_SIDE = 16,
    LARGEST_SIDE = 16384,
};

const Option option_room = {.name = "--room", .value_name = "FILE", .help = "Use this room file"};
const Option option_place = {
    .name = "--place", .choices = place_kind_names, .help = "Where the graph starts"};
const Option option_script = {
    .name = "--script", .value_name = "FILE", .help = "Play input and commands from a file"};
const Option option_events = {
    .name = "--events", .value_name = "FILE", .help = "Write a line of JSON for each event"};
const Option option_size = {
    .name = "--size", .value_name = "WxH", .help = "Pixels an eye (default 1600x900)"};
const Option option_device = {
    .name = "--device",
    .choices = LIST(char *, "hololens2"),
    .help = "Show what this headset would",
};

static bool parse_side(const char **cursor, uint32_t *out_side) {
    char *end;
    unsigned long side = strtoul(*cursor, &end, 10);
    bool ok = **cursor >= '0' && **cursor <= '9' && side >= SMALLEST_SIDE && side <= LARGEST_SIDE;
    *cursor = end;
    *out_side = (uint32_t)side;
    return ok;
}

static bool choose_screen(const Arguments *arguments, Screen *screen, Error *error) {
    if (arguments_has(arguments, &option_device)) {
        *screen = (Screen){1440, 936, glm_rad(43), .is_device = true, .blend = BLEND_ADDITIVE};
    } else {
        *screen = (Screen){1600, 900, glm_rad(90), .blend = BLEND_OPAQUE};
    }
    const char *size = arguments_value(arguments, &option_size);
    const char *cursor = size;
    if (size && !(parse_side(&cursor, &screen->width) && (*cursor == 'x' || *cursor == 'X') &&
                  (cursor++, parse_side(&cursor, &screen->height)) && !*cursor)) {
        return FAIL(error, ERROR_USAGE,
                    "--size needs WIDTHxHEIGHT, each from %d to %d, such as 1280x720; not '%s'",
                    SMALLEST_SIDE, LARGEST_SIDE, size);
    }
    // A picture wider than 16:9 shows more at the sides, not less of the graph.
    float widening = (float)screen->width / (float)screen->height / (16.0F / 9);
    if (!screen->is_device && widening > 1) {
        screen->horizontal_fov = 2 * atanf(tanf(screen->horizontal_fov / 2) * widening);
    }
    return true;
}

// A narrow view looks down a little, to take in the root and the toolbar.
static Pose start_pose(const Stage *stage) {
    const GraphSetup *setup = &stage->scene.graphs[0];
    Pose start = stage->room.start;
    Placement placement = setup->is_placed && setup->was_placed_by_user
                              ? setup->placement
                              : place_as(setup->placement.kind, &stage->room.room, start);
    Pose pose = place_viewpoint(&placement, start);
    if (stage->screen.is_device && placement.kind != PLACE_DESK && placement.kind != PLACE_FLOOR) {
        Ribbon ribbon = ribbon_of(&placement);
        vec3s target = vec3_of((placement.bar_left + placement.bar_right) / 2, 4 * ROW_HEIGHT, 0);
        pose = pose_looking_at(start.position, ribbon_point_to_world(&ribbon, target));
    }
    return pose;
}

static bool choose_scene(const Arguments *arguments, Scene *scene, Error *error) {
    GraphSetup *first = &scene->graphs[0];
    for (int kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        if (arguments_is(arguments, &option_place, place_kind_names[kind])) {
            first->placement.kind = (PlaceKind)kind;
        }
    }
    return filters_from_arguments(arguments, &scene->filters, error);
}

bool stage_check_output(const Arguments *arguments, const Option *output, Error *error) {
    const char *path = arguments_value(arguments, output);
    const char *inputs[] = {arguments->operand_count > 0 ? arguments->operands[0] : NULL,
                            arguments_value(arguments, &option_room),
                            arguments_value(arguments, &option_script)};
    for (size_t i = 0; path && i < COUNT_OF(inputs); i++) {
        if (inputs[i] && file_is_same(path, inputs[i])) {
            return FAIL(error, ERROR_USAGE, "%s %s would overwrite an input", output->name, path);
        }
    }
    return true;
}

static bool load_script(FrameLoop *loop, const Arguments *arguments, bool for_picture, Error *error) {
    loop->script_path = arguments_value(arguments, &option_script);
    if (loop->script_path) {
        ScriptOptions options = {.check_command = viewer_check_command, .keeps_control = for_picture};
        loop->script = script_load(loop->script_path, &options, error);
    }
    return loop->script || !loop->script_path;
}

bool stage_load(Stage *stage, const Arguments *arguments, Error *error) {
    LoadedProfile *loaded = &stage->loaded;
    if (!load_unfiltered_profile(arguments, &stage->source, loaded, error)) {
        return false;
    }
    ViewerOptions options = {.profile = &loaded->profile,
                             .title = path_base_name(loaded->name),
                             .measure = loaded->measure,
                             .fallback_room = &stage->room,
                             .scene = &stage->scene};
    stage->viewer = viewer_create(&options, error);
    if (!stage->viewer) {
        error_add_context(error, "%s", loaded->name);
    }
    return stage->viewer != NULL;
}

bool stage_begin(Stage *stage, const Arguments *arguments, Error *error) {
    stage->loop.viewer = stage->viewer;
    stage->exporter = exporter_attach(&stage->loop, (ExportSubject){&stage->loaded, arguments},
                                      stage->is_for_picture, error);
    return stage->exporter && event_log_open(arguments_value(arguments, &option_events), stage->source.path,
                                             &stage->loop.events, error);
}

Stage *stage_create(const Arguments *arguments, const ProfileSource *source, bool for_picture, Error *error) {
    Stage *stage = calloc(1, sizeof *stage);
    if (!stage) {
        error_format(error, ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    stage->is_for_picture = for_picture;
    stage->source = *source;
    stage->source.progress = &stage->progress;
    if (!choose_screen(arguments, &stage->screen, error) || !choose_scene(arguments, &stage->scene, error) ||
        !stage_check_output(arguments, &option_events, error) ||
        !room_file_load(arguments_value(arguments, &option_room), &stage->room, error) ||
        !load_script(&stage->loop, arguments, for_picture, error)) {
        stage_destroy(stage);
        return NULL;
    }
    stage->start = start_pose(stage);
    return stage;
}

void stage_destroy(Stage *stage) {
    if (stage->loop.host) {
        stage->loop.host->destroy(stage->loop.host);
    }
    exporter_destroy(stage->exporter);
    event_log_close(&stage->loop.events);
    viewer_destroy(stage->viewer);
    script_destroy(stage->loop.script);
    profile_free(&stage->loaded.profile);
    free(stage);
}
