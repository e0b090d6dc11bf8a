/* The command line, and its help. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "app/commands/commands.h"

/* `arguments` begin with the command's name. */
bool parse_arguments(const command *c, int count, char **arguments, options *parsed,
                     topotip_error *error);

void print_overview(FILE *file);
void print_help(const command *c, FILE *file);

#endif
