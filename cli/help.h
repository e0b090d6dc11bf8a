/* The help, from the tables of commands and options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "app/commands/commands.h"

typedef struct option_name {
    char text[32];
} option_name;

/* With dashes for underscores, and none before it. */
option_name shell_name(const option_info *option);

typedef struct default_note {
    char text[48];
} default_note;

/* As " (default: 20)", or empty where the command has none worth saying. */
default_note note_default(const option_info *option, const command *c);

void print_overview(FILE *file);
void print_help(const command *c, FILE *file);

#endif
