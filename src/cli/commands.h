#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

int cli_main(int argc, char **argv);

#endif
