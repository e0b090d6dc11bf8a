#include "app/base/units.h"

#include <string.h>
#include <strings.h>

/* Only these, since brackets and slashes also hold remarks, zones and ratios. */
static const char *const UNITS[] = {
    "fs",  "ps",      "ns",   "us",    "\u00b5s", "\u03bcs", "ms",    "msec", "s",
    "sec", "seconds", "min",  "mins",  "minutes", "h",       "hr",    "hrs",  "hours",
    "d",   "day",     "days", "weeks", "months",  "yr",      "years", "kyr",  "frames"};

const char *time_unit_in(const char *cell) {
    cell += strspn(cell, " ([");
    const size_t length = strcspn(cell, " )]");
    if (cell[length + strspn(cell + length, " )]")] != '\0')
        return NULL;
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++)
        if (strlen(UNITS[i]) == length && strncasecmp(cell, UNITS[i], length) == 0)
            return UNITS[i];
    return NULL;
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
