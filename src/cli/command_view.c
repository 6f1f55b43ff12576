#include "cli/show.h"

static bool run_view(const Arguments *arguments, Error *error) {
    return show(arguments, &(ProfileSource){.path = arguments->operands[0]}, error);
}

const Command command_view = {
    .name = "view",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Put a profile on the wall, in a headset or a window",
    .description =
        "Point to inspect, pinch or click to select, and do so twice to zoom. In the window, WASD walks,\n"
        "right-drag looks around and H lists the controls.",
    .options = LIST(Option *, SHOW_OPTIONS),
    .examples =
        LIST(char *, "flamewalk view app.cpuprofile", "flamewalk view app.cpuprofile --display xr --events -",
             "flamewalk view app.cpuprofile --device hololens2"),
    .run = run_view,
};
