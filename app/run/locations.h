/* Where each of a group's events lies. */
#ifndef APP_RUN_LOCATIONS_H
#define APP_RUN_LOCATIONS_H

#include "app/run/results.h"

/* Once the group has its findings. */
bool locate_events(const topotip_schedule *schedule, const topotip_settings *settings,
                   group_results *result, topotip_error *error);

/* Before its findings are freed. */
void free_locations(group_results *result);

#endif
