/* Trackers' tables, which have columns for each animal or body part. */
#ifndef APP_READ_TABLE_WIDE_H
#define APP_READ_TABLE_WIDE_H

#include "app/frames/input.h"
#include "app/read/table/table.h"

/* Collects the table's points if it is such a one, and otherwise clears *was_read. */
bool try_wide_table(input_table *table, input_series *series, bool *was_read, topotip_error *error);

#endif
