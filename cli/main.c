#include <string.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/process.h"

static int run_command_line(const command *c, int count, char **arguments, topotip_error *error) {
    options o;
    if (!parse_arguments(c, count, arguments, &o, error))
        return BAD_USAGE;
    if (o.help) {
        print_help(c, stdout);
        return DONE;
    }
    exit_on_interrupt();
    console s = {.command = c, .quiet = o.quiet, .started = seconds_now()};
    const front_end front = front_end_of(&s);
    const topotip_status status = execute(c, &o, &front, error);
    return status == TOPOTIP_OK ? DONE : status == TOPOTIP_BAD_SETTING ? BAD_USAGE : FAILED;
}

int main(int count, char **arguments) {
    const char *name = count > 1 ? arguments[1] : "";
    if (!strcmp(name, "--version")) {
        printf("topotip %s\n", topotip_version());
        return DONE;
    }
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
        print_overview(stdout);
        return DONE;
    }
    for (const command *c = COMMANDS; is_shown(c); c++) {
        if (strcmp(name, c->name) != 0)
            continue;
        topotip_error error = {0};
        const int status = run_command_line(c, count - 1, arguments + 1, &error);
        if (status != DONE)
            fprintf(stderr, "topotip: %s\n", error.message);
        if (status == BAD_USAGE)
            fprintf(stderr, "See `topotip %s --help`.\n", c->name);
        return status;
    }
    if (*name)
        fprintf(stderr, "topotip: there is no command \"%s\"\n\n", name);
    print_overview(stderr);
    return BAD_USAGE;
}
