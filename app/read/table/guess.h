/* The roles of the columns that the user did not name, from their names and contents. */
#ifndef APP_READ_TABLE_GUESS_H
#define APP_READ_TABLE_GUESS_H

#include "app/options/options.h"
#include "app/read/table/table.h"

/* By which a time column is found, in order of choice. The last is NULL. */
extern const char *const TIME_NAMES[];

bool is_time_name(const char *name);
/* Whether the name is that of a time, an index or an id. */
bool is_label_name(const char *name);
/* How many of the coordinates are named like "x" or "position_y". */
size_t count_named_axes(const column_list *columns, const column_roles *roles);

/* Unless the roles have a time, takes the column that is named like one, if there is any. */
bool guess_time(const column_list *columns, column_roles *roles, topotip_error *error);

/* The same for a name such as "time_s", where each row must have a time of its own. */
void guess_time_by_unit(const column_list *columns, column_roles *roles);

/* A time that was chosen by its name must agree with the other columns that could be one. */
bool check_rival_times(input_table *table, const column_roles *roles, topotip_error *error);

/* Takes every column of numbers that is not plainly a label, and fails where one may be. An axis
 * with no numbers is taken too, so that what is wrong with it gets reported. */
bool guess_coordinates(input_table *table, const command_options *options, column_roles *roles,
                       topotip_error *error);

#endif
