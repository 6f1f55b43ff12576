#pragma once

#include "cli/command.h"

#include <stdio.h>

void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const Command *command);
