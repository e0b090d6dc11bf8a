#include "cli/help.h"

#include <string.h>

#include "app/base/escapes.h"
#include "app/options/values.h"

enum { HELP_COLUMN = 27, LINE_WIDTH = 100 };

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

default_note note_default(const option_info *option, const command *c) {
    default_note note = {""};
    const command_options defaults = default_options(c->flag);
    json_t *json = option_json(option, &defaults);
    const json_t *value = json_is_array(json) ? json_array_get(json, 0) : json;
    if (json_is_number(value))
        snprintf(note.text, sizeof note.text, " (default: %g)", json_number_value(value));
    if (json_is_string(value))
        snprintf(note.text, sizeof note.text, " (default: %s)", json_string_value(value));
    json_decref(json);
    return note;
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

/* Breaks lines between words, and starts each further one at HELP_COLUMN. */
static void print_wrapped(const char *text, FILE *file) {
    while (strlen(text) > LINE_WIDTH - HELP_COLUMN) {
        const size_t length = whole_words(text, LINE_WIDTH - HELP_COLUMN);
        fprintf(file, "%.*s\n%*s", (int)length, text, HELP_COLUMN, "");
        text += length + strspn(text + length, " ");
    }
    fprintf(file, "%s\n", text);
}

static void print_option(const option_info *option, const command *c, FILE *file) {
    char usage[64], help[256];
    snprintf(usage, sizeof usage, "--%s %s", shell_name(option).text, option->placeholder);
    if (option->letter)
        fprintf(file, "  -%c, %-20s ", option->letter, usage);
    else
        fprintf(file, "      %-20s ", usage);
    snprintf(help, sizeof help, "%s%s", option->help, note_default(option, c).text);
    print_wrapped(help, file);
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
