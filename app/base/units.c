#include "app/base/units.h"

#include <string.h>
#include <strings.h>

/* Only these, since brackets and slashes also hold remarks, zones and ratios. */
static const struct {
    const char *name;
    double seconds;
} TIMES[] = {{"fs", 1e-15},      {"ps", 1e-12},       {"ns", 1e-9},        {"us", 1e-6},
             {"\u00b5s", 1e-6},  {"\u03bcs", 1e-6},   {"ms", 1e-3},        {"msec", 1e-3},
             {"s", 1},           {"sec", 1},          {"seconds", 1},      {"min", 60},
             {"mins", 60},       {"minutes", 60},     {"h", 3600},         {"hr", 3600},
             {"hrs", 3600},      {"hour", 3600},      {"hours", 3600},     {"d", 86400},
             {"day", 86400},     {"days", 86400},     {"wk", 604800},      {"week", 604800},
             {"weeks", 604800},  {"month", 2629800},  {"months", 2629800}, {"yr", 31557600},
             {"year", 31557600}, {"years", 31557600}, {"kyr", 31557600e3}, {"frames", 0}};

/* Their letter case counts, since "mM" and "nM" are concentrations. */
static const length_unit LENGTHS[] = {
    {"pm", 1e-12},     {"\u00c5", 1e-10},  {"angstrom", 1e-10}, {"nm", 1e-9},      {"um", 1e-6},
    {"\u00b5m", 1e-6}, {"\u03bcm", 1e-6},  {"micron", 1e-6},    {"microns", 1e-6}, {"mm", 1e-3},
    {"cm", 1e-2},      {"m", 1},           {"km", 1e3},         {"inch", 0.0254},  {"ft", 0.3048},
    {"in", 0.0254},    {"inches", 0.0254}, {"feet", 0.3048},    {"meter", 1},      {"meters", 1},
    {"metre", 1},      {"metres", 1}};

/* Moves past any opening bracket, and returns the length of the one word there; or 0. */
static size_t find_only_word(const char **cell) {
    *cell += strspn(*cell, " ([");
    const size_t length = strcspn(*cell, " )]");
    return (*cell)[length + strspn(*cell + length, " )]")] == '\0' ? length : 0;
}

const char *time_unit_in(const char *cell) {
    const size_t length = find_only_word(&cell);
    for (size_t i = 0; i < sizeof TIMES / sizeof *TIMES; i++)
        if (strlen(TIMES[i].name) == length && strncasecmp(cell, TIMES[i].name, length) == 0)
            return TIMES[i].name;
    return NULL;
}

double seconds_in(const char *unit) {
    for (size_t i = 0; i < sizeof TIMES / sizeof *TIMES; i++)
        if (strcasecmp(unit, TIMES[i].name) == 0)
            return TIMES[i].seconds;
    return 0;
}

const length_unit *length_unit_in(const char *cell) {
    const size_t length = find_only_word(&cell);
    for (size_t i = 0; i < sizeof LENGTHS / sizeof *LENGTHS; i++)
        if (strlen(LENGTHS[i].name) == length && strncmp(cell, LENGTHS[i].name, length) == 0)
            return &LENGTHS[i];
    return NULL;
}

static bool ends_in_a_length(const char *name, size_t length) {
    static const char *const words[] = {"x",        "y",         "z",      "east",   "north",
                                        "easting",  "northing",  "depth",  "height", "alt",
                                        "altitude", "elevation", "length", "width",  "radius",
                                        "diameter", "distance"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        const size_t word = strlen(words[i]);
        if (length >= word && strncasecmp(name + length - word, words[i], word) == 0)
            return true;
    }
    return false;
}

/* In brackets it must stand alone, unlike in "(1/nm)". Without them it must follow a word for a
 * length. */
const length_unit *length_unit_of_name(const char *name, size_t *stem_length) {
    size_t end = strcspn(name, "([");
    const char *unit = name + end;
    if (!*unit) {
        while (end > 0 && (!name[end] || !strchr("_/ ", name[end])))
            end--;
        if (!ends_in_a_length(name, end))
            return NULL;
        unit = name + end + 1;
    }
    while (end > 1 && name[end - 1] == ' ')
        end--;
    *stem_length = end;
    return length_unit_in(unit);
}

const char *time_unit_of_name(const char *name, size_t *stem_length) {
    size_t start = strlen(name);
    *stem_length = start;
    while (start > 0 && !strchr("([/_", name[start - 1]))
        start--;
    const char *unit = start > 1 ? time_unit_in(name + start) : NULL;
    if (!unit)
        return NULL;
    *stem_length = start - 1;
    while (*stem_length > 1 && name[*stem_length - 1] == ' ')
        --*stem_length;
    return unit;
}

bool is_time_with_unit(const char *name) {
    size_t length;
    return time_unit_of_name(name, &length) && (length == 1 || length == strlen("time")) &&
           strncasecmp(name, "time", length) == 0;
}
