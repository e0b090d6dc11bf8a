#include "base/settings.h"

#include <math.h>

#include "base/error.h"
#include "tables/option.h"

#define OPTION(...) /* the application's options are skipped */

const char *topotip_version(void) {
    return TOPOTIP_VERSION;
}

topotip_settings topotip_default_settings(void) {
    return (topotip_settings){
#define SETTING(member, default_value, ...) .member = (default_value),
#include "tables/options.def"
#undef SETTING
    };
}

static const option_info ROWS[] = {
#define SETTING(member, default_value, option_name, ...) {.name = #member, __VA_ARGS__},
#include "tables/options.def"
#undef SETTING
};

enum { ROW_COUNT = sizeof ROWS / sizeof *ROWS };

/* The settings as numbers, in the order of the rows. */
typedef struct setting_values {
    double of_row[ROW_COUNT];
} setting_values;

static setting_values values_of(const topotip_settings *settings) {
    return (setting_values){{
#define SETTING(member, ...) (double)settings->member,
#include "tables/options.def"
#undef SETTING
    }};
}

size_t tt_list_key_settings(const topotip_settings *settings, double values[TT_MAX_SETTINGS]) {
    const setting_values all = values_of(settings);
    size_t count = 0;
    for (size_t row = 0; row < ROW_COUNT; row++)
        if (!ROWS[row].not_in_key)
            values[count++] = all.of_row[row];
    return count;
}

static topotip_status check_range(const option_info *row, double value, topotip_error *error) {
    double most = row->most;
    for (size_t choice = 0; row->choices && row->choices[choice]; choice++)
        most = (double)choice;
    if (most > 0 && !(value >= row->least && value <= most))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "%s is %g, but must be between %g and %g",
                       row->name, value, row->least, most);
    if (value < row->least && row->least > 0)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "%s is %g, but must be at least %g", row->name,
                       value, row->least);
    return TOPOTIP_OK;
}

static topotip_status check_regularisation(const char *name, double eps, topotip_error *error) {
    if (eps > 0 && eps < 1e-6)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "%s is %g, but must be at least 1e-06, or 0 for exact transport", name, eps);
    return TOPOTIP_OK;
}

topotip_status topotip_check_settings(const topotip_settings *settings, topotip_error *error) {
    const topotip_settings defaults = topotip_default_settings();
    const setting_values given = values_of(settings), by_default = values_of(&defaults);
    for (size_t row = 0; row < ROW_COUNT; row++)
        if (given.of_row[row] !=
            by_default.of_row[row]) /* a default of 0 may stand for "not given" */
            TT_TRY(check_range(&ROWS[row], given.of_row[row], error));
    TT_TRY(check_regularisation("eps_points", settings->eps_points, error));
    TT_TRY(check_regularisation("eps_cycles", settings->eps_cycles, error));
    if (!(settings->threshold > 0))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "threshold is %g, but must be positive",
                       settings->threshold);
    if (settings->incidence == TOPOTIP_INCIDENCE_HARMONIC && settings->dimensions != TOPOTIP_H1)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "harmonic incidence is a flow along edges, so it is defined for dimension 1 "
                       "alone; use binary incidence with the other dimensions");
    return TOPOTIP_OK;
}
