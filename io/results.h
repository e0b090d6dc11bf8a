/* The results folder of a series. docs/outputs.md describes its files. */
#ifndef IO_RESULTS_H
#define IO_RESULTS_H

#include "io/input.h"
#include "io/output.h"
#include "topotip/topotip.h"

/* Raised whenever a reader of the earlier format would misread the new one. */
enum { RESULTS_FORMAT = 1 };

typedef struct run_results {
    const input_series *input;
    const input_request *request;
    const topotip_settings *settings;
    const topotip_schedule *schedule;
    const topotip_series *series;
    const topotip_findings *findings;
    size_t replicates;
    const topotip_band *bands; /* per row; NULL without replicates */
} run_results;

/* For check_folder, and for write_folder with a run_results as content. */
output_folder results_folder(const char *path, bool force);

#endif
