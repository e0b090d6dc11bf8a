/* From an option's text to its value. */
#ifndef APP_OPTIONS_PARSE_H
#define APP_OPTIONS_PARSE_H

#include "app/options/options.h"

/* A flag's text is "True" or "False". `text` must outlive the options. */
bool set_option(const option_info *option, const char *text, command_options *options,
                topotip_error *error);

/* Writes the place of `word` among `choices`, which end in NULL, in any letter case. */
bool parse_choice(const char *subject, const char *word, const char *const *choices, int *place,
                  topotip_error *error);

/* Writes up to `room` of a box's sides, `stride` apart, and returns how many there are. Returns 0
 * if the text is no such list. An infinite side is open, and is written as 0. */
size_t parse_sides(const char *text, double *sides, size_t stride, size_t room);

#endif
