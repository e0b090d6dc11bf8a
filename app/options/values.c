#include "app/options/values.h"

#include <math.h>

static json_t *count_json(const option_info *option, size_t count) {
    if (option->type == CYCLES_VALUE && count == TOPOTIP_ALL_CYCLES)
        return json_string("all");
    if (count == STEPS_NOT_GIVEN || (double)count < option->least)
        return json_null();
    return json_integer((json_int_t)count);
}

static json_t *dimensions_json(unsigned flags) {
    json_t *list = json_array();
    for (int dimension = 0; dimension < TOPOTIP_DIMENSIONS; dimension++)
        if (flags & (1u << dimension))
            list = append_json(list, json_integer(dimension));
    return list;
}

static json_t *pair_json(const size_t pair[2]) {
    if (pair[0] == 0)
        return json_null();
    return json_pack("[I, I]", (json_int_t)pair[0], (json_int_t)pair[1]);
}

json_t *option_json(const option_info *option, const command_options *options) {
    const void *member = (const char *)options + option->offset;
    switch (option->type) {
    case FLAG_VALUE:
        return json_boolean(*(const bool *)member);
    case REAL_VALUE:
        return finite_json(*(const double *)member);
    case COUNT_VALUE:
    case CYCLES_VALUE:
        return count_json(option, *(const size_t *)member);
    case CHOICE_VALUE:
        return json_string(option->choices[*(const int *)member]);
    case DIMENSIONS_VALUE:
        return dimensions_json(*(const unsigned *)member);
    case PAIR_VALUE:
        return pair_json(member);
    default:
        return text_json(*(const char *const *)member);
    }
}

json_t *input_options_json(const command_options *options) {
    json_t *object = json_object();
    for (const option_info *option = OPTIONS; option->name; option++)
        if (!option->not_recorded && option->section == INPUT_SECTION &&
            (option->commands & options->command))
            object = set_json(object, option->name, option_json(option, options));
    return object;
}

json_t *settings_json(const command_options *options) {
    json_t *object = json_object();
    for (const option_info *option = OPTIONS; option->name; option++)
        if (!option->not_recorded && option->section != INPUT_SECTION)
            object = set_json(object, option->name, option_json(option, options));
    return object;
}
