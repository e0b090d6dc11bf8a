/* The columns that a guess of the coordinates left out for their names. */
#ifndef APP_READ_TABLE_LEFT_OUT_H
#define APP_READ_TABLE_LEFT_OUT_H

#include "app/read/table/table.h"

/* Refuses a table in which one holds measurements, as a temperature T does. */
bool check_left_out(input_table *table, const column_roles *roles, bool is_signal,
                    topotip_error *error);

#endif
