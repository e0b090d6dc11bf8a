#include "cli/help.h"

#include <string.h>

#include "app/options/values.h"

static const char *const HEADINGS[OPTION_SECTIONS] = {
    [INPUT_SECTION] = "What to read",   [PREPARATION_SECTION] = "Making the frames",
    [METHOD_SECTION] = "The method",    [SERIES_SECTION] = "The series",
    [SIMULATION_SECTION] = "The model", [GENERAL_SECTION] = "General",
};

option_name shell_name(const option_info *option) {
    option_name name;
    snprintf(name.text, sizeof name.text, "%s", option->name);
    for (char *c = name.text; *c; c++)
        if (*c == '_')
            *c = '-';
    return name;
}

void print_default(const option_info *option, const command *c, FILE *file) {
    const command_options defaults = default_options(c->flag);
    json_t *json = option_json(option, &defaults);
    const json_t *value = json_is_array(json) ? json_array_get(json, 0) : json;
    if (json_is_number(value))
        fprintf(file, " (default: %g)", json_number_value(value));
    if (json_is_string(value))
        fprintf(file, " (default: %s)", json_string_value(value));
    json_decref(json);
}

void print_overview(FILE *file) {
    fputs("topotip: whether, when and where the shape of a changing point cloud tips\n\n", file);
    for (const command *c = COMMANDS; c->name; c++)
        fprintf(file, "  topotip %s %-*s %s\n", c->name, 20 - (int)strlen(c->name), c->operands,
                c->purpose);
    fputs("\nTry:\n  topotip simulate rvp -o ring.csv\n  topotip run ring.csv -o ring\n\n"
          "`topotip COMMAND --help` lists a command's options.\n",
          file);
}

static void print_option(const option_info *option, const command *c, FILE *file) {
    char usage[64];
    snprintf(usage, sizeof usage, "--%s %s", shell_name(option).text, option->placeholder);
    if (option->letter)
        fprintf(file, "  -%c, %-20s %s", option->letter, usage, option->help);
    else
        fprintf(file, "      %-20s %s", usage, option->help);
    print_default(option, c, file);
    fputc('\n', file);
}

void print_help(const command *c, FILE *file) {
    fprintf(file, "usage: topotip %s %s [options]\n  %s\n\n%s\n", c->name, c->operands, c->purpose,
            c->details);
    for (option_section section = 0; section < OPTION_SECTIONS; section++) {
        bool has_heading = false;
        for (const option_info *option = OPTIONS; option->name; option++) {
            if (option->section != section || !(option->commands & c->flag))
                continue;
            if (!has_heading)
                fprintf(file, "\n%s:\n", HEADINGS[section]);
            has_heading = true;
            print_option(option, c, file);
        }
    }
    fprintf(file, "  -h, %-20s show this help\n", "--help");
}
