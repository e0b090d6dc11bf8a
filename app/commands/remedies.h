/* The library's messages name no option. These are the options that their advice needs. */
#ifndef APP_COMMANDS_REMEDIES_H
#define APP_COMMANDS_REMEDIES_H

#include "app/options/options.h"

/* Ends the message with options that the command has, and that go with those it was given. */
void name_remedy(const command_options *options, topotip_error *error);

#endif
