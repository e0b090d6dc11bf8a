#include "app/options/parse.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/names.h"
#include "app/base/numbers.h"

_Static_assert(sizeof(topotip_ties) == sizeof(int), "a choice is stored as an int");
_Static_assert(sizeof(uint64_t) == sizeof(size_t), "the seed is stored as a count");

static bool refuse(const option_info *option, const char *text, const char *wanted,
                   topotip_error *error) {
    return BAD_SETTING(error, OPT("%s") " is \"%s\", but must be %s", option->name, text, wanted);
}

static bool check_range(const option_info *option, double value, topotip_error *error) {
    if (option->most == 0 || (value >= option->least && value <= option->most))
        return true;
    return BAD_SETTING(error, OPT("%s") " is %g, but must be between %g and %g", option->name,
                       value, option->least, option->most);
}

static bool parse_flag(const option_info *option, const char *text, bool *flag,
                       topotip_error *error) {
    *flag = strcmp(text, "True") == 0;
    return *flag || strcmp(text, "False") == 0 || refuse(option, text, "True or False", error);
}

static bool parse_real(const option_info *option, const char *text, double *value,
                       topotip_error *error) {
    /* "1,500" could be one and a half, or fifteen hundred. */
    if (strchr(text, ',') || !parse_number(text, '.', value))
        return refuse(option, text, "a number such as 0.5", error);
    return check_range(option, *value, error);
}

static bool is_count(const char *text, double least, size_t *count) {
    errno = 0;
    const long long value = is_whole_number(text) ? strtoll(text, NULL, 10) : -1;
    *count = (size_t)value;
    return errno == 0 && (double)value >= least;
}

static bool parse_count(const option_info *option, const char *text, size_t *count,
                        topotip_error *error) {
    const bool allows_all = option->type == CYCLES_VALUE;
    if (allows_all && strcasecmp(text, "all") == 0) {
        *count = TOPOTIP_ALL_CYCLES;
        return true;
    }
    if (is_count(text, option->least, count))
        return check_range(option, (double)*count, error);
    char wanted[64];
    snprintf(wanted, sizeof wanted, "a whole number from %g%s", option->least,
             allows_all ? ", or all" : "");
    return refuse(option, text, wanted, error);
}

/* The second is 1 if it is left out. */
static bool parse_pair(const option_info *option, const char *text, size_t pair[2],
                       topotip_error *error) {
    const char *comma = strchr(text, ',');
    const char *second = comma ? comma + 1 + strspn(comma + 1, " ") : "1";
    char first[24];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(text, ","), text);
    if (is_count(first, option->least, &pair[0]) && is_count(second, option->least, &pair[1]))
        return true;
    char wanted[96];
    snprintf(wanted, sizeof wanted, "%s: whole numbers from 1, as in " EITHER("3,1", "(3, 1)"),
             option->placeholder);
    return refuse(option, text, wanted, error);
}

/* Single digits, between commas or spaces. Returns 0 for anything else. */
static unsigned dimensions_in(const char *text) {
    unsigned flags = 0;
    for (text += strspn(text, ", "); *text; text += 1 + strspn(text + 1, ", ")) {
        const int dimension = *text - '0';
        if (strcspn(text, ", ") != 1 || dimension < 0 || dimension >= TOPOTIP_DIMENSIONS)
            return 0;
        flags |= 1u << dimension;
    }
    return flags;
}

bool parse_choice(const char *subject, const char *word, const char *const *choices, int *place,
                  topotip_error *error) {
    size_t count = 0;
    for (; choices[count]; count++)
        if (strcasecmp(word, choices[count]) == 0) {
            *place = (int)count;
            return true;
        }
    return BAD_SETTING(error, "%s is \"%s\", but must be one of %s", subject, word,
                       list_names((char *const *)choices, count).text);
}

size_t parse_sides(const char *text, double *sides, size_t stride, size_t room) {
    for (size_t count = 0;; count++) {
        char *end;
        const double side = strtod(text, &end);
        if (end == text || !(side >= 0) || (*end && *end != ','))
            return 0;
        if (count < room)
            sides[count * stride] = isinf(side) ? 0 : side;
        if (!*end)
            return count + 1;
        text = end + 1;
    }
}

static bool check_text(const option_info *option, const char *text, topotip_error *error) {
    if (!*text)
        return BAD_SETTING(error, OPT("%s") " is empty", option->name);
    if (option->type != SIDES_VALUE || strcasecmp(text, "none") == 0 ||
        parse_sides(text, NULL, 0, 0) > 0)
        return true;
    return refuse(option, text,
                  "sides such as " EITHER("10,10", "(10, 10)") ", with 0 for an open one", error);
}

bool set_option(const option_info *option, const char *text, command_options *options,
                topotip_error *error) {
    void *member = (char *)options + option->offset;
    switch (option->type) {
    case FLAG_VALUE:
        return parse_flag(option, text, member, error);
    case REAL_VALUE:
        return parse_real(option, text, member, error);
    case COUNT_VALUE:
    case CYCLES_VALUE:
        return parse_count(option, text, member, error);
    case PAIR_VALUE:
        return parse_pair(option, text, member, error);
    case DIMENSIONS_VALUE:
        *(unsigned *)member = dimensions_in(text);
        return *(unsigned *)member != 0 ||
               refuse(option, text, "0, 1 or 2, or several, as in " EITHER("0,1", "[0, 1]"), error);
    case CHOICE_VALUE: {
        char subject[48];
        snprintf(subject, sizeof subject, OPT("%s"), option->name);
        return parse_choice(subject, text, option->choices, member, error);
    }
    default:
        *(const char **)member = text;
        return check_text(option, text, error);
    }
}
