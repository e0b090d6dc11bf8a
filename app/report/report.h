/* The page and the figures of a results folder. */
#ifndef APP_REPORT_REPORT_H
#define APP_REPORT_REPORT_H

#include "app/store/folder.h"

/* Appends the names of the page and the figures to a JSON array, which it takes over. */
json_t *with_report_names(json_t *names, bool grouped, bool paired);

/* Stages them, from the tables that are staged. */
bool stage_report(const output_folder *folder, const volatile int *cancel, topotip_error *error);

/* Replaces them, from the finished results. */
bool redraw_report(const output_folder *folder, const volatile int *cancel, topotip_error *error);

#endif
