/* The tables with many rows per event: changes.csv and drivers.csv. */
#ifndef APP_STORE_EVENT_DETAILS_H
#define APP_STORE_EVENT_DETAILS_H

#include <stdio.h>

#include "app/run/results.h"

/* Of a group's event, whose number in the whole run is `number`. */
bool put_changes(FILE *file, const group_results *result, const topotip_location *location,
                 size_t number, topotip_error *error);
void put_drivers(FILE *file, const group_results *result, const topotip_location *location,
                 size_t number);

#endif
