#include "base/array.h"
#include "base/file.h"
#include "cli/output/generate.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    void (*print)(FILE *stream);
} kinds[] = {
    {"man", man_page_print},
    {"bash", bash_completion_print},
    {"zsh", zsh_completion_print},
    {"fish", fish_completion_print},
};

static const Option option_output = {
    .name = "--output",
    .short_name = "-o",
    .value_name = "OUT",
    .help = "Write to this file, not to standard output",
};

static const char *kind_name_at(size_t index) {
    return index < COUNT_OF(kinds) ? kinds[index].name : NULL;
}

static bool run_generate(const Arguments *arguments, Error *error) {
    const char *path = arguments_value(arguments, &option_output);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(arguments->operands[0], kinds[i].name) == 0) {
            OutputFile output;
            if (!output_file_open(path ? path : "-", &output, error)) {
                return false;
            }
            kinds[i].print(output.stream);
            return output_file_commit(&output, error);
        }
    }
    return FAIL(error, ERROR_USAGE, "generate takes man, bash, zsh or fish, not '%s'",
                arguments->operands[0]);
}

const Command command_generate = {
    .name = "generate",
    .operands = "KIND",
    .min_operands = 1,
    .max_operands = 1,
    .operand_words = kind_name_at,
    .summary = "Write the man page or a shell's completion",
    .description = "KIND is man, bash, zsh or fish. Installing puts all four in their usual places.",
    .options = LIST(Option *, &option_output),
    .examples = LIST(char *, "flamewalk generate man | man -l -",
                     "flamewalk generate bash -o ~/.local/share/bash-completion/completions/flamewalk",
                     "flamewalk generate fish | source"),
    .run = run_generate,
};
