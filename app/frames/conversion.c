#include "app/frames/conversion.h"

#include <math.h>
#include <stdlib.h>

#include "app/frames/globe.h"

const length_unit *length_unit_of_column(const column_list *columns, size_t column) {
    if (columns->units && columns->units[column])
        return length_unit_in(columns->units[column]);
    size_t stem_length;
    return length_unit_of_name(columns->names[column], &stem_length);
}

static bool find_globe(conversion *c, const column_list *columns, const column_roles *roles,
                       topotip_error *error) {
    size_t longitudes = 0, latitudes = 0;
    for (size_t k = 0; k < roles->dimension; k++) {
        const globe_angle angle = angle_named(columns->names[roles->coordinates[k]]);
        if (angle == LONGITUDE) {
            c->longitude = k;
            longitudes++;
        } else if (angle == LATITUDE) {
            c->latitude = k;
            latitudes++;
        }
    }
    c->is_on_globe = longitudes == 1 && latitudes == 1;
    if (c->is_on_globe)
        c->unit = length_unit_in("km");
    return c->is_on_globe || longitudes == 0 || latitudes == 0 ||
           BAD_INPUT(error,
                     "%s has several longitudes and latitudes; name one pair with " OPT(
                         "columns=") ", or take all as plain numbers with " OPT("box='none'"),
                     columns->source);
}

static bool is_angle(const conversion *c, size_t k) {
    return c->is_on_globe && (k == c->longitude || k == c->latitude);
}

static double factor_of(conversion *c, const column_list *columns, const column_roles *roles,
                        size_t k) {
    const size_t column = roles->coordinates[k];
    const char *stated = columns->units ? columns->units[column] : NULL;
    if (is_angle(c, k))
        return degrees_per_unit(stated ? stated : columns->names[column]);
    const length_unit *unit = length_unit_of_column(columns, column);
    if (!c->unit)
        c->unit = unit;
    if (!unit || unit->metres == c->unit->metres)
        return 1;
    c->has_other_units = true;
    return unit->metres / c->unit->metres;
}

bool plan_conversion(conversion *c, const column_list *columns, const column_roles *roles,
                     bool allows_globe, topotip_error *error) {
    const size_t d = roles->dimension;
    if (allows_globe && !find_globe(c, columns, roles, error))
        return false;
    bool converts = c->is_on_globe;
    for (size_t k = 0; k < d; k++)
        if (factor_of(c, columns, roles, k) != 1)
            converts = true;
    free_conversion(c);
    if (!converts)
        return true;
    c->factors = calloc(d, sizeof *c->factors);
    c->values = calloc(d + 1, sizeof *c->values);
    if (!c->factors || !c->values)
        return OUT_OF_MEMORY(error);
    for (size_t k = 0; k < d; k++)
        c->factors[k] = factor_of(c, columns, roles, k);
    return true;
}

void free_conversion(conversion *c) {
    free(c->factors);
    free(c->values);
    c->factors = c->values = NULL;
}

static bool check_angle(const char *name, double value, double degrees, double most,
                        topotip_error *error) {
    if (!(fabs(degrees) > most)) /* a missing value passes */
        return true;
    return BAD_INPUT(error,
                     "column \"%s\" has %g, which is not on the globe. If the columns are no "
                     "longitude and latitude, add " OPT("box='none'"),
                     name, value);
}

bool convert_values(const conversion *c, const column_list *chosen, const double **values,
                    size_t *width, topotip_error *error) {
    if (!c->factors)
        return true;
    const double *given = *values;
    size_t count = 0;
    if (c->is_on_globe) {
        const size_t east = c->longitude, north = c->latitude;
        const double longitude = given[east] * c->factors[east];
        const double latitude = given[north] * c->factors[north];
        /* Radians are rounded, so pi / 2 may be a little past the pole. */
        if (!check_angle(chosen->names[east], given[east], longitude, 360.01, error) ||
            !check_angle(chosen->names[north], given[north], latitude, 90.01, error))
            return false;
        place_on_globe(longitude, latitude, c->values);
        count = 3;
    }
    for (size_t k = 0; k < chosen->width; k++)
        if (!is_angle(c, k))
            c->values[count++] = given[k] * c->factors[k];
    *values = c->values;
    *width = count;
    return true;
}

/* "y (cm)" becomes "y (m)". */
static bool name_in_unit(const conversion *c, const char *name, column_list *axes, size_t axis,
                         topotip_error *error) {
    size_t stem_length;
    const length_unit *unit = length_unit_of_name(name, &stem_length);
    if (!c->unit || !unit || unit->metres == c->unit->metres)
        return rename_column(axes, axis, name, error);
    name_list renamed;
    snprintf(renamed.text, sizeof renamed.text, "%.*s (%s)", (int)stem_length, name, c->unit->name);
    return rename_column(axes, axis, renamed.text, error);
}

bool name_converted(const conversion *c, const column_list *chosen, column_list *axes,
                    topotip_error *error) {
    static const char *const globe[] = {"globe_x", "globe_y", "globe_z"};
    bool ok = copy_names(axes, NULL, chosen->width + (c->is_on_globe ? 1 : 0), error);
    size_t axis = 0;
    for (; ok && c->is_on_globe && axis < 3; axis++)
        ok = rename_column(axes, axis, globe[axis], error);
    for (size_t k = 0; ok && k < chosen->width; k++)
        if (!is_angle(c, k))
            ok = name_in_unit(c, chosen->names[k], axes, axis++, error);
    return ok;
}
