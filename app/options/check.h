#ifndef APP_OPTIONS_CHECK_H
#define APP_OPTIONS_CHECK_H

#include "app/options/options.h"

/* Refuses options that are each in range, but cannot work, or cannot work together. */
bool check_options(const command_options *options, topotip_error *error);

#endif
