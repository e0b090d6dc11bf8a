#include "cli/arguments.h"

#include <getopt.h>
#include <string.h>

enum { FIRST_CODE = 256 };

static const option_entry *entry_for(int code, const command *c) {
    for (int i = 0; OPTIONS[i].name; i++)
        if (offers(c, &OPTIONS[i]) && (code == FIRST_CODE + i || code == OPTIONS[i].letter))
            return &OPTIONS[i];
    return NULL;
}

bool parse_arguments(const command *c, int count, char **arguments, options *parsed,
                     topotip_error *error) {
    struct option accepted[MOST_OPTIONS] = {0}, *next = accepted;
    for (int i = 0; OPTIONS[i].name; i++)
        if (offers(c, &OPTIONS[i]))
            *next++ =
                (struct option){OPTIONS[i].name, OPTIONS[i].type != FLAG, NULL, FIRST_CODE + i};
    *parsed = default_options(c->flags);
    for (int code; (code = getopt_long(count, arguments, ":o:qh", accepted, NULL)) != -1;) {
        const option_entry *entry = entry_for(code, c);
        if (code == ':')
            return FAIL(error, "%s needs a value", arguments[optind - 1]);
        if (!entry && optopt > 0 && optopt < FIRST_CODE)
            return FAIL(error, "`%s` has no option -%c", c->name, optopt);
        if (!entry)
            return FAIL(error, "`%s` has no option %s", c->name, arguments[optind - 1]);
        if (!store_option(entry, optarg, parsed, error))
            return false;
    }
    parsed->operands = arguments + optind;
    parsed->operand_count = (size_t)(count - optind);
    return finish_options(parsed, error);
}

void print_overview(FILE *file) {
    fputs("topotip: whether, when and where the shape of a changing point cloud tips\n\n", file);
    for (const command *c = COMMANDS; is_shown(c); c++)
        fprintf(file, "  topotip %s %-*s %s\n", c->name, 20 - (int)strlen(c->name), c->operands,
                c->purpose);
    fputs("\nTry:\n  topotip simulate rvp -o ring.csv\n  topotip run ring.csv -o ring\n\n"
          "`topotip COMMAND --help` lists a command's options.\n",
          file);
}

void print_help(const command *c, FILE *file) {
    fprintf(file, "usage: topotip %s %s [options]\n  %s\n\n%s\n\n", c->name, c->operands,
            c->purpose, c->details);
    for (const option_entry *entry = OPTIONS; entry->name; entry++) {
        if (!offers(c, entry))
            continue;
        char usage[48];
        snprintf(usage, sizeof usage, "--%s %s", entry->name, entry->placeholder);
        if (entry->letter)
            fprintf(file, "  -%c, %-20s %s", entry->letter, usage, entry->help);
        else
            fprintf(file, "      %-20s %s", usage, entry->help);
        print_default(entry, c->flags, file);
        fputc('\n', file);
    }
}
