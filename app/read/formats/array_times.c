#include "app/read/formats/array_times.h"

#include <math.h>
#include <string.h>
#include <time.h>

/* NumPy's unit, as in the type "<M8[ms]". Months and years have no fixed length. */
typedef struct tick {
    const char *name;
    long double seconds;
    int months;
} tick;

static const tick *find_tick(const char *type) {
    static const tick ticks[] = {{"[Y]", 31556952, 12}, {"[M]", 2629746, 1}, {"[W]", 604800, 0},
                                 {"[D]", 86400, 0},     {"[h]", 3600, 0},    {"[m]", 60, 0},
                                 {"[s]", 1, 0},         {"[ms]", 1e-3L, 0},  {"[us]", 1e-6L, 0},
                                 {"[ns]", 1e-9L, 0},    {"[ps]", 1e-12L, 0}, {"[fs]", 1e-15L, 0}};
    if (strlen(type) < 3 || !strchr("Mm", type[1]) || type[2] != '8')
        return NULL;
    for (size_t i = 0; i < sizeof ticks / sizeof *ticks; i++)
        if (strcmp(type + 3, ticks[i].name) == 0)
            return &ticks[i];
    return NULL;
}

static long double seconds_of(int64_t count, const tick *unit, bool is_date) {
    enum { MOST_TICKS_OF_A_CALENDAR = 100000 };
    if (count == INT64_MIN)
        return NAN;
    if (!is_date || unit->months == 0 || count > MOST_TICKS_OF_A_CALENDAR ||
        count < -MOST_TICKS_OF_A_CALENDAR)
        return (long double)count * unit->seconds;
    struct tm date = {.tm_year = 70, .tm_mon = (int)count * unit->months, .tm_mday = 1};
    return (long double)timegm(&date);
}

static bool read_time(const numpy_array *array, const tick *unit, bool is_date, array_time *time,
                      topotip_error *error) {
    *time = (array_time){0};
    if (!unit && strcmp(array->type + 1, "i8") != 0)
        return read_array_values(array, &time->value, 1, error);
    int64_t count;
    if (!read_array_integer(array, &count, error))
        return false;
    const long double exact = unit ? seconds_of(count, unit, is_date) : (long double)count;
    *time = (array_time){.value = (double)exact, .remainder = (double)(exact - (double)exact)};
    return true;
}

bool read_array_times(const numpy_array *array, size_t count, array_times *times,
                      topotip_error *error) {
    const tick *unit = find_tick(array->type);
    if (!unit && !holds_numbers(array))
        return BAD_INPUT(error,
                         "%s holds neither numbers nor NumPy's dates; convert it, or number the "
                         "frames with " OPT("time='frame'"),
                         array->name);
    times->are_dates = unit && array->type[1] == 'M';
    times->are_seconds = unit && !times->are_dates;
    buffer items = {0}; /* which grows, so that only what is really there takes memory */
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        array_time time;
        ok = read_time(array, unit, times->are_dates, &time, error) &&
             extend(&items, &time, sizeof time, error);
    }
    times->items = (array_time *)items.data;
    return ok;
}
