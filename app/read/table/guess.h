/* The roles of the columns that the user did not name, from their names and contents. */
#ifndef APP_READ_TABLE_GUESS_H
#define APP_READ_TABLE_GUESS_H

#include "app/read/table/table.h"

/* By which a time column is found, in order of choice. The last is NULL. */
extern const char *const TIME_NAMES[];

/* Unless the roles have a time, takes the column that is named like one, if there is any. */
bool guess_time(const column_list *columns, column_roles *roles, topotip_error *error);

/* A time that was chosen by its name must agree with the other columns that could be one. */
bool check_rival_times(input_table *table, const column_roles *roles, topotip_error *error);

/* Takes every column of numbers that is not plainly a label, and fails where one may be. An axis
 * with no numbers is taken too, so that what is wrong with it gets reported. */
bool guess_coordinates(input_table *table, bool square, column_roles *roles, topotip_error *error);

#endif
