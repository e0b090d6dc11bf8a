/* What the report shows of the input besides its points: the boxes, or the signal. */
#ifndef APP_STORE_INPUT_TABLES_H
#define APP_STORE_INPUT_TABLES_H

#include "app/run/results.h"
#include "app/store/folder.h"

/* Appends the names of those that the run has to a JSON array, which it takes over. */
json_t *with_input_names(json_t *names, const run_results *run);
bool stage_input_tables(const output_folder *folder, const run_results *run, topotip_error *error);

#endif
