#include "cli/arguments.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "app/options/parse.h"
#include "cli/help.h"

/* getopt_long returns a short option's letter, or this plus a long one's place in OPTIONS. */
enum { FIRST_CODE = 256 };

/* What getopt_long takes. It points into itself, so do not copy it. */
typedef struct option_syntax {
    struct option long_options[MOST_OPTIONS + 1];
    option_name names[MOST_OPTIONS];
    char letters[2 * MOST_OPTIONS];
} option_syntax;

static void list_options(const command *c, option_syntax *syntax) {
    /* The leading colon makes a missing value differ from an unknown option. */
    *syntax = (option_syntax){.long_options = {{"help", no_argument, NULL, 'h'}}, .letters = ":h"};
    size_t count = 1, length = 2;
    for (int i = 0; OPTIONS[i].name; i++) {
        const option_info *option = &OPTIONS[i];
        if (!(option->commands & c->flag))
            continue;
        const int argument = option->type == FLAG_VALUE ? no_argument : required_argument;
        syntax->names[i] = shell_name(option);
        syntax->long_options[count++] =
            (struct option){syntax->names[i].text, argument, NULL, FIRST_CODE + i};
        if (option->letter)
            syntax->letters[length++] = option->letter;
        if (option->letter && argument == required_argument)
            syntax->letters[length++] = ':';
    }
}

static const option_info *option_for(int code) {
    for (int i = 0; OPTIONS[i].name; i++)
        if (code == FIRST_CODE + i || code == OPTIONS[i].letter)
            return &OPTIONS[i];
    return NULL;
}

static bool is_option_of_run(const char *word) {
    for (const option_info *option = OPTIONS; option->name; option++)
        if ((option->commands & RUN) &&
            strcmp(word + strspn(word, "-"), shell_name(option).text) == 0)
            return true;
    return false;
}

/* `word` is the last that getopt_long has read. */
static bool take_option(const command *c, int code, const char *word, command_line *line,
                        topotip_error *error) {
    const option_info *option = option_for(code);
    if (option)
        return set_option(option, optarg ? optarg : "True", &line->call.options, error);
    if (code == 'h') {
        line->wants_help = true;
        return true;
    }
    if (code == ':')
        return BAD_SETTING(error, "%s needs a value", word);
    if (optopt > 0 && optopt < FIRST_CODE)
        return BAD_SETTING(error, "`%s` has no option -%c", c->name, optopt);
    if (c->flag == WATCH && is_option_of_run(word))
        return BAD_SETTING(
            error, "%s needs the whole series, so it is for `run` and not for `watch`", word);
    return BAD_SETTING(error, "`%s` has no option %s", c->name, word);
}

static bool take_operands(const command *c, char **words, size_t count, command_line *line,
                          topotip_error *error) {
    const bool lacks_folder = (c->flag & (SERIES_COMMANDS | WATCH)) && !line->call.options.output;
    if (count < c->least_operands || count > c->most_operands || lacks_folder)
        return BAD_SETTING(error, "usage: topotip %s %s [options]", c->name, c->operands);
    line->operands = calloc(count, sizeof *line->operands);
    if (!line->operands)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        line->operands[i].name = words[i];
    line->call.operands = line->operands;
    line->call.operand_count = count;
    return true;
}

bool parse_arguments(const command *c, int count, char **arguments, command_line *line,
                     topotip_error *error) {
    *line = (command_line){.call.options = default_options(c->flag)};
    option_syntax syntax;
    list_options(c, &syntax);
    int code;
    while ((code = getopt_long(count, arguments, syntax.letters, syntax.long_options, NULL)) != -1)
        if (!take_option(c, code, arguments[optind - 1], line, error))
            return false;
    return line->wants_help ||
           take_operands(c, arguments + optind, (size_t)(count - optind), line, error);
}
