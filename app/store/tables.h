/* The CSV tables that are written whole. Each function is a file_writer. */
#ifndef APP_STORE_TABLES_H
#define APP_STORE_TABLES_H

#include "app/base/output.h"

/* The content is a run_results. */
bool write_curves(FILE *file, const void *content);
bool write_events(FILE *file, const void *content);
bool write_pairs(FILE *file, const void *content);

/* The content is a topotip_simulation. */
bool write_simulation(FILE *file, const void *content);

#endif
