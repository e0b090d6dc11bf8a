/* From the columns as a table has them to coordinates whose distances mean something: lengths in
 * one unit, and longitude and latitude as a place on the globe. */
#ifndef APP_FRAMES_CONVERSION_H
#define APP_FRAMES_CONVERSION_H

#include "app/base/units.h"
#include "app/frames/columns.h"

/* All zeros converts nothing. */
typedef struct conversion {
    const length_unit *unit; /* the first that a coordinate had; or NULL */
    bool has_other_units;
    bool is_on_globe;           /* then the place is the first three coordinates */
    size_t longitude, latitude; /* among the chosen columns */
    double *factors;            /* per chosen column of the present table; NULL if all are 1 */
    double *values;             /* of the last row */
} conversion;

/* By the row of units, or else by its name; or NULL. */
const length_unit *length_unit_of_column(const column_list *columns, size_t column);

/* For each table, once its coordinates are in the series' order. */
bool plan_conversion(conversion *c, const column_list *columns, const column_roles *roles,
                     bool allows_globe, topotip_error *error);
void free_conversion(conversion *c);

/* Replaces a row's values of the chosen columns by ones that last until the next call. */
bool convert_values(const conversion *c, const column_list *chosen, const double **values,
                    size_t *width, topotip_error *error);

/* The names of what comes out. Free them on failure too. */
bool name_converted(const conversion *c, const column_list *chosen, column_list *axes,
                    topotip_error *error);

#endif
