#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/arguments.h"

void print_overview(FILE *file);
void print_help(FILE *file, const command *c);

#endif
