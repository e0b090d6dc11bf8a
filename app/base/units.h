/* Units of time and length, as a file gives them. */
#ifndef APP_BASE_UNITS_H
#define APP_BASE_UNITS_H

#include <stdbool.h>
#include <stddef.h>

/* The unit in a cell such as "s", "(sec)" or "[ms]", as a constant text; or NULL. */
const char *time_unit_in(const char *cell);

/* The same at the end of a name such as "time (s)", "t/ps" or "age_days". Writes how long the name
 * is without it. */
const char *time_unit_of_name(const char *name, size_t *stem_length);

/* As "time_s" or "t_ms". */
bool is_time_with_unit(const char *name);

/* Of a unit of time, in any letter case; 0 for one such as "frames", or for none. */
double seconds_in(const char *unit);

typedef struct length_unit {
    const char *name;
    double metres;
} length_unit;

/* As those for time; NULL where there is none. */
const length_unit *length_unit_in(const char *cell);
const length_unit *length_unit_of_name(const char *name, size_t *stem_length);

#endif
