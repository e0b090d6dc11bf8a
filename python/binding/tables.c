/* The tables of options and of indicators, for the package and for the writer of its signatures. */
#include <stdlib.h>

#include "app/base/indicators.h"
#include "app/options/values.h"
#include "app/read/table/guess.h"
#include "python/binding/call.h"

static const char *const TYPE_NAMES[] = {
    [FLAG_VALUE] = "flag",     [REAL_VALUE] = "real",       [COUNT_VALUE] = "count",
    [CYCLES_VALUE] = "cycles", [CHOICE_VALUE] = "choice",   [DIMENSIONS_VALUE] = "dimensions",
    [PAIR_VALUE] = "pair",     [NAME_VALUE] = "name",       [PATH_VALUE] = "path",
    [COLUMN_VALUE] = "column", [COLUMNS_VALUE] = "columns", [SIDES_VALUE] = "sides",
    [TIME_VALUE] = "time",
};

/* `texts` end in NULL, or are NULL. */
static json_t *list_json(const char *const *texts) {
    json_t *list = json_array();
    for (; texts && *texts; texts++)
        list = append_json(list, json_string(*texts));
    return list;
}

static json_t *describe_option(const option_info *option, const command_options *defaults) {
    json_t *json = json_object();
    json = set_json(json, "type", json_string(TYPE_NAMES[option->type]));
    json = set_json(json, "section", json_integer(option->section));
    json = set_json(json, "help", json_string(option->help));
    json = set_json(json, "choices", list_json(option->choices));
    return set_json(json, "default", option_json(option, defaults));
}

static json_t *describe_commands(void) {
    json_t *commands = json_object();
    for (const command *c = COMMANDS; c->name; c++) {
        const command_options defaults = default_options(c->flag);
        json_t *options = json_object();
        for (const option_info *option = OPTIONS; option->name; option++)
            if (option->commands & c->flag)
                options = set_json(options, option->name, describe_option(option, &defaults));
        commands = set_json(commands, c->name, options);
    }
    return commands;
}

static json_t *describe_indicators(void) {
    json_t *indicators = json_object();
    for (const indicator_info *row = INDICATORS; row < INDICATORS + TOPOTIP_INDICATORS; row++)
        indicators = set_json(indicators, row->name,
                              json_pack("{s:i, s:i, s:b}", "format", row->format, "headline",
                                        row->headline, "is_count", row->is_count));
    return indicators;
}

static bool give_tables(const command_call *call, topotip_error *error) {
    json_t *tables =
        json_pack("[o, o, o]", describe_commands(), describe_indicators(), list_json(TIME_NAMES));
    char *text = json_dumps(tables, 0);
    const bool ok =
        text ? extend_text(python_call_of(call)->answers, text, error) : OUT_OF_MEMORY(error);
    free(text);
    json_decref(tables);
    return ok;
}

/* Answers with JSON: each command's options by name, the indicators by name, and the names by which
 * a time column is found. */
TOPOTIP_API topotip_status topotip_python_tables(python_call *call) {
    return run_for_python(REPORT, give_tables, call);
}
