/* The page and the figures of a results folder. */
#ifndef APP_REPORT_REPORT_H
#define APP_REPORT_REPORT_H

#include <jansson.h>

#include "app/base/failure.h"

/* Appends the names of what draw_report writes to a JSON array, which it takes over. */
json_t *with_report_names(json_t *names, bool grouped, bool paired);

bool draw_report(const char *folder, const volatile int *cancel, topotip_error *error);

#endif
