#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/process.h"

static bool run_command_line(const command *c, int count, char **arguments, topotip_error *error) {
    command_line line;
    bool ok = parse_arguments(c, count, arguments, &line, error);
    if (ok && line.wants_help) {
        print_help(c, stdout);
    } else if (ok) {
        exit_on_interrupt();
        if (c->flag == WATCH)
            finish_on_interrupt();
        console screen = {.options = &line.call.options, .started = seconds_now()};
        line.call.front = front_end_of(&screen);
        ok = execute(c->body, &line.call, error);
    }
    free(line.operands);
    return ok;
}

static int report_failure(const command *c, const topotip_error *error) {
    fputs("topotip: ", stderr);
    write_message(stderr, error->message, SHELL_SYNTAX);
    fputc('\n', stderr);
    if (error->status != TOPOTIP_BAD_SETTING)
        return FAILED;
    fprintf(stderr, "See `topotip %s --help`.\n", c->name);
    return BAD_USAGE;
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
    const command *c = find_command(name);
    if (!c) {
        if (*name) {
            print_line("topotip: there is no command \"%s\"", name);
            fputc('\n', stderr);
        }
        print_overview(stderr);
        return BAD_USAGE;
    }
    topotip_error error = {0};
    return run_command_line(c, count - 1, arguments + 1, &error) ? DONE : report_failure(c, &error);
}
