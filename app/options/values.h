/* Options as JSON, for run.json and for the defaults that the help and Python show. */
#ifndef APP_OPTIONS_VALUES_H
#define APP_OPTIONS_VALUES_H

#include "app/base/json.h"
#include "app/options/options.h"

/* null where the option was not given and has no default. */
json_t *option_json(const option_info *option, const command_options *options);

/* The recorded options that choose what is read, of those that the command has. */
json_t *input_options_json(const command_options *options);
/* All the other recorded options. */
json_t *settings_json(const command_options *options);

#endif
