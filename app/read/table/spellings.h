/* Finding out from a whole table how it spells its numbers and times. */
#ifndef APP_READ_TABLE_SPELLINGS_H
#define APP_READ_TABLE_SPELLINGS_H

#include "app/read/table/values.h"

bool learn_spellings(row_reader *reader, input_table *table, const input_series *series,
                     topotip_error *error);

/* Hands the spelling of the times to the series, whose files must agree on it. */
bool collect_spellings(row_reader *reader, input_series *series, topotip_error *error);

#endif
