/* The page and the figures of a results folder. */
#ifndef IO_REPORT_H
#define IO_REPORT_H

#include "io/output.h"

/* What draw_report writes, ending in a NULL name. The content of each is an album. */
extern const output_file REPORT_FILES[];

bool draw_report(const char *folder, topotip_error *error);

#endif
