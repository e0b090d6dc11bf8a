#include "app/options/options.h"

#include <math.h>
#include <string.h>

#include "topotip/bands.h"

const option_info OPTIONS[] = {
#define OPTION(member, default_value, ...)                                                         \
    {.offset = offsetof(command_options, member), __VA_ARGS__},
#define SETTING(member, ...) OPTION(settings.member, __VA_ARGS__)
#include "tables/options.def"
#undef SETTING
#undef OPTION
    {0},
};

_Static_assert(sizeof OPTIONS / sizeof *OPTIONS <= MOST_OPTIONS, "front ends make room for all");

/* Section 3.4 of the paper, with a group per region. */
static void set_fmri_defaults(command_options *options) {
    options->columns.groups = "region";
    options->max_points = 600;
    options->steps = STEPS_NOT_GIVEN;
    options->settings.cycles = 20;
    options->settings.match = TOPOTIP_MATCH_ID;
    options->settings.field = TOPOTIP_FIELD_GEOM;
    options->settings.unpaired = true;
}

command_options default_options(int command) {
    command_options options = {
        .command = command,
        .settings = topotip_default_settings(),
#define SETTING(...)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a default may be a list in braces */
#define OPTION(member, default_value, ...) .member = default_value,
#include "tables/options.def"
#undef SETTING
#undef OPTION
    };
    if (command == FMRI)
        set_fmri_defaults(&options);
    return options;
}

const option_info *find_option(int command, const char *name) {
    for (const option_info *option = OPTIONS; option->name; option++)
        if ((option->commands & command) && strcmp(option->name, name) == 0)
            return option;
    return NULL;
}

size_t window_stride(const command_options *options) {
    return options->every > 0 ? options->every : (options->window + 1) / 2;
}

bool has_box_sides(const command_options *options) {
    return options->box && strcasecmp(options->box, "none") != 0;
}
