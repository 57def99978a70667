#include "cli/commands.h"

#include <stdio.h>

int cli_main(int argc, char **argv) {
    (void)argc, (void)argv;
    puts("breakeven " BREAKEVEN_VERSION);
    return 0;
}
