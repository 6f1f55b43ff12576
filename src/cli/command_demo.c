#include "cli/demos.h"
#include "cli/view/show.h"

static bool run_demo(const Arguments *arguments, Error *error) {
    Sources sources;
    return demo_find(arguments->operand_count > 0 ? arguments->operands[0] : NULL, &sources, error) &&
           show(arguments, &sources, error);
}

const Command command_demo = {
    .name = "demo",
    .operands = "[NAME]",
    .max_operands = 1,
    .operand_words = demo_name_at,
    .summary = "View a built-in profile",
    .description =
        "site-builder (the default) is a recording of a static site generator on Node.js.\n"
        "time is a service on Node.js that warms up, changes phase and stalls about once a second.\n"
        "threads is a thread pool in C that deals out its work unevenly.\n"
        "matrix and matrix-blocked trace a matrix product before and after blocking; memory shows both.\n"
        "invoices and invoices-fixed are one program before and after a fix, and compare shows both.",
    .options = LIST(Option *, SHOW_OPTIONS),
    .examples =
        LIST(char *, "flamewalk demo", "flamewalk demo compare",
             "flamewalk demo site-builder --device hololens2", "flamewalk demo --remote 192.168.1.20"),
    .run = run_demo,
};
